package symq.spool.store;

/** A file of the spool was read and is not what was written. Trying again will not help. */
public final class DamagedFileException extends SpoolException {
    public DamagedFileException(String message) {
        super(message);
    }

    /** Follows the description of damage that does not mend itself. */
    public static final String REMEDY = "; symq repair says what can be done (docs/reference/site/recovery.md)";
}
