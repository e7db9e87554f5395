package symq.model.job;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.resource.Size;
import symq.model.text.Sizes;

/**
 * The public part of one component of an application. Its command is in the payload.
 *
 * @param paradigm words joined by plus signs, such as {@code C+OpenMP}
 * @param work its time on one processor of speed 1
 * @param inputs the components that must succeed first
 */
public record Component(
        String name,
        Run run,
        String paradigm,
        Granularity granularity,
        int processors,
        Duration work,
        boolean urgent,
        List<Input> inputs) {
    private static final List<String> GPU_PARADIGMS = List.of("CUDA", "OpenCL", "OpenACC", "HIP", "SYCL", "GPU");

    public enum Run {
        SERIAL,
        MESSAGE_PASSING,
        SHARED_MEMORY
    }

    public enum Granularity {
        /** Within one cluster. */
        COARSE,
        /** Within one host. */
        MEDIUM,
        /** On one processor. */
        FINE
    }

    /** @param from an earlier component's index */
    public record Input(int from, long bytes) {}

    /** Whether this is one of its paradigm's words, in any letter case. {@code GPU} stands for all that need one. */
    public boolean uses(String word) {
        return word.equalsIgnoreCase("GPU") ? needsGpu() : hasWord(word);
    }

    public boolean needsGpu() {
        return GPU_PARADIGMS.stream().anyMatch(this::hasWord);
    }

    /** Whether it may have several hosts, which only message passing can use. */
    public boolean spreads() {
        return granularity == Granularity.COARSE && run == Run.MESSAGE_PASSING;
    }

    /** @param each the application's request, which is for one processor */
    public Resources request(Resources each) {
        int width = spreads() ? 1 : processors;
        boolean ranks = run == Run.MESSAGE_PASSING;
        Chunk one = each.chunks().getFirst();
        var chunk = new Chunk(
                processors / width,
                one.amounts()
                        .times(width)
                        .with(Amounts.PROCESSORS, width)
                        .with(Amounts.MEMORY, Math.min(each.memoryBytes(), Sizes.MAX_BYTES / width) * width)
                        .with(Amounts.GPUS, needsGpu() ? 1 : 0),
                Chunk.Needs.NONE.withFeatures(one.needs().features()),
                ranks ? width : 1,
                ranks ? 1 : width);
        return each.withSize(new Size(
                List.of(chunk),
                spreads() ? Resources.Arrangement.FREE : Resources.Arrangement.PACK,
                Resources.Sharing.SHARED,
                true,
                each.size().virtualMemoryBytes(),
                each.size().processMemoryBytes()));
    }

    /** How long its work takes if it is shared evenly among processors of this speed. */
    public double secondsAt(double speed) {
        return work.toMillis() / 1000.0 / speed / processors;
    }

    private boolean hasWord(String word) {
        return Stream.of(paradigm.split("\\+", -1)).anyMatch(word::equalsIgnoreCase);
    }
}
