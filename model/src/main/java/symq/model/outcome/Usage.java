package symq.model.outcome;

import java.time.Duration;

/** What some processes used. */
public record Usage(Duration walltime, Duration cpuTime, long peakMemoryBytes, long peakVirtualBytes, GpuUse gpus) {
    public static final Usage NONE = new Usage(Duration.ZERO, Duration.ZERO, 0, 0);

    /** Of processes whose GPUs, if they had any, were not watched. */
    public Usage(Duration walltime, Duration cpuTime, long peakMemoryBytes, long peakVirtualBytes) {
        this(walltime, cpuTime, peakMemoryBytes, peakVirtualBytes, GpuUse.NONE);
    }

    public Usage withGpus(GpuUse use) {
        return new Usage(walltime, cpuTime, peakMemoryBytes, peakVirtualBytes, use);
    }

    /** Adds the usage of processes that ran alongside these. */
    public Usage alongside(Usage other) {
        return new Usage(
                walltime.compareTo(other.walltime) >= 0 ? walltime : other.walltime,
                cpuTime.plus(other.cpuTime),
                peakMemoryBytes + other.peakMemoryBytes,
                peakVirtualBytes + other.peakVirtualBytes,
                gpus.alongside(other.gpus));
    }
}
