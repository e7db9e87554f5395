package symq.planner.scheduling;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import symq.model.User;
import symq.model.resource.Resources;
import symq.model.state.Tenant;
import symq.model.state.UsageHistory;

/** Guesses run times from each user's latest jobs. A guess orders and backfills jobs; it never ends one. */
final class Predictor {
    private static final double SHORTEST_SECONDS = 10;
    /** For a job with no walltime on a site that has run nothing. */
    private static final double BLIND_SECONDS = 600;

    private static final double AGEING = 2.0 / 3;
    private static final double OTHER_WALLTIME = 0.1;

    /**
     * In seconds.
     *
     * @param typical the geometric mean, which a few long runs do not sway
     */
    record Guess(double typical, double mean) {}

    private record Question(int uid, long askedSeconds) {}

    private final UsageHistory usageHistory;
    private final Map<Question, Guess> answers = new HashMap<>();

    Predictor(UsageHistory usageHistory) {
        this.usageHistory = usageHistory;
    }

    Guess guess(User user, Resources request) {
        Duration walltime = request.walltime();
        return guess(new Question(user.uid(), walltime == null ? 0 : walltime.toSeconds()));
    }

    /** When a running job should end, in epoch seconds, given {@code margin} times its mean. Never in the past. */
    double endOf(Tenant tenant, double now, double margin) {
        double elapsed = Math.max(0, now - tenant.startedMillis() / 1000.0);
        double expected = margin
                * guess(new Question(tenant.uid(), tenant.askedSeconds())).mean();
        boolean unlimited = tenant.askedSeconds() == 0;
        double limit = unlimited ? Double.POSITIVE_INFINITY : tenant.askedSeconds();
        double outlived = unlimited ? 2 * elapsed : limit;
        return now + Math.max(0, Math.min(limit, expected > elapsed ? expected : outlived) - elapsed);
    }

    private Guess guess(Question question) {
        Guess known = answers.get(question);
        if (known == null) {
            known = weigh(usageHistory.runsOf(question.uid()), question);
            answers.put(question, known);
        }
        return known;
    }

    static double seconds(Instant instant) {
        return instant.toEpochMilli() / 1000.0;
    }

    private Guess weigh(List<UsageHistory.Run> runs, Question question) {
        double longest = question.askedSeconds() == 0 ? Double.POSITIVE_INFINITY : question.askedSeconds();
        double weights = 0;
        double sum = 0;
        double logSum = 0;
        double age = 1;
        for (UsageHistory.Run run : runs) {
            double weight = age * (run.askedSeconds() == question.askedSeconds() ? 1 : OTHER_WALLTIME);
            double length = Math.min(longest, Math.max(SHORTEST_SECONDS, (double) run.seconds()));
            weights += weight;
            sum += weight * length;
            logSum += weight * Math.log(length);
            age *= AGEING;
        }
        // What the user asked for counts as one more run.
        double prior = question.askedSeconds() == 0 ? usualOnThisSite() : longest;
        return new Guess(Math.exp((logSum + Math.log(prior)) / (weights + 1)), (sum + prior) / (weights + 1));
    }

    private double usualOnThisSite() {
        UsageHistory.Lengths lengths = usageHistory.lengths();
        return lengths.jobs() == 0 ? BLIND_SECONDS : Math.max(SHORTEST_SECONDS, Math.exp(lengths.meanLog()));
    }
}
