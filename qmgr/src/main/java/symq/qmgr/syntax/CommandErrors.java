package symq.qmgr.syntax;

import java.util.Collection;
import java.util.stream.Collectors;
import symq.cli.command.Failure;
import symq.model.text.Names;
import symq.model.text.Spelling;

/** The console's ways of refusing a command. */
public final class CommandErrors {
    private static final int MOST_LISTED = 20;

    private CommandErrors() {}

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    public static Failure of(String format, Object... values) {
        return new Failure(Failure.GENERAL, format.formatted(values));
    }

    /** Names the nearest known word, or else lists them. */
    public static Failure unknown(String what, String typed, Collection<String> known) {
        String advice = Spelling.suggestion(typed, known)
                .orElseGet(() -> known.isEmpty()
                        ? "there is none"
                        : "known are: " + known.stream().limit(MOST_LISTED).collect(Collectors.joining(", "))
                                + (known.size() > MOST_LISTED ? " and more" : ""));
        return of("unknown %s '%s'; %s", what, Names.brief(typed), advice);
    }
}
