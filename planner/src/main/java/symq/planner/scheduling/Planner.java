package symq.planner.scheduling;

import java.time.Instant;
import symq.model.State;

/** A scheduling policy. Pure and deterministic. */
public interface Planner {
    Plan plan(State state, Instant now);
}
