package symq.app.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;
import symq.app.admin.SymqCommand;
import symq.app.manual.Block;
import symq.app.manual.CommandLines;
import symq.app.manual.CommandLines.Shown;
import symq.app.manual.Page;
import symq.qmgr.console.Qmgr;

/** Runs the commands that the README and the manual show. docs/internals/contributing.md says how a page marks them. */
class ManualIT {
    @RegisterExtension
    final Lab lab = new Lab();

    static Stream<Page> pagesThatRun() {
        return Page.all().stream()
                .filter(page -> page.name().contains(System.getProperty("page", "")))
                .filter(page -> page.blocks().stream().anyMatch(Block::runs));
    }

    /** One shell runs the whole page, so that its variables and directory carry over from block to block. */
    @ParameterizedTest(name = "{0}")
    @MethodSource("pagesThatRun")
    void commandsDoWhatThePageShows(Page page) {
        var script = new StringBuilder(". \"$CHECKOUT/app/src/test/resources/symq/app/e2e/manual.sh\"\n");
        var shown = new LinkedHashMap<Path, Block.Step>();
        for (Block block : page.blocks()) {
            script.append("place=").append(block.place()).append('\n');
            block.file().ifPresent(file -> script.append("printf %s " + quoted(block.text()) + " >" + file + "\n"));
            for (Block.Step step : block.runs() ? block.steps() : List.<Block.Step>of()) {
                Path output = lab.root().resolve("output." + shown.size());
                shown.put(output, step);
                // set -e overlooks a failure before &&.
                script.append("output=%s\n{\n%s\n} &>\"$output\"\n"
                        .formatted(output, step.command().replace(" && ", " ; ")));
            }
        }
        lab.environment.put("CHECKOUT", Lab.CHECKOUT.toString());
        lab.environment.put("PATIENCE", Long.toString(Lab.PATIENCE.toSeconds()));

        Lab.Result result = lab.sh(script.toString());

        assertThat(result.status()).as(result.out() + result.err()).isZero();
        shown.forEach((output, step) -> step.output()
                .forEach(line -> assertThat(output)
                        .as("%s: %s", page, step.command())
                        .content(UTF_8)
                        .containsPattern(like(line))));
    }

    @Test
    void theCommandsKnowEveryOptionOfTheLinesThatAreNotRun() {
        var wrong = new Shown("nowhere:1", List.of("qstat", "--nonsense"), false);
        var wrongToo = new Shown("nowhere:2", List.of("symq", "start", "--nonsense"), false);
        List<Shown> lines = Stream.concat(
                        Page.all().stream().flatMap(page -> CommandLines.notRun(page).stream()),
                        Stream.of(wrong, wrongToo))
                .filter(shown -> shown.words().size() > 1)
                .toList();

        var refusals = new ArrayList<String>();
        var script = new StringBuilder();
        for (Shown shown : lines) {
            List<String> arguments = shown.words().subList(1, shown.words().size());
            switch (shown.words().getFirst()) {
                case "symq" -> refusals.addAll(parse(SymqCommand.class, shown, arguments));
                case "qmgr" -> refusals.addAll(parse(Qmgr.class, shown, arguments));
                // These read their whole line before they answer --help, and then do nothing else.
                default ->
                    script.append("said=$(%s --help %s %s 2>&1) || echo %s \"${said%%%%$'\\n'*}\"\n"
                            .formatted(
                                    shown.words().getFirst(),
                                    arguments.stream().map(ManualIT::quoted).collect(joining(" ")),
                                    shown.whole() ? "" : "value value",
                                    shown.place()));
            }
        }
        lab.ok(script.toString()).lines().forEach(refusals::add);

        assertThat(refusals)
                .extracting(refusal -> refusal.startsWith("nowhere") ? refusal.split(" ", 2)[0] : refusal)
                .containsExactlyInAnyOrder(wrong.place(), wrongToo.place());
    }

    /** picocli overlooks unknown options beside --help, so its commands are parsed here. */
    private static List<String> parse(Class<?> command, Shown shown, List<String> arguments) {
        var parser = new CommandLine(command).setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
        parser.getCommandSpec().parser().collectErrors(true);
        parser.getSubcommands()
                .values()
                .forEach(sub -> sub.getCommandSpec().parser().collectErrors(true));
        return parser.parseArgs(arguments.toArray(String[]::new)).asCommandLineList().stream()
                .flatMap(parsed -> parsed.getParseResult().errors().stream())
                .filter(error -> shown.whole() || error instanceof CommandLine.UnmatchedArgumentException)
                .map(error -> shown.place() + " " + error.getMessage())
                .toList();
    }

    /** A whole line, in which widths, the user and any number that is not alone may differ, and three dots stand for anything. */
    private static Pattern like(String line) {
        String pattern = Pattern.compile("\\.\\.\\.|\\d+| +|\\bann\\b|\\W")
                .matcher(line.strip())
                .replaceAll(part -> Matcher.quoteReplacement(
                        switch (part.group()) {
                            case "..." -> ".*";
                            case "ann" -> "\\S+";
                            case String blanks when blanks.isBlank() -> " +";
                            case String number when number.matches("\\d+") -> number.equals(line) ? number : "\\d+";
                            case String mark -> Pattern.quote(mark);
                        }));
        return Pattern.compile("^ *" + pattern + " *$", Pattern.MULTILINE);
    }

    private static String quoted(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }
}
