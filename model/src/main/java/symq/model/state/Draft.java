package symq.model.state;

import java.util.ArrayList;
import java.util.List;
import symq.model.event.Event;
import symq.model.job.Job;

/**
 * Events being gathered for one entry, and the state that they lead to, so that each decision sees those before it.
 *
 * <p>It adds the ends that follow from them: of an array whose last task is over, and of a job whose dependency can
 * never be met. So no entry leaves such a job live, whoever decided its cause.
 */
public final class Draft {
    private final List<Event> events = new ArrayList<>();
    private final List<Job> finished = new ArrayList<>();
    private State state;

    public Draft(State start) {
        state = start;
    }

    public State state() {
        return state;
    }

    public List<Event> events() {
        return List.copyOf(events);
    }

    /** The jobs that its events finish, as the history is to have them. */
    public List<Job> finished() {
        return List.copyOf(finished);
    }

    public void add(Event event) {
        addAll(List.of(event));
    }

    /** Adds all or, if one does not fit the state, none. */
    public void addAll(List<Event> more) {
        if (!more.isEmpty()) {
            replay(more);
            finishDue();
        }
    }

    private void replay(List<Event> more) {
        State next = state;
        var ended = new ArrayList<Job>();
        for (Event event : more) {
            State before = next;
            next = Replay.replay(before, event);
            if (event instanceof Event.Finished end) {
                ended.add(Replay.finishedJob(before, end));
            }
        }
        state = next;
        events.addAll(more);
        finished.addAll(ended);
    }

    private void finishDue() {
        while (!state.jobs.dependencies().due().isEmpty()) {
            Job job = state.job(state.jobs.dependencies().due().first()).orElseThrow();
            replay(List.of(
                    new Event.Finished(job.id(), DependencyIndex.dueOutcome(job).orElseThrow())));
        }
    }
}
