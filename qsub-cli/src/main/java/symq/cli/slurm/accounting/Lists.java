package symq.cli.slurm.accounting;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.cli.command.Arguments;

/** Lists and names as these commands read them: with commas between, in any case, and perhaps in quotes. */
final class Lists {
    private Lists() {}

    static List<String> items(String list) {
        return Stream.of(list.split(",", -1))
                .map(item -> item.strip().replaceAll("^['\"]|['\"]$", ""))
                .filter(item -> !item.isEmpty())
                .toList();
    }

    /** Over every time that the option was given. */
    static List<String> of(Arguments arguments, String option) {
        return items(String.join(",", arguments.values(option)));
    }

    static Set<String> inLowerCase(List<String> items) {
        return items.stream().map(item -> item.toLowerCase(Locale.ROOT)).collect(Collectors.toUnmodifiableSet());
    }

    /** @param wanted in lower case; empty for anything */
    static boolean admits(Set<String> wanted, String value) {
        return wanted.isEmpty() || wanted.contains(value.toLowerCase(Locale.ROOT));
    }

    static boolean abbreviates(String typed, String word) {
        return !typed.isEmpty() && word.regionMatches(true, 0, typed, 0, typed.length());
    }
}
