package symq.cli.command;

import java.util.Optional;
import java.util.stream.Stream;
import symq.cli.Cluster;
import symq.cli.wording.PbsError;
import symq.model.agenda.Reservation;
import symq.model.state.State;

/** The ways in which a command's operand names a reservation: {@code R13} or {@code 13}, with or without the site. */
public final class ReservationIds {
    private ReservationIds() {}

    /** @throws Failure if it names none */
    public static Reservation find(Cluster cluster, String operand) {
        return find(cluster.state(), operand)
                .or(() -> find(cluster.freshState(), operand))
                .orElseThrow(() -> JobLookup.about(PbsError.UNKNOWN_RESERVATION, operand));
    }

    private static Optional<Reservation> find(State state, String operand) {
        String site = "." + state.site().name();
        return state.agenda().reservations().stream()
                .filter(each -> Stream.of(each.id(), Long.toString(each.number()))
                        .flatMap(id -> Stream.of(id, id + site))
                        .anyMatch(operand.strip()::equalsIgnoreCase))
                .findFirst();
    }
}
