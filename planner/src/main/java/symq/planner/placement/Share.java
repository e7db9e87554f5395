package symq.planner.placement;

import java.util.List;

/** What one chunk would take from one field, before processors and slots are given numbers. */
record Share(FieldRoom room, int processors, long memoryBytes, List<Integer> devices) {}
