package symq.model;

import java.util.ArrayList;
import java.util.List;

/** Events being gathered for one entry, and the state that they lead to, so that each decision sees those before it. */
public final class Draft {
    private final List<Event> events = new ArrayList<>();
    private State state;

    public Draft(State start) {
        state = start;
    }

    public State state() {
        return state;
    }

    public List<Event> events() {
        return List.copyOf(events);
    }

    public void add(Event event) {
        addAll(List.of(event));
    }

    /** Adds all or, if one does not fit the state, none. */
    public void addAll(List<Event> more) {
        if (!more.isEmpty()) {
            state = Replay.replay(state, more);
            events.addAll(more);
        }
    }
}
