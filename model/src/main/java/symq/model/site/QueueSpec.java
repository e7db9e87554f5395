package symq.model.site;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@code [queue.NAME]} table.
 *
 * @param fields the only fields that its jobs may use; empty for all
 * @param defaultMemoryBytes per processor, for jobs that ask for none
 */
public record QueueSpec(
        String name,
        boolean isDefault,
        List<String> fields,
        @Nullable Duration defaultWalltime,
        @Nullable Long defaultMemoryBytes,
        @Nullable Integer maxProcessors,
        @Nullable Duration maxWalltime) {

    public static final QueueSpec BUILT_IN = new QueueSpec("workq", false, List.of(), null, null, null, null);

    public static QueueSpec unlimited(String name) {
        return new QueueSpec(name, false, List.of(), null, null, null, null);
    }

    public boolean mayUse(String field) {
        return fields.isEmpty() || fields.contains(field);
    }
}
