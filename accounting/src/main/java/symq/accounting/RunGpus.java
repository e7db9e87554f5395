package symq.accounting;

import java.util.List;
import java.util.Map;
import symq.model.outcome.GpuUse;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;

/**
 * The GPUs of one run, and what it did with them.
 *
 * @param count as it is charged: a share is its part of the card
 * @param cards on how many it had a place; 0 until it starts
 */
public record RunGpus(double count, long cards, GpuUse use) {
    /** @param amounts what it is charged for, which has each share as a whole slot */
    public static RunGpus of(Amounts amounts, List<Slice> slices, GpuUse use) {
        boolean shares = slices.stream().flatMap(slice -> slice.gpus().stream()).anyMatch(Slice.GpuSlot::isShare);
        return new RunGpus(shares ? Slice.gpusIn(slices) : (double) amounts.gpus(), cardsIn(slices), use);
    }

    public static long cardsIn(List<Slice> slices) {
        return slices.stream()
                .flatMap(slice -> slice.gpus().stream().map(slot -> Map.entry(slice.host(), slot.device())))
                .distinct()
                .count();
    }

    /** Of a run that has had its processors for so long. */
    public GpuTime time(long ranMillis) {
        return new GpuTime(
                        (double) use.watched().toMillis(), (double) use.busy().toMillis(), (double)
                                use.idle().toMillis())
                .times(scale(ranMillis));
    }

    /**
     * What a moment of watching one card counts for. Hosts and the ledger time a run differently, so the sum is held to what is charged.
     */
    double scale(long ranMillis) {
        long watched = use.watched().toMillis();
        return cards == 0 || watched == 0 ? 0 : count * Math.min(1.0 / cards, (double) ranMillis / watched);
    }
}
