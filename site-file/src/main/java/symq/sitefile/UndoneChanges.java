package symq.sitefile;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import symq.model.site.Site;

/** Finds the console's changes that a site file would undo: what the console altered and the file does not repeat. */
public final class UndoneChanges {
    private UndoneChanges() {}

    /** A line for each, given the site as last filed, as it is now, and as the new file has it. */
    public static List<String> of(Site filed, Site now, Site file) {
        Map<String, Map<String, Object>> before = tables(filed);
        Map<String, Map<String, Object>> current = tables(now);
        Map<String, Map<String, Object>> wanted = tables(file);
        var undone = new ArrayList<String>();
        for (String title : union(current.keySet(), before.keySet())) {
            Map<String, Object> was = before.getOrDefault(title, Map.of());
            Map<String, Object> is = current.getOrDefault(title, Map.of());
            Map<String, Object> willBe = wanted.getOrDefault(title, Map.of());
            if (!current.containsKey(title)) {
                if (wanted.containsKey(title)) {
                    undone.add(title + " was deleted, and the file has it");
                }
            } else if (!before.containsKey(title) && !wanted.containsKey(title)) {
                undone.add(title + " was created, and the file lacks it");
            } else {
                union(is.keySet(), was.keySet()).stream()
                        .filter(key -> !Objects.equals(is.get(key), was.get(key)))
                        .filter(key -> !Objects.equals(is.get(key), willBe.get(key)))
                        .forEach(key -> undone.add("%s: %s is %s, and would be %s"
                                .formatted(title, key, shown(is.get(key)), shown(willBe.get(key)))));
            }
        }
        return undone;
    }

    /** The console changes only the server and the tables that have names. */
    private static Map<String, Map<String, Object>> tables(Site site) {
        var tables = new LinkedHashMap<String, Map<String, Object>>();
        SiteText.sections(site).stream()
                .filter(section ->
                        section.kind() == Section.Kind.SERVER || !section.name().isEmpty())
                .forEach(section -> tables.put(section.title(), section.values()));
        return tables;
    }

    private static Set<String> union(Set<String> first, Set<String> second) {
        var all = new LinkedHashSet<>(first);
        all.addAll(second);
        return all;
    }

    private static String shown(@Nullable Object value) {
        return value == null ? "unset" : Section.literal(value);
    }
}
