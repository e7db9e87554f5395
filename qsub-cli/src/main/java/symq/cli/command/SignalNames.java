package symq.cli.command;

import java.util.Locale;
import java.util.OptionalInt;
import symq.cli.wording.SignalWords;
import symq.model.job.Signals;

/** Reads and prints Linux's signals. */
public final class SignalNames {
    /** Says what {@link #parse} accepts, for error messages. */
    public static final String RULE = "a name such as USR1, or 1 to " + Signals.HIGHEST;

    private SignalNames() {}

    /** From {@code USR1}, {@code SIGUSR1} or {@code 10}, in either case. */
    public static OptionalInt parse(String text) {
        String name = text.strip().toUpperCase(Locale.ROOT).replaceFirst("^SIG", "");
        return SignalWords.NAMES.contains(name)
                ? OptionalInt.of(SignalWords.NAMES.indexOf(name) + 1)
                : Digits.between(name, 1, Signals.HIGHEST);
    }
}
