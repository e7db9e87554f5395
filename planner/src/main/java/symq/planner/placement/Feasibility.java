package symq.planner.placement;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import symq.model.job.Job;
import symq.model.resource.Amounts;
import symq.model.resource.Misfit;
import symq.model.resource.Ranks;
import symq.model.resource.Resources;
import symq.model.site.Field;
import symq.model.site.Machine;
import symq.model.site.QueueSpec;
import symq.model.state.State;
import symq.planner.placement.ranks.RankMisfits;
import symq.planner.placement.ranks.RankPlacer;

/** Whether a request could run if nothing else did. It uses the search that starts jobs, so the two cannot disagree. */
public final class Feasibility {
    private Feasibility() {}

    /** Empty if the idle machine, with every host up, could run the request; else the limit that it exceeds. */
    public static Optional<Misfit> misfit(State state, QueueSpec queue, Resources request) {
        Room room = Room.whole(state.machine());
        Predicate<Field> allowed = fieldsOf(queue, Set.of());
        var shortfall = new ChunkMisfits(state, queue, request);
        Ranks ranks = RankPlacer.ranksOf(request);
        if (ranks == null) {
            return room.fits(request, allowed)
                    ? shortfall.ofSiteWide()
                    : Optional.of(shortfall.find(room.offers(request, allowed)));
        }
        return RankMisfits.ofNumbers(state.machine(), queue, request, ranks, shortfall.scope())
                .or(() -> room.fits(request, allowed)
                        ? shortfall.ofSiteWide()
                        : misfit(state, queue, request.withRanks(new Ranks(List.of(), List.of(), null)))
                                .or(() -> Optional.of(RankMisfits.ofRoom(
                                        request, ranks, room.offers(request, allowed), shortfall.scope()))));
    }

    /** The site-wide resource of which the site has too little, if any. */
    public static Optional<Misfit> ofSiteWide(State state, QueueSpec queue, Resources request) {
        return new ChunkMisfits(state, queue, request).ofSiteWide();
    }

    /** What the request would hold of the idle machine, with every host up; empty if it does not fit. */
    public static Optional<Resources> heldWhenIdle(Machine machine, QueueSpec queue, Resources request) {
        return Room.whole(machine)
                .place(request, fieldsOf(queue, Set.of()))
                .map(slices -> request.holding(ExclusiveShare.of(machine, request, slices)));
    }

    /** Settles how many GPUs a run file may hold: one for each GPU task, as far as the queue has and allows them. */
    public static Resources withGpuCount(Machine machine, QueueSpec queue, Resources request) {
        Ranks ranks = request.ranks();
        if (ranks == null || ranks.withGpu().isEmpty()) {
            return request;
        }
        int gpus = machine.fields().stream()
                .filter(field -> queue.mayUse(field.name()) && request.mayUse(field))
                .mapToInt(field -> field.gpus().size())
                .sum();
        long allowed = Stream.of(
                        queue.perJob().amounts(),
                        queue.perUser().amounts(),
                        queue.total().amounts())
                .mapToLong(caps -> caps.on(Amounts.GPUS).orElse(gpus))
                .reduce(gpus, Math::min);
        return request.withRanks(new Ranks(
                ranks.lines(),
                ranks.withGpu(),
                Math.clamp(allowed, 1, ranks.withGpu().size())));
    }

    /** Whether the job could run on the idle hosts that take jobs, less {@code hosts}. */
    public static boolean fitsWithout(State state, Job job, Set<String> hosts) {
        return state.queue(job.queue())
                .filter(queue -> Room.idle(state).fits(job.spec().resources(), fieldsOf(queue, hosts)))
                .isPresent();
    }

    /** Whether the request could run on the idle machine, in those of its queue's fields that are named. */
    public static boolean fitsWithin(State state, QueueSpec queue, Resources request, Set<String> fields) {
        return Room.whole(state.machine())
                .fits(request, field -> queue.mayUse(field.name()) && fields.contains(field.name()));
    }

    /** The queue's fields, less those on some hosts. */
    public static Predicate<Field> fieldsOf(QueueSpec queue, Set<String> lessHosts) {
        return field -> queue.mayUse(field.name()) && !lessHosts.contains(field.host());
    }
}
