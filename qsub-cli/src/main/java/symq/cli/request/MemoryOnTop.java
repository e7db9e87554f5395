package symq.cli.request;

import java.util.List;
import java.util.stream.IntStream;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.option.ResourceOptions;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.resource.Size;
import symq.model.text.Sizes;

/** Sees to it that the memory which a job is given when it is submitted again is what it gets, however it first asked. */
final class MemoryOnTop {
    private static final long KILOBYTE = 1024;

    private MemoryOnTop() {}

    /**
     * @param resized with the options laid over it as for an alteration
     * @throws Failure for an amount that reads as more for each chunk, and is no more for the whole job
     */
    static Size of(Resources old, Resources resized, ResourceOptions options) {
        Size size = resized.size();
        Setting whole = options.jobWide.memory.from().orElse(null);
        if (whole != null && size.chunks().size() == old.chunks().size() && resized.chunkCount() == old.chunkCount()) {
            long bytes = options.jobWide.memory.sound().orElse(0L);
            if (bytes <= old.memoryBytes()
                    && old.chunkCount() > 1
                    && old.chunks().stream().allMatch(chunk -> chunk.memoryBytes() < bytes)) {
                throw whole.illegalItem(
                        "mem is for the whole job, whose %d chunks had %s together; ask for more than that, or give each its own with select or pmem"
                                .formatted(old.chunkCount(), Sizes.format(old.memoryBytes())));
            }
            size = inProportion(size, old, bytes);
        }
        long rate = size.processMemoryBytes();
        boolean byRate = options.memoryPerProcessor.isGiven()
                || size.chunks().stream().allMatch(chunk -> chunk.memoryBytes() == rate * chunk.processors());
        return byRate
                ? size
                : new Size(
                        size.chunks(), size.arrangement(), size.sharing(), size.sized(), size.virtualMemoryBytes(), 0);
    }

    /** In equal parts, the largest chunk could come out with less than it had. */
    private static Size inProportion(Size size, Resources old, long bytes) {
        List<Long> before = old.chunks().stream().map(Chunk::memoryBytes).toList();
        if (before.contains(0L) || before.stream().distinct().count() == 1) {
            return size;
        }
        double factor = (double) bytes / old.memoryBytes();
        return size.withChunks(IntStream.range(0, before.size())
                .mapToObj(at -> size.chunks()
                        .get(at)
                        .withMemory((long) Math.ceil(before.get(at) * factor / KILOBYTE) * KILOBYTE))
                .toList());
    }
}
