package symq.app.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Writes the tables that {@code completion.bash} reads, followed by that script. */
final class BashCompletion {
    /** What the script can list, by the words that stand for it in the help. */
    private static final Map<String, String> KINDS = Map.ofEntries(
            Map.entry("ID", "@jobs"),
            Map.entry("IDS", "@jobs"),
            Map.entry("HOSTS", "@hosts"),
            Map.entry("PARTITIONS", "@queues"),
            Map.entry("PARTITION", "@queues"),
            Map.entry("QUEUE", "@queues"),
            Map.entry("HOST", "@hosts"),
            Map.entry("USER", "@users"),
            Map.entry("USERS", "@users"),
            Map.entry("DIRECTORY", "@files"),
            Map.entry("FILE", "@files"),
            Map.entry("PATH", "@files"),
            Map.entry("SHELL", "@files"),
            Map.entry("SCRIPT", "@files"),
            Map.entry("PROGRAM", "@files"),
            Map.entry("SOURCE", "@files"),
            Map.entry("INPUT", "@files"),
            Map.entry("TRACE", "@files"));

    /** These take the ids of reservations, not of jobs. */
    private static final Set<String> FOR_RESERVATIONS = Set.of("pbs_rstat", "pbs_rdel");

    private BashCompletion() {}

    static String of(List<Usage> all) {
        var options = new LinkedHashMap<String, String>();
        var values = new LinkedHashMap<String, String>();
        var operands = new LinkedHashMap<String, String>();
        for (Usage usage : all) {
            options.put(
                    usage.name(),
                    usage.options().stream()
                            .flatMap(option -> option.names().stream())
                            .collect(joining(" ")));
            operands.put(usage.name(), operands(usage, all));
            for (Usage.Term option : usage.options()) {
                if (!option.label().isEmpty() && !option.label().startsWith("[=")) {
                    option.names()
                            .forEach(name ->
                                    values.put(usage.name() + " " + name, inSlurmsForm(usage, values(option.label()))));
                }
            }
        }
        return "# bash completion for symq's commands. The tables are generated.\n\n"
                + table("_symq_options", options) + table("_symq_values", values) + table("_symq_operands", operands)
                + script();
    }

    private static String inSlurmsForm(Usage usage, String kind) {
        return kind.equals("@jobs") && usage.name().matches("s(?!ymq).*") ? "@slurm-jobs" : kind;
    }

    private static String values(String label) {
        return label.matches("[a-z]+(\\|[a-z]+)*") ? label.replace('|', ' ') : KINDS.getOrDefault(label, "");
    }

    private static String operands(Usage usage, List<Usage> all) {
        if (FOR_RESERVATIONS.contains(usage.name())) {
            return "@reservations";
        }
        // What follows an option in the synopsis is its value.
        String withoutOptions = String.join(" ", usage.synopses()).replaceAll("(?<!\\w)-[\\w-]+[ =][A-Z]+", "");
        return Stream.concat(
                        usage.subcommandsAmong(all).stream()
                                .map(verb -> verb.name().substring(usage.name().length() + 1)),
                        Stream.of(withoutOptions.split("\\W+"))
                                .map(KINDS::get)
                                .filter(Objects::nonNull)
                                .map(kind -> inSlurmsForm(usage, kind)))
                .distinct()
                .collect(joining(" "));
    }

    /** Keys and values are names of commands and options, so they hold no quote. */
    private static String table(String name, Map<String, String> rows) {
        return rows.entrySet().stream()
                .map(row -> "  ['%s']='%s'\n".formatted(row.getKey(), row.getValue()))
                .collect(joining("", "declare -gA " + name + "=(\n", ")\n\n"));
    }

    private static String script() {
        try (InputStream script = requireNonNull(BashCompletion.class.getResourceAsStream("completion.bash"))) {
            return new String(script.readAllBytes(), UTF_8);
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}
