package symq.planner.placement.chunks;

import java.util.List;
import symq.model.resource.Amounts;
import symq.planner.placement.free.FieldRoom;

/** What one chunk would take from one field, before processors and slots are given numbers. */
record FieldShare(FieldRoom room, int processors, Amounts pooled, List<Integer> devices) {}
