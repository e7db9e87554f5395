package symq.model.site;

import org.jspecify.annotations.Nullable;

/**
 * A {@code [[field]]} table. What it leaves null comes from the host's {@link Hardware}.
 *
 * @param processors null only for a host's one field
 * @param memoryBytes per processor
 * @param gpus null for all that the host has if this is its one field, else for none
 * @param gpuSlots jobs per GPU
 */
public record FieldSpec(
        String name,
        String host,
        @Nullable Integer processors,
        @Nullable Long memoryBytes,
        @Nullable Integer gpus,
        @Nullable String gpuModel,
        int gpuSlots,
        boolean exclusive,
        Traits traits) {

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
        return new FieldSpec(name, host, null, null, null, null, 1, false, Traits.NONE);
    }
}
