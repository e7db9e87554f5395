package symq.calendar;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A half-open span of the wall clock, in seconds from the midnight that begins its day.
 *
 * @param end beyond {@link #DAY} if it crosses midnight
 */
record Hours(int start, int end) {
    static final int DAY = 86_400;
    static final Hours ALL = new Hours(0, DAY);

    private static final Pattern TIME = Pattern.compile("(\\d\\d?)(?::([0-5]\\d)(?::([0-5]\\d))?)?");

    static Hours parse(String text) {
        List<String> ends = List.of(text.split("-", -1));
        int start = second(ends.getFirst());
        int end = second(ends.getLast());
        if (ends.size() != 2 || start < 0 || start >= DAY || end < 0 || end > DAY) {
            throw new IllegalArgumentException(
                    "hours cannot be \"" + text + "\"; write them as in \"09:00-18:00\" or \"22:00-06:00\"");
        }
        if (start == end) {
            throw new IllegalArgumentException("hours \"" + text
                    + "\" end as they begin, so they can never match; for the whole day, leave hours out");
        }
        return new Hours(start, end < start ? end + DAY : end);
    }

    /** Or -1. */
    private static int second(String text) {
        Matcher time = TIME.matcher(text.strip());
        if (!time.matches()) {
            return -1;
        }
        int second = 0;
        for (int part = 1; part <= 3; part++) {
            second = 60 * second + Integer.parseInt(requireNonNullElse(time.group(part), "0"));
        }
        return second;
    }
}
