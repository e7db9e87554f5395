package symq.cli.resource;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import symq.cli.command.Setting;
import symq.cli.option.Advice;
import symq.cli.option.ChunkOptions;
import symq.cli.option.OptionContext;
import symq.cli.option.Placement;
import symq.cli.option.ResourceOptions;
import symq.cli.option.Slot;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.resource.Size;
import symq.model.site.QueueSpec;

/**
 * Lays sound options over the size that a job has.
 *
 * @param queue the job's, if it still exists
 */
public record Resizing(
        ResourceOptions options, Resources old, @Nullable QueueSpec queue, OptionContext context) {
    /** Empty if the options say nothing of it. */
    public Optional<Size> size() {
        ChunkOptions given = options.jobWide;
        Optional<Setting> whole = Slot.firstGiven(options.layout, options.looseProcessors);
        Optional<Setting> part = Slot.firstGiven(
                given.processors,
                given.gpus,
                given.gpuModels,
                given.gpuMemory,
                given.gpuShare,
                given.host,
                given.mpiProcesses,
                given.threads);
        if (old.ranks() != null) {
            whole.or(() -> part).ifPresent(item -> {
                throw item.illegalItem(
                        "a run file says what its processes need; only memory, place and time limits can change");
            });
        }
        if (whole.isPresent()) {
            return Optional.of(replaced());
        }
        if (part.isPresent()) {
            if (old.chunkCount() > 1) {
                throw part.get().illegalItem("the job has several chunks; " + context.advise(Advice.RESTATE_CHUNKS));
            }
            boolean sized = old.size().sized() || given.processors.isGiven();
            return Optional.of(finished(List.of(edited(kept().getFirst())), old.arrangement(), sized, 0));
        }
        boolean touched = !given.amounts().isEmpty()
                || Slot.firstGiven(given.memory, given.virtualMemory, options.memoryPerProcessor, options.placement)
                        .isPresent();
        return touched
                ? Optional.of(finished(kept(), old.arrangement(), old.size().sized(), 0))
                : Optional.empty();
    }

    /** Its chunks, with only the memory that was asked for, and any new amounts of the site's own resources. */
    private List<Chunk> kept() {
        return old.chunks().stream()
                .map(chunk -> chunk.withAmounts(Sizing.with(options.jobWide, chunk.amounts()))
                        .withMemory(askedBytes(chunk)))
                .toList();
    }

    private Size replaced() {
        Size asked = Sizing.of(options, context);
        boolean complete =
                options.layout.value().filter(layout -> !layout.byHosts()).isPresent();
        // Memory is the whole job's unless it is given in chunks.
        boolean inherits = !complete && asked.chunks().stream().allMatch(chunk -> chunk.memoryBytes() == 0);
        long bytes = old.chunks().stream()
                .mapToLong(chunk -> ChunkMemory.times(askedBytes(chunk), chunk.count()))
                .sum();
        List<Chunk> chunks = complete
                ? asked.chunks()
                : asked.chunks().stream().map(this::withOldAmounts).toList();
        return finished(
                inherits ? ChunkMemory.divided(bytes, chunks) : chunks,
                complete && old.chunkCount() > 1 ? old.arrangement() : asked.arrangement(),
                asked.sized(),
                asked.virtualMemoryBytes());
    }

    /** The site's own resources are each chunk's, and stay unless they are given anew. */
    private Chunk withOldAmounts(Chunk chunk) {
        Amounts before = old.chunks().stream().map(Chunk::amounts).reduce(Amounts.NONE, Amounts::max);
        Amounts amounts = chunk.amounts();
        for (String name : before.declared().keySet()) {
            if (amounts.get(name) == 0 && !options.jobWide.amounts().containsKey(name)) {
                amounts = amounts.with(name, before.get(name));
            }
        }
        return chunk.withAmounts(amounts);
    }

    private Chunk edited(Chunk chunk) {
        ChunkOptions given = options.jobWide;
        int processors = given.processors.value().orElse(old.size().sized() ? chunk.processors() : 1);
        ChunkGpus gpus = ChunkGpus.of(chunk).with(given, given, context);
        return new Chunk(
                1,
                chunk.amounts().with(Amounts.PROCESSORS, processors).with(Amounts.GPUS, gpus.count()),
                chunk.needs().withHost(given.host.value().orElse(chunk.host())).withGpu(gpus.needs()),
                given.mpiProcesses.value().orElse(chunk.mpiProcesses()),
                given.threads
                        .value()
                        .orElse(chunk.ompThreads() == chunk.processors() ? processors : chunk.ompThreads()));
    }

    /** @param virtualBytes of the new chunks; 0 if they name none */
    private Size finished(List<Chunk> chunks, Resources.Arrangement arrangement, boolean sized, long virtualBytes) {
        long processBytes = bytesOr(options.memoryPerProcessor, old.size().processMemoryBytes());
        boolean byProcess = options.memoryPerProcessor.isGiven() && !options.layout.isGiven();
        List<Chunk> withMemory = options.jobWide.memory.isGiven()
                ? ChunkMemory.divided(Sizing.bytes(options.jobWide.memory, context), chunks)
                : ChunkMemory.orPerProcessor(
                        processBytes,
                        chunks.stream()
                                .map(chunk -> byProcess ? chunk.withMemory(0) : chunk)
                                .toList());
        Optional<Placement> placement = options.placement.value();
        return new Size(
                withMemory,
                placement.map(given -> Sizing.arrangement(given, options)).orElse(arrangement),
                placement.map(Placement::sharing).orElse(old.sharing()),
                sized,
                bytesOr(
                        options.jobWide.virtualMemory,
                        virtualBytes > 0 ? virtualBytes : old.size().virtualMemoryBytes()),
                processBytes);
    }

    /** 0 if the chunk's memory only follows from its processors, by the job's rate or the queue's default. */
    private long askedBytes(Chunk chunk) {
        Long usual = queue == null ? null : queue.defaults().memoryBytes();
        long each =
                old.size().processMemoryBytes() > 0 ? old.size().processMemoryBytes() : requireNonNullElse(usual, 0L);
        return chunk.memoryBytes() == ChunkMemory.times(each, chunk.processors()) ? 0 : chunk.memoryBytes();
    }

    private long bytesOr(Slot<Long> size, long otherwise) {
        return size.isGiven() ? Sizing.bytes(size, context) : otherwise;
    }
}
