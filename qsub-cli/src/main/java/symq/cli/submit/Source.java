package symq.cli.submit;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import symq.cli.command.Failure;

/**
 * Where something was written.
 *
 * @param line of the script, from 1; 0 for the command line
 */
record Source(int line, String text) {
    static final Source COMMAND_LINE = new Source(0, "");

    boolean isDirective() {
        return line > 0;
    }

    /** The same failure, naming those of the sources that are directives. */
    static Failure blame(Failure failure, Collection<Source> sources) {
        String lines = sources.stream()
                .filter(Source::isDirective)
                .distinct()
                .sorted(Comparator.comparingInt(Source::line))
                .map(source -> "line " + source.line + ": " + Failure.brief(source.text.strip()))
                .collect(Collectors.joining("; "));
        return lines.isEmpty() ? failure : new Failure(failure.status(), failure.getMessage() + " (" + lines + ")");
    }

    Failure blame(Failure failure) {
        return blame(failure, List.of(this));
    }
}
