package symq.app.locate;

import symq.spool.store.SpoolException;

/** No spool is where there should be one, so the queue is unknown rather than empty. */
public final class MissingSpoolException extends SpoolException {
    private final transient Address address;

    MissingSpoolException(Address address, String message) {
        super(message);
        this.address = address;
    }

    public Address address() {
        return address;
    }
}
