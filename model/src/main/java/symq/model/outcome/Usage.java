package symq.model.outcome;

import java.time.Duration;

/** What some processes used. */
public record Usage(Duration walltime, Duration cpuTime, long peakMemoryBytes, long peakVirtualBytes) {
    public static final Usage NONE = new Usage(Duration.ZERO, Duration.ZERO, 0, 0);

    /** Adds the usage of processes that ran alongside these. */
    public Usage alongside(Usage other) {
        return new Usage(
                walltime.compareTo(other.walltime) >= 0 ? walltime : other.walltime,
                cpuTime.plus(other.cpuTime),
                peakMemoryBytes + other.peakMemoryBytes,
                peakVirtualBytes + other.peakVirtualBytes);
    }
}
