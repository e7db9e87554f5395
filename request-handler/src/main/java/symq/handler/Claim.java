package symq.handler;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import symq.model.orders.Orders;
import symq.model.resource.Slice;

/** The processors and GPU slots that an attempt takes on one host. */
public record Claim(List<Integer> processors, List<Slice.GpuSlot> gpus) {
    /** What the order takes on the named host. */
    public static Claim of(Orders.Order order, String host) {
        List<Slice> here = order.slices().stream()
                .filter(slice -> slice.host().equals(host))
                .toList();
        return new Claim(
                here.stream().flatMap(slice -> slice.processors().stream()).toList(),
                here.stream().flatMap(slice -> slice.gpus().stream()).distinct().toList());
    }

    /** With each share replaced by its card. */
    public Claim withWholeCards() {
        return new Claim(
                processors,
                gpus.stream()
                        .map(gpu -> new Slice.GpuSlot(gpu.device(), gpu.slot()))
                        .toList());
    }

    /** Whether this has a share of a card on which the other has anything. */
    boolean hasShareBeside(Claim other) {
        return gpus.stream()
                .anyMatch(mine -> mine.isShare() && other.gpus.stream().anyMatch(its -> its.device() == mine.device()));
    }

    boolean sharesProcessorWith(Claim other) {
        return !Collections.disjoint(new HashSet<>(processors), other.processors);
    }

    boolean sharesGpuWith(Claim other) {
        return gpus.stream().anyMatch(mine -> other.gpus.stream().anyMatch(mine::excludes));
    }
}
