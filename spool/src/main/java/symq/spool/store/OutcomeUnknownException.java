package symq.spool.store;

/** A change was handed to the filesystem or to a manager, and may or may not take effect. */
public final class OutcomeUnknownException extends SpoolException {
    public OutcomeUnknownException(String message) {
        super(message);
    }
}
