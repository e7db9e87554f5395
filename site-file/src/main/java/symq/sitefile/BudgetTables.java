package symq.sitefile;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import symq.model.resource.Amounts;
import symq.model.site.Budget;

/** Reads the {@code [[budget]]} tables. */
final class BudgetTables {
    private static final int MOST_BUDGETS = 10_000;
    private static final String HOURS = "resource_hours";

    private BudgetTables() {}

    static List<Budget> read(Table top, ResourceTables resources) {
        Map<Budget.Account, Integer> lines = new HashMap<>();
        List<Budget> budgets = new ArrayList<>();
        for (Table table : top.tables("budget", MOST_BUDGETS)) {
            TableKeys.BUDGET.check(table);
            Map<String, Double> hours = resources.each(table, HOURS, Table::hours);
            ResourceTables.merge(
                    table, HOURS, hours, Amounts.PROCESSORS, "processor_hours", table.hours("processor_hours"));
            ResourceTables.merge(table, HOURS, hours, Amounts.GPUS, "gpu_hours", table.hours("gpu_hours"));
            if (!table.has("processor_hours") && !table.has("gpu_hours") && table.sizeOf(HOURS) == 0) {
                table.refuse(
                        "processor_hours",
                        "this budget limits nothing",
                        "add processor_hours or gpu_hours, or resource_hours");
            }
            account(table).ifPresent(account -> {
                Integer earlier = lines.putIfAbsent(account, table.lineOf("per"));
                if (earlier != null) {
                    table.refuse(
                            "per",
                            "%s already has a budget for this period, on line %d".formatted(account.name(), earlier),
                            "make one table of the two");
                }
                budgets.add(new Budget(account, hours));
            });
        }
        return List.copyOf(budgets);
    }

    private static Optional<Budget.Account> account(Table table) {
        Budget.Period per = table.choice("per", Budget.Period.class);
        if (!table.has("per")) {
            table.refuse("per", "this budget has no period", "add per = \"day\", \"week\" or \"month\"");
        }
        List<Budget.Kind> kinds = Stream.of(Budget.Kind.values())
                .filter(kind -> table.has(Table.word(kind)))
                .toList();
        if (kinds.size() != 1) {
            table.refuse("project", "a budget is for one user, group or project", "give exactly one of those keys");
            return Optional.empty();
        }
        String name = table.text(Table.word(kinds.getFirst()));
        return name == null || per == null
                ? Optional.empty()
                : Optional.of(new Budget.Account(kinds.getFirst(), name, per));
    }
}
