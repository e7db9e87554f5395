package symq.sitefile;

import static java.util.Objects.requireNonNullElse;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import symq.model.Limits;

/** Reads lists of users, groups and other names. */
final class NameLists {
    private static final Pattern USER = Pattern.compile("[^\\s,:]+");
    /** Directory services allow blanks: "domain users". */
    private static final Pattern GROUP = Pattern.compile("[^,:]+");

    private NameLists() {}

    static List<String> users(Table table, String key) {
        return names(table, key, "user", USER);
    }

    /** A {@code users} key, whose absence means everyone. */
    static List<String> someUsers(Table table) {
        return some(table, "users", users(table, "users"));
    }

    static List<String> someGroups(Table table) {
        return some(table, "groups", names(table, "groups", "group", GROUP));
    }

    /** The {@code [groups]} table. */
    static Map<String, List<String>> groups(Table top) {
        Map<String, List<String>> groups = new TreeMap<>();
        top.table("groups", "[groups]").ifPresent(table -> {
            for (String name : table.keys()) {
                check(table, name, name, "group", GROUP);
                groups.put(name, users(table, name));
            }
        });
        return groups;
    }

    /** A list of names that jobs may give, such as features. Two that differ only in letter case are a slip. */
    static List<String> words(Table table, String key, int most) {
        List<String> words = requireNonNullElse(table.list(key, String.class, "[\"a\", \"b\"]"), List.of());
        if (words.size() > most) {
            table.refuse(key, key + " has " + words.size() + " names", "keep to " + most);
            return List.of();
        }
        Set<String> seen = new HashSet<>();
        for (String word : words) {
            if (!Limits.isName(word)) {
                table.refuse(
                        key,
                        Problems.quote(word) + " cannot be in " + key,
                        "quote each name by itself, and use " + Limits.NAME_RULE);
            } else if (!seen.add(word.toLowerCase(Locale.ROOT))) {
                table.refuse(key, Problems.quote(word) + " is in " + key + " twice", "remove one");
            }
        }
        return words;
    }

    /** An empty list could be read as nobody or as everybody, so it is neither. */
    static List<String> some(Table table, String key, List<String> read) {
        if (table.isEmptyList(key)) {
            table.refuse(key, key + " is empty", "name some, or leave the key out to allow all");
        }
        return read;
    }

    private static List<String> names(Table table, String key, String kind, Pattern form) {
        List<String> names = requireNonNullElse(table.list(key, String.class, "[\"a\", \"b\"]"), List.of());
        names.forEach(name -> check(table, key, name, kind, form));
        return names.stream().distinct().toList();
    }

    private static void check(Table table, String key, String name, String kind, Pattern form) {
        if (!Table.isLabel(name) || !form.matcher(name).matches()) {
            table.refuse(key, Problems.quote(name) + " is not a " + kind + " name", "quote each name by itself");
        }
    }
}
