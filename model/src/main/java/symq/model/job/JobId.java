package symq.model.job;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A job's number, and for a task of an array its index. The site's name is added only for display. */
public record JobId(long number, int index) implements Comparable<JobId> {
    public static final int NO_INDEX = -1;

    private static final Pattern ID = Pattern.compile("(\\d{1,18})(?:\\[(\\d{1,9})])?");

    public static JobId of(long number) {
        return new JobId(number, NO_INDEX);
    }

    /** Reads what {@link #toString} writes. */
    public static Optional<JobId> parse(String text) {
        Matcher id = ID.matcher(text);
        if (!id.matches()) {
            return Optional.empty();
        }
        int index = id.group(2) == null ? NO_INDEX : Integer.parseInt(id.group(2));
        return Optional.of(new JobId(Long.parseLong(id.group(1)), index));
    }

    /** As users see it: {@code 12.lab}. */
    public String on(String siteName) {
        return this + "." + siteName;
    }

    @Override
    public int compareTo(JobId other) {
        return number != other.number ? Long.compare(number, other.number) : Integer.compare(index, other.index);
    }

    @Override
    public String toString() {
        return index == NO_INDEX ? Long.toString(number) : number + "[" + index + "]";
    }
}
