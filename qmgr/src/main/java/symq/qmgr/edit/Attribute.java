package symq.qmgr.edit;

import java.math.BigDecimal;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import symq.cli.command.Failure;
import symq.model.text.Names;
import symq.qmgr.syntax.CommandErrors;
import symq.qmgr.syntax.Directive;
import symq.qmgr.syntax.Script;

/**
 * Something that can be set.
 *
 * @param name PBS's, where PBS has one that means the same
 * @param key the site file's, which may be typed too
 * @param choices the usual values; for {@link Form#FIXED}, the only one
 */
public record Attribute(String name, String key, Form form, String meaning, List<String> choices) {

    private static final Set<String> EMPTY_MEANS_ALL = Set.of("users", "groups", "fields", "qos");

    public enum Form {
        TEXT,
        FLAG,
        COUNT,
        NUMBER,
        QUEUE,
        HOST,
        USERS,
        GROUPS,
        FIELDS,
        FEATURES,
        /** A list of names that only the site file's reader checks. */
        WORDS,
        /** A setting of PBS's that in symq always has one value. */
        FIXED;

        public boolean isList() {
            return this == USERS || this == GROUPS || this == FIELDS || this == FEATURES || this == WORDS;
        }
    }

    /** The value after the term, or null for none. Ranges and spellings are left to the site file's reader. */
    @Nullable
    Object changed(@Nullable Object old, Directive.Term term) {
        String text = term.value();
        if (term.operator().isEmpty()) {
            return null;
        }
        if (form.isList()) {
            return changedList(old, term);
        }
        if (!term.operator().equals("=") && form != Form.COUNT) {
            throw CommandErrors.of("%s is not a list or a count, so it takes only =", name);
        }
        return switch (form) {
            case FLAG -> flag(text).orElseThrow(() -> wrong(text, "True or False"));
            case COUNT -> {
                long before = term.operator().equals("=") ? 0 : present(old);
                yield term.operator().equals("-=") ? before - count(text) : before + count(text);
            }
            case NUMBER -> {
                if (!text.matches("\\d{1,15}(\\.\\d{1,30})?([eE]\\d{1,2})?")) {
                    throw wrong(text, "a number, such as 1.5");
                }
                yield Double.valueOf(text);
            }
            case FIXED -> {
                String only = choices.getFirst();
                boolean same = only.equals("True")
                        ? flag(text).orElse(false)
                        : !text.isEmpty() && only.regionMatches(true, 0, text, 0, text.length());
                if (!same) {
                    throw CommandErrors.of("%s is always %s in symq: %s", name, only, meaning);
                }
                yield null;
            }
            default -> text;
        };
    }

    private @Nullable List<String> changedList(@Nullable Object old, Directive.Term term) {
        var items = new LinkedHashSet<String>();
        if (old instanceof List<?> list && !term.operator().equals("=")) {
            list.forEach(item -> items.add(item.toString()));
        }
        for (String each : term.value().split(",", -1)) {
            String item = each.strip().replaceFirst("^\\+|@\\*$", "");
            if (!term.operator().equals("-=")) {
                if (item.startsWith("-") || item.contains("*")) {
                    throw wrong(item, "plain names, since symq has no exclusions or wildcards");
                }
                items.add(item);
            } else if (!items.remove(item)) {
                throw CommandErrors.of("'%s' is not in %s", Names.brief(item), name);
            }
        }
        if (items.isEmpty() && EMPTY_MEANS_ALL.contains(key)) {
            throw CommandErrors.of("that would empty %s, and so allow all; unset it if you mean that", name);
        }
        return items.isEmpty() ? null : List.copyOf(items);
    }

    /** An unset limit is none, and unset processors are all of the host's: adding to 0 would cut them down. */
    private long present(@Nullable Object old) {
        if (old instanceof Number number) {
            return number.longValue();
        }
        return switch (key) {
            case "priority", "count" -> 0;
            case String amount when amount.startsWith("resources.") -> 0;
            case "gpu_slots" -> 1;
            default -> throw CommandErrors.of("%s is not set, so there is no number to change; give one with =", name);
        };
    }

    private long count(String text) {
        if (!text.matches("[-+]?\\d{1,15}")) {
            throw wrong(text, "a whole number");
        }
        return Long.parseLong(text);
    }

    private static Optional<Boolean> flag(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "1" -> Optional.of(true);
            case "false", "f", "no", "n", "0" -> Optional.of(false);
            default -> Optional.empty();
        };
    }

    private Failure wrong(String text, String expected) {
        return CommandErrors.of("%s cannot be \"%s\"; give %s", name, Names.brief(text), expected);
    }

    /** As it is typed. */
    public static String spelt(Object value) {
        return switch (value) {
            case Boolean flag -> flag ? "True" : "False";
            case Double number ->
                BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
            case List<?> list -> list.stream().map(Attribute::spelt).collect(Collectors.joining(","));
            default -> Script.quote(value.toString());
        };
    }
}
