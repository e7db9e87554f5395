package symq.planner.scheduling;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import symq.model.job.Job;
import symq.model.resource.Slice;
import symq.model.site.Machine;
import symq.model.state.State;
import symq.model.state.Tenant;
import symq.planner.placement.Room;

/**
 * Keeps room for the first job that does not fit, at the earliest time that there will be any.
 *
 * <p>A firm booking goes by walltimes, so nothing that starts meanwhile can delay it. A soft one goes by predictions.
 */
final class Booking {
    /** A soft booking takes running jobs to last this many times their predicted mean. */
    private static final double RUNNING_MARGIN = 1.4;
    /** It lets a job in if this much of its predicted mean ends in time, since most runs are shorter than the mean. */
    private static final double BACKFILL_HOPE = 0.5;

    private final Candidate seeker;
    private final boolean firm;
    private final double now;
    private final Predictor predictor;
    private final ReleaseTimes releases;
    private final double at;
    private final boolean blind;
    private final long spareAtMost;
    private final boolean leavesFieldsAlone;
    private final Machine machine;

    /** What will be free by then. Costly, and needed only for a job that would run on past it. */
    private @Nullable Room future;

    /** The job must fit the idle machine. */
    Booking(Candidate seeker, boolean firm, State state, Instant instant, Predictor predictor, List<Tenant> planned) {
        this.seeker = seeker;
        this.firm = firm;
        this.predictor = predictor;
        now = Predictor.seconds(instant);
        List<Tenant> starting = List.copyOf(planned);
        var all = new ReleaseTimes(state, starting, tenant -> endOf(tenant, Double.POSITIVE_INFINITY));
        double first = all.firstFit(seeker, now);
        // It waits for a job with no walltime, which may end at any moment. Until then nobody can tell what is spare.
        blind = first == Double.POSITIVE_INFINITY;
        releases = blind ? new ReleaseTimes(state, starting, tenant -> endOf(tenant, now)) : all;
        at = blind ? releases.firstFit(seeker, now) : first;
        spareAtMost = releases.freeAtMost(at) - seeker.request().processors();
        machine = state.machine();
        leavesFieldsAlone = !machine.fields().stream().allMatch(seeker::mayUse);
    }

    /** In epoch seconds. */
    double at() {
        return at;
    }

    /** Where the job can go when its time comes; empty if nobody can tell. */
    Optional<List<Slice>> place() {
        return blind ? Optional.empty() : seeker.place(releases.roomAt(at, seeker.request()));
    }

    /**
     * Where a later job can start now without being in the way, if anywhere.
     *
     * @param mayUseSpare whether it may run on past the booking, on what the booked job does not need
     */
    Optional<List<Slice>> backfill(Candidate later, Room room, boolean mayUseSpare) {
        if (now + lengthOf(later.job()) <= at) {
            return later.place(room);
        }
        Optional<List<Slice>> anywhere =
                blind || !mayUseSpare || later.request().processors() > spareAtMost
                        ? Optional.empty()
                        : later.place(room);
        if (anywhere.isEmpty()) {
            return leavesFieldsAlone ? outOfTheWay(later).place(room) : anywhere;
        }
        Room then = future == null ? releases.roomAt(at, seeker.request()) : future;
        future = then;
        Optional<List<Slice>> harmless = anywhere.filter(slices -> seeker.fits(then.less(slices)))
                .or(() -> seeker.place(then)
                        .flatMap(kept -> later.place(room.less(kept)))
                        .filter(slices -> seeker.fits(then.less(slices))));
        harmless.ifPresent(slices -> then.take(later.request(), slices));
        return harmless;
    }

    /** If either job takes hosts whole, a field is harmless only if all on its host are. */
    private Candidate outOfTheWay(Candidate later) {
        return later.within(
                seeker.takesWholeHosts() || later.takesWholeHosts()
                        ? field -> machine.fieldsOn(field.host()).stream().noneMatch(seeker::mayUse)
                        : field -> !seeker.mayUse(field));
    }

    private double lengthOf(Job job) {
        Duration walltime = job.spec().resources().walltime();
        if (firm) {
            return walltime == null ? Double.POSITIVE_INFINITY : walltime.toSeconds();
        }
        return BACKFILL_HOPE
                * predictor.guess(job.owner(), job.spec().resources()).mean();
    }

    /** @param unbounded when a firm booking takes jobs with no walltime to end */
    private double endOf(Tenant tenant, double unbounded) {
        return firm ? endByWalltime(tenant, now, unbounded) : predictor.endOf(tenant, now, RUNNING_MARGIN);
    }

    static double endByWalltime(Tenant tenant, double now, double unbounded) {
        return tenant.askedSeconds() == 0
                ? unbounded
                : Math.max(now, tenant.startedMillis() / 1000.0 + tenant.askedSeconds());
    }
}
