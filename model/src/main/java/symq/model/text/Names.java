package symq.model.text;

import java.util.Collection;
import java.util.stream.Collectors;

/** Lists of names in messages. */
public final class Names {
    private static final int LONGEST_QUOTE = 300;

    private Names() {}

    /** As in {@code a, b and 3 more}. */
    public static String some(Collection<String> names, int most) {
        return names.stream().limit(most).collect(Collectors.joining(", "))
                + (names.size() > most ? " and " + (names.size() - most) + " more" : "");
    }

    /** A user's text, cut to a length that suits a message. */
    public static String brief(String text) {
        return text.codePointCount(0, text.length()) <= LONGEST_QUOTE
                ? text
                : text.substring(0, text.offsetByCodePoints(0, LONGEST_QUOTE)) + "...";
    }

    /** As {@link #some}, after "host" or "hosts". */
    public static String hosts(Collection<String> names, int most) {
        return (names.size() == 1 ? "host " : "hosts ") + some(names, most);
    }
}
