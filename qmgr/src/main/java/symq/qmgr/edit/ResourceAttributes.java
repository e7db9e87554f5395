package symq.qmgr.edit;

import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import symq.model.text.Names;
import symq.qmgr.syntax.CommandErrors;
import symq.sitefile.Section;

/** Translates between a resource's {@code type} and {@code flag} in PBS and its {@code kind} and {@code count} in the site file. */
final class ResourceAttributes {
    private ResourceAttributes() {}

    /** @param value null to unset it */
    static void set(Section resource, String attribute, @Nullable String value) {
        Map<String, Object> values = resource.values();
        String word = value == null ? "" : value.toLowerCase(Locale.ROOT);
        if (attribute.equals(AttributeCatalog.TYPE)) {
            switch (word) {
                case "size" -> values.put("kind", "size");
                case "long", "" -> values.remove("kind");
                case "boolean", "string", "string_array" ->
                    throw CommandErrors.of(
                            "symq's resources are counted; label nodes instead, as in: set node n1 features += ib");
                default -> throw CommandErrors.of("type cannot be \"%s\"; give long or size", Names.brief(word));
            }
            // None is none in either unit.
            values.replace("count", "0b", 0L);
        } else if (word.equals("q")) {
            values.putIfAbsent("count", 0L);
        } else if (word.matches("[qnfh]*")) {
            values.remove("count");
        } else {
            throw CommandErrors.of(
                    "flag cannot be \"%s\"; give q if the whole site counts it, or nh if each field does",
                    Names.brief(word));
        }
    }

    static Map<String, Object> of(Section resource) {
        return Map.of(
                AttributeCatalog.TYPE, resource.values().containsKey("kind") ? "size" : "long",
                AttributeCatalog.FLAG, resource.values().containsKey("count") ? "q" : "nh");
    }
}
