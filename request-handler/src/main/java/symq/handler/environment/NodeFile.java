package symq.handler.environment;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.resource.Slice;

/** What {@code $PBS_NODEFILE} lists: each chunk's host, once for each of its MPI processes. */
public final class NodeFile {
    public record Line(String host, Chunk chunk) {}

    private NodeFile() {}

    public static List<Line> lines(Resources resources, List<Slice> slices) {
        return chunks(resources, slices).stream()
                .flatMap(line -> Collections.nCopies(line.chunk().mpiProcesses(), line).stream())
                .toList();
    }

    /** One for each chunk, even one with no MPI process. */
    public static List<Line> chunks(Resources resources, List<Slice> slices) {
        Map<Integer, String> hosts = new HashMap<>();
        slices.forEach(slice -> hosts.putIfAbsent(slice.chunk(), slice.host()));
        var lines = new ArrayList<Line>();
        for (Chunk chunk : resources.chunks()) {
            for (int copy = 0; copy < chunk.count(); copy++) {
                lines.add(new Line(
                        hosts.getOrDefault(lines.size(), slices.getFirst().host()), chunk));
            }
        }
        return lines;
    }
}
