package symq.cli.slurm.view;

import org.jspecify.annotations.Nullable;
import symq.cli.Caller;
import symq.cli.command.Digits;
import symq.model.Indices;

/**
 * Writes an array's indices as Slurm does: {@code 1-5,9%2}.
 *
 * @param mostChars a longer list is cut, and ends in dots
 */
public record TaskRanges(int mostChars) {
    private static final int USUAL_CHARS = 64;
    private static final int UNCUT_CHARS = 1 << 20;
    private static final int FEWEST_FOR_A_STEP = 6;
    private static final String DOTS = "...";

    static final TaskRanges UNCUT = new TaskRanges(UNCUT_CHARS);

    /** By {@code SLURM_BITSTR_LEN}, where 0 asks for all. */
    public static TaskRanges of(Caller caller) {
        int asked = Digits.atLeast(caller.variable("SLURM_BITSTR_LEN").orElse(""), 0)
                .orElse(USUAL_CHARS);
        return new TaskRanges(asked == 0 ? UNCUT_CHARS : Math.clamp(asked, DOTS.length() + 2, UNCUT_CHARS));
    }

    /** @param throttle how many may run at once; null for no limit */
    public String text(Indices indices, @Nullable Integer throttle) {
        boolean stepped = indices.runs().size() == 1
                && indices.runs().getFirst().step() > 1
                && indices.size() >= FEWEST_FOR_A_STEP;
        return (stepped ? indices.toString() : ranges(indices)) + (throttle == null ? "" : "%" + throttle);
    }

    String ranges(Indices indices) {
        var text = new StringBuilder();
        long first = -1;
        long last = -2;
        for (Indices.Run run : indices.runs()) {
            for (long index = run.first();
                    index <= run.last() && text.length() < mostChars;
                    index = last + run.step()) {
                if (index != last + 1) {
                    add(text, first, last);
                    first = index;
                }
                last = run.step() == 1 ? run.last() : index;
            }
        }
        add(text, first, last);
        return text.length() < mostChars ? text.toString() : text.substring(0, mostChars - DOTS.length() - 1) + DOTS;
    }

    private static void add(StringBuilder text, long first, long last) {
        if (first >= 0) {
            text.append(text.isEmpty() ? "" : ",").append(first).append(last == first ? "" : "-" + last);
        }
    }
}
