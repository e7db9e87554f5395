package symq.handler;

import symq.model.site.Hardware;
import java.util.List;

/**
 * One look at a host.
 *
 * @param allowedCpus the kernel's numbers for {@code hardware.cpus()}
 */
public record Survey(Hardware hardware, List<Integer> allowedCpus) {}
