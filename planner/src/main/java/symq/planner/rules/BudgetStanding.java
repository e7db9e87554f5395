package symq.planner.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import symq.model.User;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.JobSpec;
import symq.model.site.Budget;
import symq.model.site.Site;
import symq.model.state.Spending;
import symq.model.state.Spending.Cost;
import symq.model.state.State;

/** What each budget has spent in its present period, and what it keeps for running jobs. For one thread. */
public final class BudgetStanding {
    private record Customer(User owner, @Nullable String project) {}

    private final State state;
    private final Site site;
    private final Instant now;
    private final Map<Customer, List<Budget>> payers = new HashMap<>();
    private final Map<Budget.Period, Instant> periodStarts = new HashMap<>();
    private final Map<Budget.Account, Cost> running = new HashMap<>();
    private boolean counted;

    public BudgetStanding(State state, Instant now) {
        this.state = state;
        this.site = state.site();
        this.now = now;
    }

    public Cost spent(Budget.Account account) {
        return state.spending().since(account, periodStart(account));
    }

    /** A running job has its whole walltime set aside, or without one, its time so far. */
    public Cost kept(Budget.Account account) {
        countRunning();
        return running.getOrDefault(account, Cost.NONE);
    }

    /** For a job that a plan starts now. */
    void keepFor(Job job) {
        count(job, now, now.plus(requireNonNullElse(job.spec().resources().walltime(), Duration.ZERO)));
    }

    List<Budget> payersOf(User owner, JobSpec spec) {
        return payers.computeIfAbsent(
                new Customer(owner, spec.demand().project()), who -> Spending.payers(site, owner, who.project()));
    }

    private void countRunning() {
        if (counted) {
            return;
        }
        counted = true;
        for (Job job : state.jobsUnderWay()) {
            Attempt attempt = requireNonNull(job.attempt());
            Duration walltime = job.spec().resources().walltime();
            Instant end = walltime == null ? now : attempt.started().plus(walltime);
            count(
                    Gates.holding(job, attempt.slices()),
                    attempt.started(),
                    attempt.stranded() && end.isAfter(now) ? now : end);
        }
    }

    private void count(Job job, Instant start, Instant end) {
        for (Budget budget : payersOf(job.owner(), job.spec())) {
            Instant from = Collections.max(List.of(start, periodStart(budget.account())));
            running.merge(
                    budget.account(),
                    Cost.of(state.machine(), job.spec().resources(), Duration.between(from, end)),
                    Cost::plus);
        }
    }

    private Instant periodStart(Budget.Account account) {
        return periodStarts.computeIfAbsent(account.per(), per -> per.start(now, site.zone()));
    }
}
