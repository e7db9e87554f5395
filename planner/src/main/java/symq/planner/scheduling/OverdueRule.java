package symq.planner.scheduling;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import symq.model.User;
import symq.model.job.Job;
import symq.model.resource.Amounts;
import symq.model.state.State;
import symq.model.state.UsageHistory;

/** When a job has waited too long under {@code fair}, and which such job goes first. */
final class OverdueRule {
    private static final double IN_OCCUPYING_JOBS = 7;
    private static final double IN_MEAN_JOBS = 35;
    private static final double LEAST_SECONDS = 30;

    /** A job that needs this share of the processors has to wait for nearly every other to end. */
    private static final double NEARLY_ALL = 0.9;

    /** In times the wait that makes a job overdue: the most that a user's jobs count as having waited, just after one of them has had a turn. */
    private static final double CLAIM_AFTER_A_TURN = 1.5;

    private final State state;
    private final Instant now;
    private final List<List<JobGroup>> line;
    private final double seconds;
    private long longestWalltime = -1;

    OverdueRule(State state, Instant now, List<List<JobGroup>> line) {
        this.state = state;
        this.now = now;
        this.line = line;
        UsageHistory.Lengths lengths = state.usageHistory().lengths();
        // The length of the job that a busy processor is running, on average: long jobs count for more.
        double occupying = lengths.jobs() == 0 ? 0 : lengths.meanSquare() / lengths.mean();
        seconds = Math.max(LEAST_SECONDS, Math.min(IN_OCCUPYING_JOBS * occupying, IN_MEAN_JOBS * lengths.mean()));
    }

    boolean isOverdue(Job job) {
        double waited = waited(job);
        return waited > seconds
                || (waited > seconds / 2
                        && state.machine()
                                        .dominantShare(Amounts.of(
                                                job.spec().resources().processors(), 0, 0))
                                >= NEARLY_ALL
                        && waited + longestWalltime() > seconds);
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
        Instant since = job.waitingSince();
        return since(notBefore != null && notBefore.isAfter(since) ? notBefore : since);
    }

    private double since(Instant then) {
        return Predictor.seconds(now) - Predictor.seconds(then);
    }

    /** Of the jobs that are running or in line: how long emptying the machine could take. */
    private long longestWalltime() {
        if (longestWalltime < 0) {
            longestWalltime = 0;
            state.forEachTenant(tenant -> longestWalltime = Math.max(longestWalltime, tenant.askedSeconds()));
            line.stream()
                    .flatMap(List::stream)
                    .map(group -> group.request().walltime())
                    .filter(Objects::nonNull)
                    .forEach(walltime -> longestWalltime = Math.max(longestWalltime, walltime.toSeconds()));
        }
        return longestWalltime;
    }
}
