package symq.planner.rules;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import symq.model.User;
import symq.model.job.Job;
import symq.model.job.JobSpec;
import symq.model.resource.Resources;
import symq.model.site.Budget;
import symq.model.site.Site;
import symq.model.state.Spending.Cost;
import symq.model.state.State;

/** Starts a job only if each budget that pays for it has room for what is spent, what is running, and its walltime. */
final class BudgetGate implements Gate {
    private static final double HOUR = 3600;

    private final Site site;
    private final Instant now;
    private final BudgetStanding standing;
    private @Nullable Instant soonest;

    BudgetGate(State state, Instant now) {

        this.site = state.site();
        this.now = now;
        standing = new BudgetStanding(state, now);
    }

    @Override
    public Verdict judge(Job job) {
        Wait wait = never(job.owner(), job.spec());
        for (Budget budget : standing.payersOf(job.owner(), job.spec())) {
            wait = wait != null ? wait : notNow(budget, job.spec().resources());
        }
        return wait == null ? Verdict.ANYWHERE : new Verdict.Closed(wait);
    }

    @Override
    public void started(Job job) {
        standing.keepFor(job);
    }

    @Override
    public @Nullable Instant nextChange() {
        return soonest;
    }

    /** Why no period's budgets could ever pay for the job. */
    @Nullable
    Wait never(User owner, JobSpec spec) {
        List<Budget> budgets = standing.payersOf(owner, spec);
        if (budgets.stream().noneMatch(BudgetGate::ofProject)
                && site.budgets().stream().anyMatch(BudgetGate::ofProject)) {
            String projects = site.budgets().stream()
                    .filter(BudgetGate::ofProject)
                    .map(budget -> budget.account().name())
                    .distinct()
                    .limit(20)
                    .collect(Collectors.joining(", "));
            return new Wait("it names no project that has a budget", "submit it with -P and one of " + projects, null);
        }
        for (Budget budget : budgets) {
            Shortage shortage = Shortage.of(budget, Cost.NONE, spec.resources());
            if (shortage != null) {
                return new Wait(
                        shortage.allowance(budget) + shortage.asked(),
                        "ask for less, or ask an operator for more",
                        null);
            }
        }
        return null;
    }

    private @Nullable Wait notNow(Budget budget, Resources request) {

        Budget.Account account = budget.account();
        Cost spent = standing.spent(account);
        Shortage shortage = Shortage.of(budget, spent.plus(standing.kept(account)), request);
        if (shortage == null) {
            return null;
        }
        Instant renewal = account.per().end(now, site.zone());
        soonest = soonest == null || renewal.isBefore(soonest) ? renewal : soonest;
        String reason = shortage.allowance(budget) + ", of which " + hours(shortage.taken())
                + " are spent or kept for running jobs" + shortage.asked();
        String remedy = shortage.taken() < shortage.limit() ? "ask for less, or " : "";
        // A running job that ends early gives back the rest of its walltime, and nobody knows when.
        boolean untilRenewal = Shortage.of(budget, spent, request) != null;
        return new Wait(reason, remedy + "ask an operator for more", untilRenewal ? renewal : null);
    }

    private static boolean ofProject(Budget budget) {
        return budget.account().kind() == Budget.Kind.PROJECT;
    }

    private static String hours(double seconds) {
        return BigDecimal.valueOf(seconds / HOUR)
                .setScale(seconds < HOUR ? 4 : 2, RoundingMode.HALF_UP)
                .stripTrailingZeros()
                .toPlainString();
    }

    /** The side of a budget that has no room, in seconds. */
    private record Shortage(String unit, double limit, double taken, double asks) {
        /** Hours are written as decimals, which doubles do not hold exactly. */
        private static final double ROUNDING = 1e-4;

        static @Nullable Shortage of(Budget budget, Cost taken, Resources request) {
            Cost asks = Cost.of(request, requireNonNullElse(request.walltime(), Duration.ZERO));
            Shortage processors = in("processor-hours", budget.processorHours(), taken.processors(), asks.processors());
            return processors != null || request.gpus() == 0
                    ? processors
                    : in("GPU-hours", budget.gpuHours(), taken.gpus(), asks.gpus());
        }

        private static @Nullable Shortage in(String unit, @Nullable Double hours, double taken, double asks) {
            return hours == null || (taken < hours * HOUR && taken + asks <= hours * HOUR + ROUNDING)
                    ? null
                    : new Shortage(unit, hours * HOUR, taken, asks);
        }

        String allowance(Budget budget) {
            Budget.Account account = budget.account();
            return account.kind().name().toLowerCase(Locale.ROOT) + " " + account.name() + " has a budget of "
                    + hours(limit) + " " + unit + " a " + account.per().name().toLowerCase(Locale.ROOT);
        }

        String asked() {
            return asks > 0 ? ", and it asks for " + hours(asks) : "";
        }
    }
}
