package symq.spool.ledger;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import symq.model.AttemptId;
import symq.model.event.Event;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.Preemption;
import symq.model.outcome.Cause;
import symq.model.outcome.Setback;
import symq.model.state.Snapshot;

/** Stands in for the entries before the history's base, for readers that derive their records from events alone. */
final class BaseEvents {
    private BaseEvents() {}

    /** The site and mode in force at the base. */
    static Journal.Item settings(Checkpoints.Checkpoint base) {
        Snapshot state = base.state();
        return new Journal.Item(
                base.link(),
                state.time(),
                List.of(
                        Event.SiteApplied.fromFile(
                                state.site(), state.founding().owner().name()),
                        new Event.ModeForced(state.forcedMode(), null)));
    }

    /** Events that bring the base's live jobs into being. Only the last item has the base's link. */
    static List<Journal.Item> of(Checkpoints.Checkpoint base) {
        Snapshot state = base.state();
        Journal.Item settings = settings(base);
        Instant earliest = state.jobs().stream()
                .map(Job::submitted)
                .min(Comparator.naturalOrder())
                .orElse(state.time());
        var items = new ArrayList<Journal.Item>();
        items.add(new Journal.Item(
                Link.ORIGIN,
                earliest,
                List.of(state.founding(), settings.events().getFirst())));
        for (Job job : state.jobs()) {
            if (!job.id().isTask()) {
                boolean held = !job.holds().isEmpty();
                var submitted = new Event.Submitted(job.id(), job.owner(), job.spec(), job.payload(), held);
                items.add(new Journal.Item(Link.ORIGIN, job.submitted(), List.of(submitted)));
            }
        }
        for (Job job : state.jobs()) {
            var first = new AttemptId(job.id(), 1);
            Attempt attempt = job.attempt();
            if (attempt != null) {
                var started = new Event.Started(first, attempt.slices(), attempt.manager(), attempt.queue());
                items.add(new Journal.Item(Link.ORIGIN, attempt.started(), List.of(started)));
                Preemption its = attempt.preemption();
                if (its != null) {
                    var preempted = new Event.Preempted(first, its.occasion(), its.manner(), its.grace());
                    items.add(new Journal.Item(Link.ORIGIN, its.since(), List.of(preempted)));
                }
            } else if (job.id().isTask()) {
                // Only a start makes a task a job of its own.
                List<Event> tried = List.of(
                        new Event.Started(first, List.of(), ""),
                        new Event.Requeued(first, new Setback(new Cause.EndLost(), false)));
                items.add(new Journal.Item(Link.ORIGIN, job.modified(), tried));
            }
        }
        items.add(settings);
        return items;
    }
}
