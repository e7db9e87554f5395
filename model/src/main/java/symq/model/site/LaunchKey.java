package symq.model.site;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import symq.model.job.Confinement;

/**
 * A {@code [launch.KEY]} table: all that a user of the key need not say.
 *
 * @param memoryBytes per processor
 * @param wrapper a command's words, put in front of each process
 */
public record LaunchKey(
        String name,
        @Nullable Long memoryBytes,
        List<String> fields,
        @Nullable String machineClass,
        @Nullable String queue,
        Map<String, String> env,
        List<String> wrapper) {
    /** Null if the key's jobs may go anywhere. */
    public @Nullable Confinement confinement() {
        return fields.isEmpty() && machineClass == null ? null : new Confinement(fields, machineClass);
    }

    public boolean admits(FieldSpec field) {
        return new Confinement(fields, machineClass).admits(field);
    }
}
