package symq.model.site;

import java.util.ArrayList;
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
        return device < gpus.size() ? gpus.get(device) : new Gpu(null, null).withFault(whyNoMoreGpus);
    }

    public Hardware withOutsider(int device, @Nullable Outsider outsider) {
        var changed = new ArrayList<>(gpus);
        changed.set(device, gpus.get(device).withOutsider(outsider));
        return withGpus(List.copyOf(changed));
    }

    public Hardware withGpus(List<Gpu> others) {
        return new Hardware(processors, memoryBytes, others, cpus, whyNoMoreGpus);
    }

    /** Whether the two differ at most in who computes on their GPUs. */
    public boolean isSameMachineAs(Hardware other) {
        return equals(other) || withoutOutsiders().equals(other.withoutOutsiders());
    }

    private Hardware withoutOutsiders() {
        return withGpus(gpus.stream().map(gpu -> gpu.withOutsider(null)).toList());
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

    /**
     * A card, or a MIG instance. Nothing here changes from one reading to the next, since a change is an entry in the ledger.
     *
     * @param fault why it is out of service; null if it is not. It keeps its number meanwhile
     * @param memoryBytes 0 if that is not known
     * @param reservedBytes the part of that which the driver keeps for itself
     * @param wiring null if that is not known
     * @param outsider who computes on it outside the queue; null if nobody does
     */
    public record Gpu(
            @Nullable String uuid,
            @Nullable String model,
            @Nullable String fault,
            long memoryBytes,
            long reservedBytes,
            @Nullable Wiring wiring,
            @Nullable Outsider outsider) {
        /** One of which only the names are known. */
        public Gpu(@Nullable String uuid, @Nullable String model) {
            this(uuid, model, null, 0, 0, null, null);
        }

        /** Whether it is a part of a card that is in MIG mode. */
        public boolean migInstance() {
            return uuid != null && uuid.startsWith("MIG-");
        }

        /** With another name for its card. An instance keeps its profile, by which jobs ask for it. */
        Gpu onCard(String card) {
            int profile = migInstance() && model != null && !card.contains("MIG") ? model.indexOf("MIG ") : -1;
            String name = model == null || profile < 0 ? card : card + " " + model.substring(profile);
            return new Gpu(uuid, name, fault, memoryBytes, reservedBytes, wiring, outsider);
        }

        public Gpu withFault(@Nullable String why) {
            return new Gpu(uuid, model, why, memoryBytes, reservedBytes, wiring, outsider);
        }

        public Gpu withMemory(long bytes) {
            return new Gpu(uuid, model, fault, bytes, 0, wiring, outsider);
        }

        public Gpu withReserved(long bytes) {
            return new Gpu(uuid, model, fault, memoryBytes, Math.min(bytes, memoryBytes), wiring, outsider);
        }

        /** What its shares may add up to. */
        public long shareableBytes() {
            return memoryBytes - reservedBytes;
        }

        public Gpu withWiring(@Nullable Wiring known) {
            return new Gpu(uuid, model, fault, memoryBytes, reservedBytes, known, outsider);
        }

        public Gpu withOutsider(@Nullable Outsider user) {
            return new Gpu(uuid, model, fault, memoryBytes, reservedBytes, wiring, user);
        }
    }

    /**
     * Where a card sits among all of its machine's, whether they are offered or not.
     *
     * @param number as {@code nvidia-smi} has it, which is the order of the PCI bus. A MIG instance has its card's
     * @param distances to each card, by such numbers; none if they are not known. Only their order means anything, and the best
     *     link has the least
     */
    public record Wiring(int number, List<Integer> distances) {
        /** Beyond any that is known. */
        public static final int FARTHEST = 100;

        public int distanceTo(Wiring other) {
            return other.number < distances.size() ? distances.get(other.number) : FARTHEST;
        }
    }

    /**
     * A process that no job owns. Its id is left out, so that a loop of short programs makes no stream of entries.
     *
     * @param user null if the host cannot tell, as of a process in another container
     * @param program its name, without directory or arguments; null if the host cannot tell
     */
    public record Outsider(@Nullable String user, @Nullable String program) {}
}
