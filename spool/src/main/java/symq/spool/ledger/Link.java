package symq.spool.ledger;

import symq.model.Position;

/** Names one entry. Several may be written for a position, and the chain takes one. */
public record Link(Position position, String id) {
    /** The parent of the first entry. */
    public static final Link ORIGIN = new Link(new Position(1, 0), "");

    public long number() {
        return position.number();
    }
}
