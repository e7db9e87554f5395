package symq.app.startstop;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import symq.handler.hardware.GpuChoice;
import symq.model.site.Hardware;
import symq.model.text.OsText;

/** Tells whoever starts a handler why it offers fewer GPUs than the host has. */
public final class GpuNotice {
    private GpuNotice() {}

    /** @param choice the one that the handler was started with */
    public static List<String> lines(String host, Hardware offered, @Nullable GpuChoice choice) {
        var lines = new ArrayList<String>();
        if (choice != null) {
            lines.add("%s offers %s, since it was started with %s".formatted(host, named(offered.gpus()), choice));
        }
        if (offered.gpus().isEmpty()
                && offered.whyNoMoreGpus() != null
                && (choice == null || !choice.names().isEmpty())) {
            lines.add("%s has found no GPU: %s".formatted(host, offered.whyNoMoreGpus()));
        }
        for (int device = 0; device < offered.gpus().size(); device++) {
            String fault = offered.gpus().get(device).fault();
            if (fault != null) {
                lines.add("GPU %d of %s is out of service: %s".formatted(device, host, fault));
            }
        }
        return lines.stream().map(OsText::printable).toList();
    }

    private static String named(List<Hardware.Gpu> gpus) {
        return gpus.isEmpty()
                ? "no GPU"
                : gpus.stream()
                        .map(gpu -> requireNonNullElse(gpu.uuid(), "unknown")
                                + (gpu.model() == null ? "" : " " + gpu.model()))
                        .collect(Collectors.joining(", ", "only " + gpus.size() + " GPU(s) (", ")"));
    }
}
