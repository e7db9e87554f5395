package symq.planner.scheduling;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import symq.model.Experience;
import symq.model.State;
import symq.model.User;
import symq.model.job.Job;
import symq.model.job.Slice;

/** The order of the policy {@code fair}: a job's cost in line, of which the lowest goes first. */
final class Merit {
    /** Wide jobs are the harder to fit in later, so they go a little earlier. */
    private static final double WIDTH_EXPONENT = 0.3;

    private static final double HELD_EXPONENT = 4;
    private static final double USER_EXPONENT = 2;
    private static final double GROUP_EXPONENT = 1;
    /** This much priority halves the cost. */
    private static final double PRIORITY_PER_HALVING = 10;
    /** Bounds the penalty of someone who has had the machine to themselves. */
    private static final double LEAST_LEFT = 0.001;

    private static final double PATIENCE_IN_OCCUPYING_JOBS = 6;
    private static final double PATIENCE_IN_MEAN_JOBS = 30;
    private static final Duration LEAST_PATIENCE = Duration.ofSeconds(30);

    private final State state;
    private final Instant now;
    private final Predictor predictor;
    private final double everyonesUse;
    private final Map<Integer, Double> held = new HashMap<>();
    private final Map<Integer, Double> pastPenalty = new HashMap<>();

    Merit(State state, Instant now, Predictor predictor) {
        this.state = state;
        this.now = now;
        this.predictor = predictor;
        everyonesUse = state.experience().useAt(Experience.EVERYONE, now);
        for (Job job : state.jobsUnderWay()) {
            started(job, requireNonNull(job.attempt()).slices());
        }
    }

    /** How long a job waits before it is overdue. It follows the length of the site's recent jobs. */
    static Duration patience(Experience experience) {
        Experience.Lengths lengths = experience.lengths();
        // The length of the job that a busy processor is running, on average: long jobs count for more.
        double occupying = lengths.jobs() == 0 ? 0 : lengths.meanSquare() / lengths.mean();
        Duration patience = Duration.ofSeconds(
                (long) Math.min(PATIENCE_IN_OCCUPYING_JOBS * occupying, PATIENCE_IN_MEAN_JOBS * lengths.mean()));
        return Collections.max(List.of(patience, LEAST_PATIENCE));
    }

    void started(Job job, List<Slice> slices) {
        held.merge(job.owner().uid(), state.machine().dominantShare(job.spec().resources(), slices), Double::sum);
    }

    /** As a logarithm. The part that is the same for all of a user's jobs is {@link #costOf(User)}. */
    double costOf(Bunch bunch) {
        return Math.log(predictor.guess(bunch.owner(), bunch.shape().request()).typical())
                - WIDTH_EXPONENT * Math.log((double) bunch.processors())
                - Math.log(2) * bunch.priority() / PRIORITY_PER_HALVING;
    }

    double costOf(User user) {
        double past = pastPenalty.computeIfAbsent(
                user.uid(),
                _ -> -USER_EXPONENT * Math.log(leftBy(Experience.userKey(user)))
                        - GROUP_EXPONENT * Math.log(leftBy(Experience.groupKey(state.site(), user))));
        return past + HELD_EXPONENT * Math.min(1, held.getOrDefault(user.uid(), 0.0));
    }

    /** The share of all recent use that was other people's. */
    private double leftBy(String key) {
        return everyonesUse == 0
                ? 1
                : Math.max(LEAST_LEFT, 1 - state.experience().useAt(key, now) / everyonesUse);
    }
}
