package symq.cli.slurm.accounting;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.slurm.view.JobState;
import symq.cli.slurm.view.TimeFormat;
import symq.model.text.Names;

/** The period that {@code sacct} looks at, in whole seconds and with both of its ends. */
record Window(Instant start, Instant end) {

    /** Slurm's defaults, which depend on whether jobs and states were named. */
    static Window of(Arguments arguments, boolean byId, boolean byState, ZonedDateTime now, TimeFormat times) {
        Optional<Instant> start = bound(arguments, "--starttime", now);
        ZoneId zone = now.getZone();
        Instant usualStart =
                byState ? now.toInstant() : now.toLocalDate().atStartOfDay(zone).toInstant();
        var window = new Window(
                start.orElse(byId ? Instant.EPOCH : usualStart),
                bound(arguments, "--endtime", now)
                        .or(() -> start.filter(_ -> byState))
                        .orElse(now.toInstant()));
        if (window.start.isAfter(window.end)) {
            throw new Failure(
                    Failure.GENERAL,
                    "Start time (%s) requested is after end time (%s)."
                            .formatted(times.text(window.start), times.text(window.end)));
        }
        return window;
    }

    /** Whether the run was in the queue, or running, at any time in the period. */
    boolean saw(Run run) {
        return meets(run.submit(), run.end());
    }

    /** The same, for the time from when it could have started. */
    boolean sawEligible(Run run) {
        return meets(run.eligible(), run.end());
    }

    boolean sawIn(JobState state, Run run) {
        Instant left = run.start() == null ? run.end() : run.start();
        return switch (state) {
            case PENDING -> meets(run.eligible(), null) && (left == null || left.isAfter(start));
            case RUNNING ->
                meets(run.start(), null)
                        && (run.end() == null ? run.state() == state : run.end().isAfter(start));
            case SUSPENDED ->
                meets(run.start(), run.end())
                        && (run.state() == state || run.suspended().isPositive());
            // No job ends within a single instant, or the answer would hang on how the seconds fell.
            default -> run.state() == state && start.isBefore(end) && meets(run.end(), run.end());
        };
    }

    /** Whether a stretch of time touches it. With no {@code from} that never began, and with no {@code to} it goes on. */
    boolean meets(@Nullable Instant from, @Nullable Instant to) {
        return from != null && !from.isAfter(end) && (to == null || !to.isBefore(start));
    }

    /** The instant, or the nearer end of the period if it lies outside. Null, for what is yet to come, is the end. */
    Instant clamp(@Nullable Instant instant) {
        return instant == null ? end : Collections.max(List.of(start, Collections.min(List.of(instant, end))));
    }

    private static Optional<Instant> bound(Arguments arguments, String option, ZonedDateTime now) {
        return arguments
                .value(option)
                .map(text -> PastTimes.parse(text, now)
                        .orElseThrow(
                                () -> Fatal.bare("Invalid time specification (pos=0): %s; %s takes a time such as %s"
                                        .formatted(Names.brief(text), option, PastTimes.FORMS))));
    }
}
