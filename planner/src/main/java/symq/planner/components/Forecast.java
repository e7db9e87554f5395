package symq.planner.components;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import symq.model.job.Application;
import symq.model.job.Component;
import symq.model.site.ComponentRules;
import symq.model.site.Field;

/**
 * Where an application would run on an idle site, and for how long.
 *
 * @param components in the application's order
 * @param exhaustive false if the search ran out of effort, so that a quicker placement may exist
 */
public record Forecast(List<Placed> components, double seconds, boolean exhaustive) {
    private static final long MOST_EFFORT = 3_000_000;

    /** @param start in seconds from the application's */
    public record Placed(Component component, List<Field> fields, double start, double seconds) {}

    /** Empty if some component fits nowhere. */
    public static Optional<Forecast> of(Application application, List<Field> fields, ComponentRules rules) {
        var occupancy = new Occupancy(fields.stream().map(FieldProfile::of).toList());
        var schedule = new PartialSchedule(application, rules, occupancy, new CostModel(application, rules, List.of()));
        ScheduleSearch.Result result = ScheduleSearch.whole(schedule, MOST_EFFORT);
        List<Placed> placed = result.runs().stream()
                .sorted(Comparator.comparingInt(ComponentRun::component))
                .map(run -> new Placed(
                        application.component(run.component()),
                        occupancy.profilesOf(run.parts()).stream()
                                .map(FieldProfile::field)
                                .toList(),
                        run.start(),
                        run.end() - run.start()))
                .toList();
        return placed.isEmpty()
                ? Optional.empty()
                : Optional.of(new Forecast(placed, result.seconds(), result.exhaustive()));
    }
}
