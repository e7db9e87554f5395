package symq.handler.launch;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.handler.Claim;
import symq.handler.hardware.GpuSight;
import symq.model.orders.Orders;
import symq.model.payload.Payload;
import symq.model.resource.Resources;
import symq.spool.disk.Account;

/**
 * All that decides how an attempt starts.
 *
 * @param files the owner's private directory for the attempt
 * @param scratch its {@code TMPDIR}
 * @param hostsShareMachine whether the job has several hosts, all of them names for this machine
 * @param allowedCpus the kernel's numbers of the CPUs that the daemon may use
 */
public record Launch(
        Installation installation,
        Orders orders,
        Orders.Order order,
        Payload payload,
        Account account,
        Path files,
        Path scratch,
        String cookie,
        List<Integer> allowedCpus,
        boolean hostsShareMachine,
        GpuSight sight,
        Instant now)
        implements Launches.Outcome {

    public String jobId() {
        return order.attempt().job().on(orders.siteName());
    }

    public Resources resources() {
        return order.spec().resources();
    }

    public Claim claim() {
        return Claim.of(order, installation.host());
    }

    public String shell() {
        return payload.program() instanceof Payload.Script script
                ? requireNonNullElse(script.shell(), account.shell())
                : account.shell();
    }

    public String directory() {
        return requireNonNullElse(payload.directory(), account.home());
    }

    public Path nodeFile() {
        return files.resolve(jobId());
    }

    public Path gpuFile() {
        return files.resolve(jobId() + ".gpus");
    }

    /** Null unless the job is a run file's. */
    @Nullable
    public Path seatsFile() {
        return resources().ranks() == null ? null : files.resolve("seats");
    }

    public boolean hasGpus() {
        return order.slices().stream().anyMatch(slice -> !slice.gpus().isEmpty());
    }
}
