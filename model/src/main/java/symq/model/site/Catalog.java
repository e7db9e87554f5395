package symq.model.site;

import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import symq.model.resource.Amounts;
import symq.model.resource.Misfit;

/**
 * The words that a site gives a meaning to, besides its queues, features and groups.
 *
 * @param ignored other sites' resources, which a job may name to no effect
 * @param qos the only ones that a job may name; none for any
 */
public record Catalog(List<ResourceSpec> resources, List<String> ignored, List<String> qos) {
    public static final Catalog EMPTY = new Catalog(List.of(), List.of(), List.of());

    public Optional<ResourceSpec> resource(String name) {
        return resources.stream()
                .filter(resource -> resource.name().equals(name))
                .findFirst();
    }

    /** Whether the resource, built in or declared, is counted in bytes. */
    public boolean isSize(String name) {
        return name.equals(Amounts.MEMORY)
                || resource(name)
                        .filter(resource -> resource.unit() == ResourceSpec.Unit.BYTES)
                        .isPresent();
    }

    /** How much of the resource people and budgets count hours of: a gigabyte of a size, and one piece of anything else. */
    public double chargingUnit(String name) {
        return isSize(name) ? 1 << 30 : 1;
    }

    public Misfit.Quantity quantity(String name, long amount) {
        return new Misfit.Quantity(name, amount, isSize(name));
    }

    /** All that there is of the resources that are counted over the whole site. */
    public Amounts siteWide() {
        var totals = new HashMap<String, Long>();
        resources.stream()
                .filter(ResourceSpec::isSiteWide)
                .forEach(resource -> totals.put(resource.name(), resource.count()));
        return Amounts.of(totals);
    }
}
