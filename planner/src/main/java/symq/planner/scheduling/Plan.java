package symq.planner.scheduling;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.event.Event;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.outcome.Cause;
import symq.model.outcome.Setback;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;
import symq.model.state.State;

/**
 * What to do now. No action leans on another, so any of them may be committed without the rest.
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
        NOBODYS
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
            if (turn != Turn.NONE) {
                events.add(new Event.TurnTaken(
                        turn == Turn.OWNERS ? waiting.owner().uid() : Event.TurnTaken.NOBODY));
            }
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
}
