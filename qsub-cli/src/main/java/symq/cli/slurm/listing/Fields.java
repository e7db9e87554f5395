package symq.cli.slurm.listing;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/**
 * The fields of one kind of row. Fill it once, and then share it between threads.
 *
 * <p>A field is declared with its names, which blanks separate: {@code "%j Name"} is {@code %j} in {@code -o} and {@code
 * Name} in {@code -O}.
 */
public final class Fields<T> {
    /** What Slurm prints for a text that is not set. */
    public static final String NULL = "(null)";

    private final Map<String, Field<T>> byName = new HashMap<>();
    private final Map<Field<T>, Overflow> overflows = new HashMap<>();

    public static String orNull(String text) {
        return text.isEmpty() ? NULL : text;
    }

    public Field<T> add(String names, String heading, Function<T, String> text, Comparator<T> order) {
        var field = new Field<>(heading, text, order);
        for (String name : names.split(" ", -1)) {
            if (byName.put(name.startsWith("%") ? name : name.toLowerCase(Locale.ROOT), field) != null) {
                throw new IllegalArgumentException(name + " is declared twice");
            }
        }
        return field;
    }

    /** One that sorts by its text, and is {@link #NULL} if that is empty. */
    public Field<T> text(String names, String heading, Function<T, String> text) {
        return add(names, heading, text.andThen(Fields::orNull), Comparator.comparing(text));
    }

    public Field<T> number(String names, String heading, ToLongFunction<T> number) {
        return add(names, heading, row -> Long.toString(number.applyAsLong(row)), Comparator.comparingLong(number));
    }

    /** One for what symq does not have, with the value that Slurm gives where it is not used. */
    public Field<T> unused(String names, String heading, String value) {
        return add(names, heading, _ -> value, (_, _) -> 0);
    }

    /** For the declared fields with these letters. Any other is {@link Overflow#CUT}. */
    public void overflow(String letters, Overflow how) {
        letters.chars().forEach(letter -> overflows.put(byLetter((char) letter).orElseThrow(), how));
    }

    Overflow overflowOf(Field<T> field) {
        return overflows.getOrDefault(field, Overflow.CUT);
    }

    Optional<Field<T>> byLetter(char letter) {
        return Optional.ofNullable(byName.get("%" + letter));
    }

    /** In any case. */
    Optional<Field<T>> named(String name) {
        return Optional.ofNullable(byName.get(name.toLowerCase(Locale.ROOT))).filter(_ -> !name.startsWith("%"));
    }

    /** As {@code %all} has them: {@code %a} to {@code %z}, and then the capitals. */
    public List<String> letters() {
        return byName.keySet().stream()
                .filter(name -> name.startsWith("%"))
                .sorted(Comparator.comparing((String name) -> Character.isUpperCase(name.charAt(1)))
                        .thenComparing(Comparator.naturalOrder()))
                .toList();
    }

    /**
     * Reads a sort order such as {@code P,t,-p}.
     *
     * @param marked what a letter after {@code #} sorts by
     * @param unknown told of a letter that names no field
     */
    public Comparator<T> order(String letters, Map<Character, Comparator<T>> marked, Consumer<String> unknown) {
        Comparator<T> all = (_, _) -> 0;
        var seen = new StringBuilder();
        var signs = new StringBuilder();
        for (int at = 0; at < letters.length(); at++) {
            char letter = letters.charAt(at);
            if (",+-#".indexOf(letter) >= 0) {
                signs.append(letter);
                continue;
            }
            Comparator<T> next = signs.indexOf("#") >= 0 && marked.containsKey(letter)
                    ? marked.get(letter)
                    : byLetter(letter).map(Field::order).orElse(null);
            if (next == null) {
                unknown.accept(String.valueOf(letter));
            } else if (seen.indexOf(String.valueOf(letter)) < 0) {
                // A repeat decides nothing, and leaving it out bounds the depth of the comparison.
                all = all.thenComparing(signs.indexOf("-") >= 0 ? next.reversed() : next);
                seen.append(letter);
            }
            signs.setLength(0);
        }
        return all;
    }
}
