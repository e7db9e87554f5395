package symq.cli.resource;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import symq.cli.command.Digits;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.command.Source;
import symq.cli.wording.PbsError;
import symq.model.Limits;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.resource.Size;
import symq.model.resource.TimeLimits;
import symq.model.text.Sizes;

/** Turns the four ways of asking for processors ({@code select}, {@code nodes}, {@code procs}, {@code ncpus}) into chunks. */
public final class ResourceRequest {
    private final ResourceList job;
    private final Consumer<String> warn;
    private boolean sized;
    private long chunksVirtualBytes;

    private ResourceRequest(ResourceList job, Consumer<String> warn) {
        this.job = job;
        this.warn = warn;
    }

    public static Resources read(ResourceList job, Consumer<String> warn) {
        var request = new ResourceRequest(job, warn);
        request.refuseMixtures();
        return request.of(request.chunks(), request.impliedArrangement());
    }

    /** For a run file: a chunk of one processor for each process. */
    public static Resources ofProcesses(int count, ResourceList job, Consumer<String> warn) {
        var request = new ResourceRequest(job, warn);
        request.sized = true;
        Chunk each = request.chunk(count, 1, 1, null, ResourceList.ofChunk(List.of()));
        return request.of(request.sharingMemory(List.of(each)), Resources.Arrangement.FREE);
    }

    private Resources of(List<Chunk> asked, Resources.Arrangement implied) {
        long processBytes = job.bytes("pmem", warn);
        List<Chunk> chunks = ChunkMemory.orPerProcessor(processBytes, asked);
        Placement placement = job.get("place")
                .map(Placement::parse)
                .orElseGet(() -> new Placement(implied, Resources.Sharing.SHARED));
        var resources = Resources.of(new Size(
                        chunks,
                        job.get("nodes").isPresent() ? implied : placement.arrangement(),
                        placement.sharing(),
                        sized || chunks.size() > 1 || chunks.getFirst().count() > 1,
                        Math.max(job.bytes("vmem", warn), chunksVirtualBytes),
                        processBytes))
                .withTime(new TimeLimits(
                        job.time("walltime").orElse(null), job.time("cput").orElse(null)));
        checkLimit(resources.chunkCount(), Limits.CHUNKS_PER_JOB, "chunks");
        checkLimit(resources.processors(), Limits.PROCESSORS_PER_JOB, "processors");
        checkLimit(
                chunks.stream()
                        .mapToLong(chunk -> (long) chunk.count() * chunk.mpiProcesses())
                        .sum(),
                Limits.PROCESSORS_PER_JOB,
                "MPI processes");
        return resources;
    }

    private void refuseMixtures() {
        refuseMixture(
                "select",
                "nodes",
                "ppn",
                "procs",
                "ncpus",
                "mem",
                "ngpus",
                "gpu_model",
                "host",
                "mpiprocs",
                "ompthreads");
        if (job.get("place").filter(Placement::isSharingAlone).isEmpty()) {
            refuseMixture("place", "nodes", "ppn", "procs", "ncpus", "mem");
        }
        refuseMixture("procs", "nodes", "ppn", "ncpus", "ngpus", "mpiprocs");
    }

    private void refuseMixture(String name, String... others) {
        Setting one = job.get(name).orElse(null);
        Setting other = one == null ? null : job.anyOf(others).orElse(null);
        if (one != null && other != null) {
            String detail = one.assignment() + " cannot be combined with a job-wide " + other.assignment()
                    + "; ask for it all in select, as in select=2:ncpus=4:mem=8gb";
            throw Source.blame(Failure.of(PbsError.ILLEGAL_VALUE, detail), List.of(one.source(), other.source()));
        }
    }

    private Resources.Arrangement impliedArrangement() {
        if (job.get("nodes").isPresent()) {
            return Resources.Arrangement.SCATTER;
        }
        return job.anyOf("select", "procs").isPresent() ? Resources.Arrangement.FREE : Resources.Arrangement.PACK;
    }

    private List<Chunk> chunks() {
        Optional<Setting> select = job.get("select");
        if (select.isPresent()) {
            return terms(select.get()).stream()
                    .map(term -> selected(select.get(), term))
                    .toList();
        }
        Optional<Setting> nodes = job.anyOf("nodes", "ppn")
                .map(given -> given.name().equals("ppn") ? new Setting("nodes", "1", given.source()) : given);
        if (nodes.isPresent()) {
            return sharingMemory(ofNodes(nodes.get()));
        }
        sized = job.anyOf("procs", "ncpus").isPresent();
        int processors = job.count("ncpus", 1).orElse(1);
        return sharingMemory(
                List.of(chunk(job.count("procs", 1).orElse(1), processors, 1, null, ResourceList.ofChunk(List.of()))));
    }

    /** The parts between plus signs, each as its parts between colons. */
    private static List<List<String>> terms(Setting resource) {
        List<List<String>> terms = resource.parts('+').stream()
                .map(term -> new Setting(resource.name(), term, resource.source()).parts(':'))
                .toList();
        if (terms.isEmpty() || terms.contains(List.<String>of())) {
            throw resource.illegalItem("a chunk is empty");
        }
        return terms;
    }

    private Chunk selected(Setting select, List<String> term) {
        boolean counted = !term.getFirst().contains("=");
        int count = counted ? ResourceList.count(select, term.getFirst(), 1) : 1;
        ResourceList own = ResourceList.ofChunk(items(select, term, counted));
        sized |= own.get("ncpus").isPresent();
        return chunk(count, own.count("ncpus", 1).orElse(1), 1, null, own);
    }

    private List<Chunk> ofNodes(Setting nodes) {
        List<List<String>> terms = terms(nodes);
        long nodeCount = terms.stream()
                .mapToLong(term -> nodeCount(nodes, term.getFirst()))
                .sum();
        Optional<Integer> total = job.count("ncpus", 1);
        List<Chunk> chunks = new ArrayList<>();
        for (List<String> term : terms) {
            String first = term.getFirst();
            boolean led = !first.contains("=");
            ResourceList own = ResourceList.ofChunk(items(nodes, term, led), "ppn");
            Optional<Integer> perNode = own.count("ppn", 1)
                    .or(() -> own.count("ncpus", 1))
                    .or(() -> job.count("ppn", 1))
                    .or(() -> total.map(all -> (int) Math.ceilDiv(all, nodeCount)));
            sized |= perNode.isPresent();
            String host = led && !Digits.areAllOf(first) ? first : null;
            chunks.add(chunk(nodeCount(nodes, first), perNode.orElse(1), perNode.orElse(1), host, own));
        }
        long processors = chunks.stream()
                .mapToLong(chunk -> (long) chunk.count() * chunk.processors())
                .sum();
        if (total.isPresent() && total.get() != processors) {
            throw job.get("ncpus")
                    .orElseThrow()
                    .illegalItem("it does not agree with " + nodes.assignment() + "; give only ppn");
        }
        return chunks;
    }

    /** A term of {@code nodes} opens with a count, a host's name, or neither. */
    private static int nodeCount(Setting nodes, String first) {
        boolean named = !Digits.areAllOf(first) && Limits.isName(first);
        return named || first.contains("=") ? 1 : ResourceList.count(nodes, first, 1);
    }

    private static List<Setting> items(Setting resource, List<String> term, boolean skipFirst) {
        String rest = String.join(":", term.subList(skipFirst ? 1 : 0, term.size()));
        return new Setting(resource.name(), rest, resource.source()).items(':');
    }

    /** What the chunk does not say itself comes from the job's list, which beside {@code select} has none of it. */
    private Chunk chunk(int count, int processors, int mpiProcesses, @Nullable String host, ResourceList own) {
        int gpus = own.count("ngpus", 0).or(() -> job.count("ngpus", 0)).orElse(0);
        Optional<Setting> model = own.get("gpu_model").or(() -> job.get("gpu_model"));
        if (model.isPresent() && gpus == 0) {
            throw model.get().illegalItem("say how many with ngpus");
        }
        chunksVirtualBytes =
                Math.min(Sizes.MAX_BYTES, chunksVirtualBytes + ChunkMemory.times(own.bytes("vmem", warn), count));
        return new Chunk(
                count,
                Amounts.of(processors, own.bytes("mem", warn), gpus),
                Chunk.Needs.NONE
                        .withHost(
                                host != null
                                        ? host
                                        : own.text("host")
                                                .or(() -> job.text("host"))
                                                .orElse(null))
                        .withGpuModel(own.text("gpu_model")
                                .or(() -> job.text("gpu_model"))
                                .orElse(null)),
                own.count("mpiprocs", 0).or(() -> job.count("mpiprocs", 0)).orElse(mpiProcesses),
                own.count("ompthreads", 1).or(() -> job.count("ompthreads", 1)).orElse(processors));
    }

    /** Divides a job-wide {@code mem} among the chunks. */
    private List<Chunk> sharingMemory(List<Chunk> chunks) {
        long bytes = job.bytes("mem", warn);
        if (bytes == 0) {
            return chunks;
        }
        if (chunks.stream().anyMatch(chunk -> chunk.memoryBytes() > 0)) {
            throw job.get("mem").orElseThrow().illegalItem("mem is also given within nodes; keep one");
        }
        return ChunkMemory.divided(bytes, chunks);
    }

    private void checkLimit(long asked, int limit, String what) {
        if (asked > limit) {
            String detail = "the job asks for " + asked + " " + what + "; the limit is " + limit;
            List<Source> sources = job.anyOf("select", "nodes", "procs").map(Setting::source).stream()
                    .toList();
            throw Source.blame(Failure.of(PbsError.OVER_LIMIT, detail), sources);
        }
    }
}
