package symq.app.manual;

import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;

/**
 * A command's help, as plain text in its parts.
 *
 * @param name as typed: {@code qsub} or {@code symq start}
 * @param synopses a line for each form of the command
 */
record Usage(
        String name,
        List<String> synopses,
        String description,
        List<Term> operands,
        List<Term> options,
        List<String> examples) {
    /**
     * @param names none for an operand
     * @param label what stands for the value; empty for a flag
     */
    record Term(List<String> names, String label, String description) {}

    static Usage of(CommandSpec spec) {
        String name = spec.qualifiedName();
        String synopsis = spec.usageMessage().customSynopsis().length > 0
                ? prose(spec.usageMessage().customSynopsis())
                : new CommandLine.Help(spec, CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF))
                        .synopsis(0)
                        .strip()
                        .replaceAll("\\s+", " ");
        return new Usage(
                name,
                List.of(synopsis.split(" \\| (?=" + name + " )")),
                prose(spec.usageMessage().description()),
                spec.positionalParameters().stream()
                        .map(operand -> term(List.of(), operand))
                        .toList(),
                spec.options().stream()
                        .filter(option -> !option.hidden())
                        .map(option -> term(List.of(option.names()), option))
                        .toList(),
                Stream.of(spec.usageMessage().footer())
                        .flatMap(line -> (line.formatted() + "\n").lines())
                        .toList());
    }

    /** The name of its manual page. */
    String page() {
        return name.replace(' ', '-');
    }

    List<Usage> subcommandsAmong(List<Usage> all) {
        return all.stream().filter(other -> other.name.startsWith(name + " ")).toList();
    }

    private static Term term(List<String> names, ArgSpec spec) {
        return new Term(names, label(spec), String.join(" ", spec.description()));
    }

    /** A value that may be left out counts only if it is attached. */
    private static String label(ArgSpec spec) {
        if (!spec.isOption() || spec.arity().min() > 0) {
            return spec.paramLabel();
        }
        return spec.arity().max() == 0 ? "" : "[=" + spec.paramLabel() + "]";
    }

    /** A command's texts are format strings. Those of its options come formatted. */
    private static String prose(String[] lines) {
        return String.join(" ", lines).formatted().strip().replaceAll("\\s+", " ");
    }
}
