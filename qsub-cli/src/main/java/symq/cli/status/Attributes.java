package symq.cli.status;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Named values in the order that they are shown. A dot in a name nests it in JSON. */
final class Attributes {
    sealed interface Value {
        /** As {@code key = value} shows it, before it is made printable. */
        String text();
    }

    record Text(String text) implements Value {}

    record Count(long number) implements Value {
        @Override
        public String text() {
            return Long.toString(number);
        }
    }

    record Items(List<String> items) implements Value {
        @Override
        public String text() {
            return String.join(", ", items);
        }
    }

    record Assignments(Map<String, String> byName) implements Value {
        @Override
        public String text() {
            return byName.entrySet().stream()
                    .map(entry -> entry.getKey() + "=" + entry.getValue().replace(",", "\\,"))
                    .collect(Collectors.joining(","));
        }
    }

    private final Map<String, Value> byName = new LinkedHashMap<>();

    /** Names that share the part before a dot must be added together. */
    void add(String name, Value value) {
        byName.put(name, value);
    }

    /** Null leaves the attribute out. */
    void add(String name, @Nullable String text) {
        if (text != null) {
            add(name, new Text(text));
        }
    }

    void add(String name, long number) {
        add(name, new Count(number));
    }

    Set<Map.Entry<String, Value>> entries() {
        return byName.entrySet();
    }

    void forEach(BiConsumer<String, Value> action) {
        byName.forEach(action);
    }

    /** Of an attribute that was added. */
    String text(String name) {
        return requireNonNull(byName.get(name), name).text();
    }
}
