package symq.qmgr.listing;

import java.util.ArrayList;
import java.util.List;
import symq.cli.wording.ViolationWords;
import symq.model.agenda.Reservation;
import symq.model.state.State;
import symq.planner.placement.Footprint;

/** Names the reservations that hold more than the site in force has. */
public final class ShortReservations {
    private ShortReservations() {}

    /** A line for each. */
    public static List<String> in(State state) {
        var lines = new ArrayList<String>();
        for (Reservation reservation : state.agenda().reservations()) {
            List<String> lacking = Footprint.lacking(state, reservation).byName().entrySet().stream()
                    .map(some -> state.site().catalog().quantity(some.getKey(), some.getValue()))
                    .map(ViolationWords::quantity)
                    .toList();
            if (!lacking.isEmpty()) {
                lines.add("%s is short of %s on this site; give that back, or run pbs_rdel %s and book it again"
                        .formatted(reservation.title(), String.join(", ", lacking), reservation.id()));
            }
        }
        return lines;
    }
}
