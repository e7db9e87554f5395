package symq.planner.placement.chunks;

import java.util.List;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;
import symq.planner.placement.free.FieldRoom;

/** What one chunk would take from one field, before its processors are given numbers. */
record FieldShare(FieldRoom room, int processors, Amounts pooled, List<Slice.GpuSlot> gpus) {}
