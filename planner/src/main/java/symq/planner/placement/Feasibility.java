package symq.planner.placement;

import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import symq.model.State;
import symq.model.job.Job;
import symq.model.job.Resources;
import symq.model.site.Field;
import symq.model.site.QueueSpec;

/** Whether a request could run if nothing else did. It uses the search that starts jobs, so the two cannot disagree. */
public final class Feasibility {
    private Feasibility() {}

    /** Empty if the idle machine, with every host up, could run the request; else the limit that it exceeds. */
    public static Optional<String> whyNever(State state, QueueSpec queue, Resources request) {
        Room room = Room.whole(state.machine());
        Predicate<Field> allowed = fieldsOf(queue, Set.of());
        return room.fits(request, allowed)
                ? Optional.empty()
                : Optional.of(new Shortfall(state, queue, request, room.offers(request, allowed)).explain());
    }

    /** Whether the job could run on the idle hosts that take jobs, less {@code hosts}. */
    public static boolean fitsWithout(State state, Job job, Set<String> hosts) {
        return state.queue(job.queue())
                .filter(queue -> Room.idle(state).fits(job.spec().resources(), fieldsOf(queue, hosts)))
                .isPresent();
    }

    /** Whether the request could run on the idle machine, in those of its queue's fields that are named. */
    public static boolean fitsWithin(State state, QueueSpec queue, Resources request, Set<String> fields) {
        return Room.whole(state.machine())
                .fits(request, field -> queue.mayUse(field.name()) && fields.contains(field.name()));
    }

    /** The queue's fields, less those on some hosts. */
    public static Predicate<Field> fieldsOf(QueueSpec queue, Set<String> lessHosts) {
        return field -> queue.mayUse(field.name()) && !lessHosts.contains(field.host());
    }
}
