package symq.cli.option;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.model.text.Names;

/** Reads {@code A=1,B}, which sets one variable and copies another. */
public final class VariableList {
    private VariableList() {}

    /** @param list the option's value, or the part of it that is a list */
    public static Map<String, String> read(Setting option, String list, Map<String, String> environment) {
        return read(option, list, name -> Optional.of(copied(option, name, environment)));
    }

    /** @param bare gives the value for a name that stands alone, or nothing to leave it out */
    public static Map<String, String> read(Setting option, String list, Function<String, Optional<String>> bare) {
        Map<String, String> variables = new LinkedHashMap<>();
        int at = 0;
        while (at < list.length()) {
            int end = at;
            while (end < list.length() && list.charAt(end) != '=' && list.charAt(end) != ',') {
                end++;
            }
            String name = list.substring(at, end).strip();
            if (list.startsWith("=", end)) {
                if (name.isEmpty() || name.chars().anyMatch(Character::isWhitespace)) {
                    throw option.illegal("'" + Names.brief(name) + "' is not a variable's name");
                }
                var value = new StringBuilder();
                end = readValue(list, end + 1, value);
                variables.put(name, value.toString());
            } else if (!name.isEmpty()) {
                bare.apply(name).ifPresent(value -> variables.put(name, value));
            }
            at = end + 1;
        }
        return variables;
    }

    /** Returns where the value ends. Quotes count only round a whole value, and a backslash only before a comma. */
    private static int readValue(String list, int start, StringBuilder value) {
        if (list.startsWith("'", start) || list.startsWith("\"", start)) {
            int close = list.indexOf(list.charAt(start), start + 1);
            if (close > 0 && (close + 1 == list.length() || list.charAt(close + 1) == ',')) {
                value.append(list, start + 1, close);
                return close + 1;
            }
        }
        int at = start;
        while (at < list.length() && list.charAt(at) != ',') {
            at += list.startsWith("\\,", at) ? 1 : 0;
            value.append(list.charAt(at++));
        }
        return at;
    }

    private static String copied(Setting option, String name, Map<String, String> environment) {
        String value = environment.get(name);
        if (value == null) {
            throw option.refuse(
                    Failure.GENERAL,
                    "cannot send environment with the job: " + Names.brief(name)
                            + " is not set; to put a comma in a value, write \\,");
        }
        return value;
    }
}
