package symq.cli.slurm.command;

import static java.util.stream.Collectors.joining;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.model.text.Names;
import symq.model.text.Spelling;

/** Reads one command line as {@code getopt_long} does, with its words for what is wrong. */
final class LongOptionReader {
    private final NavigableMap<String, SlurmOption> byName;
    private final Map<Character, SlurmOption> byLetter;
    private final Set<SlurmOption> extensions;
    private final Deque<String> rest;
    private final List<Arguments.Option> options = new ArrayList<>();

    LongOptionReader(
            NavigableMap<String, SlurmOption> byName,
            Map<Character, SlurmOption> byLetter,
            Set<SlurmOption> extensions,
            List<String> words) {
        this.byName = byName;
        this.byLetter = byLetter;
        this.extensions = extensions;
        rest = new ArrayDeque<>(words);
    }

    Arguments read(boolean optionsFirst) {
        var operands = new ArrayList<String>();
        boolean dashes = false;
        while (!rest.isEmpty() && !dashes && !(optionsFirst && !operands.isEmpty())) {
            String word = rest.removeFirst();
            if (word.equals("--")) {
                dashes = true;
            } else if (word.startsWith("--")) {
                readLong(word);
            } else if (word.length() > 1 && word.startsWith("-")) {
                readLetters(word);
            } else {
                operands.add(word);
            }
        }
        operands.addAll(rest);
        return new Arguments(List.copyOf(options), List.copyOf(operands), dashes);
    }

    private void readLong(String word) {
        String[] parts = word.split("=", 2);
        SlurmOption option = named(parts[0], word);
        if (parts.length > 1 && option.value() == SlurmOption.Value.NONE && option.supported()) {
            throw Failure.usage("option '" + option.name() + "' doesn't allow an argument");
        }
        take(option, parts.length > 1 ? parts[1] : null, "option '" + option.name() + "' requires an argument");
    }

    private void readLetters(String word) {
        for (int at = 1; at < word.length(); at++) {
            String letter = Character.toString(word.codePointAt(at));
            SlurmOption option = byLetter.get(word.charAt(at));
            if (option == null) {
                throw Failure.usage("invalid option -- '" + letter + "'");
            }
            boolean valued = option.value() != SlurmOption.Value.NONE;
            take(
                    option,
                    valued && at + 1 < word.length() ? word.substring(at + 1) : null,
                    "option requires an argument -- '" + letter + "'");
            if (valued) {
                return;
            }
        }
    }

    private SlurmOption named(String name, String word) {
        SlurmOption exact = byName.get(name);
        if (exact != null) {
            return exact;
        }
        List<SlurmOption> longer = byName.subMap(name, name + Character.MAX_VALUE).values().stream()
                .distinct()
                .toList();
        if (!extensions.containsAll(longer)) {
            longer = longer.stream()
                    .filter(option -> !extensions.contains(option))
                    .toList();
        }
        if (longer.isEmpty()) {
            throw Failure.usage("unrecognized option '" + Names.brief(word) + "'"
                    + Spelling.nearest(name, byName.keySet())
                            .map(near -> "; did you mean " + near + "?")
                            .orElse(""));
        }
        if (longer.size() > 1) {
            throw Failure.usage("option '" + Names.brief(word) + "' is ambiguous; possibilities:"
                    + longer.stream().map(option -> " '" + option.name() + "'").collect(joining()));
        }
        return longer.getFirst();
    }

    private void take(SlurmOption option, @Nullable String attached, String ifMissing) {
        if (!option.supported()) {
            throw new Failure(Failure.USAGE, option.name() + " is not supported: " + option.description());
        }
        String value = attached == null && option.value() == SlurmOption.Value.REQUIRED ? rest.pollFirst() : attached;
        if (value == null && option.value() == SlurmOption.Value.REQUIRED) {
            throw Failure.usage(ifMissing);
        }
        options.add(new Arguments.Option(option.name(), value == null ? "" : value));
    }
}
