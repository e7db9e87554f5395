package symq.spool.ledger;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.Position;
import symq.model.event.Event;

/**
 * A batch of events, committed together.
 *
 * @param parent the id of the entry before it
 * @param writer the host that wrote it
 * @param parentEpoch null unless it is the first entry of its epoch
 * @param proposed whether the token proposed it, durably, before it named it. Then the head needs no forcing
 */
public record Entry(
        Position position,
        String id,
        String parent,
        Instant time,
        String writer,
        List<Event> events,
        @Nullable Integer parentEpoch,
        boolean proposed) {

    public Entry {
        // Both go into the names of files.
        if (!(id + parent).chars().allMatch(HexFormat::isHexDigit)) {
            throw new IllegalArgumentException("an entry's id is not hexadecimal");
        }
    }

    public Link link() {
        return new Link(position, id);
    }

    public Link parentLink() {
        return new Link(new Position(requireNonNullElse(parentEpoch, position.epoch()), position.number() - 1), parent);
    }
}
