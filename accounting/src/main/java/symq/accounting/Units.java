package symq.accounting;

import symq.model.resource.Amounts;
import symq.model.site.Catalog;

/** The units in which people and budgets count the time that resources are held. */
public final class Units {
    private static final double GIGABYTE = 1L << 30;

    private Units() {}

    /** A gigabyte of a size, and one piece of anything else. */
    public static double of(String resource, Catalog catalog) {
        return catalog.isSize(resource) ? GIGABYTE : 1;
    }

    /** As in "processor hours". */
    public static String singular(String resource) {
        return switch (resource) {
            case Amounts.PROCESSORS -> "processor";
            case Amounts.GPUS -> "gpu";
            default -> resource;
        };
    }
}
