package symq.model.state;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.agenda.Reservation;
import symq.model.event.Event;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.outcome.PartEnd;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;

/**
 * Checks events against the promises, without the code that decided them. {@link Replay} itself refuses an id that is
 * given twice, an attempt that starts twice and a second result.
 */
public final class Promises {
    private Promises() {}

    /** The promise that this event breaks, if any. */
    public static Optional<String> brokenBy(State before, Event event) {
        return switch (event) {
            case Event.Started started ->
                doubleBooking(before, started.attempt(), started.slices())
                        .or(() -> before.jobOrTask(started.attempt().job())
                                .flatMap(job -> oversubscription(
                                        before,
                                        job.spec().resources().siteWide(),
                                        requireNonNullElse(started.queue(), job.queue()),
                                        job.id())));
            case Event.Altered altered ->
                before.job(altered.job())
                        .filter(job -> job.attempt() != null)
                        .flatMap(job -> oversubscription(
                                before,
                                altered.spec()
                                        .resources()
                                        .siteWide()
                                        .less(job.spec().resources().siteWide()),
                                job.queue(),
                                job.id()));
            case Event.Resumed(var id) ->
                before.job(id.job()).map(Job::attempt).flatMap(attempt -> doubleBooking(before, id, attempt.slices()));
            case Event.Requeued requeued -> before.job(requeued.attempt().job()).flatMap(Promises::wrongRerun);
            default -> Optional.empty();
        };
    }

    private static Optional<String> doubleBooking(State before, AttemptId taker, List<Slice> slices) {
        var holders = new HashMap<String, AttemptId>();
        Slice.hostsOf(slices).forEach(host -> {
            for (Tenant tenant : before.tenantsOn(host)) {
                AttemptId id = requireNonNull(tenant.job().attempt()).id();
                if (!id.equals(taker)) {
                    holdings(tenant.slices()).forEach(holding -> holders.put(holding, id));
                }
            }
        });
        for (String holding : holdings(slices)) {
            AttemptId holder = holders.put(holding, taker);
            if (holder != null) {
                return Optional.of("%s went to attempt %s while %s held it".formatted(holding, taker, holder));
            }
        }
        return Slice.hostsOf(slices).stream()
                .flatMap(host -> overfullGpu(before, taker, slices, host).stream())
                .findFirst();
    }

    /** A GPU has either shares, within its memory, or jobs in its slots. */
    private static Optional<String> overfullGpu(State before, AttemptId taker, List<Slice> slices, String host) {
        List<Slice.GpuSlot> taken = slices.stream()
                .filter(slice -> slice.host().equals(host))
                .flatMap(slice -> slice.gpus().stream())
                .toList();
        if (taken.isEmpty()) {
            return Optional.empty();
        }
        List<Slice.GpuSlot> all = Stream.concat(
                        taken.stream(),
                        before.tenantsOn(host).stream()
                                .filter(tenant -> !tenant.job().id().equals(taker.job()))
                                .flatMap(tenant -> tenant.slices().stream())
                                .flatMap(slice -> slice.gpus().stream()))
                .toList();
        for (Slice.GpuSlot slot : taken) {
            List<Slice.GpuSlot> onCard = all.stream()
                    .filter(other -> other.device() == slot.device())
                    .toList();
            if (onCard.stream().anyMatch(other -> other.isShare() != slot.isShare())
                    || onCard.stream().mapToLong(Slice.GpuSlot::shareBytes).sum() > slot.cardBytes()) {
                return Optional.of("GPU %d of %s had no room for attempt %s".formatted(slot.device(), host, taker));
            }
        }
        return Optional.empty();
    }

    /** A job may take more of a site-wide resource only if that is neither held nor the unused part of another's reservation. */
    private static Optional<String> oversubscription(State before, Amounts more, String queue, JobId job) {
        for (String name : more.declared().keySet()) {
            var held = new HashMap<String, Long>();
            before.jobsUnderWay()
                    .forEach(other -> held.merge(
                            other.queue(), other.spec().resources().siteWide().get(name), Long::sum));
            long left = before.site().catalog().siteWide().get(name)
                    - held.values().stream().mapToLong(Long::longValue).sum();
            long unusedByOthers = 0;
            long unusedOfOwn = -1;
            for (Reservation reservation : before.agenda().reservations()) {
                if (reservation.covers(before.time()) && reservation.siteWide().get(name) > 0) {
                    long unused =
                            Math.max(0, reservation.siteWide().get(name) - held.getOrDefault(reservation.id(), 0L));
                    if (reservation.id().equals(queue)) {
                        unusedOfOwn = unused;
                    } else {
                        unusedByOthers += unused;
                    }
                }
            }
            long open = unusedOfOwn >= 0 ? Math.min(left, unusedOfOwn) : left - unusedByOthers;
            if (more.get(name) > open) {
                return Optional.of("job %s was given %d of %s while only %d were free for it"
                        .formatted(job, more.get(name), name, Math.max(0, open)));
            }
        }
        return Optional.empty();
    }

    private static List<String> holdings(List<Slice> slices) {
        var holdings = new ArrayList<String>();
        for (Slice slice : slices) {
            slice.processors().forEach(processor -> holdings.add("processor " + processor + " of " + slice.host()));
        }
        Stream<String> slots = slices.stream()
                .flatMap(slice -> slice.gpus().stream()
                        .map(gpu -> "slot " + gpu.slot() + " of GPU " + gpu.device() + " of " + slice.host()));
        // A run file's processes may share a slot.
        slots.distinct().forEach(holdings::add);
        return holdings;
    }

    private static Optional<String> wrongRerun(Job job) {
        Attempt attempt = job.attempt();
        if (attempt == null) {
            return Optional.empty();
        }
        Attempt.Stop stop = attempt.stop();
        if (stop != null && stop.cause() == Attempt.Cause.DELETED) {
            return Optional.of("job " + job.id() + " was queued again after it was deleted");
        }
        PartEnd end = attempt.primary().end();
        boolean neverRan =
                !attempt.launched() || end instanceof PartEnd.Released || end instanceof PartEnd.LaunchFailed;
        return neverRan || job.spec().rerunnable()
                ? Optional.empty()
                : Optional.of("job " + job.id() + " was queued again though it may have run and is not rerunnable");
    }
}
