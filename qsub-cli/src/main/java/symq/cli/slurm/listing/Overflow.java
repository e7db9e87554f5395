package symq.cli.slurm.listing;

/** What Slurm does with a value that is wider than its column. */
public enum Overflow {
    CUT,
    /** A length of time that is aligned right pushes the line along. A word in its place is cut. */
    TIME,
    /** So does a list of hosts, but not a reason in its place. */
    HOSTS,
    /** The default partition keeps its star. */
    STAR;

    String fit(String text, int width, boolean right) {
        if (right && ((this == TIME && text.contains(":")) || (this == HOSTS && !text.startsWith("(")))) {
            return text;
        }
        return this == STAR && text.endsWith("*")
                ? text.substring(0, text.offsetByCodePoints(0, width - 1)) + "*"
                : text.substring(0, text.offsetByCodePoints(0, width));
    }
}
