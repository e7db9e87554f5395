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
    /** A soft booking takes running jobs to last this many times their predicted mean. */
    private static final double RUNNING_MARGIN = 1.4;

    /** It lets a job in if this much of its predicted mean ends in time, since most runs are shorter than the mean. */
    private static final double BACKFILL_HOPE = 0.5;

    /** Whether the job, if it starts now, ends by then. */
    boolean endsBy(Job job, double time) {
        double length = firm
                ? walltimeOf(job)
                : BACKFILL_HOPE
                        * predictor.guess(job.owner(), job.spec().resources()).mean();
        return now + length <= time;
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
