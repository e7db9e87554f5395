package symq.spool.json;

/** A value cannot be written without a name that came at a higher feature level than the one allowed. */
public final class AboveLevelException extends RuntimeException {
    private final String name;
    private final int level;

    AboveLevelException(String name, int level) {
        super(name + " came at feature level " + level);
        this.name = name;
        this.level = level;
    }

    public String name() {
        return name;
    }

    public int level() {
        return level;
    }
}
