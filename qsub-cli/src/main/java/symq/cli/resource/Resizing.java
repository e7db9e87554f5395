package symq.cli.resource;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import symq.cli.command.Setting;
import symq.cli.command.Source;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.resource.Size;
import symq.model.site.QueueSpec;

/**
 * Lays {@code qalter -l} over what a job has asked for.
 *
 * @param queue the job's, if it still exists
 */
public record Resizing(
        ResourceList list, Resources old, @Nullable QueueSpec queue, Consumer<String> warn) {

    /** Null if the list has only time limits. */
    public @Nullable Size size() {
        if (list.all().stream()
                .allMatch(item -> item.name().equals("walltime") || item.name().equals("cput"))) {
            return null;
        }
        Optional<Setting> whole = list.anyOf("select", "nodes", "procs");
        Optional<Setting> part = list.anyOf("ppn", "ncpus", "ngpus", "gpu_model", "host", "mpiprocs", "ompthreads");
        if (old.ranks() != null) {
            whole.or(() -> part).ifPresent(item -> {
                throw item.illegalItem(
                        "a run file says what its processes need; only memory, place and time limits can change");
            });
        }
        if (whole.isEmpty() && part.isEmpty()) {
            return finished(
                    old.chunks().stream()
                            .map(chunk -> chunk.withMemory(askedBytes(chunk)))
                            .toList(),
                    old);
        }
        if (whole.isEmpty() && old.chunkCount() > 1) {
            throw part.orElseThrow()
                    .illegalItem("the job has several chunks; give them all again, as in select=2:ncpus=4:mem=8gb");
        }
        Resources read = ResourceRequest.read(whole.isPresent() ? list : overItsChunk(), warn);
        // As in TORQUE, memory is the whole job's unless it is given in chunks.
        long bytes = old.chunks().stream()
                .mapToLong(chunk -> ChunkMemory.times(askedBytes(chunk), chunk.count()))
                .sum();
        boolean inherits = list.get("select").isEmpty() && read.memoryBytes() == 0;
        return finished(inherits ? ChunkMemory.divided(bytes, read.chunks()) : read.chunks(), read);
    }

    /** The job's one chunk as job-wide resources, with the new ones after them. */
    private ResourceList overItsChunk() {
        Chunk chunk = old.chunks().getFirst();
        var kept = new LinkedHashMap<String, @Nullable Object>();
        kept.put("ncpus", old.size().sized() && list.get("ppn").isEmpty() ? chunk.processors() : null);
        kept.put("ngpus", chunk.gpus());
        kept.put("gpu_model", list.count("ngpus", 0).orElse(1) == 0 ? null : chunk.gpuModel());
        kept.put("host", chunk.host());
        kept.put("mpiprocs", list.get("ppn").isEmpty() ? chunk.mpiProcesses() : null);
        kept.put("ompthreads", chunk.ompThreads() == chunk.processors() ? null : chunk.ompThreads());
        var options = new ArrayList<Setting>();
        kept.forEach((name, value) -> {
            if (value != null) {
                options.add(new Setting("-l", name + "=" + value, Source.COMMAND_LINE));
            }
        });
        list.all().stream()
                .filter(item -> !item.name().equals("place"))
                .forEach(item -> options.add(new Setting("-l", item.name() + "=" + item.value(), item.source())));
        return ResourceList.ofJob(options, warn);
    }

    /** @param shaped says how the chunks are arranged, unless the list or the job's own {@code place} does */
    private Size finished(List<Chunk> chunks, Resources shaped) {
        long processBytes = bytesOr("pmem", old.size().processMemoryBytes());
        boolean byProcess =
                list.get("pmem").isPresent() && list.anyOf("select", "nodes").isEmpty();
        List<Chunk> withMemory = list.get("mem").isPresent()
                ? ChunkMemory.divided(list.bytes("mem", warn), chunks)
                : chunks.stream()
                        .map(chunk -> chunk.memoryBytes() > 0 && !byProcess
                                ? chunk
                                : chunk.withMemory(ChunkMemory.times(processBytes, chunk.processors())))
                        .toList();
        boolean keepsPlace =
                list.anyOf("nodes", "procs").isEmpty() && (list.get("select").isEmpty() || old.chunkCount() > 1);
        Placement placement = list.get("place")
                .map(Placement::parse)
                .orElse(new Placement((keepsPlace ? old : shaped).arrangement(), old.sharing()));
        long virtualBytes = shaped.size().virtualMemoryBytes() > 0
                ? shaped.size().virtualMemoryBytes()
                : old.size().virtualMemoryBytes();
        return new Size(
                withMemory,
                placement.arrangement(),
                placement.sharing(),
                shaped.size().sized(),
                bytesOr("vmem", virtualBytes),
                processBytes);
    }

    /** 0 if the chunk's memory only follows from its processors, by {@code pmem} or the queue's default. */
    private long askedBytes(Chunk chunk) {
        Long usual = queue == null ? null : queue.defaults().memoryBytes();
        long each =
                old.size().processMemoryBytes() > 0 ? old.size().processMemoryBytes() : requireNonNullElse(usual, 0L);
        return chunk.memoryBytes() == ChunkMemory.times(each, chunk.processors()) ? 0 : chunk.memoryBytes();
    }

    private long bytesOr(String name, long otherwise) {
        return list.get(name).isPresent() ? list.bytes(name, warn) : otherwise;
    }
}
