package symq.handler.environment;

import java.util.List;
import java.util.StringJoiner;

/** A number for each host, as Slurm's variables have it. */
public final class SlurmCounts {
    private SlurmCounts() {}

    /** 4, 4 and 3 are {@code 4(x2),3}. */
    public static String format(List<Integer> counts) {
        var text = new StringJoiner(",");
        int start = 0;
        for (int at = 1; at <= counts.size(); at++) {
            if (at == counts.size() || !counts.get(at).equals(counts.get(start))) {
                text.add(counts.get(start) + (at - start > 1 ? "(x" + (at - start) + ")" : ""));
                start = at;
            }
        }
        return text.toString();
    }
}
