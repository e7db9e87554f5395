package symq.planner.scheduling;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.JobId;
import symq.model.job.Job;
import symq.model.resource.Misfit.Quantity;
import symq.model.state.DemandKey;
import symq.model.state.Tenant;

/**
 * One count that jobs draw on wherever they run, for the length of one plan: a site-wide resource, a reservation's share of
 * one, or one figure of a queue's cap over all users. Times are epoch seconds.
 */
final class SharedPool {
    /** @param lost whether its host is not heard, so that nobody knows when it comes back */
    record Holder(Tenant tenant, long amount, boolean lost) {}

    /** The part of the pool that is for one reservation's jobs. */
    record Share(String queue, double from, double until, long amount) {
        boolean covers(double time) {
            return from <= time && time < until;
        }
    }

    /** A later job may draw on the pool if it ends by {@code at}, or else takes no more than is spare then. */
    private record Booked(JobId job, RunTimes times, double at, long spare, int keptBefore) {}

    /** @param place among the claims, in the order that they were made */
    private record Kept(JobId job, long amount, int place) {}

    private final Quantity size;
    private final double now;
    private final List<Holder> holders = new ArrayList<>();
    private final List<Share> shares;
    private final Map<DemandKey, Kept> kept = new LinkedHashMap<>();
    private @Nullable Booked booked;
    private long free;
    private long lost;
    private long keptInAll;

    /** What the shares leave to other jobs, now and as each begins. Null until it is asked for again. */
    private @Nullable TreeMap<Double, Long> unreserved;

    SharedPool(Quantity size, List<Share> shares, double now) {
        this.size = size;
        this.shares = shares;
        this.now = now;
        free = size.amount();
    }

    Quantity size() {
        return size;
    }

    long free() {
        return free;
    }

    List<Holder> holders() {
        return holders;
    }

    void add(Holder holder) {
        holders.add(holder);
        free -= holder.amount();
        lost += holder.lost() ? holder.amount() : 0;
        unreserved = null;
    }

    long heldBy(JobId job) {
        return holders.stream()
                .filter(holder -> holder.tenant().job().id().equals(job))
                .mapToLong(Holder::amount)
                .sum();
    }

    /** Whether running jobs will give back enough. */
    boolean couldGive(long amount) {
        return amount <= size.amount() - lost;
    }

    /** How much of what is free a job must leave to reservations, if it may run until then. */
    long reservedFrom(double end) {
        if (shares.isEmpty()) {
            return 0;
        }
        if (unreserved == null) {
            unreserved = new TreeMap<>(Map.of(now, unreservedAt(now)));
            for (Share share : shares) {
                unreserved.computeIfAbsent(Math.max(now, share.from()), this::unreservedAt);
            }
        }
        return free - unreserved.headMap(end).values().stream().reduce(free, Math::min);
    }

    /**
     * How much more a job needs than it will find once some holders have gone, if it may run until {@code end}. No amount is
     * enough for a job that would be in the way of a booking.
     */
    long lacking(Job job, DemandKey key, long amount, double end, Predicate<Tenant> gone) {
        if (booked != null && amount > booked.spare() && !booked.times().endsBy(job, booked.at())) {
            return Long.MAX_VALUE;
        }
        long open = unreservedAt(now, gone);
        for (Share share : shares) {
            if (share.from() < end) {
                open = Math.min(open, unreservedAt(Math.max(now, share.from()), gone));
            }
        }
        Kept own = kept.get(key);
        return amount + keptInAll - (own == null ? 0 : own.amount()) - open;
    }

    private long unreservedAt(double time) {
        return unreservedAt(time, _ -> false);
    }

    private long unreservedAt(double time, Predicate<Tenant> gone) {
        var byQueue = new HashMap<String, Long>();
        for (Holder holder : holders) {
            if (!gone.test(holder.tenant())
                    && (time == now
                            || holder.lost()
                            || RunTimes.endByWalltime(holder.tenant(), now, Double.POSITIVE_INFINITY) > time)) {
                byQueue.merge(holder.tenant().job().queue(), holder.amount(), Long::sum);
            }
        }
        shares.stream()
                .filter(share -> share.covers(time))
                .forEach(share -> byQueue.merge(share.queue(), share.amount(), Math::max));
        return size.amount()
                - byQueue.values().stream().mapToLong(Long::longValue).sum();
    }

    /**
     * The job ahead in whose way this one would be, if any. One that has a claim itself, from another of its queues, yields only
     * to earlier claims.
     *
     * @param reserved what it must leave to reservations
     */
    @Nullable
    JobId keptFrom(Job job, DemandKey key, long amount, long reserved) {
        Kept own = kept.get(key);
        int place = own != null && amount <= own.amount() ? own.place() : Integer.MAX_VALUE;
        if (booked != null
                && booked.keptBefore() <= place
                && amount > booked.spare()
                && !booked.times().endsBy(job, booked.at())) {
            return booked.job();
        }
        long forOthers = keptInAll - (own == null ? 0 : own.amount());
        if (forOthers == 0 || amount <= free - reserved - forOthers) {
            return null;
        }
        long left = free - reserved;
        for (Kept other : kept.values()) {
            if (other.place() >= place) {
                return null;
            }
            left -= other.equals(own) ? 0 : other.amount();
            if (amount > left) {
                return other.job();
            }
        }
        return null;
    }

    /** For a job that the plan starts. */
    void take(Tenant tenant, DemandKey key, long amount) {
        add(new Holder(tenant, amount, false));
        if (booked != null && !booked.times().endsBy(tenant.job(), booked.at())) {
            booked =
                    new Booked(booked.job(), booked.times(), booked.at(), booked.spare() - amount, booked.keptBefore());
        }
        Kept own = kept.get(key);
        if (own != null) {
            setKept(key, new Kept(own.job(), Math.max(0, own.amount() - amount), own.place()));
        }
    }

    /** Lets no job of another key have this much, however short it is. */
    void keep(JobId job, DemandKey key, long amount) {
        Kept own = kept.get(key);
        if (own == null || own.amount() < amount) {
            setKept(key, new Kept(job, Math.min(amount, size.amount()), own == null ? kept.size() : own.place()));
        }
    }

    private void setKept(DemandKey key, Kept part) {
        Kept before = kept.put(key, part);
        keptInAll += part.amount() - (before == null ? 0 : before.amount());
    }

    /** Whether all is kept from every job, even one that has a part of its own. */
    boolean isAllKept() {
        return keptInAll / 2 >= size.amount();
    }

    boolean isBooked() {
        return booked != null;
    }

    /** When that much will be free; infinite if that waits for a job with no walltime. */
    double whenFree(long amount, RunTimes times) {
        var releases = new TreeMap<Double, Long>();
        returning()
                .forEach(holder -> releases.merge(
                        times.endOf(holder.tenant(), Double.POSITIVE_INFINITY), holder.amount(), Long::sum));
        double at = now;
        for (long then = free; then < amount; ) {
            Map.Entry<Double, Long> next = releases.pollFirstEntry();
            if (next == null) {
                return Double.POSITIVE_INFINITY;
            }
            at = next.getKey();
            then += next.getValue();
        }
        return at;
    }

    /** @param at infinite to let no later job in but on what is spare now */
    void book(JobId job, long amount, RunTimes times, double at) {
        if (at == Double.POSITIVE_INFINITY) {
            booked = new Booked(job, times, Double.NEGATIVE_INFINITY, free - amount, kept.size());
            return;
        }
        long back = returning()
                .filter(holder -> times.endOf(holder.tenant(), Double.POSITIVE_INFINITY) <= at)
                .mapToLong(Holder::amount)
                .sum();
        booked = new Booked(job, times, at, free + back - amount, kept.size());
    }

    void dropBooking() {
        booked = null;
    }

    /** Those whose ends other jobs gain by. What a reservation's job gives back stays the reservation's. */
    private Stream<Holder> returning() {
        return holders.stream()
                .filter(holder -> !holder.lost()
                        && shares.stream()
                                .noneMatch(share -> share.queue()
                                        .equals(holder.tenant().job().queue())));
    }
}
