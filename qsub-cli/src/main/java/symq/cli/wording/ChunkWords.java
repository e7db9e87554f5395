package symq.cli.wording;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Features;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Catalog;

/** PBS's spellings of what a job asked for and where it was put. */
public final class ChunkWords {
    private ChunkWords() {}

    public static String select(Resources resources, Catalog catalog) {
        return resources.chunks().stream().map(chunk -> chunk(chunk, catalog)).collect(Collectors.joining("+"));
    }

    public static String place(Resources resources) {
        String sharing = resources.sharing() == Resources.Sharing.SHARED ? "" : ":" + resources.sharing();
        return (resources.arrangement() + sharing).toLowerCase(Locale.ROOT);
    }

    /** {@code n1/0*4+n2/0*4}: each chunk's host, its place among the job's chunks there, and its processors. */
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
    public static String execVnode(List<Slice> slices, Catalog catalog) {
        return byChunk(slices).stream()
                .map(chunk -> chunk.stream()
                        .map(slice -> slice.field() + amounts(slice.amounts(), catalog))
                        .collect(Collectors.joining("+", "(", ")")))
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

    private static String chunk(Chunk chunk, Catalog catalog) {
        return chunk.count()
                + amounts(chunk.amounts(), catalog)
                + GpuWords.inChunk(chunk.gpuNeeds())
                + (chunk.host() == null ? "" : ":host=" + chunk.host())
                + features(chunk.needs().features())
                + (chunk.mpiProcesses() == 1 ? "" : ":mpiprocs=" + chunk.mpiProcesses())
                + (chunk.ompThreads() == chunk.processors() ? "" : ":ompthreads=" + chunk.ompThreads());
    }

    /** Processors are given even if there are none. */
    private static String amounts(Amounts amounts, Catalog catalog) {
        var text = new StringBuilder(amounts.processors() == 0 ? ":ncpus=0" : "");
        amounts.byName()
                .forEach((resource, amount) ->
                        text.append(':').append(ResourceWords.assignment(resource, amount, catalog)));
        return text.toString();
    }

    /** To PBS a feature is a resource that is true or false, which leaves no way to say "either". */
    private static String features(Features needed) {
        if (needed.isAny()) {
            return "";
        }
        List<Features> parts = needed instanceof Features.AllOf(var all) ? all : List.of(needed);
        return parts.stream().allMatch(Features.Has.class::isInstance)
                ? parts.stream().map(part -> ":" + part.text() + "=True").collect(Collectors.joining())
                : ":feature=" + needed.text();
    }
}
