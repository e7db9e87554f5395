package symq.spool;

import java.time.Instant;
import java.util.List;
import symq.model.Event;
import symq.model.Position;

/**
 * A batch of events, committed together.
 *
 * @param parent the id of the entry before it
 * @param writer the host that wrote it
 */
record Entry(Position position, String id, String parent, Instant time, String writer, List<Event> events) {
    Link link() {
        return new Link(position, id);
    }

    Link parentLink() {
        return new Link(new Position(position.epoch(), position.number() - 1), parent);
    }
}
