package symq.planner.rules;

import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import symq.model.agenda.Reservation;
import symq.model.job.Job;
import symq.model.resource.Amounts;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Field;
import symq.model.site.QueueSpec;
import symq.model.state.State;
import symq.planner.placement.Footprint;
import symq.planner.placement.Room;

/**
 * What reservations leave to the jobs of one queue. The longer a job lasts, the more of the obstacles it meets, always
 * from the first on, so their count is all that verdicts need to be kept by.
 */
final class ReservedRoom {
    /** Puts a reservation's jobs ahead of any that wait for the rest of the machine. */
    private static final int PRIORITY = 1 << 24;

    private record Case(Resources shape, int met) {}

    private final State state;
    private final Instant now;
    private final @Nullable Reservation home;
    private final List<Reservation> obstacles;
    private final Set<String> barred;
    private final Predicate<Field> allowed;
    private final Map<Case, Verdict> verdicts = new HashMap<>();
    private final Map<Integer, Verdict> open = new HashMap<>();
    private final Map<Integer, Room> idle = new HashMap<>();

    /**
     * @param home the reservation whose queue it is
     * @param obstacles by start
     */
    ReservedRoom(State state, Instant now, String queue, @Nullable Reservation home, List<Reservation> obstacles) {
        this.state = state;
        this.now = now;
        this.home = home;
        this.obstacles = obstacles;
        Set<String> elsewhere = home == null ? Set.of() : Footprint.elsewhere(state.machine(), home);
        QueueSpec spec = state.queue(queue).orElseGet(() -> QueueSpec.unlimited(queue));
        barred = elsewhere;
        allowed = field -> spec.mayUse(field.name()) && !elsewhere.contains(field.name());
    }

    /** @param end of the job, if it starts now */
    Verdict judge(Resources request, Instant end) {
        int met = 0;
        while (met < obstacles.size() && obstacles.get(met).start().isBefore(end)) {
            met++;
        }
        return met == 0 ? open(0) : verdicts.computeIfAbsent(new Case(request.withWalltime(null), met), this::judge);
    }

    /** A job that would not fit even without the obstacles waits for another reason, which is not ours to give. */
    private Verdict judge(Case job) {
        if (fits(job.shape(), job.met()) || !fits(job.shape(), 0)) {
            return open(job.met());
        }
        int fitting = 0;
        int failing = job.met();
        while (failing - fitting > 1) {
            int middle = (fitting + failing) >>> 1;
            if (fits(job.shape(), middle)) {
                fitting = middle;
            } else {
                failing = middle;
            }
        }
        Reservation cause = obstacles.get(failing - 1);
        return Verdict.closed(new WaitReason.NeedsReserved(cause, !cause.start().isAfter(now)), cause.end());
    }

    private boolean fits(Resources request, int met) {
        return leavesSiteWide(request.siteWide(), obstacles.subList(0, met))
                && idle.computeIfAbsent(met, _ -> {
                            Room room = Room.idle(state);
                            room.take(Resources.DEFAULT, withheld(met, List.of()));
                            return room;
                        })
                        .fits(request, allowed);
    }

    private boolean leavesSiteWide(Amounts asked, List<Reservation> met) {
        Amounts common = home == null ? asked : home.unreserved(asked);
        return common.none() || common.fitsIn(state.site().catalog().siteWide().minus(Reservation.mostHeldBy(met)));
    }

    private Verdict open(int met) {
        if (home == null && met == 0) {
            return Verdict.ANYWHERE;
        }
        return open.computeIfAbsent(
                met, _ -> new Verdict.Open(barred, withheld(met, state.jobsUnderWay()), home == null ? 0 : PRIORITY));
    }

    private List<Slice> withheld(int met, Collection<Job> running) {
        return home == null
                ? Footprint.of(state.machine(), obstacles.subList(0, met), running)
                : Footprint.keptFrom(home, state.machine(), obstacles.subList(0, met), running);
    }
}
