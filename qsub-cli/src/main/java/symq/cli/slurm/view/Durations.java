package symq.cli.slurm.view;

import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import symq.model.text.Times;

/** Lengths of time as Slurm prints them, in whole seconds. One below zero, which clocks that differ can give, is 0. */
public final class Durations {
    public static final String UNLIMITED = "UNLIMITED";

    private Durations() {}

    /** {@code 00:05:00} or {@code 1-02:03:00}, as in scontrol and sacct; null is no limit. */
    public static String full(@Nullable Duration length) {
        return text(length, time -> two(time.toHoursPart()) + ":" + two(time.toMinutesPart()));
    }

    /** {@code 5:00}, {@code 2:03:00} or {@code 1-02:03:00}, as in squeue and sinfo; null is no limit. */
    public static String brief(@Nullable Duration length) {
        return text(
                length,
                time -> time.toHoursPart() == 0
                        ? Integer.toString(time.toMinutesPart())
                        : time.toHoursPart() + ":" + two(time.toMinutesPart()));
    }

    /** For sorting: no limit is the longest. */
    public static long seconds(@Nullable Duration length) {
        return length == null ? Long.MAX_VALUE : length.toSeconds();
    }

    private static String text(@Nullable Duration length, Function<Duration, String> hoursAndMinutes) {
        // The longest stands for a limit that has been lifted, less what has been used of it.
        if (length == null || length.compareTo(Times.MAX.dividedBy(2)) > 0) {
            return UNLIMITED;
        }
        Duration time = length.isNegative() ? Duration.ZERO : length;
        String head = time.toDays() == 0
                ? hoursAndMinutes.apply(time)
                : time.toDays() + "-" + two(time.toHoursPart()) + ":" + two(time.toMinutesPart());
        return head + ":" + two(time.toSecondsPart());
    }

    private static String two(int number) {
        return number < 10 ? "0" + number : Integer.toString(number);
    }
}
