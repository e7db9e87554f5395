package symq.cli.wording;

import java.util.Optional;
import java.util.stream.Collectors;
import symq.model.agenda.Reservation;
import symq.model.resource.Amounts;
import symq.model.site.Catalog;
import symq.model.state.State;
import symq.model.text.Names;
import symq.planner.placement.Shortfall;

/** Says what a reservation holds that the site no longer has. */
public final class ShortfallWords {
    private static final int IDS_SHOWN = 5;

    private ShortfallWords() {}

    /** "short of 1 matlab on this site beside R2"; empty if it lacks nothing. */
    public static Optional<String> of(State state, Reservation reservation) {
        Shortfall shortfall = Shortfall.of(state, reservation);
        if (shortfall.amounts().none()) {
            return Optional.empty();
        }
        String lacking = shortfall.amounts().byName().entrySet().stream()
                .map(some -> amount(some.getKey(), some.getValue(), state.site().catalog()))
                .collect(Collectors.joining(", "));
        return Optional.of("short of " + lacking + " on this site"
                + (shortfall.beside().isEmpty() ? "" : " beside " + Names.some(shortfall.beside(), IDS_SHOWN)));
    }

    /** A resource's unit goes with its declaration. */
    private static String amount(String resource, long amount, Catalog catalog) {
        return Amounts.BUILT_IN.contains(resource) || catalog.resource(resource).isPresent()
                ? ViolationWords.quantity(catalog.quantity(resource, amount))
                : "all its " + resource;
    }
}
