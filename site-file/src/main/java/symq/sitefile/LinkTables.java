package symq.sitefile;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import symq.model.site.FieldSpec;
import symq.model.site.Site;

/** Reads how processors are linked: a field's {@code links}, and the {@code [[link]]} tables. */
final class LinkTables {
    private static final Pattern GRID = Pattern.compile("(?:mesh|torus):(\\d{1,6})x(\\d{1,6})");

    private LinkTables() {}

    static @Nullable String ofField(Table field, @Nullable Integer processors) {
        String given = field.text("links");
        if (given == null) {
            return null;
        }
        String links = given.toLowerCase(Locale.ROOT).replace(" ", "");
        Matcher grid = GRID.matcher(links);
        if (!grid.matches() && !links.equals("ring") && !links.equals("hypercube")) {
            field.refuse(
                    "links",
                    "links cannot be " + Problems.quote(given),
                    "give \"mesh:4x4\", \"torus:4x4\", \"ring\" or \"hypercube\"");
        } else if (!field.has("processors") && !links.equals("ring")) {
            field.refuse("links", links + " needs the number of processors", "add processors = N");
        } else if (processors != null && grid.matches()) {
            long size = Long.parseLong(grid.group(1)) * Long.parseLong(grid.group(2));
            if (size != processors) {
                field.refuse(
                        "links",
                        "%s joins %d processors, but the field has %d".formatted(links, size, processors),
                        "make them equal");
            }
        } else if (processors != null && links.equals("hypercube") && Integer.bitCount(processors) != 1) {
            field.refuse(
                    "links",
                    "a hypercube cannot have " + processors + " processors",
                    "give a power of two, or other links");
        }
        return links;
    }

    /** @param fieldsAreSound false if faults in the fields would make good links look wrong */
    static List<Site.Link> links(Table top, List<FieldSpec> fields, boolean fieldsAreSound) {
        // Numbers are certain only up to the first field whose size comes from its host.
        long numbered = !fieldsAreSound
                ? Integer.MAX_VALUE
                : fields.stream()
                        .takeWhile(field -> field.stated().processors() != null)
                        .mapToLong(field -> requireNonNull(field.stated().processors()))
                        .sum();
        Set<Set<Long>> seen = new HashSet<>();
        List<Site.Link> links = new ArrayList<>();
        for (Table table : top.tables("link")) {
            TableKeys.LINK.check(table);
            List<Long> ends = table.list("between", Long.class, "[15, 16]");
            if (ends == null && table.has("between")) {
                continue;
            }
            if (ends == null || ends.size() != 2 || ends.getFirst().equals(ends.getLast())) {
                table.refuse("between", "a link joins two different processors", "write it as in between = [15, 16]");
            } else if (Collections.min(ends) < 0 || Collections.max(ends) >= numbered) {
                table.refuse(
                        "between",
                        "the link " + ends + " ends at no declared processor",
                        numbered == 0
                                ? "give each field its processors"
                                : "the fields declare processors 0 to " + (numbered - 1));
            } else if (!seen.add(Set.copyOf(ends))) {
                table.refuse("between", "the link " + ends + " is already declared", "remove one of the two");
            } else {
                links.add(
                        new Site.Link(ends.getFirst().intValue(), ends.getLast().intValue()));
            }
        }
        return List.copyOf(links);
    }
}
