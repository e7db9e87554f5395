package symq.planner.scheduling;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import symq.model.job.Job;
import symq.model.job.Resources;
import symq.model.job.Slice;
import symq.model.site.Field;
import symq.planner.components.ComponentPlacer;
import symq.planner.placement.Room;

/**
 * A job, with where the rules let it go.
 *
 * @param placer null unless the job is a component of an application
 */
record Seeker(
        Job job,
        Predicate<Field> allowed,
        List<Slice> withheld,
        @Nullable ComponentPlacer placer) {
    Resources request() {
        return job.spec().resources();
    }

    boolean fits(Room room) {
        return request().processors() <= room.freeProcessors() && fitsIn(room.less(withheld), allowed);
    }

    boolean fitsIn(Room room, Predicate<Field> fields) {
        return placer == null ? room.fits(request(), fields) : placer.fits(job, room, fields);
    }

    Optional<List<Slice>> place(Room room) {
        if (request().processors() > room.freeProcessors()) {
            return Optional.empty();
        }
        Room open = room.less(withheld);
        return placer == null ? open.place(request(), allowed) : placer.place(job, open, allowed);
    }

    Seeker avoiding(Set<String> hosts) {
        return new Seeker(job, allowed.and(field -> !hosts.contains(field.host())), withheld, placer);
    }

    boolean mayUse(Field field) {
        return allowed.test(field) && request().mayUse(field);
    }

    /** Kept to the fields that are of no use to the other. */
    Seeker outside(Seeker other) {
        return new Seeker(job, allowed.and(field -> !other.mayUse(field)), withheld, placer);
    }
}
