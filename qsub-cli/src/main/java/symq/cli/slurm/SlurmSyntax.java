package symq.cli.slurm;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.model.text.Names;
import symq.model.text.Spelling;

/** Reads options as Slurm's commands do, giving each under its long name. */
public final class SlurmSyntax {
    private static final Pattern OPTION = Pattern.compile("--?[A-Za-z].*");
    private static final Map<String, String> OLD_NAMES = Map.of(
            "tasks-per-node", "ntasks-per-node",
            "tasks", "ntasks",
            "workdir", "chdir",
            "out", "output",
            "err", "error",
            "job", "job-name");

    private record Known(String name, boolean valued) {}

    private final Map<String, Known> byName = new TreeMap<>();
    private final Map<Character, Known> byLetter = new HashMap<>();

    /** @param options such as {@code t:time=} and {@code requeue}: any letter, the name, and = if it takes a value */
    public SlurmSyntax(String options) {
        for (String option : options.strip().split("\\s+", -1)) {
            var known = new Known(option.replaceAll("^.:|=$", ""), option.endsWith("="));
            byName.put(known.name(), known);
            if (option.charAt(1) == ':') {
                byLetter.put(option.charAt(0), known);
            }
        }
    }

    /**
     * Options end at the first operand.
     *
     * @throws Failure for an option that is not known here, or lacks its value
     */
    public Arguments parse(List<String> words) {
        Deque<String> rest = new ArrayDeque<>(words);
        List<Arguments.Option> options = new ArrayList<>();
        while (!rest.isEmpty()
                && rest.getFirst().startsWith("-")
                && rest.getFirst().length() > 1) {
            String word = rest.removeFirst();
            if (word.equals("--")) {
                return new Arguments(options, List.copyOf(rest), true);
            }
            String[] parts = word.substring(word.startsWith("--") ? 2 : 1).split("=", 2);
            // An editor makes one long dash of two, and "-output=x" is not meant as "-o utput=x".
            if (word.startsWith("--") || byName.containsKey(parts[0])) {
                options.add(take(named(parts[0]), parts.length > 1 ? parts[1] : null, rest));
            } else {
                readLetters(word, rest, options);
            }
        }
        return new Arguments(options, List.copyOf(rest), false);
    }

    private void readLetters(String word, Deque<String> rest, List<Arguments.Option> options) {
        for (int at = 1; at < word.length(); at++) {
            Known known = byLetter.get(word.charAt(at));
            if (known == null) {
                throw unsupported("-" + Character.toString(word.codePointAt(at)), "");
            }
            options.add(take(known, known.valued() && at + 1 < word.length() ? word.substring(at + 1) : null, rest));
            if (known.valued()) {
                return;
            }
        }
    }

    private Known named(String name) {
        Known known = byName.get(OLD_NAMES.getOrDefault(name, name));
        if (known == null) {
            throw unsupported(
                    "--" + Names.brief(name),
                    Spelling.nearest(name, byName.keySet())
                            .map(near -> "; did you mean --" + near + "?")
                            .orElse(""));
        }
        return known;
    }

    private static Arguments.Option take(Known known, @Nullable String attached, Deque<String> rest) {
        String name = "--" + known.name();
        if (!known.valued()) {
            if (attached != null) {
                throw unsupported(name + "=" + Names.brief(attached), "");
            }
            return new Arguments.Option(name, "");
        }
        String value = attached == null ? rest.pollFirst() : attached;
        if (value == null
                || value.isEmpty()
                || (attached == null && OPTION.matcher(value).matches())) {
            throw new Failure(Failure.USAGE, "option " + name + " needs a value");
        }
        return new Arguments.Option(name, value);
    }

    private static Failure unsupported(String option, String advice) {
        return new Failure(Failure.USAGE, "Slurm's option " + option + " is not supported" + advice);
    }
}
