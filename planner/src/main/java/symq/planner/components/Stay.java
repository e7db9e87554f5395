package symq.planner.components;

import java.util.List;

/** A component's time in some fields, in seconds from now. */
record Stay(int component, List<Part> parts, double start, double end) {
    /** @param spot an index in the {@link Occupancy} */
    record Part(int spot, int processors, int gpus) {}
}
