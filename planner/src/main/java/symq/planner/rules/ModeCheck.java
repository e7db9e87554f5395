package symq.planner.rules;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import symq.calendar.Timeline;
import symq.calendar.Timeline.Stretch;
import symq.model.job.JobSpec;
import symq.model.job.Preemption;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.rule.Limit;
import symq.model.rule.RuleViolation;
import symq.model.site.Mode;
import symq.model.site.RunLimits;
import symq.model.state.State;
import symq.planner.placement.Feasibility;

/** One request's way through the modes of one user's timeline: whether it may start, and if not, when. */
final class ModeCheck {
    /** Bounds the search on a calendar that changes every few seconds. */
    private static final int MOST_STRETCHES = 50_000;

    /** What comes of starting at one instant. */
    sealed interface Trial {}

    /** @param fields those that every mode on the way allows; empty for all */
    record Clear(Set<String> fields) implements Trial {}

    /** @param blockedUntil no start before this does better, except with {@code overrun} */
    record Barred(RuleViolation rule, Instant blockedUntil) implements Trial {}

    /**
     * All that the modes ask of a job.
     *
     * @param preemptible whether it is outside its owner's limits
     * @param notice how long before a mode that vacates it would have to start leaving; null if it cannot give way
     */
    record Applicant(
            String queue,
            Resources request,
            boolean preemptible,
            @Nullable Duration notice) {
        static Applicant of(PreemptionRules rules, String queue, JobSpec spec, Preemption.@Nullable Manner manner) {
            return new Applicant(
                    queue,
                    spec.resources(),
                    spec.demand().preemptible(),
                    manner == null ? null : rules.graceOf(queue, spec, manner));
        }
    }

    private final State state;
    private final Timeline timeline;
    private final Applicant job;
    private final Resources request;
    private final Map<Set<String>, Boolean> fitsFields = new HashMap<>();
    private int stretchesSeen;

    ModeCheck(State state, Timeline timeline, Applicant job) {
        this.state = state;
        this.timeline = timeline;
        this.job = job;
        request = job.request();
    }

    Trial startingAt(Instant start) {
        Stretch stretch = stretchAt(start);
        RuleViolation broken = violation(stretch.mode());
        if (broken != null) {
            return new Barred(broken, stretch.until());
        }
        Set<String> fields = Set.copyOf(stretch.mode().fields());
        Duration walltime = requireNonNullElse(request.walltime(), Timeline.HORIZON);
        Duration notice = job.notice();
        // Such a job answers only to a mode that would send it away at once.
        boolean overruns = request.walltime() == null || stretch.mode().overrun();
        Duration reach = !overruns ? Timeline.HORIZON : notice == null ? Duration.ZERO : notice.plusNanos(1);
        Instant end = start.plus(Collections.min(List.of(walltime, reach)));
        while (stretch.until().isBefore(end) && stretchesSeen < MOST_STRETCHES) {
            Duration untilThen = Duration.between(start, stretch.until());
            stretch = stretchAt(stretch.until());
            Mode mode = stretch.mode();
            if (overruns && !mode.vacate()) {
                continue;
            }
            broken = violation(mode);
            if (mode.vacate() && notice != null && untilThen.compareTo(notice) > 0) {
                if (broken != null) {
                    break;
                }
                // It may be in fields that the mode allows, and then runs on.
                continue;
            }
            if (broken != null) {
                return new Barred(new RuleViolation.InLaterMode(mode.name(), broken), stretch.until());
            }
            if (!mode.fields().isEmpty()) {
                Set<String> before = fields;
                fields = mode.fields().stream()
                        .filter(field -> before.isEmpty() || before.contains(field))
                        .collect(Collectors.toSet());
                if (!fits(fields)) {
                    return new Barred(new RuleViolation.NoCommonFields(mode.name()), start);
                }
            }
        }
        return new Clear(fields);
    }

    /**
     * The first start that the modes allow within the horizon, or else the point at which the search was cut short.
     * Within a stretch, starting later only reaches further, so only the beginnings are tried.
     */
    Optional<Instant> firstStartFrom(Instant from) {
        Instant limit = from.plus(Timeline.HORIZON);
        Instant blockedUntil = from;
        for (Instant start = from;
                start.isBefore(limit);
                start = timeline.at(start).until()) {
            boolean hopeless = !stretchAt(start).mode().overrun() && start.isBefore(blockedUntil);
            if (stretchesSeen >= MOST_STRETCHES) {
                return Optional.of(start);
            }
            if (!hopeless) {
                if (!(startingAt(start) instanceof Barred barred)) {
                    return Optional.of(start);
                }
                blockedUntil = Collections.max(List.of(blockedUntil, barred.blockedUntil()));
            }
        }
        return Optional.empty();
    }

    private Stretch stretchAt(Instant instant) {
        stretchesSeen++;
        return timeline.at(instant);
    }

    /** Whether the mode would admit the job where it is. */
    boolean admits(Mode mode, List<Slice> slices) {
        return limitBroken(mode) == null
                && (mode.fields().isEmpty()
                        || slices.stream().allMatch(slice -> mode.fields().contains(slice.field())));
    }

    /** Why the mode would not admit the request even on an idle machine. */
    private @Nullable RuleViolation violation(Mode mode) {
        RuleViolation tooMuch = limitBroken(mode);
        return tooMuch != null || mode.fields().isEmpty() || fits(Set.copyOf(mode.fields()))
                ? tooMuch
                : new RuleViolation.OutsideFields(mode.name(), mode.fields());
    }

    private @Nullable RuleViolation limitBroken(Mode mode) {
        if (mode.closed()) {
            return new RuleViolation.ModeClosed(mode.name());
        }

        RuleViolation tooMuch = RunningTotal.violation(
                state,
                Limit.Scope.JOB_IN_MODE,
                mode.name(),
                new RunLimits(null, mode.perJob().amounts()),
                request);
        if (tooMuch != null) {
            return tooMuch;
        }
        Duration longest = mode.perJob().walltime();
        Duration walltime = request.walltime();
        if (longest != null && (walltime == null || walltime.compareTo(longest) > 0)) {
            return new RuleViolation.TooLong(mode.name(), longest, walltime != null);
        }
        return job.preemptible()
                ? null
                : RunningTotal.violation(state, Limit.Scope.USER_IN_MODE, mode.name(), mode.perUser(), request);
    }

    private boolean fits(Set<String> fields) {
        return fitsFields.computeIfAbsent(
                fields,
                _ -> state.queue(job.queue())
                        .filter(spec -> Feasibility.fitsWithin(state, spec, request, fields))
                        .isPresent());
    }
}
