package symq.planner.scheduling;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import symq.model.job.Job;
import symq.model.job.Resources;
import symq.model.job.Slice;
import symq.model.site.Field;
import symq.planner.placement.Room;

/** A job, with where the rules let it go. */
record Seeker(Job job, Predicate<Field> allowed, List<Slice> withheld) {
    Resources request() {
        return job.spec().resources();
    }

    boolean fits(Room room) {
        return request().processors() <= room.freeProcessors()
                && room.less(withheld).fits(request(), allowed);
    }

    Optional<List<Slice>> place(Room room) {
        return request().processors() <= room.freeProcessors()
                ? room.less(withheld).place(request(), allowed)
                : Optional.empty();
    }

    Seeker avoiding(Set<String> hosts) {
        return new Seeker(job, allowed.and(field -> !hosts.contains(field.host())), withheld);
    }
}
