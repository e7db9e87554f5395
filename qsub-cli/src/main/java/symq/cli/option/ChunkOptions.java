package symq.cli.option;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** What is said of one kind of chunk, or of every chunk of a job. */
public final class ChunkOptions {
    private final Slots slots;
    private final Map<String, Slot<Long>> amounts = new LinkedHashMap<>();

    public final Slot<Integer> processors;
    public final Slot<Long> memory;
    public final Slot<Long> virtualMemory;
    public final Slot<Integer> gpus;
    public final Slot<String> gpuModel;
    public final Slot<String> host;
    public final Slot<Integer> mpiProcesses;
    public final Slot<Integer> threads;

    public ChunkOptions(Slots slots) {
        this.slots = slots;
        processors = slots.slot();
        memory = slots.slot();
        virtualMemory = slots.slot();
        gpus = slots.slot();
        gpuModel = slots.slot();
        host = slots.slot();
        mpiProcesses = slots.slot();
        threads = slots.slot();
    }

    /** Of a resource that the site counts by field. */
    public Slot<Long> amount(String resource) {
        return amounts.computeIfAbsent(resource, _ -> slots.slot());
    }

    public Map<String, Slot<Long>> amounts() {
        return Collections.unmodifiableMap(amounts);
    }
}
