package symq.cli.slurm.view;

import java.util.Collection;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.resource.Slice;

/** Shares of GPUs as Slurm's generic resource {@code shard}, of which a card has one for each gigabyte. */
final class Shards {
    static final String NAME = "shard";

    private Shards() {}

    static long of(long bytes) {
        return Math.ceilDiv(bytes, Memory.SHARD_BYTES);
    }

    static long in(Collection<Slice> slices) {
        return Slice.distinctSlots(slices)
                .mapToLong(slot -> of(slot.shareBytes()))
                .sum();
    }

    /** @param slices of one host */
    static long on(int device, Collection<Slice> slices) {
        return Slice.distinctSlots(slices)
                .filter(slot -> slot.device() == device)
                .mapToLong(slot -> of(slot.shareBytes()))
                .sum();
    }

    /** The amounts of one job, with shards in place of each GPU of which it has only a share. */
    static Amounts inPlaceOfGpus(Amounts amounts, Collection<Slice> slices) {
        long shards = in(slices);
        return shards == 0
                ? amounts
                : amounts.with(
                                Amounts.GPUS,
                                Slice.distinctSlots(slices)
                                        .filter(slot -> !slot.isShare())
                                        .count())
                        .with(NAME, shards);
    }

    /** The same, of a request. */
    static Amounts askedIn(Resources asked) {
        Amounts amounts = asked.total();
        for (Chunk chunk : asked.chunks()) {
            if (chunk.gpuNeeds().isShare()) {
                amounts = amounts.with(Amounts.GPUS, amounts.gpus() - chunk.count())
                        .plus(Amounts.NONE.with(
                                NAME, chunk.count() * of(chunk.gpuNeeds().shareBytes())));
            }
        }
        return amounts;
    }
}
