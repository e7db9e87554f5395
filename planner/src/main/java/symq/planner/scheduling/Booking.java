package symq.planner.scheduling;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import symq.model.State;
import symq.model.job.Attempt;
import symq.model.job.Chunk;
import symq.model.job.Job;
import symq.model.job.JobId;
import symq.model.job.Slice;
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

    /** An attempt that holds resources now, or will by this plan. */
    record Holder(Job job, List<Slice> slices, Instant started) {}

    private record Release(double at, Holder holder) {}

    private final Seeker seeker;
    private final boolean firm;
    private final State state;
    private final Instant now;
    private final Predictor predictor;
    private final List<Holder> planned;
    private final double at;
    private final boolean blind;
    private final long spareAtMost;
    private final List<Release> released;
    /** What will be free by then. Costly, and needed only for a job that would run on past it. */
    private @Nullable Room future;

    /** The job must fit the idle machine. */
    Booking(
            Seeker seeker,
            boolean firm,
            State state,
            Instant now,
            Predictor predictor,
            List<Holder> planned,
            long freeNow) {
        this.seeker = seeker;
        this.firm = firm;
        this.state = state;
        this.now = now;
        this.predictor = predictor;
        this.planned = List.copyOf(planned);
        List<Release> releases = releases(Double.POSITIVE_INFINITY);
        int needed = fewestReleases(releases, freeNow);
        // It waits for a job with no walltime, which may end at any moment. Until then nobody can tell what is spare.
        blind = needed > 0 && releases.get(needed - 1).at() == Double.POSITIVE_INFINITY;
        if (blind) {
            releases = releases(Predictor.seconds(now));
            needed = fewestReleases(releases, freeNow);
        }
        at = needed == 0 ? Predictor.seconds(now) : releases.get(needed - 1).at();
        while (needed < releases.size() && releases.get(needed).at() <= at) {
            needed++;
        }
        released = releases.subList(0, needed);
        spareAtMost = freeNow
                - seeker.request().processors()
                + released.stream()
                        .mapToLong(release ->
                                state.machine().processorsHeld(release.holder().slices()))
                        .sum();
    }

    /**
     * Where a later job can start now without being in the way, if anywhere.
     *
     * @param mayUseSpare whether it may run on past the booking, on what the booked job does not need
     */
    Optional<List<Slice>> backfill(Seeker later, Room room, boolean mayUseSpare) {
        if (Predictor.seconds(now) + lengthOf(later.job()) <= at) {
            return later.place(room);
        }
        Optional<List<Slice>> anywhere =
                blind || !mayUseSpare || later.request().processors() > spareAtMost
                        ? Optional.empty()
                        : later.place(room);
        if (anywhere.isEmpty()) {
            return anywhere;
        }
        Room then = future == null ? roomAfter(released) : future;
        future = then;
        Optional<List<Slice>> harmless = anywhere.filter(slices -> seeker.fits(then.less(slices)))
                .or(() -> seeker.place(then)
                        .flatMap(kept -> later.place(room.less(kept)))
                        .filter(slices -> seeker.fits(then.less(slices))));
        harmless.ifPresent(slices -> then.take(later.request(), slices));
        return harmless;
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
    private List<Release> releases(double unbounded) {
        var releases = new ArrayList<Release>();
        for (Job job : state.jobsUnderWay()) {
            Attempt attempt = requireNonNull(job.attempt());
            var holder = new Holder(job, attempt.slices(), attempt.started());
            releases.add(new Release(endOf(holder, unbounded), holder));
        }
        planned.forEach(holder -> releases.add(new Release(endOf(holder, unbounded), holder)));
        releases.sort(Comparator.comparingDouble(Release::at));
        return releases;
    }

    private double endOf(Holder holder, double unbounded) {
        if (!firm) {
            return predictor.endOf(holder.job(), holder.started(), now, RUNNING_MARGIN);
        }
        Duration walltime = holder.job().spec().resources().walltime();
        return walltime == null
                ? unbounded
                : Predictor.seconds(
                        Collections.max(List.of(now, holder.started().plus(walltime))));
    }

    /** Counts processors for a lower bound, then gallops and bisects, since trying a placement is the costly part. */
    private int fewestReleases(List<Release> releases, long freeNow) {
        int low = Math.max(enoughOnTheSite(releases, freeNow), enoughOnOneHost(releases));
        int high = low;
        for (int stride = 1;
                high < releases.size() && !seeker.fits(roomAfter(releases.subList(0, high)));
                stride *= 2) {
            low = high + 1;
            high = Math.min(releases.size(), high + stride);
        }
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (seeker.fits(roomAfter(releases.subList(0, middle)))) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return high;
    }

    private int enoughOnTheSite(List<Release> releases, long freeNow) {
        int count = 0;
        for (long free = freeNow; free < seeker.request().processors() && count < releases.size(); count++) {
            free += state.machine().processorsHeld(releases.get(count).holder().slices());
        }
        return count;
    }

    /** A chunk lives on one host, which on a large site is a much better bound. */
    private int enoughOnOneHost(List<Release> releases) {
        int widest = seeker.request().chunks().stream()
                .mapToInt(Chunk::processors)
                .max()
                .orElse(0);
        var lacking = new HashMap<String, Integer>();
        for (String host : state.machine().hosts()) {
            int lack = widest - freeOn(host);
            if (lack <= 0) {
                return 0;
            }
            lacking.put(host, lack);
        }
        for (int count = 0; count < releases.size(); count++) {
            for (Slice slice : releases.get(count).holder().slices()) {
                int lack = lacking.getOrDefault(slice.host(), Integer.MAX_VALUE)
                        - slice.processors().size();
                if (lack <= 0) {
                    return count + 1;
                }
                lacking.put(slice.host(), lack);
            }
        }
        return 0;
    }

    private int freeOn(String host) {
        return state.machine().processorsOn(host) - state.busyProcessorsOn(host);
    }

    /** Leaves out the hosts that would have too few processors for any chunk of the booked job. */
    private Room roomAfter(List<Release> releases) {
        var gone = new HashSet<JobId>();
        var freed = new HashMap<String, Integer>();
        for (Release release : releases) {
            gone.add(release.holder().job().id());
            for (Slice slice : release.holder().slices()) {
                freed.merge(slice.host(), slice.processors().size(), Integer::sum);
            }
        }
        int narrowest = seeker.request().chunks().stream()
                .mapToInt(Chunk::processors)
                .min()
                .orElse(0);
        Room room = Room.without(state, gone, host -> freeOn(host) + freed.getOrDefault(host, 0) >= narrowest);
        for (Holder holder : planned) {
            if (!gone.contains(holder.job().id())) {
                room.take(holder.job().spec().resources(), holder.slices());
            }
        }
        return room;
    }
}
