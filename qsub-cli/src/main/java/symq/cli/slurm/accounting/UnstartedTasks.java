package symq.cli.slurm.accounting;

import static java.time.temporal.ChronoUnit.SECONDS;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.cli.slurm.view.JobState;
import symq.model.Indices;
import symq.model.event.Event;
import symq.model.event.Happening;
import symq.model.job.Job;

/** Those of an array's tasks that have no record of their own: the ones that wait, and the ones cancelled while they did. */
final class UnstartedTasks {
    private UnstartedTasks() {}

    /**
     * A row for each time that some were cancelled, and one for the rest.
     *
     * @param whole the array's own run
     * @param story of the array and all its tasks; without it, the cancelled ones are left out
     */
    static List<Run> of(Run whole, List<Happening> story) {
        Job array = whole.job();
        Indices waiting = array.progress().unstarted();
        var runs = new ArrayList<Run>();
        Indices left = Indices.NONE;
        for (Happening happening : story) {
            switch (happening.event()) {
                case Event.Submitted _ -> left = array.indices().minus(waiting);
                case Event.Started started ->
                    left = left.minus(Indices.of(started.attempt().job().index()));
                case Event.TasksDropped dropped -> {
                    runs.add(cancelled(whole, left.within(dropped.tasks()), dropped.by(), happening.time()));
                    left = left.minus(dropped.tasks());
                }
                default -> {}
            }
        }
        // An application's components go with no event when one that they need has failed.
        runs.add(cancelled(whole, left, null, array.modified()));
        runs.add(
                array.outcome() == null
                        ? whole.ofTasks(waiting)
                        : cancelled(whole, waiting, whole.cancelledBy(), array.modified()));
        return runs.stream().filter(run -> !run.tasks().none()).toList();
    }

    private static Run cancelled(Run whole, Indices tasks, @Nullable String by, Instant at) {
        return new Run(
                whole.job(),
                tasks,
                JobState.CANCELLED,
                by,
                whole.submit(),
                whole.eligible(),
                null,
                at.truncatedTo(SECONDS),
                whole.suspended());
    }
}
