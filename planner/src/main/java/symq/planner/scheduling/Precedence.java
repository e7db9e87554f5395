package symq.planner.scheduling;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.DoubleConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import symq.model.job.Job;
import symq.model.job.Preemption;
import symq.model.resource.Amounts;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.state.DemandKey;
import symq.model.state.State;
import symq.planner.placement.Room;

/**
 * Keeps the jobs of lower queues out of the way of those that wait in higher ones.
 *
 * <p>By walltimes, each waiting job has an earliest time at which it could start. A lower job that may run past that time
 * is kept off all that the waiting job could need. The exception is a job that would give way to them all, and can do some good first.
 */
final class Precedence {
    /** Finding one job's time costs as much as a whole plan. With more kinds than this, the next end of any job serves for all. */
    private static final int MOST_BOOKINGS = 8;

    /**
     * @param alone whether no job like it waits behind it
     * @param candidate empty if the rules bar it, or it could not run even on the idle machine
     */
    record Waiting(JobGroup group, boolean alone, Supplier<Optional<Candidate>> candidate) {}

    private record Claim(Waiting waiting, Candidate candidate, double at) {}

    /**
     * What is kept from a job that runs past {@code at}, beside what is kept from shorter ones.
     *
     * @param processorsLeft at most, for such a job
     */
    private record Kept(DemandKey key, Job job, double at, List<Slice> slices, long processorsLeft) {}

    /** A job that would have to give way within so many of its graces does not start. */
    private static final int LEAST_GRACES = 10;

    private final Allotment allotment;
    private final State state;
    private final double now;
    private final List<Waiting> higher = new ArrayList<>();
    private final List<Waiting> level = new ArrayList<>();

    /** Earliest first. Costly, and needed only once a lower job could start. */
    private @Nullable List<Kept> kept;

    /** The same, out of what is busy too, for jobs that would push others aside. */
    private @Nullable List<Kept> keptOfAll;

    private double nextEnd = Double.NaN;

    /** When the first of the higher jobs is due by walltimes, as of {@link #kept}; infinite if nobody can tell. */
    private double soonest;

    private long lowestTier = Long.MAX_VALUE;
    private boolean allDisplace = true;

    Precedence(Allotment allotment) {
        this.allotment = allotment;
        state = allotment.state();
        now = Predictor.seconds(allotment.now());
    }

    /** Splits the line by tier, highest first. */
    static SortedMap<Long, List<List<JobGroup>>> levels(List<List<JobGroup>> line) {
        var levels = new TreeMap<Long, List<List<JobGroup>>>(Comparator.reverseOrder());
        if (line.stream().allMatch(groups -> groups.stream().allMatch(group -> group.tier() == 0))) {
            levels.put(0L, line);
            return levels;
        }
        for (List<JobGroup> groups : line) {
            Map<Long, List<JobGroup>> own = new HashMap<>();
            for (JobGroup group : groups) {
                own.computeIfAbsent(group.tier(), _ -> new ArrayList<>()).add(group);
            }
            own.forEach((priority, part) ->
                    levels.computeIfAbsent(priority, _ -> new ArrayList<>()).add(part));
        }
        return levels;
    }

    /** Notes a job that waits at the present level. */
    void waits(Job job, Waiting waiting) {
        if (!isReserved(job)) {
            level.add(waiting);
            allDisplace &= allotment.isOfKindThatDisplaces(job);
        }
    }

    /** Moves on to the next lower level. */
    void descend() {
        if (higher.addAll(level)) {
            kept = null;
            keptOfAll = null;
            lowestTier = level.getFirst().group().tier();
            nextEnd = Double.NaN;
        }
        level.clear();
    }

    /** The job, kept off what higher ones could need before its walltime is up; empty if that plainly leaves too little. */
    Optional<Candidate> restrict(Candidate candidate, DemandKey key, Room room) {
        if (higher.isEmpty() || isReserved(candidate.job()) || (kept == null && !candidate.fits(room))) {
            return Optional.of(candidate);
        }
        if (kept == null) {
            soonest = Double.POSITIVE_INFINITY;
            kept = setAside(room, due -> soonest = Math.min(soonest, due));
        }
        return mayFillIn(candidate.job()) ? Optional.of(candidate) : keptOff(kept, candidate, key);
    }

    /** Whether it would give back all that it takes, and until then could finish, or do work that it does not lose. */
    private boolean mayFillIn(Job job) {
        Preemption.Manner manner = allDisplace ? allotment.rules().mannerOf(job, lowestTier) : null;
        if (manner == null
                || soonest - now
                        <= LEAST_GRACES
                                * Math.max(
                                        1,
                                        allotment.rules().graceOf(job, manner).toSeconds())) {
            return false;
        }
        return switch (manner) {
            case SUSPEND ->
                state.agenda().reservations().isEmpty()
                        && job.spec()
                                .resources()
                                .total()
                                .with(Amounts.PROCESSORS, 0)
                                .none();
            case REQUEUE ->
                job.spec().warningSignal() != null
                        || allotment.times(false, job).endsBy(job, soonest);
        };
    }

    /** As {@link #restrict}, for a job that is to push others aside. */
    Optional<Candidate> restrictDisplacing(Candidate candidate, DemandKey key) {
        if (higher.isEmpty()) {
            return Optional.of(candidate);
        }
        if (keptOfAll == null) {
            keptOfAll = setAside(allotment.idle(), _ -> {});
        }
        return keptOff(keptOfAll, candidate, key);
    }

    private Optional<Candidate> keptOff(List<Kept> claims, Candidate candidate, DemandKey key) {
        double end = now + RunTimes.walltimeOf(candidate.job());
        List<Kept> passed = claims.stream().takeWhile(each -> each.at() < end).toList();
        // A job that waits in a higher queue too is not kept out of its own way.
        boolean hasClaim = passed.stream().anyMatch(each -> each.key().equals(key));
        return !hasClaim
                        && !passed.isEmpty()
                        && candidate.request().processors() > passed.getLast().processorsLeft()
                ? Optional.empty()
                : Optional.of(candidate.without(passed.stream()
                        .filter(each -> !each.key().equals(key))
                        .flatMap(each -> each.slices().stream())
                        .toList()));
    }

    /** A job that starts in a lower queue no longer needs what was kept for it in a higher one. */
    void started(DemandKey key) {
        if (kept != null
                && key.demand().queues().size() > 1
                && kept.stream()
                        .anyMatch(
                                each -> each.key().equals(key) && !each.slices().isEmpty())) {
            kept = null;
        }
    }

    /** The job that free resources are kept for first, if any are. */
    @Nullable
    Job foremost() {
        return kept == null || kept.isEmpty() ? null : kept.getFirst().job();
    }

    /** A reservation's jobs have a place of their own. */
    private boolean isReserved(Job job) {
        return state.agenda().behind(job.queue()).isPresent();
    }

    /** @param due told when each of the jobs can start at the latest */
    private List<Kept> setAside(Room room, DoubleConsumer due) {
        List<Waiting> ahead = higher.stream()
                .filter(waiting -> waiting.group().first() != null)
                .toList();
        if (ahead.size() == 1 && ahead.getFirst().alone()) {
            Candidate only = ahead.getFirst().candidate().get().orElse(null);
            if (only == null) {
                return List.of();
            }
            // Nothing comes after it, so all that its one place leaves is spare.
            Booking booking = book(only, due);
            List<Slice> slices = booking.place().orElseGet(() -> only.mostNeeded(room, true, allotment.idle()));
            return List.of(new Kept(
                    ahead.getFirst().group().key(),
                    only.job(),
                    booking.at(),
                    slices,
                    room.less(slices).freeProcessors()));
        }
        Room left = room.copy();
        var all = new ArrayList<Kept>();
        for (Claim claim : ahead.size() > MOST_BOOKINGS ? roughClaims(ahead, due) : bookedClaims(ahead, room, due)) {
            List<Slice> slices =
                    claim.candidate().mostNeeded(left, claim.waiting().alone(), allotment.idle());
            if (slices.isEmpty() && !all.isEmpty()) {
                continue;
            }
            left.take(Resources.DEFAULT, slices);
            all.add(new Kept(
                    claim.waiting().group().key(), claim.candidate().job(), claim.at(), slices, left.freeProcessors()));
            if (left.isFull()) {
                break;
            }
        }
        return all;
    }

    private List<Claim> bookedClaims(List<Waiting> ahead, Room room, DoubleConsumer due) {
        var claims = new ArrayList<Claim>();
        for (Waiting waiting : ahead) {
            waiting.candidate().get().ifPresent(candidate -> {
                // One that has room now is waiting for a job ahead of it to start.
                double at = candidate.fits(room)
                        ? claims.stream().mapToDouble(Claim::at).min().orElse(now)
                        : book(candidate, due).at();
                claims.add(new Claim(waiting, candidate, at));
            });
        }
        claims.sort(Comparator.comparingDouble(Claim::at));
        return claims;
    }

    private Booking book(Candidate candidate, DoubleConsumer due) {
        Booking booking = allotment.book(candidate, true);
        due.accept(booking.isBlind() ? Double.POSITIVE_INFINITY : booking.at());
        return booking;
    }

    /** Made one by one, since the first few mostly claim all that is free. */
    private Iterable<Claim> roughClaims(List<Waiting> ahead, DoubleConsumer due) {
        if (Double.isNaN(nextEnd)) {
            var tenants = new ArrayList<>(allotment.planned());
            state.forEachTenant(tenants::add);
            nextEnd = tenants.stream()
                    .mapToDouble(tenant -> RunTimes.endByWalltime(tenant, now, now))
                    .min()
                    .orElse(now);
        }
        due.accept(nextEnd);
        return () -> ahead.stream()
                .<Claim>mapMulti((waiting, claims) -> waiting.candidate()
                        .get()
                        .ifPresent(candidate -> claims.accept(new Claim(waiting, candidate, nextEnd))))
                .iterator();
    }
}
