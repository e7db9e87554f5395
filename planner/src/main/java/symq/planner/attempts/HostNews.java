package symq.planner.attempts;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.Position;
import symq.model.event.Event;
import symq.model.host.Report;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.site.Hardware;
import symq.model.site.Host;
import symq.model.site.HostIdentity;
import symq.model.site.Site;
import symq.model.state.Draft;
import symq.model.state.State;

/**
 * What a steward knows of one host. The report may be older than the state, so only facts that never change back are
 * taken from it.
 *
 * @param report the latest that could be read
 * @param stillFor how long its counter has stood still, counting only time in which the observer's own writes worked
 * @param seenBeating whether the observer has itself seen the counter move, lately
 */
public record HostNews(String host, @Nullable Report report, Duration stillFor, boolean seenBeating) {
    /** Opens the reason of a host that is offline by its own report, and that the same brings back. */
    private static final String UNTIL_MENDED = "until this is mended: ";

    public void addEventsTo(Draft draft) {
        if (report != null && needsEnrolling(draft.state(), report)) {
            draft.add(new Event.HostEnrolled(host, report.incarnation(), report.hardware(), report.residence()));
        }
        Host known = draft.state().host(host).orElse(null);
        if (known == null) {
            return;
        }
        Report current = currentFor(known);
        Host.Contact contact = judge(known, current, draft.state().site().settings());
        if (contact != known.contact()) {
            long beat = current == null ? 0 : current.pulse().beat();
            draft.add(new Event.ContactChanged(
                    host,
                    contact,
                    Math.max(beat, known.beat()),
                    silentSince(known, contact, draft.state().time())));
        }
        if (current != null && contact == Host.Contact.UP) {
            // Before the failed launches, which then count no strikes.
            conditionNews(known, current).forEach(draft::add);
        }
        for (Job job : draft.state().jobsOn(host)) {
            if (current != null) {
                takeProgress(draft, requireNonNull(job.attempt()), current);
            }
            Settlement.settle(draft, job.id());
        }
    }

    /** Whether it tells of the host itself, such as that it has joined or fallen silent, and not only of its jobs. */
    public boolean changesHost(State state) {
        Host known = state.host(host).orElse(null);
        return (report != null && needsEnrolling(state, report))
                || (known != null
                        && (judge(known, currentFor(known), state.site().settings()) != known.contact()
                                || (known.contact() == Host.Contact.UP
                                        && !conditionNews(known, currentFor(known))
                                                .isEmpty())));
    }

    private @Nullable Report currentFor(Host known) {
        return report != null && report.incarnation().equals(known.incarnation()) ? report : null;
    }

    private boolean needsEnrolling(State state, Report heard) {
        if (heard.pulse().stopped()
                || stillFor.compareTo(state.site().settings().managerTimeout()) >= 0) {
            return false;
        }
        Host known = state.host(host).orElse(null);
        if (known == null) {
            // The last report of a host that was removed must not bring it back.
            return seenBeating || heard.obeyed().equals(Position.NONE);
        }
        // A report from before the present enrolment is its predecessor's.
        if (known.enrolled().isAfter(heard.obeyed())) {
            return false;
        }
        return heard.incarnation().equals(known.incarnation())
                ? !heard.hardware().isSameMachineAs(known.hardware())
                        || !Objects.equals(heard.residence(), known.residence())
                : mayTakeName(state, known, heard.residence());
    }

    /** A new handler reports its predecessor's attempts as lost, which only a reboot makes true. */
    public static boolean mayTakeName(State state, Host known, @Nullable HostIdentity newcomer) {
        HostIdentity earlier = known.residence();
        return earlier == null
                || (newcomer != null && newcomer.isRebootOf(earlier))
                || InferredEnds.heldBy(state, known.name()).isEmpty();
    }

    private @Nullable Instant silentSince(Host known, Host.Contact contact, Instant now) {
        return switch (contact) {
            case UP, STOPPED -> null;
            case SILENT, LOST -> requireNonNullElse(known.silentSince(), now.minus(stillFor));
        };
    }

    private List<Event> conditionNews(Host known, @Nullable Report current) {
        return current == null
                ? List.of()
                : Stream.concat(troubleNews(known, current.trouble()).stream(), outsiderNews(known, current).stream())
                        .toList();
    }

    private List<Event> outsiderNews(Host known, Report current) {
        if (current.pulse().beat() <= known.beat() || !current.hardware().isSameMachineAs(known.hardware())) {
            return List.of();
        }
        List<Hardware.Gpu> now = current.hardware().gpus();
        return IntStream.range(0, now.size())
                .filter(device -> !now.get(device).equals(known.hardware().gpu(device)))
                .<Event>mapToObj(device -> new Event.GpuOutsiderChanged(
                        host,
                        device,
                        now.get(device).outsider(),
                        current.pulse().beat()))
                .toList();
    }

    private Optional<Event> troubleNews(Host known, @Nullable String trouble) {
        String offline = known.offline();
        if (trouble != null && offline == null) {
            return Optional.of(new Event.OfflineChanged(host, UNTIL_MENDED + trouble, host));
        }
        boolean mended = trouble == null && offline != null && offline.startsWith(UNTIL_MENDED);
        return mended ? Optional.of(new Event.OfflineChanged(host, null, host)) : Optional.empty();
    }

    private Host.Contact judge(Host known, @Nullable Report current, Site.Settings settings) {
        boolean newer = current != null && current.pulse().beat() > known.beat();
        if (current != null && newer && current.pulse().stopped()) {
            return Host.Contact.STOPPED;
        }
        if (known.contact() == Host.Contact.STOPPED && !newer) {
            return Host.Contact.STOPPED;
        }
        if (stillFor.compareTo(settings.hostTimeout()) >= 0) {
            return Host.Contact.LOST;
        }
        if (known.contact() == Host.Contact.LOST && !newer) {
            return Host.Contact.LOST;
        }
        if (stillFor.compareTo(settings.managerTimeout()) >= 0) {
            return Host.Contact.SILENT;
        }
        return newer ? Host.Contact.UP : known.contact();
    }

    private void takeProgress(Draft draft, Attempt attempt, Report current) {
        Attempt.Part part = attempt.partOn(host).orElseThrow();
        Report.Progress progress = current.progressOf(attempt.id()).orElse(null);
        if (part.end() != null) {
            return;
        }
        if (progress instanceof Report.Ended(var end)) {
            draft.add(new Event.PartEnded(attempt.id(), host, end));
        } else if (progress instanceof Report.Holding && !part.reserved() && !attempt.launched() && !attempt.ending()) {
            draft.add(new Event.Reserved(attempt.id(), host));
        }
    }
}
