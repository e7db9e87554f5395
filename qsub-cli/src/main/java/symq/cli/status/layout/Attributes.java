package symq.cli.status.layout;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import symq.cli.wording.ResourceWords;
import symq.model.site.Catalog;

/** Named values in the order that they are shown. A dot in a name nests it in JSON. */
public final class Attributes {
    public sealed interface Value {
        /** As {@code key = value} shows it, before it is made printable. */
        String text();
    }

    public record Text(String text) implements Value {}

    record Count(long number) implements Value {
        @Override
        public String text() {
            return Long.toString(number);
        }
    }

    public record Items(List<String> items) implements Value {
        @Override
        public String text() {
            return String.join(", ", items);
        }
    }

    public record Assignments(Map<String, String> byName) implements Value {
        @Override
        public String text() {
            return byName.entrySet().stream()
                    .map(entry -> entry.getKey() + "=" + entry.getValue().replace(",", "\\,"))
                    .collect(Collectors.joining(","));
        }
    }

    private final Map<String, Value> byName = new LinkedHashMap<>();

    /** Names that share the part before a dot must be added together. */
    public void add(String name, Value value) {
        byName.put(name, value);
    }

    /** Null leaves the attribute out. */
    public void add(String name, @Nullable String text) {
        if (text != null) {
            add(name, new Text(text));
        }
    }

    public void add(String name, long number) {
        add(name, new Count(number));
    }

    Set<Map.Entry<String, Value>> entries() {
        return byName.entrySet();
    }

    public void forEach(BiConsumer<String, Value> action) {
        byName.forEach(action);
    }

    /** Of an attribute that was added. */
    public String text(String name) {
        return requireNonNull(byName.get(name), name).text();
    }

    /** A number if the resource is a count, and text if it is a size. */
    public void addAmount(String group, String resource, long amount, Catalog catalog) {
        add(
                group + "." + ResourceWords.name(resource),
                catalog.isSize(resource)
                        ? new Text(ResourceWords.value(resource, amount, catalog))
                        : new Count(amount));
    }

    /** None leaves the attribute out. */
    public void addList(String name, Collection<String> items) {
        add(name, items.isEmpty() ? null : String.join(",", items));
    }
}
