package symq.planner.rules;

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
import symq.model.resource.Resources;
import symq.model.rule.Limit;
import symq.model.rule.RuleViolation;
import symq.model.site.Catalog;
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

    private final State state;
    private final Timeline timeline;
    private final String queue;
    private final Resources request;
    private final Map<Set<String>, Boolean> fitsFields = new HashMap<>();
    private int stretchesSeen;

    ModeCheck(State state, Timeline timeline, String queue, Resources request) {
        this.state = state;
        this.timeline = timeline;
        this.queue = queue;
        this.request = request;
    }

    Trial startingAt(Instant start) {
        Stretch stretch = stretchAt(start);
        RuleViolation broken = violation(stretch.mode());
        if (broken != null) {
            return new Barred(broken, stretch.until());
        }
        Set<String> fields = Set.copyOf(stretch.mode().fields());
        Duration walltime = request.walltime();
        if (walltime == null || stretch.mode().overrun()) {
            return new Clear(fields);
        }
        Instant end = start.plus(Collections.min(List.of(walltime, Timeline.HORIZON)));
        while (stretch.until().isBefore(end) && stretchesSeen < MOST_STRETCHES) {
            stretch = stretchAt(stretch.until());
            Mode mode = stretch.mode();
            broken = violation(mode);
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

    /** Why the mode would not admit the request even on an idle machine. */
    private @Nullable RuleViolation violation(Mode mode) {
        if (mode.closed()) {
            return new RuleViolation.ModeClosed(mode.name());
        }
        Catalog catalog = state.site().catalog();
        RuleViolation tooMuch = RunningTotal.violation(
                catalog,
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
        tooMuch = RunningTotal.violation(catalog, Limit.Scope.USER_IN_MODE, mode.name(), mode.perUser(), request);
        return tooMuch != null || mode.fields().isEmpty() || fits(Set.copyOf(mode.fields()))
                ? tooMuch
                : new RuleViolation.OutsideFields(mode.name(), mode.fields());
    }

    private boolean fits(Set<String> fields) {
        return fitsFields.computeIfAbsent(
                fields,
                _ -> state.queue(queue)
                        .filter(spec -> Feasibility.fitsWithin(state, spec, request, fields))
                        .isPresent());
    }
}
