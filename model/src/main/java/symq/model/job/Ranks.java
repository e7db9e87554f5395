package symq.model.job;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the processes of a run file must or would like to go. They get logical numbers from 0, line by line. Such a job
 * has a chunk of one processor for each process, so a slice's chunk number is its process's.
 *
 * @param withGpu the processes that need a GPU, in rising order
 */
public record Ranks(List<Line> lines, List<Integer> withGpu) {

    /**
     * @param number in the file, from 1, for messages
     * @param pins a physical processor for each of its processes, or none
     */
    public record Line(
            int number,
            int count,
            List<Integer> pins,
            @Nullable Wish wish) {}

    /** @param anchor a physical processor; null for wherever process 0 goes */
    public record Wish(int hops, @Nullable Integer anchor) {}

    public int size() {
        return lines.stream().mapToInt(Line::count).sum();
    }
}
