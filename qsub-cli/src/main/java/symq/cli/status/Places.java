package symq.cli.status;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import symq.model.job.Attempt;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.text.Sizes;

/** PBS's spellings of what a job asked for and where it was put. */
public final class Places {
    private Places() {}

    static String select(Resources resources) {
        return resources.chunks().stream().map(Places::chunk).collect(Collectors.joining("+"));
    }

    static String place(Resources resources) {
        String sharing = resources.sharing() == Resources.Sharing.SHARED ? "" : ":" + resources.sharing();
        return (resources.arrangement() + sharing).toLowerCase(Locale.ROOT);
    }

    /** {@code n1/0*4+n2/0*4}: each chunk's host, its place among the job's chunks there, and its processors. */
    static String execHost(Attempt attempt) {
        return execHost(attempt.slices());
    }

    public static String execHost(List<Slice> slices) {
        Map<String, Integer> seen = new HashMap<>();
        var text = new StringJoiner("+");
        for (List<Slice> chunk : byChunk(slices)) {
            String host = chunk.getFirst().host();
            int processors =
                    chunk.stream().mapToInt(slice -> slice.processors().size()).sum();
            text.add(host + "/" + (seen.merge(host, 1, Integer::sum) - 1) + (processors == 1 ? "" : "*" + processors));
        }
        return text.toString();
    }

    /** {@code (n1:ncpus=4)+(n2:ncpus=4)}, where a field plays the part of a vnode. */
    static String execVnode(Attempt attempt) {
        return execVnode(attempt.slices());
    }

    public static String execVnode(List<Slice> slices) {
        return byChunk(slices).stream()
                .map(chunk -> chunk.stream().map(Places::slice).collect(Collectors.joining("+", "(", ")")))
                .collect(Collectors.joining("+"));
    }

    /** Rounded up, as PBS gives what is used or assigned. */
    public static String kilobytes(long bytes) {
        return Math.ceilDiv(bytes, 1024) + "kb";
    }

    private static Collection<List<Slice>> byChunk(List<Slice> slices) {
        return slices.stream()
                .collect(Collectors.groupingBy(Slice::chunk, TreeMap::new, Collectors.toList()))
                .values();
    }

    private static String slice(Slice slice) {
        return slice.field() + ":ncpus=" + slice.processors().size()
                + (slice.memoryBytes() == 0 ? "" : ":mem=" + Sizes.format(slice.memoryBytes()))
                + (slice.gpus().isEmpty() ? "" : ":ngpus=" + slice.gpus().size());
    }

    private static String chunk(Chunk chunk) {
        return chunk.count() + ":ncpus=" + chunk.processors()
                + (chunk.memoryBytes() == 0 ? "" : ":mem=" + Sizes.format(chunk.memoryBytes()))
                + (chunk.gpus() == 0 ? "" : ":ngpus=" + chunk.gpus())
                + (chunk.gpuModel() == null ? "" : ":gpu_model=" + chunk.gpuModel())
                + (chunk.host() == null ? "" : ":host=" + chunk.host())
                + (chunk.mpiProcesses() == 1 ? "" : ":mpiprocs=" + chunk.mpiProcesses())
                + (chunk.ompThreads() == chunk.processors() ? "" : ":ompthreads=" + chunk.ompThreads());
    }
}
