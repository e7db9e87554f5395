package symq.spool;

/** A file of the spool was read and is not what was written. Trying again will not help. */
public final class DamagedFileException extends SpoolException {
    public DamagedFileException(String message) {
        super(message);
    }
}
