package symq.model;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A job's number, and for a task of an array its index. The site's name is added only for display.
 *
 * <p>An array sorts after its tasks, so that one which must run again comes before those that have not started.
 */
public record JobId(long number, int index) implements Comparable<JobId> {
    private static final int NO_INDEX = -1;

    private static final int WHOLE_ARRAY = -2;

    private static final Pattern ID = Pattern.compile("(\\d{1,18})(?:\\[(\\d{0,9})])?");

    public static JobId of(long number) {
        return new JobId(number, NO_INDEX);
    }

    /** Reads what {@link #toString} writes. */
    public static Optional<JobId> parse(String text) {
        Matcher id = ID.matcher(text);
        if (!id.matches()) {
            return Optional.empty();
        }
        JobId plain = of(Long.parseLong(id.group(1)));
        String index = id.group(2);
        if (index == null) {
            return Optional.of(plain);
        }
        return Optional.of(index.isEmpty() ? plain.array() : plain.task(Integer.parseInt(index)));
    }

    /** The array with this number: {@code 12[]}. */
    public JobId array() {
        return new JobId(number, WHOLE_ARRAY);
    }

    public JobId task(int ofArray) {
        return new JobId(number, ofArray);
    }

    public boolean isArray() {
        return index == WHOLE_ARRAY;
    }

    public boolean isTask() {
        return index >= 0;
    }

    /** As users see it: {@code 12.lab}. */
    public String on(String siteName) {
        return this + "." + siteName;
    }

    @Override
    public int compareTo(JobId other) {
        return number != other.number
                ? Long.compare(number, other.number)
                : Integer.compareUnsigned(index, other.index);
    }

    @Override
    public String toString() {
        return index == NO_INDEX ? Long.toString(number) : number + "[" + (isArray() ? "" : index) + "]";
    }
}
