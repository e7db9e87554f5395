package symq.planner.scheduling;

import java.time.Duration;
import java.util.function.Predicate;
import symq.model.job.Job;
import symq.model.state.Tenant;

/**
 * How long a booking takes jobs to run. A firm one goes by walltimes, so nothing that starts meanwhile can delay it. A soft
 * one goes by predictions. Times are epoch seconds.
 *
 * @param givesWay to the job that is booked, and so is as good as gone
 */
record RunTimes(boolean firm, double now, Predictor predictor, Predicate<Tenant> givesWay) {
    /** A soft booking takes running jobs to last this many times their predicted mean, or their walltime if that is less. */
    private static final double RUNNING_MARGIN = 3;

    /** It lets a job in if this much of its predicted mean ends in time, since most runs are shorter than the mean. */
    private static final double BACKFILL_HOPE = 0.7;

    /** Whether the job, if it starts now, ends by then. */
    boolean endsBy(Job job, double time) {
        double walltime = walltimeOf(job);
        if (firm) {
            return now + walltime <= time;
        }
        // With no walltime to hold it to, it would count for the whole margin once it ran, and so put the booking off.
        double share = Double.isFinite(walltime) ? BACKFILL_HOPE : RUNNING_MARGIN;
        double mean = predictor.guess(job.owner(), job.spec().resources()).mean();
        return now + share * mean < time;
    }

    /** @param unbounded when a firm booking takes jobs with no walltime to end */
    double endOf(Tenant tenant, double unbounded) {
        if (tenant.standing() == Tenant.Standing.LEAVES || givesWay.test(tenant)) {
            return now;
        }
        return firm ? endByWalltime(tenant, now, unbounded) : predictor.endOf(tenant, now, RUNNING_MARGIN);
    }

    static double walltimeOf(Job job) {
        Duration walltime = job.spec().resources().walltime();
        return walltime == null ? Double.POSITIVE_INFINITY : walltime.toSeconds();
    }

    static double endByWalltime(Tenant tenant, double now, double unbounded) {
        return tenant.askedSeconds() == 0
                ? unbounded
                : Math.max(now, tenant.startedMillis() / 1000.0 + tenant.askedSeconds());
    }
}
