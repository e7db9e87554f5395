package symq.planner.scheduling;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.state.State;
import symq.model.state.Tenant;
import symq.planner.placement.Room;

/** When the processors that are held now come free, on the hosts that take jobs. Times are epoch seconds. */
final class ReleaseTimes {
    private final State state;
    private final List<Tenant> planned;
    private final ToDoubleFunction<Tenant> endOf;
    private final Map<String, Integer> hostNumbers = new HashMap<>();
    private final int[] freeNow;
    private final double[] ends;
    private final int[] hosts;
    private final int[] processors;
    private int count;

    /** @param planned those that this plan starts, which the state does not know */
    ReleaseTimes(State state, List<Tenant> planned, ToDoubleFunction<Tenant> endOf) {
        this.state = state;
        this.planned = planned;
        this.endOf = endOf;
        var tenancies = new ArrayList<List<Tenant>>();
        freeNow = new int[state.machine().hosts().size()];
        int most = planned.size();
        for (String host : state.machine().hosts()) {
            if (state.takesJobs(host)) {
                freeNow[tenancies.size()] = state.machine().processorsOn(host);
                hostNumbers.put(host, tenancies.size());
                tenancies.add(state.tenantsOn(host));
                most += tenancies.getLast().size();
            }
        }
        ends = new double[most];
        hosts = new int[most];
        processors = new int[most];
        for (int host = 0; host < tenancies.size(); host++) {
            for (Tenant tenant : tenancies.get(host)) {
                add(tenant, host);
            }
        }
        for (Tenant tenant : planned) {
            // A suspended job may resume on a drained host.
            Integer host = hostNumbers.get(tenant.host());
            if (host != null) {
                add(tenant, host);
            }
        }
    }

    private void add(Tenant tenant, int host) {
        ends[count] = endOf.applyAsDouble(tenant);
        hosts[count] = host;
        processors[count++] = tenant.processors();
        freeNow[host] -= tenant.processors();
    }

    /**
     * The first time, from {@code now} on, at which a job fits that would fit the idle machine. Counts processors for a
     * lower bound, then gallops and bisects, since trying a placement is the costly part.
     */
    double firstFit(Candidate candidate, double now) {
        double[] times = Arrays.copyOf(ends, count + 1);
        times[count] = now;
        Arrays.sort(times);
        int distinct = 0;
        for (double time : times) {
            if (distinct == 0 || time != times[distinct - 1]) {
                times[distinct++] = time;
            }
        }
        int last = distinct - 1;
        IntPredicate fits = index -> candidate.fits(roomAt(times[index], candidate.request()));
        int low = firstWhere(0, last, index -> enoughAt(times[index], candidate.request()));
        int high = low;
        for (int stride = 1; high < last && !fits.test(high); stride *= 2) {
            low = high + 1;
            high = Math.min(last, high + stride);
        }
        return times[firstWhere(low, high, fits)];
    }

    /** Never less than what will really be free: a field that is taken whole may hide some. */
    long freeAtMost(double time) {
        return Arrays.stream(freeByHost(time))
                .asLongStream()
                .map(free -> Math.max(0, free))
                .sum();
    }

    /** Leaves out the hosts that would have too few processors for any chunk of the request. */
    Room roomAt(double time, Resources request) {
        int narrowest =
                request.chunks().stream().mapToInt(Chunk::processors).min().orElse(0);
        int[] free = freeByHost(time);
        Predicate<Tenant> stays = tenant -> endOf.applyAsDouble(tenant) > time;
        Room room = Room.with(state, stays, host -> {
            Integer number = hostNumbers.get(host);
            return number != null && free[number] >= narrowest;
        });
        planned.stream()
                .filter(stays)
                .forEach(tenant -> room.take(tenant.job().spec().resources(), tenant.slices()));
        return room;
    }

    private boolean enoughAt(double time, Resources request) {
        int widest = request.chunks().stream().mapToInt(Chunk::processors).max().orElse(0);
        long total = 0;
        boolean oneHostWill = false;
        for (int free : freeByHost(time)) {
            total += Math.max(0, free);
            oneHostWill |= free >= widest;
        }
        return oneHostWill && total >= request.processors();
    }

    private int[] freeByHost(double time) {
        int[] free = freeNow.clone();
        for (int i = 0; i < count; i++) {
            free[hosts[i]] += ends[i] <= time ? processors[i] : 0;
        }
        return free;
    }

    /** The test is taken to hold at {@code high}. */
    private static int firstWhere(int low, int high, IntPredicate test) {
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (test.test(middle)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return high;
    }
}
