package symq.model.resource;

import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.text.Names;

/**
 * Keeps a whole job to some fields.
 *
 * @param fields by name; none for any
 * @param machineClass null for any
 * @param hosts the only ones that it may use; none for any
 */
public record Confinement(
        List<String> fields,
        @Nullable String machineClass,
        Features features,
        List<String> hosts,
        List<String> excludedHosts) {
    public static final Confinement ANYWHERE = new Confinement(List.of(), null, Features.any(), List.of(), List.of());

    private static final int NAMES_SHOWN = 8;

    /** Hosts are kept sorted, since a plan looks each field's up in them. */
    public Confinement {
        hosts = sorted(hosts);
        excludedHosts = sorted(excludedHosts);
    }

    private static List<String> sorted(List<String> names) {
        return names.isEmpty() ? List.of() : names.stream().sorted().toList();
    }

    public Confinement toFields(List<String> named, @Nullable String ofClass) {
        return new Confinement(named, ofClass, features, hosts, excludedHosts);
    }

    public Confinement withFields(List<String> named) {
        return toFields(named, machineClass);
    }

    public Confinement withFeatures(Features needed) {
        return new Confinement(fields, machineClass, needed, hosts, excludedHosts);
    }

    public Confinement withHosts(List<String> only) {
        return new Confinement(fields, machineClass, features, only, excludedHosts);
    }

    public Confinement withExcludedHosts(List<String> never) {
        return new Confinement(fields, machineClass, features, hosts, never);
    }

    public boolean isAnywhere() {
        return equals(ANYWHERE);
    }

    public boolean admits(Location field) {
        return (fields.isEmpty() || fields.contains(field.name()))
                && (machineClass == null || machineClass.equals(field.machineClass()))
                && (hosts.isEmpty() || Collections.binarySearch(hosts, field.host()) >= 0)
                && (excludedHosts.isEmpty() || Collections.binarySearch(excludedHosts, field.host()) < 0)
                && (features.isAny() || features.metBy(field.features()));
    }

    /** For messages: "fields a, b of class smp". */
    public String describe() {
        return (fields.size() == 1 ? "field" : "fields")
                + (fields.isEmpty() ? "" : " " + Names.some(fields, NAMES_SHOWN))
                + (machineClass == null ? "" : " of class " + machineClass)
                + (features.isAny() ? "" : " with " + Names.brief(features.text()))
                + (hosts.isEmpty() ? "" : " on " + Names.some(hosts, NAMES_SHOWN))
                + (excludedHosts.isEmpty() ? "" : " not on " + Names.some(excludedHosts, NAMES_SHOWN));
    }
}
