package symq.planner.scheduling;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.Preemption;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;
import symq.model.state.State;

/** A suspension makes a job end later, and all that time it keeps what it does not lend. This says when that harms nobody. */
final class SuspensionCheck {
    private final State state;
    private final Instant now;
    private final boolean concernsSite;
    private final List<Candidate> ahead = new ArrayList<>();

    SuspensionCheck(State state, Instant now) {
        this.state = state;
        this.now = now;
        concernsSite = state.site().queues().stream()
                .anyMatch(queue -> queue.givingWay().manner() == Preemption.Manner.SUSPEND);
    }

    /** The job is booked, and no later one may delay it. */
    void book(Candidate waiting) {
        if (concernsSite
                && !waiting.request().total().with(Amounts.PROCESSORS, 0).none()) {
            ahead.add(waiting);
        }
    }

    /** What the answers for this job depend on. Those for jobs of equal circumstances are the same. */
    record Circumstances(int booked, @Nullable Duration walltime) {}

    Circumstances circumstancesOf(Job urgent) {
        boolean timed = concernsSite && !state.agenda().reservations().isEmpty();
        return new Circumstances(ahead.size(), timed ? urgent.spec().resources().walltime() : null);
    }

    boolean allows(Job victim, Job urgent) {
        Attempt attempt = requireNonNull(victim.attempt());
        return ahead.stream().noneMatch(waiting -> needsWhatItKeeps(waiting, victim, attempt))
                && !wouldMeetReservation(victim, attempt, urgent);
    }

    private boolean needsWhatItKeeps(Candidate waiting, Job victim, Attempt attempt) {
        Amounts needed = waiting.request().total();
        return !victim.spec().resources().siteWide().named(needed).none()
                || attempt.slices().stream()
                        .anyMatch(slice -> !slice.withoutProcessors()
                                        .amounts()
                                        .named(needed)
                                        .none()
                                && state.machine().fieldsOn(slice.host()).stream()
                                        .anyMatch(waiting::mayUse));
    }

    private boolean wouldMeetReservation(Job victim, Attempt attempt, Job urgent) {
        double end = Predictor.seconds(now)
                + RunTimes.walltimeOf(urgent)
                + RunTimes.walltimeOf(victim)
                - attempt.heldFor(now).toSeconds();
        return state.agenda().reservations().stream()
                .filter(reservation -> Predictor.seconds(reservation.start()) < end)
                .flatMap(reservation ->
                        Stream.concat(reservation.hosts().stream(), Slice.hostsOf(reservation.slices()).stream()))
                .anyMatch(host -> attempt.partOn(host).isPresent());
    }
}
