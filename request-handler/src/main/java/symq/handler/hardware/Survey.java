package symq.handler.hardware;

import java.util.List;
import symq.model.site.Hardware;

/**
 * One look at a host.
 *
 * @param allowedCpus the kernel's numbers for {@code hardware.cpus()}
 * @param gpusPartial whether the driver failed to list some or all GPUs
 */
public record Survey(Hardware hardware, List<Integer> allowedCpus, boolean gpusPartial) {}
