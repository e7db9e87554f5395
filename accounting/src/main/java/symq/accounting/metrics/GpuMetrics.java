package symq.accounting.metrics;

import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import symq.accounting.gpus.GpuStatus;
import symq.accounting.metrics.Exposition.Family;
import symq.model.site.Field;
import symq.model.state.State;

/** The series about GPUs. A reading that is not live is left out, since 0 would say that the card is idle. */
final class GpuMetrics {
    /** The most cards that get series of their own. */
    static final int MOST_CARDS = 2000;

    private GpuMetrics() {}

    static void addTo(Exposition out, State state, List<GpuStatus> cards) {
        out.gauge("gpus", "GPUs in the site's fields.").add(cards.size());
        slots(out.gauge("gpu_slots", "Places for jobs on GPUs.", "state"), state, cards);
        Family conditions = out.gauge("gpu_cards", "GPUs, by their state in symq gpus.", "state");
        EnumSet.allOf(GpuStatus.Condition.class).forEach(condition -> conditions.add(0, condition.word()));
        cards.forEach(card -> conditions.add(1, card.condition().word()));
        out.gauge("gpu_cards_idle", "GPUs that jobs hold, and on which none of them computes.")
                .add((double) cards.stream()
                        .filter(card -> card.idleFor().isPresent())
                        .count());
        eachCard(out, cards.stream().limit(MOST_CARDS).toList());
    }

    /** A card that is given out in shares has no slot left, however many the shares are. */
    private static void slots(Family slots, State state, List<GpuStatus> cards) {
        List.of("busy", "free", "unavailable").forEach(use -> slots.add(0, use));
        for (GpuStatus card : cards) {
            Field field = card.field();
            long all = field.spec().gpuSlots();
            long busy = card.sharedBytes() > 0
                    ? all
                    : state.tenantsOn(field.host()).stream()
                            .flatMap(tenant -> tenant.slices().stream())
                            .flatMap(slice -> slice.gpus().stream())
                            .filter(slot -> slot.device() == card.index())
                            .distinct()
                            .count();
            slots.add((double) busy, "busy");
            slots.add(
                    (double) Math.max(0, all - busy),
                    state.takesJobs(field.host()) && field.offersGpu(card.index()) ? "free" : "unavailable");
        }
    }

    private static void eachCard(Exposition out, List<GpuStatus> cards) {
        Family condition = out.gauge("gpu_state", "1 for the state that each GPU is in.", "host", "gpu", "state");
        Family memory = out.gauge("gpu_memory_bytes", "A GPU's memory.", "host", "gpu");
        Family shared = out.gauge("gpu_memory_shared_bytes", "What is given out of it in shares.", "host", "gpu");
        Family used = out.gauge("gpu_memory_used_bytes", "What is in use of it.", "host", "gpu");
        Family busy = out.gauge("gpu_utilization_ratio", "A GPU's utilisation, from 0 to 1.", "host", "gpu");
        Family idle =
                out.gauge("gpu_idle_seconds", "How long jobs have held a GPU without computing on it.", "host", "gpu");
        for (GpuStatus card : cards) {
            String host = card.field().host();
            String index = Integer.toString(card.index());
            condition.add(1, host, index, card.condition().word());
            if (card.gpu().memoryBytes() > 0) {
                memory.add((double) card.gpu().memoryBytes(), host, index);
                shared.add((double) card.sharedBytes(), host, index);
            }
            Optional.ofNullable(card.usedBytes()).ifPresent(bytes -> used.add(bytes.doubleValue(), host, index));
            Optional.ofNullable(card.utilization()).ifPresent(percent -> {
                busy.add(percent / 100.0, host, index);
                idle.add((double) card.idleFor().orElse(Duration.ZERO).toSeconds(), host, index);
            });
        }
    }
}
