package symq.cli.command;

import java.util.Collection;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** What {@code --help} prints. */
final class HelpText {
    private static final int WIDTH = 100;

    private HelpText() {}

    static String of(CommandSpec spec) {
        return new CommandLine(spec).getUsageMessage(CommandLine.Help.Ansi.OFF);
    }

    static CommandSpec describe(
            String name, String synopsis, String summary, Collection<Declared> options, List<String> examples) {
        CommandSpec spec = CommandSpec.create().name(name).interpolateVariables(false);
        options.stream().filter(Declared::supported).forEach(option -> spec.addOption(specOf(option)));
        // With an '=', a short option would take it for part of the value.
        spec.parser().separator(" ");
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

    private static OptionSpec specOf(Declared option) {
        boolean flag = option.words() == 0;
        return OptionSpec.builder(option.name())
                .type(flag ? boolean.class : String.class)
                .arity(flag ? "0" : "1")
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
