package symq.planner.admission;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import symq.model.JobId;
import symq.model.Limits;
import symq.model.User;
import symq.model.agenda.Reservation;
import symq.model.event.Event;
import symq.model.job.Job;
import symq.model.job.JobSpec;
import symq.model.request.Reason;
import symq.model.resource.Amounts;
import symq.model.state.Decision;
import symq.model.state.Draft;
import symq.model.state.State;
import symq.planner.placement.Footprint;

/** Admits jobs to a reservation's queue, and ends them with it. */
final class ReservedJobs {
    private ReservedJobs() {}

    static List<Reason> objections(State state, Reservation reservation, User owner, JobSpec spec) {
        String id = reservation.id();
        if (!reservation.admits(owner)) {
            return List.of(new Reason.NotReservationUser(id, reservation.owner().name()));
        }
        var reasons = new ArrayList<Reason>();
        Instant earliest = Collections.max(List.of(
                state.time(),
                reservation.start(),
                requireNonNullElse(spec.demand().notBefore(), Instant.MIN)));
        Duration left = Duration.between(earliest, reservation.end());
        Duration walltime = spec.resources().walltime();
        if (!left.isPositive()) {
            reasons.add(new Reason.Blocked(Reason.Obstacle.RESERVATION_ENDS_FIRST, id));
        } else if (walltime != null && walltime.compareTo(left) >= 0) {
            // A job starts a moment after its reservation does, so one of just the same length never would.
            reasons.add(new Reason.OutlastsReservation(id, walltime, left));
        }
        Amounts asked = spec.resources().siteWide();
        // What the reservation holds none of comes from the common pool.
        reservation.siteWide().declared().forEach((name, held) -> {
            if (asked.get(name) > held) {
                reasons.add(new Reason.OverCap(
                        id, name, asked.get(name), held, state.site().catalog().isSize(name)));
            }
        });
        misfit(state, reservation, spec).ifPresent(reasons::add);
        return reasons;
    }

    static Optional<Reason> misfit(State state, Reservation reservation, JobSpec spec) {
        return Footprint.holds(state.machine(), reservation, spec.resources())
                ? Optional.empty()
                : Optional.of(new Reason.Blocked(Reason.Obstacle.RESERVATION_TOO_SMALL, reservation.id()));
    }

    static Decision cancel(State state, User sender, String id) {
        return state.agenda()
                .reservation(id)
                .map(reservation -> Decision.of(
                        end(state, reservation, sender.name(), sender.name() + " with " + reservation.title())))
                .orElseGet(() -> Reasons.refuse(Reasons.unknown(Reason.Noun.RESERVATION, id, List.of())));
    }

    static List<Event> expire(State state, Reservation reservation) {
        String by = "the end of " + reservation.title();
        return end(state, reservation, by, by);
    }

    /** @param deleter follows "deleted by" in its jobs' comments */
    private static List<Event> end(State state, Reservation reservation, String by, String deleter) {
        List<JobId> jobs = reservation.forMaintenance()
                ? List.of()
                : state.jobs().stream()
                        .filter(job -> job.queue().equals(reservation.id()))
                        .map(Job::id)
                        .toList();
        var draft = new Draft(state);
        var authority = new User(state.owner().uid(), deleter);
        for (int from = 0; from < jobs.size(); from += Limits.JOBS_PER_REQUEST) {
            List<JobId> batch = jobs.subList(from, Math.min(jobs.size(), from + Limits.JOBS_PER_REQUEST));
            draft.addAll(new JobRequests(draft.state(), authority)
                    .delete(batch, false)
                    .events());
        }
        draft.add(new Event.Unbooked(reservation.id(), by));
        return draft.events();
    }
}
