package symq.planner.preemption;

import java.util.List;
import java.util.Optional;
import symq.model.resource.Slice;
import symq.model.state.Tenant;
import symq.planner.placement.Room;

/** What a waiting job must have before it can start. */
public interface Need {
    /** So much more of something that is counted over the site, and who holds it. */
    record Shared(long lacking, List<Holding> holdings) {}

    record Holding(Tenant tenant, long amount) {}

    boolean fits(Room room);

    Optional<List<Slice>> place(Room room);

    /** Whether it could have just these slices. */
    boolean hasFree(List<Slice> slices, Room room);

    /** Only those of which too little is free, or about to be. */
    List<Shared> shared();
}
