package symq.spool.store;

/** The spool cannot be used as asked. The message names the file, the cause and the remedy, and is fit for users. */
public class SpoolException extends RuntimeException {
    public SpoolException(String message) {
        super(message);
    }

    public SpoolException(String message, Throwable cause) {
        super(message, cause);
    }
}
