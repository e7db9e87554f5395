package symq.model.site;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a handler offers: what it found on its host, or was told by {@code symq start}.
 *
 * @param whyNoMoreGpus the fault of a GPU that is declared beyond these; null if the handler cannot tell that none is there
 */
public record Hardware(
        int processors,
        long memoryBytes,
        List<Gpu> gpus,
        List<Cpu> cpus,
        @Nullable String whyNoMoreGpus) {
    public Hardware(int processors, long memoryBytes, List<Gpu> gpus, List<Cpu> cpus) {
        this(processors, memoryBytes, gpus, cpus, null);
    }

    /** For a host of which it is not known which CPUs share a cache or a node. */
    public static Hardware withoutLayout(int processors, long memoryBytes, List<Gpu> gpus) {
        return new Hardware(processors, memoryBytes, gpus, List.of());
    }

    /** The device with this number, which may be one that is declared and was not found. */
    public Gpu gpu(int device) {
        return device < gpus.size() ? gpus.get(device) : new Gpu(null, null, whyNoMoreGpus);
    }

    /**
     * Where the CPU behind one processor sits. Processors with an equal number share that part. A host has one of these for each
     * CPU that it may use, in order, or none.
     *
     * @param cache the last level's
     */
    public record Cpu(int core, int cache, int node) {
        private static final Pattern TEXT = Pattern.compile("(\\d{1,9})\\.(\\d{1,9})\\.(\\d{1,9})");

        public static Optional<Cpu> parse(String text) {
            Matcher parts = TEXT.matcher(text);
            return parts.matches()
                    ? Optional.of(new Cpu(
                            Integer.parseInt(parts.group(1)),
                            Integer.parseInt(parts.group(2)),
                            Integer.parseInt(parts.group(3))))
                    : Optional.empty();
        }

        /** Short, because every heartbeat carries one for each CPU. */
        @Override
        public String toString() {
            return core + "." + cache + "." + node;
        }
    }

    /** @param fault why it is out of service; null if it is not. It keeps its number meanwhile */
    public record Gpu(
            @Nullable String uuid,
            @Nullable String model,
            @Nullable String fault) {
        public Gpu(@Nullable String uuid, @Nullable String model) {
            this(uuid, model, null);
        }

        /** Whether it is a part of a card that is in MIG mode. */
        public boolean migInstance() {
            return uuid != null && uuid.startsWith("MIG-");
        }

        /** With another name for its card. An instance keeps its profile, by which jobs ask for it. */
        Gpu onCard(String card) {
            int profile = migInstance() && model != null && !card.contains("MIG") ? model.indexOf("MIG ") : -1;
            return new Gpu(uuid, model == null || profile < 0 ? card : card + " " + model.substring(profile), fault);
        }

        public Gpu withFault(@Nullable String why) {
            return new Gpu(uuid, model, why);
        }
    }
}
