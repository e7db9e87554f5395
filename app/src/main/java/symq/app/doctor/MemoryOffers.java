package symq.app.doctor;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import symq.model.site.Field;
import symq.model.state.State;
import symq.model.text.Sizes;

/** Notices a site file that promises more memory than a host has, as when {@code memory} is taken for the total. */
public final class MemoryOffers {
    /** A host has somewhat less than is on its invoice. */
    private static final double TOLERATED = 1.1;

    private static final long MEBIBYTE = 1 << 20;

    private MemoryOffers() {}

    /** Empty too for a host that has never said what it has. */
    public static Optional<String> excessOn(State state, String host) {
        return state.host(host)
                .flatMap(known ->
                        excess(state.machine().fieldsOn(host), known.hardware().memoryBytes()));
    }

    private static Optional<String> excess(List<Field> fields, long present) {
        double offered = fields.stream().mapToDouble(Field::memoryBytes).sum();
        int processors = fields.stream().mapToInt(Field::processors).sum();
        return fields.stream()
                .filter(field -> field.spec().stated().memoryBytes() != null && field.processors() > 0)
                .filter(_ -> offered > present * TOLERATED)
                .max(Comparator.comparingLong(field -> field.memoryBytes() / field.processors()))
                .map(field ->
                        ("the site file offers %s of memory on %s, which has %s: memory is per processor, and field %s has"
                                        + " %d of %s each. Jobs may run the host out of memory; leave the key out, or write memory = \"%s\"")
                                .formatted(
                                        rounded((long) offered),
                                        field.host(),
                                        rounded(present),
                                        field.name(),
                                        field.processors(),
                                        Sizes.format(requireNonNull(
                                                field.spec().stated().memoryBytes())),
                                        rounded(present / processors)));
    }

    private static String rounded(long bytes) {
        return Sizes.format(bytes < MEBIBYTE ? bytes : bytes / MEBIBYTE * MEBIBYTE);
    }
}
