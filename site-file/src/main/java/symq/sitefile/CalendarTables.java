package symq.sitefile;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.calendar.Window;
import symq.model.site.CalendarRule;
import symq.model.site.FieldSpec;
import symq.model.site.Mode;
import symq.model.site.Policy;
import symq.model.text.Spelling;

/** Reads the {@code [mode.NAME]} and {@code [[calendar]]} tables. */
final class CalendarTables {

    private static final int MOST_RULES = 1000;

    private CalendarTables() {}

    static List<Mode> modes(Table top, List<FieldSpec> fields, ResourceTables resources) {
        var shared = new QueueTables(fields);
        return top.named("mode", "[mode.NAME]", "a mode", (name, table) -> mode(name, table, shared, resources));
    }

    private static Mode mode(String name, Table table, QueueTables shared, ResourceTables resources) {
        TableKeys.MODE.check(table);
        return new Mode(
                name,
                table.choice("policy", Policy.class),
                requireNonNullElse(QueueTables.priority(table), 0),
                shared.fields(table),
                requireNonNullElse(table.flag("closed"), false),
                requireNonNullElse(table.flag("overrun"), false),
                QueueTables.perJob(table, resources),
                QueueTables.perUser(table, resources),
                requireNonNullElse(table.flag("vacate"), false));
    }

    static List<CalendarRule> rules(Table top, List<Mode> modes) {
        Set<String> known = Stream.concat(modes.stream(), Stream.of(Mode.DEFAULT))
                .map(Mode::name)
                .collect(Collectors.toSet());
        return top.tables("calendar", MOST_RULES).stream()
                .map(table -> rule(table, known))
                .toList();
    }

    private static CalendarRule rule(Table table, Set<String> modes) {
        TableKeys.CALENDAR.check(table);
        String mode = table.name("mode");
        if (!table.has("mode")) {
            table.refuse("mode", "this rule names no mode", "add mode = \"NAME\"");
        } else if (mode != null && !modes.contains(mode)) {
            table.refuse(
                    "mode",
                    "unknown mode " + Problems.quote(mode),
                    Spelling.suggestion(mode, modes).orElse("declare it with [mode." + mode + "]"));
        }
        var rule = new CalendarRule(
                requireNonNullElse(mode, ""),
                table.text("cron"),
                table.text("days"),
                table.text("hours"),
                NameLists.some(table, "dates", table.dates("dates")),
                table.dates("except"),
                NameLists.someUsers(table),
                NameLists.someGroups(table));
        if (table.takesMoreProblems()) {
            Window.faultsOf(rule).forEach(fault -> table.refuse(fault.key(), fault.message()));
        }
        return rule;
    }
}
