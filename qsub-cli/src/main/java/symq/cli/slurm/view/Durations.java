package symq.cli.slurm.view;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import symq.model.text.Times;

/** Lengths of time as Slurm prints them, in whole seconds. One below zero, which clocks that differ can give, is 0. */
public final class Durations {
    public static final String UNLIMITED = "UNLIMITED";

    /** A limit that has been lifted is the longest that there can be, less what has been used of it. */
    private static final Duration AS_GOOD_AS_NONE = Times.MAX.dividedBy(2);

    private Durations() {}

    /** {@code 00:05:00} or {@code 1-02:03:00}, as in scontrol and sacct; null is no limit. */
    public static String full(@Nullable Duration length) {
        return text(length, false);
    }

    /** {@code 5:00}, {@code 2:03:00} or {@code 1-02:03:00}, as in squeue and sinfo; null is no limit. */
    public static String brief(@Nullable Duration length) {
        // Most rows of a deep queue have used no time.
        return length != null && length.isZero() ? "0:00" : text(length, true);
    }

    /** For sorting: no limit is the longest. */
    public static long seconds(@Nullable Duration length) {
        return length == null ? Long.MAX_VALUE : length.toSeconds();
    }

    private static String text(@Nullable Duration length, boolean brief) {
        if (length == null || length.compareTo(AS_GOOD_AS_NONE) > 0) {
            return UNLIMITED;
        }
        Duration time = length.isNegative() ? Duration.ZERO : length;
        String seconds = ":" + two(time.toSecondsPart());
        if (brief && time.toHours() == 0) {
            return time.toMinutesPart() + seconds;
        }
        String hours = time.toDays() > 0
                ? time.toDays() + "-" + two(time.toHoursPart())
                : brief ? Integer.toString(time.toHoursPart()) : two(time.toHoursPart());
        return hours + ":" + two(time.toMinutesPart()) + seconds;
    }

    private static String two(int number) {
        return number < 10 ? "0" + number : Integer.toString(number);
    }
}
