package symq.app.roles;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.stream.IntStream;
import symq.handler.hardware.GpuChoice;
import symq.model.site.Hardware;
import symq.spool.hosts.Startups;

/** Joins what a handler found with what {@code symq start} was told. */
final class OfferedHardware {
    private OfferedHardware() {}

    static Hardware of(Hardware seen, Startups.Overrides overrides) {
        GpuChoice choice = GpuChoice.parse(overrides.visibleGpus());
        Hardware found = choice == null || seen.whyNoMoreGpus() != null
                ? seen
                : onTrust(seen, choice, requireNonNullElse(overrides.gpus(), 0));
        int gpus = requireNonNullElse(overrides.gpus(), found.gpus().size());
        int processors = requireNonNullElse(overrides.processors(), found.processors());
        return new Hardware(
                processors,
                found.memoryBytes(),
                IntStream.range(0, gpus).mapToObj(found::gpu).toList(),
                // Processors that outnumber the CPUs are not bound, so they sit nowhere.
                processors > found.cpus().size() ? List.of() : found.cpus(),
                // The site file may still declare those that --gpus leaves out, by their numbers.
                gpus < found.gpus().size() && choice == null ? null : found.whyNoMoreGpus());
    }

    /** With no nvidia-smi, a declared GPU goes by its own number, which may be that of a card that was not chosen. */
    private static Hardware onTrust(Hardware seen, GpuChoice choice, int count) {
        return new Hardware(
                seen.processors(),
                seen.memoryBytes(),
                choice.names().stream()
                        .limit(count)
                        .map(name -> new Hardware.Gpu(name, null))
                        .toList(),
                seen.cpus(),
                count < choice.names().size()
                        ? "with no nvidia-smi, those that %s names need symq start --gpus".formatted(GpuChoice.VARIABLE)
                        : GpuChoice.VARIABLE + " does not name it");
    }
}
