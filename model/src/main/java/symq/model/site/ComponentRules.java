package symq.model.site;

import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.job.Component;

/**
 * What the site file says about placing component applications.
 *
 * @param bandwidth bytes per second between clusters; null if transfers are to count as free
 * @param preferences null for {@link #USUAL_PREFERENCES}
 */
public record ComponentRules(
        @Nullable Long bandwidth, @Nullable List<Preference> preferences) {
    public static final ComponentRules USUAL = new ComponentRules(null, null);

    private static final List<Component.Granularity> LARGE =
            List.of(Component.Granularity.COARSE, Component.Granularity.MEDIUM);
    private static final List<Component.Granularity> FINE = List.of(Component.Granularity.FINE);

    private static final List<Preference> USUAL_PREFERENCES = List.of(
            new Preference(List.of(), List.of(), List.of("Cell", "GPU"), false, List.of("workstation")),
            new Preference(LARGE, List.of("OpenMP"), List.of(), null, List.of("multicore", "smp")),
            new Preference(LARGE, List.of("Cell"), List.of(), null, List.of("vector", "smp")),
            new Preference(LARGE, List.of(), List.of(), null, List.of("smp")),
            new Preference(FINE, List.of("PowerPC"), List.of(), null, List.of("vector", "smp")),
            new Preference(FINE, List.of(), List.of(), null, List.of("multicore", "smp")));

    /**
     * A row of the rule table. An empty list, or a null, matches every component.
     *
     * @param paradigms it must use one of these
     * @param except and none of these
     * @param classes best first; each is tried when those before it are busy
     */
    public record Preference(
            List<Component.Granularity> granularities,
            List<String> paradigms,
            List<String> except,
            @Nullable Boolean urgent,
            List<String> classes) {
        boolean matches(Component component) {
            return (granularities.isEmpty() || granularities.contains(component.granularity()))
                    && (paradigms.isEmpty() || paradigms.stream().anyMatch(component::uses))
                    && except.stream().noneMatch(component::uses)
                    && (urgent == null || urgent == component.urgent());
        }
    }

    public static ComponentRules of(Site site) {
        return requireNonNullElse(site.componentRules(), USUAL);
    }

    /** The classes of the first row that matches. A row about urgency goes ahead of the next match, not instead. */
    public List<String> classesFor(Component component) {
        var classes = new LinkedHashSet<String>();
        for (Preference row : requireNonNullElse(preferences, USUAL_PREFERENCES)) {
            if (row.matches(component)) {
                classes.addAll(row.classes());
                if (row.urgent() == null) {
                    break;
                }
            }
        }
        return List.copyOf(classes);
    }

    /** For data that goes from one cluster to another. */
    public double transferSeconds(long bytes) {
        return bandwidth == null ? 0 : (double) bytes / bandwidth;
    }

    /** Fields with neither a cluster nor a class make one cluster together. */
    public static String clusterOf(Field field) {
        return requireNonNullElse(field.spec().traits().cluster(), classOf(field));
    }

    /** Empty for none. */
    public static String classOf(Field field) {
        return requireNonNullElse(field.spec().traits().machineClass(), "");
    }

    public static double speedOf(Field field) {
        return requireNonNullElse(field.spec().traits().speed(), 1.0);
    }
}
