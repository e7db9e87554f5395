package symq.planner.placement;

import java.util.List;
import symq.model.resource.Amounts;

/** What one chunk would take from one field, before processors and slots are given numbers. */
record Share(FieldRoom room, int processors, Amounts pooled, List<Integer> devices) {}
