package symq.handler.hardware;

import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.site.Hardware;

/**
 * What {@code nvidia-smi} told of the GPUs at one time.
 *
 * @param whyNoMore as in {@link Hardware}
 * @param partial whether the driver failed to list some or all, so that a GPU which is missing may still be there
 * @param warnings for whoever runs the host
 */
public record GpuListing(List<Hardware.Gpu> gpus, @Nullable String whyNoMore, boolean partial, List<String> warnings) {
    public static final GpuListing UNANSWERED = failed("nvidia-smi has not answered yet");

    /** Where there is no {@code nvidia-smi} to ask. */
    static final GpuListing UNKNOWN = new GpuListing(List.of(), null, true, List.of());

    static GpuListing failed(String why) {
        return new GpuListing(List.of(), why, true, List.of(why));
    }
}
