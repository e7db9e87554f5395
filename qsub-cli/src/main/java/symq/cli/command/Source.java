package symq.cli.command;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import symq.model.text.Names;

/**
 * Where something was written.
 *
 * @param line of the script, from 1; 0 for the command line
 */
public record Source(int line, String text) {
    public static final Source COMMAND_LINE = new Source(0, "");

    public boolean isDirective() {
        return line > 0;
    }

    /** The same failure, naming those of the sources that are directives. */
    public static Failure blame(Failure failure, Collection<Source> sources) {
        List<Source> directives = sources.stream()
                .filter(Source::isDirective)
                .distinct()
                .sorted(Comparator.comparingInt(Source::line))
                .toList();
        return directives.isEmpty()
                ? failure
                : failure.naming(
                        directives.getFirst().line,
                        directives.stream()
                                .map(source -> "line " + source.line + ": " + source.quoted())
                                .collect(Collectors.joining("; ", " (", ")")));
    }

    public Failure blame(Failure failure) {
        return blame(failure, List.of(this));
    }

    /** For a setting that several directives make up together. It goes by the first one's number. */
    public static Source spanning(List<Source> directives) {
        List<Source> inOrder = directives.stream()
                .distinct()
                .sorted(Comparator.comparingInt(Source::line))
                .toList();
        String rest = inOrder.stream()
                .skip(1)
                .map(source -> "; line " + source.line + ": " + source.text.strip())
                .collect(Collectors.joining());
        return new Source(inOrder.getFirst().line, inOrder.getFirst().text.strip() + rest);
    }

    private String quoted() {
        return Names.brief(upToUrl(text.strip()));
    }

    /** A URL may hold a password, and in one that is wrongly written there is no telling where that ends. */
    public static String upToUrl(String text) {
        int url = text.indexOf("://");
        return url < 0 ? text : text.substring(0, url) + "://...";
    }
}
