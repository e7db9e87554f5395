package symq.cli.option;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import symq.cli.command.Setting;

/** What is said of one kind of chunk, or of every chunk of a job. */
public final class ChunkOptions {
    private final Slots slots;
    private final Map<String, Slot<Long>> amounts = new LinkedHashMap<>();

    public final Slot<Integer> processors;
    public final Slot<Long> memory;
    public final Slot<Long> virtualMemory;
    public final Slot<Integer> gpus;
    public final Slot<List<String>> gpuModels;
    public final Slot<Long> gpuMemory;
    public final Slot<Long> gpuShare;
    public final Slot<String> host;
    public final Slot<Integer> mpiProcesses;
    public final Slot<Integer> threads;

    public ChunkOptions(Slots slots) {
        this.slots = slots;
        processors = slots.slot();
        memory = slots.slot();
        virtualMemory = slots.slot();
        gpus = slots.slot();
        gpuModels = slots.slot();
        gpuMemory = slots.slot();
        gpuShare = slots.slot();
        host = slots.slot();
        mpiProcesses = slots.slot();
        threads = slots.slot();
    }

    /** Where the first of the options about GPUs was written. */
    public Optional<Setting> aboutGpus() {
        return Slot.firstGiven(gpus, gpuModels, gpuMemory, gpuShare);
    }

    /** Of a resource that the site counts by field. */
    public Slot<Long> amount(String resource) {
        return amounts.computeIfAbsent(resource, _ -> slots.slot());
    }

    public Map<String, Slot<Long>> amounts() {
        return Collections.unmodifiableMap(amounts);
    }
}
