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
        var occupancy = new Occupancy(fields.stream().map(Spot::of).toList());
        var playout = new Playout(application, rules, occupancy, new Costs(application, rules, List.of()));
        Search.Result result = Search.whole(playout, MOST_EFFORT);
        List<Placed> placed = result.stays().stream()
                .sorted(Comparator.comparingInt(Stay::component))
                .map(stay -> new Placed(
                        application.component(stay.component()),
                        occupancy.spotsOf(stay.parts()).stream()
                                .map(Spot::field)
                                .toList(),
                        stay.start(),
                        stay.end() - stay.start()))
                .toList();
        return placed.isEmpty()
                ? Optional.empty()
                : Optional.of(new Forecast(placed, result.seconds(), result.exhaustive()));
    }
}
