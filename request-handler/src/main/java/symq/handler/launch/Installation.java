package symq.handler.launch;

import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import symq.handler.hardware.GpuOrder;
import symq.handler.hardware.JobCgroups;

/**
 * What is the same for every job of one daemon.
 *
 * @param bin holds the commands, and goes first on a job's {@code PATH}
 * @param shared whether jobs run as their owners, rather than as the daemon's own user
 * @param variables set in every job; a job's own of the same name win
 * @param cgroups where jobs' own cgroups go, with the GPUs that the driver has by now
 */
public record Installation(
        Path shepherd,
        Path bin,
        Path spool,
        String host,
        boolean shared,
        Map<String, String> variables,
        Supplier<JobCgroups> cgroups,
        Supplier<GpuOrder> gpuOrder) {
    /** The library that jobs with {@code --check-messages} preload. */
    public Path messageCheck() {
        return besideShepherd("symq-messages.so");
    }

    public Path relay() {
        return besideShepherd("symq-relay");
    }

    private Path besideShepherd(String name) {
        return shepherd.toAbsolutePath().resolveSibling(name);
    }
}
