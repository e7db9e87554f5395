package symq.cli.slurm.view;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import symq.model.agenda.Reservation;
import symq.model.resource.Slice;
import symq.model.text.OsText;

/** A reservation or a maintenance window as Slurm shows one. */
public final class ReservationText {
    private ReservationText() {}

    /** The name that it was given, or else its id. A job may ask for it by either. */
    public static String name(Reservation reservation) {
        return OsText.printable(Objects.requireNonNullElse(reservation.name(), reservation.id()));
    }

    public static boolean isCalled(Reservation reservation, String given) {
        return given.equals(reservation.id()) || given.equals(reservation.name());
    }

    public static List<String> hosts(Reservation reservation) {
        return reservation.forMaintenance()
                ? reservation.hosts()
                : reservation.slices().stream().map(Slice::host).distinct().toList();
    }

    public static String state(Reservation reservation, Instant now) {
        return reservation.covers(now) ? "ACTIVE" : "INACTIVE";
    }

    public static String duration(Reservation reservation) {
        return Durations.full(Duration.between(reservation.start(), reservation.end()));
    }
}
