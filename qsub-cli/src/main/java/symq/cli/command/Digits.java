package symq.cli.command;

import java.util.OptionalInt;

/** Reads the whole numbers that users type. */
public final class Digits {
    private static final int MOST = 999_999_999;

    private Digits() {}

    /** Whether the text is one or more ASCII digits. */
    public static boolean areAllOf(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (text.charAt(at) < '0' || text.charAt(at) > '9') {
                return false;
            }
        }
        return !text.isEmpty();
    }

    /** Empty unless the text is digits alone, for a number from {@code least} to {@code most}. */
    public static OptionalInt between(String text, int least, int most) {
        if (!areAllOf(text)) {
            return OptionalInt.empty();
        }
        long number = 0;
        for (int at = 0; at < text.length() && number <= most; at++) {
            number = 10 * number + text.charAt(at) - '0';
        }
        return number >= least && number <= most ? OptionalInt.of((int) number) : OptionalInt.empty();
    }

    /** As {@link #between}, for up to nine digits. */
    public static OptionalInt atLeast(String text, int least) {
        return between(text, least, MOST);
    }
}
