package symq.model.text;

/** Patterns with {@code *} and {@code ?}. */
public final class Wildcards {
    private Wildcards() {}

    public static boolean areIn(String text) {
        return text.contains("*") || text.contains("?");
    }

    /** A regular expression could take exponential time over many stars. */
    public static boolean matches(String pattern, String name) {
        int at = 0;
        int star = -1;
        int resume = 0;
        for (int next = 0; next < name.length(); ) {
            if (pattern.startsWith("*", at)) {
                star = ++at;
                resume = next;
            } else if (at < pattern.length()
                    && (pattern.charAt(at) == '?' || pattern.charAt(at) == name.charAt(next))) {
                at++;
                next++;
            } else if (star >= 0) {
                at = star;
                next = ++resume;
            } else {
                return false;
            }
        }
        return pattern.chars().skip(at).allMatch(rest -> rest == '*');
    }
}
