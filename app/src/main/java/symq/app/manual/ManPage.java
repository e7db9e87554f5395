package symq.app.manual;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;

/** One command's page, in the man macros of roff. */
final class ManPage {
    private final StringBuilder roff = new StringBuilder();

    private ManPage() {}

    static String of(Usage usage, List<Usage> all, String version) {
        var page = new ManPage();
        page.request(".TH \"%s\" 1 \"\" \"symq %s\" \"symq manual\""
                .formatted(escape(usage.page().toUpperCase(Locale.ROOT)), version));
        // Options and lists of values are long words, which should be neither stretched nor split.
        page.request(".nh\n.ad l");
        page.introduce(usage);
        page.terms(
                "ARGUMENTS",
                usage.operands().stream()
                        .filter(operand -> !operand.description().isEmpty())
                        .toList());
        page.terms("OPTIONS", usage.options());
        page.subcommands(usage.subcommandsAmong(all));
        page.examples(usage.examples());
        page.seeAlso(usage, all);
        return page.roff.toString();
    }

    private void introduce(Usage usage) {
        request(".SH NAME");
        text(usage.page() + " - " + gist(usage));
        request(".SH SYNOPSIS");
        for (String synopsis : usage.synopses()) {
            request(".SY \"" + escape(usage.name()) + "\"");
            text(synopsis.substring(usage.name().length()).strip());
            request(".YS");
        }
        request(".SH DESCRIPTION");
        text(usage.description());
    }

    private void terms(String heading, List<Usage.Term> terms) {
        if (!terms.isEmpty()) {
            request(".SH " + heading);
        }
        for (Usage.Term term : terms) {
            String names = term.names().stream().map(ManPage::bold).collect(joining(", "));
            String gap = term.label().startsWith("[=") ? "" : " ";
            String label = term.label().isEmpty() ? "" : gap + "\\fI" + escape(term.label()) + "\\fR";
            request(".TP\n" + (names + label).strip());
            text(term.description());
        }
    }

    private void subcommands(List<Usage> subcommands) {
        if (!subcommands.isEmpty()) {
            request(".SH COMMANDS");
        }
        for (Usage subcommand : subcommands) {
            request(".TP\n" + reference(subcommand.page()));
            text(subcommand.description());
        }
    }

    private void examples(List<String> lines) {
        request(".SH EXAMPLES\n.EX");
        String.join("\n", lines).stripIndent().lines().forEach(this::text);
        request(".EE");
    }

    private void seeAlso(Usage usage, List<Usage> all) {
        request(".SH \"SEE ALSO\"");
        request(
                usage.name().equals("symq")
                        ? all.stream()
                                .map(Usage::name)
                                .filter(name -> !name.startsWith("symq"))
                                .sorted()
                                .map(ManPage::reference)
                                .collect(joining(",\n"))
                        : reference("symq"));
        request(".PP");
        text("The full manual is README.md and docs/, in /usr/share/doc/symq or at the top of the unpacked tarball.");
    }

    /** The first sentence, as apropos lists it. */
    private static String gist(Usage usage) {
        String sentence = usage.description().replaceFirst("\\.( .*)?$", "");
        return sentence.substring(0, 1).toLowerCase(Locale.ROOT) + sentence.substring(1);
    }

    private void request(String lines) {
        roff.append(lines).append('\n');
    }

    private void text(String line) {
        request((line.isEmpty() || line.startsWith(".") ? "\\&" : "") + escape(line));
    }

    private static String reference(String page) {
        return bold(page) + "(1)";
    }

    private static String bold(String text) {
        return "\\fB" + escape(text) + "\\fR";
    }

    /** Keeps roff from setting these characters as their typographic cousins, so that examples can be pasted. */
    private static String escape(String text) {
        return text.codePoints()
                .mapToObj(character -> switch (character) {
                    case '\\' -> "\\(rs";
                    case '-' -> "\\-";
                    case '\'' -> "\\(aq";
                    case '"' -> "\\(dq";
                    case '`' -> "\\(ga";
                    case '^' -> "\\(ha";
                    case '~' -> "\\(ti";
                    default -> character < 128 ? Character.toString(character) : "\\[u%04X]".formatted(character);
                })
                .collect(joining());
    }
}
