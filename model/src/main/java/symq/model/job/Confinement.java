package symq.model.job;

import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.site.Field;

/**
 * Keeps a job to some fields.
 *
 * @param fields by name; none for any
 * @param machineClass null for any
 */
public record Confinement(List<String> fields, @Nullable String machineClass) {
    public boolean admits(Field field) {
        return (fields.isEmpty() || fields.contains(field.name()))
                && (machineClass == null
                        || machineClass.equals(field.spec().traits().machineClass()));
    }
}
