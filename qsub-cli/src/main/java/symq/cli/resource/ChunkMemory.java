package symq.cli.resource;

import java.util.List;
import symq.model.resource.Chunk;
import symq.model.text.Sizes;

/** The arithmetic of chunks' memory. */
public final class ChunkMemory {
    private ChunkMemory() {}

    /** Saturates, so that an absurd size is refused as too large rather than wrapping round. */
    static long times(long bytes, int count) {
        return bytes > Sizes.MAX_BYTES / count ? Sizes.MAX_BYTES : bytes * count;
    }

    /** Divides so many bytes among the chunks, in whole kilobytes where they do not go evenly. */
    static List<Chunk> divided(long bytes, List<Chunk> chunks) {
        long count = chunks.stream().mapToLong(Chunk::count).sum();
        long each = bytes % count == 0 ? bytes / count : Math.ceilDiv(bytes, count * 1024) * 1024;
        return chunks.stream().map(chunk -> chunk.withMemory(each)).toList();
    }

    /** Gives each chunk that asks for no memory so much for each of its processors. */
    public static List<Chunk> orPerProcessor(long bytes, List<Chunk> chunks) {
        return chunks.stream()
                .map(chunk -> chunk.memoryBytes() > 0 ? chunk : chunk.withMemory(times(bytes, chunk.processors())))
                .toList();
    }
}
