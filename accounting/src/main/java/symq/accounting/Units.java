package symq.accounting;

import symq.model.resource.Amounts;

/** Names the units in which people and budgets count the time that resources are held. */
public final class Units {

    private Units() {}

    /** As in "processor hours". */
    public static String singular(String resource) {
        return switch (resource) {
            case Amounts.PROCESSORS -> "processor";
            case Amounts.GPUS -> "gpu";
            default -> resource;
        };
    }
}
