package symq.cli.usage;

import static java.util.Objects.requireNonNull;
import static symq.cli.usage.Export.column;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import symq.cli.Caller;
import symq.model.Spending;
import symq.model.State;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.Resources;
import symq.model.site.Budget;

/** Each budget in its present period. From the state, not the index, so that it is what the scheduler goes by. */
final class Budgets {
    private static final double HOUR = 3600;

    /** One side of a budget, in hours. */
    private record Line(
            Budget.Account account, String unit, double limit, double spent, double kept, ZonedDateTime renews) {
        double left() {
            return Math.max(0, limit - spent - kept);
        }
    }

    private Budgets() {}

    static void print(Caller caller, ReportFormat format, State state, Instant now) {
        List<Line> lines = lines(state, now);
        if (format != ReportFormat.TEXT) {
            export().print(caller, format, Map.of(), lines::forEach);
        } else if (lines.isEmpty()) {
            caller.print("The site has no budgets.\n");
        } else {
            var grid = new Grid(4);
            grid.add(List.of("KIND", "NAME", "PER", "UNIT"), "LIMIT", "SPENT", "KEPT", "LEFT", "RENEWS");
            for (Line line : lines) {
                Budget.Account account = line.account();
                grid.add(
                        List.of(word(account.kind()), account.name(), word(account.per()), line.unit()),
                        Grid.decimal(line.limit()),
                        Grid.decimal(line.spent()),
                        Grid.decimal(line.kept()),
                        Grid.decimal(line.left()),
                        line.renews().toLocalDate().toString());
            }
            grid.print(caller);
        }
    }

    private static List<Line> lines(State state, Instant now) {
        ZoneId zone = state.site().zone();
        Map<Budget.Account, Spending.Cost> running = kept(state, now);
        var lines = new ArrayList<Line>();
        for (Budget budget : state.site().budgets()) {
            Budget.Account account = budget.account();
            Spending.Cost spent = state.spending().since(account, account.per().start(now, zone));
            Spending.Cost kept = running.getOrDefault(account, Spending.Cost.NONE);
            ZonedDateTime renews = account.per().end(now, zone).atZone(zone);
            if (budget.processorHours() != null) {
                lines.add(new Line(
                        account,
                        "processor_hours",
                        budget.processorHours(),
                        spent.processors() / HOUR,
                        kept.processors() / HOUR,
                        renews));
            }
            if (budget.gpuHours() != null) {
                lines.add(new Line(
                        account, "gpu_hours", budget.gpuHours(), spent.gpus() / HOUR, kept.gpus() / HOUR, renews));
            }
        }
        return lines;
    }

    /** A running job has its whole walltime set aside, or without one, its time so far. */
    private static Map<Budget.Account, Spending.Cost> kept(State state, Instant now) {
        var kept = new HashMap<Budget.Account, Spending.Cost>();
        for (Job job : state.jobsUnderWay()) {
            Attempt attempt = requireNonNull(job.attempt());
            Resources asked = job.spec().resources();
            Instant planned = asked.walltime() == null ? now : attempt.started().plus(asked.walltime());
            Instant end = attempt.stranded() && planned.isAfter(now) ? now : planned;
            for (Budget budget : Spending.payers(
                    state.site(), job.owner(), job.spec().labels().project())) {
                Instant from = Collections.max(List.of(
                        attempt.started(),
                        budget.account().per().start(now, state.site().zone())));
                kept.merge(budget.account(), Spending.Cost.of(asked, Duration.between(from, end)), Spending.Cost::plus);
            }
        }
        return kept;
    }

    private static Export<Line> export() {
        return new Export<>(List.of(
                column("kind", line -> word(line.account().kind())),
                column("name", line -> line.account().name()),
                column("per", line -> word(line.account().per())),
                column("unit", Line::unit),
                column("limit", line -> Export.rounded(line.limit())),
                column("spent", line -> Export.rounded(line.spent())),
                column("kept", line -> Export.rounded(line.kept())),
                column("left", line -> Export.rounded(line.left())),
                column("renews", line -> line.renews().toInstant().toString())));
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
