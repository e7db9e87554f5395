package symq.sitefile;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.job.Component;
import symq.model.site.ComponentRules;
import symq.model.site.FieldSpec;
import symq.model.text.Spelling;

/** Reads {@code bandwidth} and the {@code [[prefer]]} tables, which replace the usual rules for components. */
final class PreferenceTables {
    private static final int MOST_ROWS = 100;

    private PreferenceTables() {}

    /** Null if the file says nothing of components. */
    static @Nullable ComponentRules read(Table top, List<FieldSpec> fields) {
        Set<String> classes = fields.stream()
                .map(field -> field.traits().machineClass())
                .filter(Objects::nonNull)
                .collect(Collectors.toCollection(TreeSet::new));
        List<ComponentRules.Preference> rows = top.has("prefer")
                ? top.tables("prefer", MOST_ROWS).stream()
                        .map(row -> row(row, classes))
                        .toList()
                : null;
        var rules = new ComponentRules(top.size("bandwidth"), rows);
        return rules.equals(ComponentRules.USUAL) ? null : rules;
    }

    private static ComponentRules.Preference row(Table row, Set<String> known) {
        TableKeys.PREFER.check(row);
        List<String> classes = words(row, "classes", "[\"multicore\", \"smp\"]").stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList();
        if (!row.has("classes")) {
            row.refuse("classes", "this [[prefer]] has no classes", "add classes = [\"smp\"], or [] for no preference");
        }
        classes.stream()
                .filter(name -> !known.contains(name))
                .forEach(name -> row.refuse(
                        "classes",
                        "no field has the class " + Problems.quote(name),
                        Spelling.suggestion(name, known).orElse("remove it, or give it to a field")));
        return new ComponentRules.Preference(
                granularities(row),
                words(row, "paradigms", "[\"OpenMP\"]"),
                words(row, "except", "[\"Cell\", \"GPU\"]"),
                row.flag("urgent"),
                classes);
    }

    private static List<Component.Granularity> granularities(Table row) {
        var all = new ArrayList<Component.Granularity>();
        for (String word : words(row, "granularities", "[\"coarse\", \"medium\"]")) {
            Stream.of(Component.Granularity.values())
                    .filter(each -> each.name().equalsIgnoreCase(word))
                    .findFirst()
                    .ifPresentOrElse(
                            all::add,
                            () -> row.refuse(
                                    "granularities",
                                    "unknown granularity " + Problems.quote(word),
                                    "give coarse, medium or fine"));
        }
        return List.copyOf(all);
    }

    private static List<String> words(Table row, String key, String example) {
        List<String> words = requireNonNullElse(row.list(key, String.class, example), List.of());
        if (!words.stream().allMatch(word -> Table.isLabel(word) && (key.equals("classes") || !word.contains("+")))) {
            row.refuse(key, key + " holds something that is not one word", "give a list such as " + example);
            return List.of();
        }
        return words;
    }
}
