package symq.cli.command;

import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import symq.model.job.Signals;

/** Reads and prints Linux's signals. */
public final class SignalNames {
    /** Says what {@link #parse} accepts, for error messages. */
    public static final String RULE = "a name such as USR1, or 1 to " + Signals.HIGHEST;

    /** From number 1. */
    private static final List<String> NAMES = List.of(
            "HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "USR1", "SEGV", "USR2", "PIPE", "ALRM",
            "TERM", "STKFLT", "CHLD", "CONT", "STOP", "TSTP", "TTIN", "TTOU", "URG", "XCPU", "XFSZ", "VTALRM", "PROF",
            "WINCH", "IO", "PWR", "SYS");

    private SignalNames() {}

    /** From {@code USR1}, {@code SIGUSR1} or {@code 10}, in either case. */
    public static OptionalInt parse(String text) {
        String name = text.strip().toUpperCase(Locale.ROOT).replaceFirst("^SIG", "");
        return NAMES.contains(name)
                ? OptionalInt.of(NAMES.indexOf(name) + 1)
                : Digits.between(name, 1, Signals.HIGHEST);
    }

    /** Its number, if it has no name. */
    public static String of(int signal) {
        return signal >= 1 && signal <= NAMES.size() ? NAMES.get(signal - 1) : Integer.toString(signal);
    }
}
