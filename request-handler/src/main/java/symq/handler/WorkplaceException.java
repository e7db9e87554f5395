package symq.handler;

/** The host's local directory cannot be used as asked. The message is fit for users. */
public final class WorkplaceException extends RuntimeException {
    public WorkplaceException(String message) {
        super(message);
    }

    public WorkplaceException(String message, Throwable cause) {
        super(message, cause);
    }
}
