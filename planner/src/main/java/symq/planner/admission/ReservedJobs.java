package symq.planner.admission;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import symq.model.Limits;
import symq.model.User;
import symq.model.agenda.Reservation;
import symq.model.event.Event;
import symq.model.job.Job;
import symq.model.job.JobId;
import symq.model.job.JobSpec;
import symq.model.request.Refusal;
import symq.model.state.Decision;
import symq.model.state.Draft;
import symq.model.state.State;
import symq.model.text.Times;
import symq.planner.placement.Footprint;

/** Admits jobs to a reservation's queue, and ends them with it. */
final class ReservedJobs {
    private ReservedJobs() {}

    /** Empty for a job of any other queue. */
    static Optional<Refusal> problemWith(State state, User sender, JobSpec spec) {
        return spec.demand().queues().stream()
                .findFirst()
                .flatMap(state.agenda()::behind)
                .flatMap(reservation -> reservation.admits(sender)
                        ? whyNever(state, reservation, spec).map(why -> Refusal.of(Refusal.Code.OVER_LIMIT, why))
                        : Optional.of(Refusal.of(
                                Refusal.Code.UNAUTHORIZED,
                                "%s is for %s and the users that pbs_rstat -f lists"
                                        .formatted(
                                                reservation.title(),
                                                reservation.owner().name()))));
    }

    private static Optional<String> whyNever(State state, Reservation reservation, JobSpec spec) {
        Instant earliest = Collections.max(List.of(
                state.time(),
                reservation.start(),
                requireNonNullElse(spec.demand().notBefore(), Instant.MIN)));
        Duration left = Duration.between(earliest, reservation.end());
        Duration walltime = spec.resources().walltime();
        if (!left.isPositive()) {
            return Optional.of(reservation.title() + " ends before the job could start");
        }
        // A job starts a moment after its reservation does, so one of just the same length never would.
        if (walltime != null && walltime.compareTo(left) >= 0) {
            return Optional.of("walltime=%s, but %s has %s left for it; ask for less, or give no walltime"
                    .formatted(Times.format(walltime), reservation.title(), Times.format(left)));
        }
        return Footprint.holds(state.machine(), reservation, spec.resources())
                ? Optional.empty()
                : Optional.of("it does not fit what %s holds; see pbs_rstat -f %s"
                        .formatted(reservation.title(), reservation.id()));
    }

    static Decision cancel(State state, User sender, String id) {
        return state.agenda()
                .reservation(id)
                .map(reservation -> Decision.of(
                        end(state, reservation, sender.name(), sender.name() + " with " + reservation.title())))
                .orElseGet(() -> Decision.refused(Refusal.Code.UNKNOWN_RESERVATION, Submissions.brief(id)));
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
