package symq.planner.scheduling;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import symq.model.User;
import symq.model.job.Job;
import symq.model.state.State;
import symq.model.state.UsageHistory;

/** When a job has waited too long under {@code fair}, and which such job goes first. */
final class OverdueRule {
    /** In times the wait and run of the job that a busy processor is typically running, so that a quiet site is less patient. */
    private static final double IN_TURNAROUNDS = 4;

    /** In times that job's run alone. Without this, long waits would raise the limit, and the limit the waits. */
    private static final double MOST_IN_RUNS = 12;

    private static final double LEAST_SECONDS = 30;

    /** In times the wait that makes a job overdue: the most that a user's jobs count as having waited, just after one of them has had a turn. */
    private static final double CLAIM_AFTER_A_TURN = 1.5;

    private final State state;
    private final Instant now;
    private final double seconds;

    OverdueRule(State state, Instant now) {
        this.state = state;
        this.now = now;
        UsageHistory.Lengths lengths = state.usageHistory().lengths();
        double run = lengths.typicalRunSeconds();
        seconds = Math.max(
                LEAST_SECONDS, Math.min(IN_TURNAROUNDS * (lengths.typicalWaitSeconds() + run), MOST_IN_RUNS * run));
    }

    boolean isOverdue(Job job) {
        return waited(job) > seconds;
    }

    /** How near it is to being overdue, from 0 to 1. */
    double ageOf(Job job) {
        return Math.clamp(waited(job) / seconds, 0, 1);
    }

    /**
     * A group's standing by its first job. The longest wait goes first, but one user's backlog does not keep everyone else's
     * overdue jobs behind it.
     *
     * @param place in the line, which settles a tie
     */
    record Claim(JobGroup group, int place, double seconds, double waited) {
        static final Comparator<Claim> STRONGEST_FIRST = Comparator.comparingDouble(Claim::seconds)
                .thenComparingDouble(Claim::waited)
                .reversed()
                .thenComparingInt(Claim::place);
    }

    Claim claimOf(JobGroup group, int place) {
        Job job = requireNonNull(group.first());
        return new Claim(group, place, claim(job, waited(job)), waited(job));
    }

    /** Whether the last overdue job to start was this user's. */
    boolean hadLastTurn(User user) {
        Map<Integer, Instant> turns = state.usageHistory().turns();
        return !turns.isEmpty() && Collections.max(turns.values()).equals(turns.get(user.uid()));
    }

    private double claim(Job job, double waited) {
        Instant turn = state.usageHistory().turns().get(job.owner().uid());
        return turn == null ? waited : Math.min(waited, since(turn) + CLAIM_AFTER_A_TURN * seconds);
    }

    private double waited(Job job) {
        Instant notBefore = job.spec().demand().notBefore();
        return since(notBefore != null && notBefore.isAfter(job.modified()) ? notBefore : job.modified());
    }

    private double since(Instant then) {
        return Predictor.seconds(now) - Predictor.seconds(then);
    }
}
