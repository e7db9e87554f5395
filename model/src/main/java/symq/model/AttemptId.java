package symq.model;

import java.util.Optional;
import java.util.regex.Pattern;

/** One run of a job, counted from 1. */
public record AttemptId(JobId job, int number) {
    private static final Pattern NUMBER = Pattern.compile("\\d{1,9}");

    /** Reads what {@link #toString} writes. */
    public static Optional<AttemptId> parse(String text) {
        int dash = text.lastIndexOf('-');
        String number = text.substring(dash + 1);
        if (dash < 0 || !NUMBER.matcher(number).matches()) {
            return Optional.empty();
        }
        return JobId.parse(text.substring(0, dash)).map(job -> new AttemptId(job, Integer.parseInt(number)));
    }

    @Override
    public String toString() {
        return job + "-" + number;
    }
}
