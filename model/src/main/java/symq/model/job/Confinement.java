package symq.model.job;

import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.site.Field;
import symq.model.site.FieldSpec;

/**
 * Keeps a job to some fields.
 *
 * @param fields by name; none for any
 * @param machineClass null for any
 */
public record Confinement(List<String> fields, @Nullable String machineClass) {
    private static final int NAMES_SHOWN = 8;

    public boolean admits(Field field) {
        return admits(field.spec());
    }

    public boolean admits(FieldSpec field) {
        return (fields.isEmpty() || fields.contains(field.name()))
                && (machineClass == null || machineClass.equals(field.traits().machineClass()));
    }

    /** For messages: "fields a, b of class smp". */
    public String describe() {
        String named = String.join(", ", fields.subList(0, Math.min(fields.size(), NAMES_SHOWN)))
                + (fields.size() > NAMES_SHOWN ? " and " + (fields.size() - NAMES_SHOWN) + " more" : "");
        return (fields.size() == 1 ? "field" : "fields")
                + (fields.isEmpty() ? "" : " " + named)
                + (machineClass == null ? "" : " of class " + machineClass);
    }
}
