package symq.planner.scheduling;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.job.Job;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Field;
import symq.planner.components.ComponentPlacer;
import symq.planner.placement.Room;

/**
 * A job, with where the rules let it go.
 *
 * @param among those of the allowed fields that this plan lets it try
 * @param placer null unless the job is a component of an application
 */
record Candidate(
        Job job,
        Predicate<Field> allowed,
        Predicate<Field> among,
        List<Slice> withheld,
        @Nullable ComponentPlacer placer) {
    Resources request() {
        return job.spec().resources();
    }

    boolean fits(Room room) {
        return request().processors() <= room.freeProcessors() && fitsIn(room.less(withheld), allowed);
    }

    boolean fitsIn(Room room, Predicate<Field> fields) {
        return placer == null ? room.fits(request(), fields, among) : placer.fits(job, room, fields.and(among));
    }

    Optional<List<Slice>> place(Room room) {
        if (request().processors() > room.freeProcessors()) {
            return Optional.empty();
        }
        Room open = room.less(withheld);
        return placer == null ? open.place(request(), allowed, among) : placer.place(job, open, allowed.and(among));
    }

    boolean hasFree(List<Slice> slices, Room room) {
        return room.less(withheld).hasFree(request(), slices);
    }

    Candidate avoiding(Set<String> hosts) {
        return within(field -> !hosts.contains(field.host()));
    }

    Candidate within(Predicate<Field> fields) {
        return new Candidate(job, allowed, among.and(fields), withheld, placer);
    }

    Candidate without(List<Slice> slices) {
        return slices.isEmpty()
                ? this
                : new Candidate(
                        job,
                        allowed,
                        among,
                        Stream.concat(withheld.stream(), slices.stream()).toList(),
                        placer);
    }

    /** See {@link Room#mostNeededBy}. */
    List<Slice> mostNeeded(Room room, boolean alone, Room idle) {
        return room.less(withheld).mostNeededBy(request(), allowed, alone, idle);
    }

    boolean takesWholeHosts() {
        return request().sharing() == Resources.Sharing.EXCLHOST;
    }

    boolean mayUse(Field field) {
        return allowed.test(field) && among.test(field) && request().mayUse(field);
    }
}
