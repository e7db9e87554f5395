package symq.model.resource;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the processes of a run file must or would like to go. They get logical numbers from 0, line by line. Such a job
 * has a chunk of one processor for each process, so a slice's chunk number is its process's.
 *
 * @param withGpu the processes that need a GPU, in rising order
 * @param mostGpus how many GPUs they may hold between them, which admission settles; null for one each
 */
public record Ranks(
        List<Line> lines, List<Integer> withGpu, @Nullable Integer mostGpus) {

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

    /** The most GPUs that the job takes. It takes fewer if fewer are free. */
    public int gpus() {
        return requireNonNullElse(mostGpus, withGpu.size());
    }

    /** Whether there is no pin, wish or GPU task. */
    public boolean goAnywhere() {
        return withGpu.isEmpty() && lines.stream().allMatch(line -> line.pins().isEmpty() && line.wish() == null);
    }
}
