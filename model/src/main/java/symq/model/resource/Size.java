package symq.model.resource;

import java.util.List;

/**
 * The room that a job takes in fields.
 *
 * @param sized whether the user named a number of processors, rather than getting one by default
 * @param virtualMemoryBytes for the whole job; 0 if not given
 * @param processMemoryBytes for each process, and already multiplied into the chunks' memory; 0 if not given
 */
public record Size(
        List<Chunk> chunks,
        Resources.Arrangement arrangement,
        Resources.Sharing sharing,
        boolean sized,
        long virtualMemoryBytes,
        long processMemoryBytes) {
    public Size withChunks(List<Chunk> others) {
        return new Size(others, arrangement, sharing, sized, virtualMemoryBytes, processMemoryBytes);
    }
}
