package symq.accounting.report;

import java.time.ZoneId;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import symq.model.site.Field;

/**
 * What a page is about.
 *
 * @param remarks sentences for under the title
 * @param period must not be empty
 * @param modes those of a part of the period, in order; none if the site has no calendar
 * @param bouts gives at least those that waited or ran in a part of the period, in any order
 */
public record Subject(
        String title,
        List<String> remarks,
        Span period,
        ZoneId zone,
        List<Field> fields,
        Function<Span, List<Spell>> modes,
        BiConsumer<Span, Consumer<Bout>> bouts) {

    /** A time during which one mode held. */
    public record Spell(String mode, Span period) {}

    long processors() {
        return fields.stream().mapToLong(Field::processors).sum();
    }

    long gpuSlots() {
        return fields.stream().mapToLong(Field::totalGpuSlots).sum();
    }
}
