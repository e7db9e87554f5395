package symq.cli.command;

import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** What {@code --help} prints. */
public final class HelpText {
    private static final int WIDTH = 100;

    /**
     * @param label what stands for its value; empty for a flag
     * @param optional whether the value may be left out
     */
    public record Option(List<String> names, String label, boolean optional, String description) {}

    private HelpText() {}

    public static String of(CommandSpec spec) {
        return new CommandLine(spec).getUsageMessage(CommandLine.Help.Ansi.OFF);
    }

    /** @param separator between an option and its value */
    public static CommandSpec describe(
            String name,
            String synopsis,
            String summary,
            List<Option> options,
            String separator,
            List<String> examples) {
        CommandSpec spec = CommandSpec.create().name(name).interpolateVariables(false);
        options.forEach(option -> spec.addOption(specOf(option)));
        spec.parser().separator(separator);
        spec.usageMessage()
                .synopsisHeading("usage: ")
                .customSynopsis(literal(synopsis))
                .description("", literal(summary), "")
                .sortOptions(false)
                .width(WIDTH)
                .footerHeading("%nExamples:%n")
                .footer(examples.stream().map(line -> "  " + literal(line)).toArray(String[]::new));
        return spec;
    }

    private static OptionSpec specOf(Option option) {
        boolean flag = option.label().isEmpty();
        return OptionSpec.builder(option.names().toArray(String[]::new))
                .type(flag ? boolean.class : String.class)
                .arity(flag ? "0" : option.optional() ? "0..1" : "1")
                .paramLabel(flag ? "FLAG" : option.label())
                // Not a format, as the other texts are, while variables are not interpolated.
                .description(option.description())
                .hasInitialValue(false)
                .build();
    }

    private static String literal(String text) {
        return text.replace("%", "%%");
    }
}
