package symq.planner.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import symq.model.User;
import symq.model.job.Job;
import symq.model.job.JobSpec;
import symq.model.resource.Amounts;
import symq.model.resource.Resources;
import symq.model.rule.Allowance;
import symq.model.rule.RuleViolation;
import symq.model.site.Budget;
import symq.model.site.Machine;
import symq.model.site.Site;
import symq.model.state.Spending.Cost;
import symq.model.state.State;

/** Starts a job only if each budget that pays for it has room for what is spent, what is running, and its walltime. */
final class BudgetGate implements Gate {
    private static final double HOUR = 3600;
    private static final int PROJECTS_NAMED = 20;

    /** In seconds. Hours are written as decimals, which doubles do not hold exactly. */
    private static final double ROUNDING = 1e-4;

    private final Site site;
    private final Machine machine;
    private final Instant now;
    private final BudgetStanding standing;
    private @Nullable Instant soonest;

    BudgetGate(State state, Instant now) {
        site = state.site();
        machine = state.machine();
        this.now = now;
        standing = new BudgetStanding(state, now);
    }

    @Override
    public Verdict judge(Job job) {
        RuleViolation never = violation(job.owner(), job.spec());
        if (never != null) {
            return Verdict.closed(new WaitReason.Violates(never), null);
        }
        Resources request = job.spec().resources();
        for (Budget budget : standing.payersOf(job.owner(), job.spec())) {
            Budget.Account account = budget.account();
            Cost spent = standing.spent(account);
            WaitReason why = shortage(budget, spent.plus(standing.kept(account)), request);
            if (why != null) {
                Instant renewal = account.per().end(now, site.zone());
                soonest = soonest == null || renewal.isBefore(soonest) ? renewal : soonest;
                // A running job that ends early gives back the rest of its walltime, and nobody knows when.
                return Verdict.closed(why, shortage(budget, spent, request) != null ? renewal : null);
            }
        }
        return Verdict.ANYWHERE;
    }

    @Override
    public void started(Job job) {
        standing.keepFor(job);
    }

    @Override
    public @Nullable Instant nextChange() {
        return soonest;
    }

    /** A budget that pays for this running job, and has not enough for all that is spent and kept. */
    Optional<Budget> overdrawnBy(Job job) {
        Amounts amounts = Gates.holding(job, requireNonNull(job.attempt()).slices())
                .spec()
                .resources()
                .total();
        return standing.payersOf(job.owner(), job.spec()).stream()
                .filter(budget -> {
                    Cost taken = standing.spent(budget.account()).plus(standing.kept(budget.account()));
                    return budget.hours().entrySet().stream()
                            .anyMatch(each -> amounts.get(each.getKey()) > 0
                                    && taken.in(each.getKey()) / site.catalog().chargingUnit(each.getKey())
                                            > each.getValue() * HOUR + ROUNDING);
                })
                .findFirst();
    }

    /** Why no period's budgets could ever pay for the job. */
    @Nullable
    RuleViolation violation(User owner, JobSpec spec) {
        List<Budget> budgets = standing.payersOf(owner, spec);
        if (budgets.stream().noneMatch(BudgetGate::ofProject)
                && site.budgets().stream().anyMatch(BudgetGate::ofProject)) {
            return new RuleViolation.NoProject(site.budgets().stream()
                    .filter(BudgetGate::ofProject)
                    .map(budget -> budget.account().name())
                    .distinct()
                    .limit(PROJECTS_NAMED)
                    .toList());
        }
        for (Budget budget : budgets) {
            WaitReason.BudgetSpent shortage = shortage(budget, Cost.NONE, spec.resources());
            if (shortage != null) {
                return new RuleViolation.OverBudget(shortage.allowance(), shortage.askedHours());
            }
        }
        return null;
    }

    private static boolean ofProject(Budget budget) {
        return budget.account().kind() == Budget.Kind.PROJECT;
    }

    /** The first of the request's resources for which the budget has no room. */
    private WaitReason.@Nullable BudgetSpent shortage(Budget budget, Cost taken, Resources request) {
        Amounts amounts = request.total();
        Cost whole = Cost.of(machine, request, requireNonNullElse(request.walltime(), Duration.ZERO));
        for (Map.Entry<String, Double> each : budget.hours().entrySet()) {
            String name = each.getKey();
            double unit = site.catalog().chargingUnit(name);
            double limit = each.getValue() * HOUR;
            double used = taken.in(name) / unit;
            double asked = whole.in(name) / unit;
            if (amounts.get(name) > 0 && (used >= limit || used + asked > limit + ROUNDING)) {
                return new WaitReason.BudgetSpent(
                        new Allowance(budget.account(), name, site.catalog().isSize(name), each.getValue()),
                        used / HOUR,
                        asked / HOUR);
            }
        }
        return null;
    }
}
