package symq.spool.store;

/** The directory no longer holds the spool that was opened: it is unmounted, deleted, made anew or restored. */
public final class SpoolGoneException extends SpoolException {
    public SpoolGoneException(String message) {
        super(message);
    }
}
