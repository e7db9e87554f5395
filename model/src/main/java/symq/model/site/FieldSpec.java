package symq.model.site;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import symq.model.resource.Amounts;
import symq.model.resource.Location;

/**
 * A {@code [[field]]} table.
 *
 * @param resources its share of those that the site counts by field
 * @param gpuSlots jobs per GPU
 * @param owners the users who may drain its host, and put it back
 */
public record FieldSpec(
        String name,
        String host,
        Stated stated,
        int gpuSlots,
        boolean exclusive,
        Amounts resources,
        List<String> features,
        Traits traits,
        List<String> owners)
        implements Location {
    /**
     * Its hardware, as far as the site file says. What is null comes from the host's {@link Hardware}.
     *
     * @param processors null only for a host's one field
     * @param memoryBytes per processor
     * @param gpus null for all that the host has if this is its one field, else for none
     * @param gpuMemoryBytes of each whole card
     */
    public record Stated(
            @Nullable Integer processors,
            @Nullable Long memoryBytes,
            @Nullable Integer gpus,
            @Nullable String gpuModel,
            @Nullable Long gpuMemoryBytes) {
        public static final Stated NOTHING = new Stated(null, null, null, null, null);
    }

    /** What kind of machine the field is, and how its processors are wired. */
    public record Traits(
            @Nullable String machineClass,
            @Nullable String cluster,
            @Nullable Double speed,
            @Nullable String links) {
        public static final Traits NONE = new Traits(null, null, null, null);
    }

    /** The one field of a host that the site file omits. */
    public static FieldSpec wholeHost(String name, String host) {
        return new FieldSpec(name, host, Stated.NOTHING, 1, false, Amounts.NONE, List.of(), Traits.NONE, List.of());
    }

    @Override
    public @Nullable String machineClass() {
        return traits.machineClass();
    }

    /** A copy that differs only in what {@code change} sets. */
    public FieldSpec with(Consumer<Builder> change) {
        var copy = new Builder(this);
        change.accept(copy);
        return new FieldSpec(
                copy.name,
                copy.host,
                copy.stated,
                copy.gpuSlots,
                copy.exclusive,
                copy.resources,
                copy.features,
                copy.traits,
                copy.owners);
    }

    public static final class Builder {
        public String name;
        public String host;
        public Stated stated;
        public int gpuSlots;
        public boolean exclusive;
        public Amounts resources;
        public List<String> features;
        public Traits traits;
        public List<String> owners;

        private Builder(FieldSpec from) {
            name = from.name;
            host = from.host;
            stated = from.stated;
            gpuSlots = from.gpuSlots;
            exclusive = from.exclusive;
            resources = from.resources;
            features = from.features;
            traits = from.traits;
            owners = from.owners;
        }
    }
}
