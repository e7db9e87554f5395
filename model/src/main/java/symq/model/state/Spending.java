package symq.model.state;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import symq.model.User;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.outcome.PartEnd;
import symq.model.resource.Amounts;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Budget;
import symq.model.site.Machine;
import symq.model.site.Site;

/** What ended attempts have cost each budget in its latest period: one total for a budget, however many jobs ran. */
public final class Spending {
    /** @param seconds amount times time, by the name of the resource */
    public record Cost(Map<String, Double> seconds) {
        public static final Cost NONE = new Cost(Map.of());

        /** Of a request, at most. */
        public static Cost of(Machine machine, Resources resources, Duration time) {
            return of(resources.total(), machine.gpusOf(resources), time);
        }

        /** Of an attempt. A run file's may hold fewer GPUs than it was allowed, and a share counts as its part of the card. */
        static Cost of(Resources resources, List<Slice> held, Duration time) {
            Amounts most = resources.holding(held).total();
            return of(
                    most,
                    resources.ranks() != null || resources.hasGpuShare() ? Slice.gpusIn(held) : (double) most.gpus(),
                    time);
        }

        private static Cost of(Amounts held, double gpus, Duration time) {
            double length = Math.max(0, time.toMillis()) / 1000.0;
            var seconds = new TreeMap<String, Double>();
            held.byName()
                    .forEach((name, amount) -> seconds.put(name, length * (name.equals(Amounts.GPUS) ? gpus : amount)));
            return new Cost(seconds);
        }

        public double in(String resource) {
            return seconds.getOrDefault(resource, 0.0);
        }

        public Cost plus(Cost other) {
            var sum = new TreeMap<>(seconds);
            other.seconds.forEach((name, more) -> sum.merge(name, more, Double::sum));
            return new Cost(sum);
        }
    }

    /** @param since the start of the period */
    public record Total(Budget.Account account, Instant since, Cost cost) {}

    private final Map<Budget.Account, Total> totals = new LinkedHashMap<>();

    Spending(List<Total> all) {
        all.forEach(total -> totals.put(total.account(), total));
    }

    /** The budgets that pay for a job: its owner's, those of all the owner's groups, and its project's. */
    public static List<Budget> payers(Site site, User owner, @Nullable String project) {
        List<String> groups = site.groupsOf(owner);
        boolean ownBudget = site.budgets().stream()
                .map(Budget::account)
                .anyMatch(account ->
                        account.kind() == Budget.Kind.PROJECT && account.name().equals(project));
        return site.budgets().stream()
                .filter(budget -> switch (budget.account().kind()) {
                    case USER -> budget.account().name().equals(owner.name());
                    case GROUP -> groups.contains(budget.account().name());
                    case PROJECT -> budget.account().name().equals(ownBudget ? project : Budget.DEFAULT_PROJECT);
                })
                .toList();
    }

    /** What has been charged in the period that began then. */
    public Cost since(Budget.Account account, Instant periodStart) {
        Total total = totals.get(account);
        return total == null || total.since().isBefore(periodStart) ? Cost.NONE : total.cost();
    }

    List<Total> totals() {
        return List.copyOf(totals.values());
    }

    Spending keptFor(Site site) {
        Set<Budget.Account> kept = site.budgets().stream().map(Budget::account).collect(Collectors.toSet());
        return new Spending(totals.values().stream()
                .filter(total -> kept.contains(total.account()))
                .toList());
    }

    /** Charges the job's current attempt, which is over. Only its time within the present period counts. */
    Spending charged(Site site, Job job, Instant now) {
        Attempt attempt = job.attempt();
        if (site.budgets().isEmpty() || attempt == null || !attempt.launched()) {
            return this;
        }
        Resources resources = job.spec().resources();
        Instant end = attempt.started().plus(length(attempt, resources.walltime(), now));
        var after = new Spending(totals());
        for (Budget budget : payers(site, job.owner(), job.spec().demand().project())) {
            Budget.Account account = budget.account();
            Instant since = account.per().start(now, site.zone());
            Instant from = attempt.started().isAfter(since) ? attempt.started() : since;
            Cost cost = since(account, since).plus(Cost.of(resources, attempt.slices(), Duration.between(from, end)));
            Total before = totals.get(account);
            // A manager whose clock is behind must not take a total back to the period before.
            Instant latest = before != null && before.since().isAfter(since) ? before.since() : since;
            after.totals.put(account, new Total(account, latest, cost));
        }
        return after;
    }

    /** The ledger may hear of an end late, so the host's own measure is better, and a lost job pays at most what it asked for. */
    private static Duration length(Attempt attempt, @Nullable Duration walltime, Instant now) {
        if (attempt.primary().end() instanceof PartEnd.Exited exited) {
            return exited.usage().walltime();
        }
        Duration elapsed = attempt.heldFor(now);
        return walltime != null && walltime.compareTo(elapsed) < 0 ? walltime : elapsed;
    }
}
