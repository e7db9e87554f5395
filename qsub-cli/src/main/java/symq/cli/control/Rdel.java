package symq.cli.control;

import java.util.List;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Failure;
import symq.cli.command.ReservationIds;
import symq.cli.command.Syntax;
import symq.model.agenda.Reservation;
import symq.model.request.Refusal;
import symq.model.request.Request;

/** Deletes reservations and maintenance windows. */
public final class Rdel {
    public static final Syntax SYNTAX = Syntax.of(
                    "pbs_rdel", "pbs_rdel ID...", "Deletes reservations and their jobs. For operators.")
            .examples("pbs_rdel R13")
            .build();

    private Rdel() {}

    public static int run(Caller caller, Cluster cluster) {
        return SYNTAX.run(caller, arguments -> {
            if (arguments.operands().isEmpty()) {
                throw Failure.usage("give a reservation's id");
            }
            return Failure.tryEach(
                    caller, arguments.operands(), operand -> delete(cluster, ReservationIds.find(cluster, operand)));
        });
    }

    private static void delete(Cluster cluster, Reservation reservation) {
        List<Refusal> refusals =
                cluster.ask(new Request.CancelReservation(reservation.id())).refusals();
        if (!refusals.isEmpty()) {
            throw Failure.of(refusals.getFirst());
        }
    }
}
