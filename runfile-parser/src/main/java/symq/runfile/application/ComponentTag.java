package symq.runfile.application;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import symq.model.Limits;
import symq.model.job.Component;
import symq.model.text.Times;

/** Reads a {@code <component>}'s attributes. What it leaves out follows from what it gives. */
final class ComponentTag {
    private static final Duration USUAL_WORK = Duration.ofMinutes(1);
    private static final Map<String, Component.Run> RUNS =
            Map.of("s", Component.Run.SERIAL, "p", Component.Run.MESSAGE_PASSING, "ps", Component.Run.SHARED_MEMORY);
    private static final Map<String, Boolean> TRUTHS =
            Map.of("true", true, "yes", true, "1", true, "false", false, "no", false, "0", false);

    private ComponentTag() {}

    static Component read(Element tag, List<Component.Input> inputs) {
        String paradigm = tag.read("paradigm", "words joined by +, such as C+OpenMP", ComponentTag::paradigm)
                .orElse("C");
        int processors = tag.read(
                        "processors", "a number from 1 to " + Limits.PROCESSORS_PER_COMPONENT, ComponentTag::count)
                .orElse(1);
        Component.Run run = tag.read(
                        "run", "s (serial), p (message passing) or ps (shared memory)", text -> among(RUNS, text))
                .orElseGet(() -> impliedRun(paradigm, processors));
        Component.Granularity granularity = tag.read("granularity", "coarse, medium or fine", ComponentTag::granularity)
                .orElseGet(() -> impliedGranularity(run, processors));
        if (processors > 1 && run == Component.Run.SERIAL) {
            throw tag.fault("processors", "a serial component has one processor; give run=\"p\" or run=\"ps\"");
        }
        if (processors > 1 && granularity == Component.Granularity.FINE) {
            throw tag.fault("processors", "a fine component stays on one processor; make it medium or coarse");
        }
        return new Component(
                tag.required("name"),
                run,
                paradigm,
                granularity,
                processors,
                tag.read("work", "a time such as 90s, 40m or 2h", Times::parse).orElse(USUAL_WORK),
                tag.read("urgent", "true or false", text -> among(TRUTHS, text)).orElse(true),
                inputs);
    }

    private static Component.Run impliedRun(String paradigm, int processors) {
        if (paradigm.matches("(?i)(.*\\+)?MPI(\\+.*)?")) {
            return Component.Run.MESSAGE_PASSING;
        }
        return processors > 1 ? Component.Run.SHARED_MEMORY : Component.Run.SERIAL;
    }

    private static Component.Granularity impliedGranularity(Component.Run run, int processors) {
        if (processors == 1) {
            return Component.Granularity.FINE;
        }
        return run == Component.Run.MESSAGE_PASSING ? Component.Granularity.COARSE : Component.Granularity.MEDIUM;
    }

    private static Optional<String> paradigm(String text) {
        return Optional.of(text)
                .filter(words -> !words.isEmpty() && words.length() <= Limits.LABEL_CHARS)
                .map(words -> words.replaceAll("\\s*\\+\\s*", "+").replaceAll("[\\s,/]+", "+"));
    }

    private static Optional<Integer> count(String text) {
        return Optional.of(text)
                .filter(digits -> digits.matches("\\d{1,9}"))
                .map(Integer::valueOf)
                .filter(count -> count >= 1 && count <= Limits.PROCESSORS_PER_COMPONENT);
    }

    private static Optional<Component.Granularity> granularity(String text) {
        return Stream.of(Component.Granularity.values())
                .filter(each -> each.name().equalsIgnoreCase(text))
                .findFirst();
    }

    private static <T> Optional<T> among(Map<String, T> words, String text) {
        return Optional.ofNullable(words.get(text.toLowerCase(Locale.ROOT)));
    }
}
