package symq.planner.scheduling;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;
import symq.model.JobId;
import symq.model.job.Job;
import symq.model.site.Machine;
import symq.model.state.State;
import symq.model.state.Tenant;
import symq.planner.rules.Gates;

/**
 * Serves waiting jobs one after another by predicted run times, counting processors, GPUs and shared pools. Later
 * submissions, and later backfilling, move what it expects. Times are epoch seconds.
 */
final class ExpectedStarts {
    /** One count, handed out in turn. */
    private static final class Supply {
        private record Release(double at, long amount) {}

        private final PriorityQueue<Release> releases = new PriorityQueue<>(Comparator.comparingDouble(Release::at));
        private long free;
        private double clock;

        Supply(long free) {
            this.free = free;
        }

        /** Returns when that much is free. */
        double take(long amount) {
            while (free < amount && !releases.isEmpty()) {
                Release release = releases.remove();
                clock = Math.max(clock, release.at());
                free += release.amount();
            }
            free -= amount;
            return amount == 0 ? 0 : clock;
        }

        void giveBack(double at, long amount) {
            if (amount > 0) {
                releases.add(new Release(at, amount));
            }
        }
    }

    /** GPUs are counted in these, for the sake of shares. */
    private static final long PARTS_OF_A_GPU = 1000;

    private final Machine machine;
    private final Instant instant;
    private final double now;
    private final Predictor predictor;
    private final Supply processors;
    private final Supply gpus;

    /** As they were before the plan's starts. */
    private final SharedPools pools;

    private final Map<SharedPool, Supply> ofPools = new HashMap<>();

    /** When each supply has served a job that waits in several queues, which it does only once. */
    private final Map<JobId, Map<Supply, Double>> served = new HashMap<>();

    ExpectedStarts(State state, Instant instant, Predictor predictor, long freeProcessors) {
        machine = state.machine();
        this.instant = instant;
        this.predictor = predictor;
        now = Predictor.seconds(instant);
        pools = new SharedPools(state, instant);
        processors = new Supply(freeProcessors);
        gpus = new Supply(state.machine().fields().stream()
                        .filter(field -> state.takesJobs(field.host()))
                        .mapToLong(field ->
                                field.devices().filter(field::offersGpu).count()
                                        * field.spec().gpuSlots())
                        .sum()
                * PARTS_OF_A_GPU);
        state.forEachTenant(tenant -> {
            if (!requireNonNull(tenant.job().attempt()).stranded()) {
                double end = endOf(tenant);
                processors.giveBack(end, state.machine().processorsHeld(tenant.slices()));
                gpus.free -= partsOf(tenant.gpus());
                gpus.giveBack(end, partsOf(tenant.gpus()));
            }
        });
    }

    double endOf(Tenant tenant) {
        return tenant.standing() == Tenant.Standing.LEAVES ? now : predictor.endOf(tenant, now, 1);
    }

    /** It may be backfilled, so the jobs that were served before it do not delay it. */
    void startNow(Job job) {
        needsOf(job, true).forEach((supply, amount) -> {
            supply.free -= amount;
            supply.giveBack(now + lengthOf(job), amount);
        });
    }

    /**
     * Null if it waits for what a lost host holds.
     *
     * @param inFields false for a job that waits for a pool, and so is in the way of no job that needs none
     */
    @Nullable
    Instant serve(Job waiting, String queue, double earliest, boolean inFields) {
        Job job = Gates.inQueue(waiting, queue);
        if (!pools.couldServe(job)) {
            return null;
        }
        Map<Supply, Double> times = waiting.demand().queues().size() > 1
                ? served.computeIfAbsent(job.id(), _ -> new HashMap<>())
                : new HashMap<>();
        Map<Supply, Long> needs = needsOf(job, inFields);
        List<Supply> fresh = needs.keySet().stream()
                .filter(supply -> !times.containsKey(supply))
                .toList();
        double start = Math.max(now, earliest);
        for (Map.Entry<Supply, Long> need : needs.entrySet()) {
            start = Math.max(start, times.computeIfAbsent(need.getKey(), supply -> supply.take(need.getValue())));
        }
        for (Supply supply : fresh) {
            supply.giveBack(start + lengthOf(job), requireNonNull(needs.get(supply)));
        }
        return Collections.max(List.of(instant, Instant.ofEpochSecond((long) start)));
    }

    private Map<Supply, Long> needsOf(Job job, boolean inFields) {
        var needs = new HashMap<Supply, Long>();
        if (inFields) {
            needs.put(processors, job.spec().resources().processors());
            needs.put(gpus, partsOf(machine.gpusOf(job.spec().resources())));
        }
        pools.drawsOf(job)
                .forEach(draw -> needs.put(ofPools.computeIfAbsent(draw.pool(), this::supplyOf), draw.amount()));
        return needs;
    }

    private static long partsOf(double gpus) {
        return (long) (gpus * PARTS_OF_A_GPU);
    }

    private Supply supplyOf(SharedPool pool) {
        var supply = new Supply(pool.free());
        pool.holders().stream()
                .filter(holder -> !holder.lost())
                .forEach(holder -> supply.giveBack(endOf(holder.tenant()), holder.amount()));
        return supply;
    }

    private double lengthOf(Job job) {
        return predictor.guess(job.owner(), job.spec().resources()).mean();
    }
}
