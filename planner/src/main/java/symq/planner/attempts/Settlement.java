package symq.planner.attempts;

import java.util.List;
import symq.model.JobId;
import symq.model.event.Event;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.outcome.MadeWayFor;
import symq.model.outcome.PartEnd;
import symq.model.site.Host;
import symq.model.state.Draft;
import symq.model.state.State;

/**
 * Decides whether an attempt goes on, must be stopped, or is over.
 *
 * <p>An attempt is over when every host has reported its end or need not be waited for. Silence proves nothing, so a
 * job that may be running on a silent host neither ends nor runs again, unless it is deleted or can bear two copies.
 */
public final class Settlement {
    private final State state;
    private final Job job;
    private final Attempt attempt;

    private Settlement(State state, Job job, Attempt attempt) {
        this.state = state;
        this.job = job;
        this.attempt = attempt;
    }

    public static void settle(Draft draft, JobId id) {
        while (true) {
            Job job = draft.state().job(id).orElse(null);
            Attempt attempt = job == null ? null : job.attempt();
            if (job == null || attempt == null) {
                return;
            }
            List<Event> step = new Settlement(draft.state(), job, attempt).nextStep();
            if (step.isEmpty()) {
                return;
            }
            draft.addAll(step);
        }
    }

    private List<Event> nextStep() {
        boolean strandable = !attempt.ending()
                && attempt.launched()
                && bearsTwoCopies()
                && attempt.parts().stream().allMatch(part -> contact(part) == Host.Contact.LOST);
        if (strandable != attempt.stranded()) {
            return List.of(strandable ? new Event.Stranded(attempt.id()) : new Event.Reinstated(attempt.id()));
        }
        if (strandable) {
            return List.of();
        }
        if (mayBeSpared()) {
            return List.of(new Event.Reprieved(attempt.id()));
        }
        if (attempt.stop() == null && attempt.primary().end() == null) {
            return attempt.parts().stream()
                    .filter(this::hasDroppedOut)
                    .limit(1)
                    .<Event>map(part ->
                            new Event.Stopped(attempt.id(), new Attempt.Stop(Attempt.Cause.HOST_LOST, part.host())))
                    .toList();
        }
        List<Event> givenUp = givingUp();
        if (!givenUp.isEmpty()) {
            return givenUp;
        }
        if (attempt.parts().stream().anyMatch(this::mustWaitFor)) {
            return List.of();
        }
        List<Event> conclusion = new AttemptConclusion(state, job, attempt).events();
        boolean secondCopy = conclusion.stream().anyMatch(Event.Requeued.class::isInstance)
                && attempt.parts().stream().anyMatch(this::mayBeRunning);
        return secondCopy && !bearsTwoCopies() ? List.of() : conclusion;
    }

    /** Whether it was to make way for a job that no longer counts on it, and has a host that may not have heard. */
    private boolean mayBeSpared() {
        return attempt.inGrace()
                && !attempt.ending()
                && attempt.toldToLeaveFor() instanceof MadeWayFor.Job(JobId other, long _)
                && !state.keptRooms().containsKey(other)
                && contact(attempt.primary()) != Host.Contact.UP;
    }

    /** A forced stop gives up unheard hosts last, so that one which returns meanwhile is waited for after all. */
    private List<Event> givingUp() {
        Attempt.Stop stop = attempt.stop();
        List<Attempt.Part> left =
                attempt.parts().stream().filter(part -> part.end() == null).toList();
        if (stop == null
                || !stop.forced()
                || !attempt.launched()
                || left.stream().anyMatch(part -> contact(part) == Host.Contact.UP)) {
            return List.of();
        }
        var end = new PartEnd.Lost("given up by " + stop.by());
        return left.stream()
                .<Event>map(part -> new Event.PartEnded(attempt.id(), part.host(), end))
                .toList();
    }

    private boolean bearsTwoCopies() {
        return state.site().bearsTwoCopies(job);
    }

    /** Only the script starts tasks on a job's other hosts. */
    private boolean mayBeRunning(Attempt.Part part) {
        PartEnd script = attempt.primary().end();
        return part.end() == null
                && attempt.launched()
                && !(script instanceof PartEnd.Released || script instanceof PartEnd.LaunchFailed);
    }

    private boolean hasDroppedOut(Attempt.Part part) {
        if (part.end() != null) {
            return true;
        }
        return attempt.launched()
                ? contact(part) == Host.Contact.LOST && bearsTwoCopies()
                : contact(part) != Host.Contact.UP;
    }

    private boolean mustWaitFor(Attempt.Part part) {
        if (part.end() != null) {
            return false;
        }
        Attempt.Stop stop = attempt.stop();
        boolean deleted = stop != null && stop.cause() == Attempt.Cause.DELETED;
        boolean mayBeRunning = mayBeRunning(part);
        return switch (contact(part)) {
            case UP -> true;
            case STOPPED -> mayBeRunning;
            case SILENT -> mayBeRunning && !deleted;
            case LOST -> mayBeRunning && !deleted && part.equals(attempt.primary()) && !bearsTwoCopies();
        };
    }

    private Host.Contact contact(Attempt.Part part) {
        return state.host(part.host()).orElseThrow().contact();
    }
}
