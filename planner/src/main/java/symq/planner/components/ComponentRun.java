package symq.planner.components;

import java.util.List;

/** A component's time in some fields, in seconds from now. */
record ComponentRun(int component, List<Part> parts, double start, double end) {
    /** @param profile an index in the {@link Occupancy} */
    record Part(int profile, int processors, int gpus) {}
}
