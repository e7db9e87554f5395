package symq.cli.resource;

import java.util.List;
import symq.cli.option.Advice;
import symq.cli.option.ChunkOptions;
import symq.cli.option.OptionContext;
import symq.cli.option.Slot;
import symq.model.resource.Chunk;
import symq.model.resource.GpuNeeds;

/** How many GPUs a chunk asks for, and what of each. */
record ChunkGpus(int count, GpuNeeds needs) {
    static final ChunkGpus NONE = new ChunkGpus(0, GpuNeeds.ANY);

    static ChunkGpus of(Chunk chunk) {
        return new ChunkGpus(chunk.gpus(), chunk.gpuNeeds());
    }

    /**
     * With the options on top: a chunk's own, and where it has none the job's. A count on its own means whole cards, so it takes
     * the place of a share.
     */
    ChunkGpus with(ChunkOptions own, ChunkOptions jobWide, OptionContext context) {
        Slot<Integer> counted = own.gpus.isGiven() ? own.gpus : jobWide.gpus;
        Slot<List<String>> models = own.gpuModels.isGiven() ? own.gpuModels : jobWide.gpuModels;
        Slot<Long> memory = own.gpuMemory.isGiven() ? own.gpuMemory : jobWide.gpuMemory;
        Slot<Long> share = own.gpuShare.isGiven() ? own.gpuShare : jobWide.gpuShare;
        long shareBytes =
                overrides(counted, share) ? 0 : share.value().orElse(counted.isGiven() ? 0 : needs.shareBytes());
        if (shareBytes > 0 && !overrides(share, counted) && counted.value().orElse(1) != 1) {
            throw share.from()
                    .orElseThrow()
                    .illegalItem("a share is part of one card, but "
                            + counted.from().orElseThrow().assignment() + " is given too; ask for one or the other");
        }
        int gpus = shareBytes > 0 ? 1 : counted.value().orElse(count);
        if (gpus > 0) {
            return new ChunkGpus(
                    gpus,
                    new GpuNeeds(
                            models.value().orElse(needs.models()),
                            memory.value().orElse(needs.memoryBytes()),
                            shareBytes));
        }
        Slot.firstGiven(models, memory).ifPresent(option -> {
            throw option.illegalItem(context.advise(Advice.COUNT_GPUS));
        });
        return NONE;
    }

    /** Cards and a share are two answers to one question, and the command line's beats the script's. */
    private static boolean overrides(Slot<?> one, Slot<?> other) {
        return one.from().filter(typed -> !typed.source().isDirective()).isPresent()
                && other.from()
                        .filter(written -> written.source().isDirective())
                        .isPresent();
    }
}
