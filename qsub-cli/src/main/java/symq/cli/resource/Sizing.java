package symq.cli.resource;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.command.Source;
import symq.cli.option.ChunkOptions;
import symq.cli.option.Layout;
import symq.cli.option.OptionContext;
import symq.cli.option.Placement;
import symq.cli.option.ResourceOptions;
import symq.cli.option.Slot;
import symq.cli.option.Slots;
import symq.cli.wording.PbsError;
import symq.model.Limits;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Features;
import symq.model.resource.Resources;
import symq.model.resource.Size;
import symq.model.text.Sizes;

/** Turns a layout, loose processors or job-wide amounts into chunks. The front end has refused any that do not mix. */
public final class Sizing {
    private static final Layout.Group NOTHING_OF_ITS_OWN =
            new Layout.Group(1, new ChunkOptions(new Slots()), Features.any());

    private final ResourceOptions options;
    private final ChunkOptions jobWide;
    private final OptionContext context;

    private Sizing(ResourceOptions options, OptionContext context) {
        this.options = options;
        jobWide = options.jobWide;
        this.context = context;
    }

    public static Size of(ResourceOptions options, OptionContext context) {
        return new Sizing(options, context).size();
    }

    /** For a run file: a chunk of one processor for each process. */
    public static Size ofProcesses(int count, ResourceOptions options, OptionContext context) {
        var sizing = new Sizing(options, context);
        return sizing.finished(
                List.of(sizing.chunk(count, 1, NOTHING_OF_ITS_OWN)), Resources.Arrangement.FREE, true, 0);
    }

    private Size size() {
        Layout layout = options.layout.value().orElse(null);
        if (layout == null) {
            Optional<Integer> loose = options.looseProcessors.value();
            return finished(
                    List.of(chunk(loose.orElse(1), jobWide.processors.value().orElse(1), NOTHING_OF_ITS_OWN)),
                    loose.isPresent() ? Resources.Arrangement.FREE : Resources.Arrangement.PACK,
                    loose.isPresent() || jobWide.processors.isGiven(),
                    0);
        }
        List<Chunk> chunks = new ArrayList<>();
        boolean sized = false;
        long virtualBytes = 0;
        for (Layout.Group group : layout.groups()) {
            ChunkOptions own = group.options();
            chunks.add(chunk(group.count(), own.processors.value().orElse(1), group));
            sized |= own.processors.isGiven();
            virtualBytes = Math.min(
                    Sizes.MAX_BYTES,
                    virtualBytes + ChunkMemory.times(bytes(own.virtualMemory, context), group.count()));
        }
        return finished(
                chunks,
                layout.byHosts() ? Resources.Arrangement.SCATTER : Resources.Arrangement.FREE,
                sized,
                virtualBytes);
    }

    private Size finished(List<Chunk> asked, Resources.Arrangement implied, boolean sized, long chunksVirtualBytes) {
        long jobBytes = bytes(jobWide.memory, context);
        long processBytes = bytes(options.memoryPerProcessor, context);
        List<Chunk> chunks =
                ChunkMemory.orPerProcessor(processBytes, jobBytes == 0 ? asked : ChunkMemory.divided(jobBytes, asked));
        checkLimit(chunks, _ -> 1, Limits.CHUNKS_PER_JOB, "chunks");
        checkLimit(chunks, Chunk::processors, Limits.PROCESSORS_PER_JOB, "processors");
        checkLimit(chunks, Chunk::mpiProcesses, Limits.PROCESSORS_PER_JOB, "MPI processes");
        Optional<Placement> placement = options.placement.value();
        return new Size(
                chunks,
                placement.map(given -> arrangement(given, options)).orElse(implied),
                placement.map(Placement::sharing).orElse(Resources.Sharing.SHARED),
                sized || chunks.size() > 1 || chunks.getFirst().count() > 1,
                Math.max(bytes(jobWide.virtualMemory, context), chunksVirtualBytes),
                processBytes);
    }

    static Resources.Arrangement arrangement(Placement placement, ResourceOptions options) {
        return options.layout.value().filter(Layout::byHosts).isPresent()
                ? Resources.Arrangement.SCATTER
                : requireNonNullElse(placement.arrangement(), Resources.Arrangement.FREE);
    }

    private Chunk chunk(int count, int processors, Layout.Group group) {
        ChunkOptions own = group.options();
        ChunkGpus gpus = ChunkGpus.NONE.with(own, jobWide, context);
        return new Chunk(
                count,
                with(own, with(jobWide, Amounts.of(processors, bytes(own.memory, context), gpus.count()))),
                new Chunk.Needs(either(own.host, jobWide.host).orElse(null), gpus.needs(), group.features()),
                either(own.mpiProcesses, jobWide.mpiProcesses).orElse(1),
                either(own.threads, jobWide.threads).orElse(processors));
    }

    private static <T> Optional<T> either(Slot<T> own, Slot<T> jobWide) {
        return own.value().or(jobWide::value);
    }

    /** With the amounts of the site's own resources that the options give. */
    static Amounts with(ChunkOptions given, Amounts amounts) {
        Amounts result = amounts;
        for (Map.Entry<String, Slot<Long>> each : given.amounts().entrySet()) {
            result = result.with(each.getKey(), each.getValue().sound().orElse(0L));
        }
        return result;
    }

    /** 0 if not given. */
    static long bytes(Slot<Long> size, OptionContext context) {
        long bytes = size.sound().orElse(0L);
        if (bytes > 0 && bytes < 1 << 20) {
            context.warn()
                    .accept(size.from().orElseThrow().assignment() + " is only " + bytes
                            + " bytes; for more, give a unit such as mb or gb");
        }
        return bytes;
    }

    private void checkLimit(List<Chunk> chunks, ToLongFunction<Chunk> each, int limit, String what) {
        long asked = chunks.stream()
                .mapToLong(chunk -> chunk.count() * each.applyAsLong(chunk))
                .sum();
        if (asked > limit) {
            throw Slot.firstGiven(options.layout, options.looseProcessors, jobWide.processors)
                    .map(Setting::source)
                    .orElse(Source.COMMAND_LINE)
                    .blame(Failure.of(
                            PbsError.OVER_LIMIT, "the job asks for " + asked + " " + what + "; the limit is " + limit));
        }
    }
}
