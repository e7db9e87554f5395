package symq.planner.scheduling;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.event.Event;
import symq.model.job.Attempt;
import symq.model.job.AttemptId;
import symq.model.job.Cause;
import symq.model.job.Job;
import symq.model.job.JobId;
import symq.model.job.Setback;
import symq.model.resource.Slice;
import symq.model.state.State;

/**
 * The jobs to start now. No two starts overlap, so any of them may be committed without the others.
 *
 * @param nextChange when the plan could change with no event; null if only an event can change it
 */
public record Plan(List<Start> starts, @Nullable Instant nextChange) {
    /**
     * @param slices in chunk order; the script runs in the first one's field
     * @param overdue whether it goes first because it has waited too long
     */
    public record Start(JobId job, List<Slice> slices, boolean overdue) {
        /** None if the job has gone, as when another of its runone set has just started. */
        public List<Event> events(State state, String manager) {
            Job waiting = state.jobOrTask(job).orElse(null);
            if (waiting == null) {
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
            events.add(new Event.Started(new AttemptId(job, waiting.attempts() + 1), slices, manager));
            if (overdue) {
                events.add(new Event.TurnTaken(waiting.owner().uid()));
            }
            return events;
        }
    }
}
