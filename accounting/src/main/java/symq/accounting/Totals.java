package symq.accounting;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What some jobs did in a period. docs/reference/site/accounting.md defines each figure.
 *
 * @param key the values of the dimensions asked for, in their order
 * @param resourceMillis amount times time, for each of the site's own resources that was held
 * @param cpu CPU time, against the processor time of the runs whose CPU time is known
 * @param memory peak memory against that requested, both weighted by time
 * @param time run time, against the walltime requested
 */
public record Totals(
        List<String> key,
        long jobs,
        long reruns,
        long finished,
        long failed,
        long neverStarted,
        long processorMillis,
        long gpuMillis,
        Map<String, Double> resourceMillis,
        long waitMillis,
        long longestWaitMillis,
        Use cpu,
        Use memory,
        Use time,
        GivingWay givingWay,
        GpuTime gpuTime) {

    /** How much was used of what was asked for. */
    public record Use(double used, double requested) {
        /** Null where nothing was asked for. */
        public @Nullable Double fraction() {
            return requested > 0 ? used / requested : null;
        }

        Use plus(Use other) {
            return new Use(used + other.used, requested + other.requested);
        }
    }

    /**
     * @param preempted runs that ended to make way
     * @param lost the work of those that had no warning signal
     * @param warned the work of the others, which may have saved it
     */
    public record GivingWay(long preempted, long suspended, Work lost, Work warned) {
        static final GivingWay NONE = new GivingWay(0, 0, new Work(0, 0), new Work(0, 0));

        public boolean any() {
            return preempted + suspended > 0;
        }

        GivingWay plus(GivingWay other) {
            return new GivingWay(
                    preempted + other.preempted,
                    suspended + other.suspended,
                    lost.plus(other.lost),
                    warned.plus(other.warned));
        }
    }

    public record Work(long processorMillis, long gpuMillis) {
        Work plus(Work other) {
            return new Work(processorMillis + other.processorMillis, gpuMillis + other.gpuMillis);
        }
    }

    public static Totals sum(List<Totals> rows) {
        return rows.stream().reduce(only(GpuTime.NONE), Totals::plus);
    }

    Totals withMore(GpuTime time) {
        return plus(only(time));
    }

    private static Totals only(GpuTime time) {
        var none = new Use(0, 0);
        return new Totals(List.of(), 0, 0, 0, 0, 0, 0, 0, Map.of(), 0, 0, none, none, none, GivingWay.NONE, time);
    }

    public double millisOf(String resource) {
        return resourceMillis.getOrDefault(resource, 0.0);
    }

    boolean isEmpty() {
        return jobs + reruns + finished + neverStarted + processorMillis + gpuMillis == 0
                && resourceMillis.isEmpty()
                && !givingWay.any();
    }

    private Totals plus(Totals other) {
        var resources = new TreeMap<>(resourceMillis);
        other.resourceMillis.forEach((name, millis) -> resources.merge(name, millis, Double::sum));
        return new Totals(
                key,
                jobs + other.jobs,
                reruns + other.reruns,
                finished + other.finished,
                failed + other.failed,
                neverStarted + other.neverStarted,
                processorMillis + other.processorMillis,
                gpuMillis + other.gpuMillis,
                resources,
                waitMillis + other.waitMillis,
                Math.max(longestWaitMillis, other.longestWaitMillis),
                cpu.plus(other.cpu),
                memory.plus(other.memory),
                time.plus(other.time),
                givingWay.plus(other.givingWay),
                gpuTime.plus(other.gpuTime));
    }
}
