package symq.planner.rules;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import symq.model.agenda.Reservation;
import symq.model.job.Job;
import symq.model.resource.Resources;
import symq.model.state.State;

/** Keeps a reservation's jobs inside it, in time and in place, and other jobs out of it. */
final class ReservationGate implements Gate {
    private final State state;
    private final Instant now;
    private final List<Reservation> live;
    private final Map<String, ReservedRoom> byQueue = new HashMap<>();

    ReservationGate(State state, Instant now) {
        this.state = state;
        this.now = now;
        live = state.agenda().reservations().stream()
                .filter(reservation -> reservation.end().isAfter(now))
                .toList();
    }

    @Override
    public Verdict judge(Job job) {
        if (state.agenda().reservations().isEmpty()) {
            return Verdict.ANYWHERE;
        }
        Resources request = job.spec().resources();
        Duration walltime = request.walltime();
        Instant end = walltime == null ? Instant.MAX : now.plus(walltime);
        Reservation home = state.agenda().behind(job.queue()).orElse(null);
        if (home != null && now.isBefore(home.start())) {
            return Verdict.closed(new WaitReason.ReservationNotBegun(home), home.start());
        }
        if (home != null && !now.isBefore(home.end())) {
            return Verdict.closed(new WaitReason.ReservationOver(home), null);
        }
        if (home != null && walltime != null && end.isAfter(home.end())) {
            return Verdict.closed(new WaitReason.OutlastsReservation(home), null);
        }
        return byQueue.computeIfAbsent(
                        job.queue(), queue -> new ReservedRoom(state, now, queue, home, obstaclesTo(home)))
                .judge(request, end);
    }

    @Override
    public @Nullable Instant nextChange() {
        return live.stream()
                .map(reservation -> reservation.start().isAfter(now) ? reservation.start() : reservation.end())
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    /** Reservations share nothing that they hold. But maintenance may overlap one, and its jobs may want what it holds none of. */
    private List<Reservation> obstaclesTo(@Nullable Reservation home) {
        if (home == null) {
            return live;
        }
        return live.stream()
                .filter(other ->
                        other.number() != home.number() && other.start().isBefore(home.end()))
                .toList();
    }
}
