package symq.handler.hardware;

import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;

/**
 * Which of its host's cards an attempt can open. CUDA and NVML number only those.
 *
 * @param closedMinors the devices that its cgroup is to close, if it is starting
 */
public record GpuSight(Scope scope, List<Integer> closedMinors, GpuOrder order) {
    /** Settled when the attempt starts, and kept for its later tasks. */
    public enum Scope {
        OWN,
        ALL,
        /** Or not known. */
        SOME
    }

    /**
     * Closes the host's other cards, even those that it does not offer. A MIG instance has no such device and needs its card's,
     * so only cards that are offered whole are closed to its job.
     *
     * @param offered and {@code held} are UUIDs, or empty for a device that has none
     */
    public static GpuSight atStart(JobCgroups cgroups, GpuOrder order, List<String> offered, List<String> held) {
        Map<String, Integer> minors = cgroups.gpuMinors();
        boolean ownAreKnown = !offered.isEmpty() && minors.keySet().containsAll(held);
        List<Integer> closed = minors.entrySet().stream()
                .filter(card -> !held.contains(card.getKey()) && (ownAreKnown || offered.contains(card.getKey())))
                .map(Map.Entry::getValue)
                .sorted()
                .toList();
        boolean allAreKnown = order.cards().stream().allMatch(card -> minors.containsKey(card.uuid()));
        Scope scope = closed.isEmpty() ? Scope.ALL : ownAreKnown && allAreKnown ? Scope.OWN : Scope.SOME;
        return new GpuSight(scope, closed, order);
    }

    /** As {@link GpuOrder#numberOf}, for an attempt that holds these cards. */
    public OptionalInt numberOf(String uuid, List<String> held) {
        return switch (scope) {
            case OWN -> order.numberOf(uuid, Set.copyOf(held));
            case ALL -> order.numberOf(uuid, null);
            case SOME -> OptionalInt.empty();
        };
    }
}
