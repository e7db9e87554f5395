package symq.planner.scheduling;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.event.Event;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.KeptRoom;
import symq.model.job.Preemption;
import symq.model.outcome.Cause;
import symq.model.outcome.MadeWayFor;
import symq.model.outcome.Setback;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;
import symq.model.state.State;
import symq.planner.rules.PreemptionRules;

/**
 * What to do now. Each host's actions may be committed without any other's.
 *
 * @param nextChange when the plan could change with no event; null if only an event can change it
 */
public record Plan(List<Action> actions, @Nullable Instant nextChange) {
    public sealed interface Action {
        JobId job();

        /** The host whose steward commits it. */
        String host();

        /** None if the state has moved on so far that it no longer applies. */
        List<Event> events(State state, String manager);
    }

    public List<Start> starts() {
        return actions.stream()
                .filter(Start.class::isInstance)
                .map(Start.class::cast)
                .toList();
    }

    /** Whether a job goes first because it has waited too long. */
    public enum Turn {
        NONE,
        OWNERS,
        /** It does, but an older job of its owner's still waits for a shared pool, and must not be set back by this one. */
        NOBODYS;

        private List<Event> takenBy(Job job) {
            return this == NONE
                    ? List.of()
                    : List.of(new Event.TurnTaken(this == OWNERS ? job.owner().uid() : Event.TurnTaken.NOBODY));
        }
    }

    /** @param slices in chunk order; the script runs in the first one's field */
    public record Start(JobId job, String queue, List<Slice> slices, Turn turn) implements Action {
        @Override
        public String host() {
            return slices.getFirst().host();
        }

        /** None if the job has gone, as when another of its set has just started, or if its site-wide resources have. */
        @Override
        public List<Event> events(State state, String manager) {
            Job waiting = state.jobOrTask(job).orElse(null);
            if (waiting == null || !hasSiteWide(state, waiting)) {
                return List.of();
            }
            var events = new ArrayList<Event>();
            Attempt stranded = waiting.attempt();
            if (stranded != null) {
                if (!state.site().rerunsOnSilence(waiting.queue())) {
                    // The site has changed its mind, and the host's steward has yet to reinstate the attempt.
                    return List.of();
                }
                var reason = new Cause.HostSilent(stranded.primary().host());
                events.add(new Event.Requeued(stranded.id(), new Setback(reason, true)));
            }
            events.add(new Event.Started(new AttemptId(job, waiting.attempts() + 1), slices, manager, queue));
            events.addAll(turn.takenBy(waiting));
            return events;
        }

        /** No host would refuse a start for want of a licence, so a plan of an earlier state must not be trusted with one. */
        private static boolean hasSiteWide(State state, Job waiting) {
            Amounts asked = waiting.spec().resources().siteWide();
            if (asked.none()) {
                return true;
            }
            Amounts free = state.site().catalog().siteWide().minus(state.siteWideInUse());
            return asked.fitsIn(waiting.attempt() == null ? free : free.plus(asked));
        }
    }

    /** One attempt makes way. By itself, it is for a mode, or for a job that is to resume. */
    public record Preempt(Event.Preempted event, String host) implements Action {
        static Preempt of(Job job, MadeWayFor occasion, Preemption.Manner manner, PreemptionRules rules) {
            Attempt attempt = requireNonNull(job.attempt());
            return new Preempt(
                    new Event.Preempted(attempt.id(), occasion, manner, rules.graceOf(job, manner)),
                    attempt.primary().host());
        }

        @Override
        public JobId job() {
            return event.attempt().job();
        }

        @Override
        public List<Event> events(State state, String manager) {
            return current(state, event.attempt())
                            .filter(PreemptionRules::isInPlace)
                            .isPresent()
                    ? List.of(event)
                    : List.of();
        }
    }

    /**
     * Has attempts make way, and keeps their room for a job.
     *
     * @param host the same for all of a plan's, since a job may be given what another's victim leaves over
     */
    public record MakeRoom(KeptRoom room, List<Preempt> victims, Turn turn, String host) implements Action {
        @Override
        public JobId job() {
            return room.job();
        }

        @Override
        public List<Event> events(State state, String manager) {
            Job waiting = state.jobOrTask(job()).filter(Job::wantsStart).orElse(null);
            if (waiting == null) {
                return List.of();
            }
            var events = new ArrayList<Event>();
            victims.forEach(victim -> events.addAll(victim.events(state, manager)));
            events.add(new Event.RoomKept(room));
            events.addAll(turn.takenBy(waiting));
            return events;
        }
    }

    /** The job can no longer start in the room that was kept for it. */
    public record ReleaseRoom(JobId job, String host) implements Action {
        @Override
        public List<Event> events(State state, String manager) {
            return state.keptRooms().containsKey(job) ? List.of(new Event.RoomReleased(job)) : List.of();
        }
    }

    /** An attempt that was suspended to make way gets its processors back. */
    public record Resume(AttemptId attempt, String host) implements Action {
        @Override
        public JobId job() {
            return attempt.job();
        }

        @Override
        public List<Event> events(State state, String manager) {
            return current(state, attempt).filter(Attempt::lendsProcessors).isPresent()
                    ? List.of(new Event.Resumed(attempt))
                    : List.of();
        }
    }

    private static Optional<Attempt> current(State state, AttemptId id) {
        return state.job(id.job())
                .map(Job::attempt)
                .filter(attempt -> attempt.id().equals(id));
    }
}
