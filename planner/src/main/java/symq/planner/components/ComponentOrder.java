package symq.planner.components;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import symq.model.job.Application;
import symq.model.job.Job;
import symq.model.state.State;

/**
 * Which of one user's ready components goes first. It only shares out the places in line that the user has earned, so
 * nobody gains on others by understating {@code work}.
 */
public final class ComponentOrder {
    /** How much of a busy site components keep at work; the rest is in gaps that none of them fits. */
    private static final double USUAL_PACKING = 0.75;

    /**
     * What an application has yet to start, at speed 1.
     *
     * @param work in processor seconds
     * @param paths see {@link CostModel#paths}
     */
    private record Remainder(double work, List<Double> paths) {}

    private final State state;
    private final Map<Long, Remainder> remainders = new HashMap<>();

    /** About how long the whole site would take over all of these applications. */
    private final double secondsForAll;

    public ComponentOrder(State state, List<Job> ready) {
        this.state = state;
        ready.forEach(job -> remainders.computeIfAbsent(job.id().number(), _ -> remainderOf(job)));
        double work = remainders.values().stream().mapToDouble(Remainder::work).sum();

        secondsForAll = work / (USUAL_PACKING * Math.max(1, state.machine().processors()));
    }

    /** Applications as they were submitted, and in each the longest path first. */
    public Comparator<Job> bySubmission() {
        return Comparator.comparingLong((Job job) -> job.id().number()).thenComparing(longestPathFirst());
    }

    /**
     * A path that would outlast all the other work must not wait. Of the rest, an application that is nearly done goes
     * first, which ends most of them soonest, and so does a component that is hard to fit, since small ones can fill
     * the gaps that it leaves.
     */
    public Comparator<Job> soonestDone() {
        return Comparator.comparingDouble((Job job) -> pathFrom(job) >= secondsForAll
                        ? Double.NEGATIVE_INFINITY
                        : remainder(job).work()
                                / state.machine().dominantShare(job.spec().resources()))
                .thenComparing(longestPathFirst());
    }

    private Comparator<Job> longestPathFirst() {
        return Comparator.comparingDouble(this::pathFrom).reversed().thenComparing(Job::id);
    }

    private double pathFrom(Job job) {
        return remainder(job).paths().get(job.id().index());
    }

    private Remainder remainder(Job job) {
        return requireNonNull(remainders.get(job.id().number()));
    }

    private Remainder remainderOf(Job job) {
        Job parent = state.applicationOf(job.id()).orElseThrow();
        var application = (Application) parent.kind();
        CostModel costs = CostModel.of(state, parent);
        double work = parent.progress().unstarted().stream()
                .mapToDouble(index -> costs.leastSeconds(index, 1)
                        * application.component(index).processors())
                .sum();
        return new Remainder(work, DoubleStream.of(costs.paths()).boxed().toList());
    }
}
