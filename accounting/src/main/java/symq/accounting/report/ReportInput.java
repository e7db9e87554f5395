package symq.accounting.report;

import java.time.ZoneId;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import symq.model.resource.Amounts;
import symq.model.site.Catalog;
import symq.model.site.Field;

/**
 * What a page is about.
 *
 * @param remarks sentences for under the title
 * @param period must not be empty
 * @param modes those of a part of the period, in order; none if the site has no calendar
 * @param runs gives at least those that waited or ran in a part of the period, in any order
 */
public record ReportInput(
        String title,
        List<String> remarks,
        Span period,
        ZoneId zone,
        List<Field> fields,
        Catalog catalog,
        Function<Span, List<ModePeriod>> modes,
        BiConsumer<Span, Consumer<ChartedRun>> runs) {

    /** A time during which one mode held. */
    public record ModePeriod(String mode, Span period) {}

    /** All that the site has, with GPUs counted in slots. */
    Amounts capacity() {
        return fields.stream().map(Field::capacity).reduce(catalog.siteWide(), Amounts::plus);
    }
}
