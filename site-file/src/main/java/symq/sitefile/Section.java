package symq.sitefile;

import java.math.BigDecimal;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.tomlj.Toml;

/**
 * One table of a site file, as it is written.
 *
 * @param name empty for the kinds that have none
 * @param values by key as TOML spells it: strings, numbers, booleans and lists of them. An amount of a resource has a dotted key, as in {@code resources.scratch}
 */
public record Section(Kind kind, String name, Map<String, Object> values) {
    private static final Set<String> PER_PROCESSOR = Set.of("memory", "default_memory");

    public enum Kind {
        SERVER,
        RESOURCE,
        FIELD,
        LINK,
        QUEUE,
        GROUPS,
        MODE,
        CALENDAR,
        BUDGET,
        LAUNCH,
        PREFER;

        public String word() {
            return Table.word(this);
        }
    }

    public Section(Kind kind, String name) {
        this(kind, name, new LinkedHashMap<>());
    }

    /** The server's section, if there is one, must come first. */
    public static String write(List<Section> sections) {
        return sections.stream().map(Section::text).collect(Collectors.joining());
    }

    /** As in {@code queue short}. */
    public String title() {
        return (kind.word() + " " + name).strip();
    }

    String text() {
        var text = new StringBuilder(
                switch (kind) {
                    case SERVER -> "";
                    case GROUPS -> "\n[groups]\n";
                    case RESOURCE, QUEUE, MODE, LAUNCH -> "\n[" + Toml.joinKeyPath(List.of(kind.word(), name)) + "]\n";
                    case FIELD, LINK, CALENDAR, BUDGET, PREFER -> "\n[[" + kind.word() + "]]\n";
                });
        Map<String, String> literals = new LinkedHashMap<>();
        Map<String, StringJoiner> inline = new HashMap<>();
        values.forEach((key, value) -> {
            int dot = kind == Kind.GROUPS || kind == Kind.LAUNCH ? -1 : key.indexOf('.');
            if (dot < 0) {
                literals.put(key, literal(value));
            } else {
                literals.put(key.substring(0, dot), "");
                inline.computeIfAbsent(key.substring(0, dot), _ -> new StringJoiner(", ", "{ ", " }"))
                        .add(Toml.joinKeyPath(List.of(key.substring(dot + 1))) + " = " + literal(value));
            }
        });
        inline.forEach((key, table) -> literals.put(key, table.toString()));
        literals.forEach((key, literal) -> text.append(key)
                .append(" = ")
                .append(literal)
                .append(kind != Kind.GROUPS && PER_PROCESSOR.contains(key) ? "  # per processor\n" : "\n"));
        return text.toString();
    }

    public static String literal(Object value) {
        return switch (value) {
            case String string -> "\"" + Toml.tomlEscape(string) + "\"";
            case Double number -> number < 1e15 ? BigDecimal.valueOf(number).toPlainString() : number.toString();
            case List<?> list -> list.stream().map(Section::literal).collect(Collectors.joining(", ", "[", "]"));
            default -> value.toString();
        };
    }
}
