package symq.planner.scheduling;

import java.time.Instant;
import symq.model.state.State;

/** Decides which jobs start. */
public interface Planner {
    Plan plan(State state, Instant now);
}
