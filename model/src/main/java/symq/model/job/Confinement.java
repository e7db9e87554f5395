package symq.model.job;

import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.site.Field;
import symq.model.site.FieldSpec;
import symq.model.text.Names;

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
        String named = Names.some(fields, NAMES_SHOWN);
        return (fields.size() == 1 ? "field" : "fields")
                + (fields.isEmpty() ? "" : " " + named)
                + (machineClass == null ? "" : " of class " + machineClass);
    }
}
