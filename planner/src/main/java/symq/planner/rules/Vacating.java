package symq.planner.rules;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import symq.calendar.Timeline;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.Preemption;
import symq.model.site.Mode;
import symq.model.site.Site;
import symq.model.state.State;

/** Which running jobs the calendar sends away at one instant. A job begins to leave early enough to be gone when the mode begins. */
public final class Vacating {
    private final State state;
    private final Instant now;
    private final PreemptionRules rules;
    private final Modes modes;
    private final Map<Timeline, Timeline.Stretch> present = new HashMap<>();
    private @Nullable Instant soonest;

    public Vacating(State state, Instant now, PreemptionRules rules) {
        this.state = state;
        this.now = now;
        this.rules = rules;
        modes = new Modes(state);
    }

    public static boolean concerns(Site site) {
        return site.modes().stream().anyMatch(Mode::vacate);
    }

    /** The mode that the job must make way for now, in that manner, if any. */
    public @Nullable Mode modeToLeaveFor(Job job, Preemption.Manner manner) {
        Attempt attempt = requireNonNull(job.attempt());
        Duration grace = rules.graceOf(job, manner);
        Timeline timeline = modes.of(job.owner());
        Timeline.Stretch stretch = presentOf(timeline);
        while (!stretch.mode().vacate() || admits(stretch.mode(), job)) {
            Instant next = stretch.until();
            Duration walltime = job.spec().resources().walltime();
            boolean endsFirst = walltime != null
                    && !attempt.lendsProcessors()
                    && !now.plus(walltime).minus(attempt.heldFor(now)).isAfter(next);
            Instant due = endsFirst ? next : next.minus(grace);
            if (due.isAfter(now)) {
                wakeAt(due);
                return null;
            }
            stretch = timeline.at(next);
        }
        wakeAt(presentOf(timeline).until());
        return stretch.mode();
    }

    /** Whether the mode that holds for its owner would admit the job where it is. */
    public boolean isAdmitted(Job job) {
        Timeline.Stretch stretch = presentOf(modes.of(job.owner()));
        wakeAt(stretch.until());
        return admits(stretch.mode(), job);
    }

    /** When an answer given so far could change with no event. */
    public Optional<Instant> nextChange() {
        return Optional.ofNullable(soonest);
    }

    private boolean admits(Mode mode, Job job) {
        return new ModeCheck(state, modes.of(job.owner()), ModeCheck.Applicant.of(rules, job.queue(), job.spec(), null))
                .admits(mode, requireNonNull(job.attempt()).slices());
    }

    private Timeline.Stretch presentOf(Timeline timeline) {
        return present.computeIfAbsent(timeline, _ -> timeline.at(now));
    }

    private void wakeAt(Instant instant) {
        soonest = soonest == null || instant.isBefore(soonest) ? instant : soonest;
    }
}
