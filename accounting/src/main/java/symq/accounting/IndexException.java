package symq.accounting;

import static java.util.Objects.requireNonNull;

/** The index cannot be used. The message is fit for users. */
public final class IndexException extends RuntimeException {
    private final boolean curable;

    IndexException(String message, boolean curable) {
        super(message);
        this.curable = curable;
    }

    /** For an index that is wrong in itself, so that a new one would do. */
    static IndexException unsound(String reason) {
        return new IndexException(reason, true);
    }

    boolean curable() {
        return curable;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
