package symq.model.site;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import symq.model.resource.Confinement;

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
        List<String> wrapper,
        boolean checksMessages) {

    public boolean admits(FieldSpec field) {
        return confine(Confinement.ANYWHERE).admits(field);
    }

    public Confinement confine(Confinement asked) {
        return asked.toFields(fields, machineClass);
    }
}
