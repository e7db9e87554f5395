package symq.spool.json;

import java.lang.reflect.RecordComponent;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

// BRIDGE: gives what the declaration lacks its Java name, while the model is being changed
final class Undeclared {
    private Undeclared() {}

    static Map<String, Declared> completed(Format format, Class<?> type, Map<String, Declared> stated) {
        var all = new LinkedHashMap<String, Declared>();
        if (type.isRecord()) {
            for (RecordComponent component : type.getRecordComponents()) {
                String name = component.getName();
                boolean nullable = component.getAnnotatedType().isAnnotationPresent(Nullable.class);
                Declared word = stated.get(name);
                boolean fits = word != null
                        && nullable == (word.absence() instanceof Declared.Null)
                        && (!word.spread() || component.getType() == Map.class)
                        && (!(word.absence() instanceof Declared.Default(var json)) || parses(format, json, component));
                all.put(name, word != null && fits ? word : Declared.parse(name + (nullable ? "?" : "")));
            }
        } else {
            Stream<String> names = type.isEnum()
                    ? Stream.of(type.getEnumConstants()).map(constant -> ((Enum<?>) constant).name())
                    : UnionBinding.members(type).stream().map(Class::getSimpleName);
            names.forEach(name -> all.put(name, stated.getOrDefault(name, Declared.parse(name))));
        }
        var ordered = new LinkedHashMap<>(stated);
        ordered.keySet().retainAll(all.keySet());
        ordered.putAll(all);
        return ordered;
    }

    private static boolean parses(Format format, String json, RecordComponent component) {
        try {
            byte[] bytes = json.getBytes(StandardCharsets.UTF_8);
            var _ = Format.read(bytes, 0, bytes.length, format.binding(component.getGenericType()));
            return true;
        } catch (JacksonException outdated) {
            return false;
        }
    }
}
