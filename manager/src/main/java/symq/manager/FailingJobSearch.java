package symq.manager;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import symq.model.JobId;
import symq.model.event.Event;
import symq.model.job.Job;
import symq.model.state.Replay;
import symq.model.state.State;
import symq.planner.scheduling.Planner;

/** Finds a waiting job on which the planner fails, by planning with more and more of them held. */
final class FailingJobSearch {
    private final State state;
    private final Planner planner;
    private final List<JobId> waiting;

    FailingJobSearch(State state, Planner planner) {
        this.state = state;
        this.planner = planner;
        waiting = state.jobs().stream()
                .filter(Job::wantsStart)
                .map(job -> whole(job.id()))
                .distinct()
                .sorted()
                .toList();
    }

    /** Empty if the planner fails with no job waiting. */
    Optional<JobId> find() {
        if (waiting.isEmpty() || failsWithFirst(0)) {
            return Optional.empty();
        }
        int sound = 0;
        int failing = waiting.size();
        while (failing - sound > 1) {
            int middle = (sound + failing) >>> 1;
            if (failsWithFirst(middle)) {
                failing = middle;
            } else {
                sound = middle;
            }
        }
        return Optional.of(waiting.get(failing - 1));
    }

    /** Holds are on a whole array, and on those of its tasks that may have to run again. */
    static List<Event> setAside(State state, JobId id, String reason) {
        JobId whole = whole(id);
        return Stream.concat(Stream.of(whole), state.liveTasks(whole).stream().map(Job::id))
                .<Event>map(job -> new Event.SetAside(job, reason))
                .toList();
    }

    private static JobId whole(JobId id) {
        return id.isTask() ? id.array() : id;
    }

    private boolean failsWithFirst(int count) {
        List<Event> holds = waiting.stream()
                .skip(count)
                .flatMap(id -> setAside(state, id, "").stream())
                .toList();
        try {
            var _ = planner.plan(Replay.replay(state, holds), state.time());
            return false;
        } catch (RuntimeException | StackOverflowError fault) {
            return true;
        }
    }
}
