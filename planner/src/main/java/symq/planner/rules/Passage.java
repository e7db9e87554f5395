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
import symq.model.site.Mode;
import symq.model.state.State;
import symq.model.text.Times;
import symq.planner.placement.Feasibility;

/** One request's way through the modes of one user's timeline: whether it may start, and if not, when. */
final class Passage {
    /** Bounds the search on a calendar that changes every few seconds. */
    private static final int MOST_STRETCHES = 50_000;

    /** What comes of starting at one instant. */
    sealed interface Trial {}

    /** @param fields those that every mode on the way allows; empty for all */
    record Clear(Set<String> fields) implements Trial {}

    /** @param blockedUntil no start before this does better, except with {@code overrun} */
    record Barred(String reason, String remedy, Instant blockedUntil) implements Trial {}

    private final State state;
    private final Timeline timeline;
    private final String queue;
    private final Resources request;
    private final Map<Set<String>, Boolean> fitsFields = new HashMap<>();
    private int stretchesSeen;

    Passage(State state, Timeline timeline, String queue, Resources request) {
        this.state = state;
        this.timeline = timeline;
        this.queue = queue;
        this.request = request;
    }

    Trial startingAt(Instant start) {
        Stretch stretch = stretchAt(start);
        Barred objection = objection(stretch);
        if (objection != null) {
            return objection;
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
            objection = objection(stretch);
            if (objection != null) {
                return runsInto(mode, objection.reason(), stretch.until());
            }
            if (!mode.fields().isEmpty()) {
                Set<String> before = fields;
                fields = mode.fields().stream()
                        .filter(field -> before.isEmpty() || before.contains(field))
                        .collect(Collectors.toSet());
                if (!fits(fields)) {
                    return runsInto(mode, "too few fields stay open to it all the way", start);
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

    private static Barred runsInto(Mode mode, String reason, Instant blockedUntil) {
        return new Barred(
                "it would run on into mode " + mode.name() + ", and " + reason, "ask for less walltime", blockedUntil);
    }

    /** Why the stretch's mode would not admit the request even on an idle machine. */
    private @Nullable Barred objection(Stretch stretch) {
        Mode mode = stretch.mode();
        String subject = "mode " + mode.name();
        Instant until = stretch.until();
        if (mode.closed()) {
            return new Barred(subject + " is closed", "", until);
        }
        Integer widest = mode.perJob().processors();
        if (widest != null && request.processors() > widest) {
            return new Barred(
                    subject + " allows " + widest + " processor(s) per job", "ask for " + widest + " or fewer", until);
        }
        Duration longest = mode.perJob().walltime();
        Duration walltime = request.walltime();
        if (longest != null && (walltime == null || walltime.compareTo(longest) > 0)) {
            String most = Times.format(longest);
            return new Barred(
                    subject + " allows " + most + " per job" + (walltime == null ? ", and it has no walltime" : ""),
                    "ask for -l walltime=" + most + " or less",
                    until);
        }
        Wait alone = Load.NONE.objection(subject, mode.perUser(), request);
        if (alone != null) {
            return new Barred(alone.reason(), alone.remedy(), until);
        }
        if (!mode.fields().isEmpty() && !fits(Set.copyOf(mode.fields()))) {
            return new Barred(
                    subject + " allows only field(s) " + String.join(", ", mode.fields()) + ", where it does not fit",
                    "ask for less",
                    until);
        }
        return null;
    }

    private boolean fits(Set<String> fields) {
        return fitsFields.computeIfAbsent(
                fields,
                _ -> state.queue(queue)
                        .filter(spec -> Feasibility.fitsWithin(state, spec, request, fields))
                        .isPresent());
    }
}
