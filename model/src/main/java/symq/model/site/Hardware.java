package symq.model.site;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a handler offers: what it found on its host, or was told by {@code symq start}. */
public record Hardware(int processors, long memoryBytes, List<Gpu> gpus) {
    public record Gpu(@Nullable String uuid, @Nullable String model) {}
}
