package symq.model;

/** A place in the ledger. A later epoch outranks any entry number. */
public record Position(int epoch, long number) implements Comparable<Position> {
    public static final Position NONE = new Position(0, 0);

    @Override
    public int compareTo(Position other) {
        return epoch != other.epoch ? Integer.compare(epoch, other.epoch) : Long.compare(number, other.number);
    }

    public boolean isAfter(Position other) {
        return compareTo(other) > 0;
    }

    public Position next() {
        return new Position(epoch, number + 1);
    }
}
