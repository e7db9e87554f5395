package symq.cli.usage;

import static symq.cli.usage.Export.column;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import symq.accounting.Units;
import symq.cli.Caller;
import symq.model.site.Budget;
import symq.model.site.Catalog;
import symq.model.state.Spending;
import symq.model.state.State;
import symq.planner.rules.BudgetStanding;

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
            grid.add(List.of("KIND", "NAME", "PER", "UNIT"), List.of("LIMIT", "SPENT", "KEPT", "LEFT", "RENEWS"));
            for (Line line : lines) {
                Budget.Account account = line.account();
                grid.add(
                        List.of(word(account.kind()), account.name(), word(account.per()), line.unit()),
                        List.of(
                                Grid.decimal(line.limit()),
                                Grid.decimal(line.spent()),
                                Grid.decimal(line.kept()),
                                Grid.decimal(line.left()),
                                line.renews().toLocalDate().toString()));
            }
            grid.print(caller);
        }
    }

    private static List<Line> lines(State state, Instant now) {
        ZoneId zone = state.site().zone();
        Catalog catalog = state.site().catalog();
        var standing = new BudgetStanding(state, now);
        var lines = new ArrayList<Line>();
        for (Budget budget : state.site().budgets()) {
            Budget.Account account = budget.account();
            Spending.Cost spent = standing.spent(account);
            Spending.Cost kept = standing.kept(account);
            ZonedDateTime renews = account.per().end(now, zone).atZone(zone);
            budget.hours().forEach((resource, limit) -> {
                double hour = HOUR * catalog.chargingUnit(resource);
                String unit = Units.singular(resource) + (catalog.isSize(resource) ? "_gb_hours" : "_hours");
                lines.add(new Line(account, unit, limit, spent.in(resource) / hour, kept.in(resource) / hour, renews));
            });
        }
        return lines;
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
