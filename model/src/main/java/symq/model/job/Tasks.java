package symq.model.job;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.Indices;
import symq.model.outcome.Cause;
import symq.model.outcome.Ending;
import symq.model.outcome.Outcome;
import symq.model.outcome.Usage;

/**
 * How far an array has got. A task is an index here until it starts, then a job of its own, then a count here and a
 * job in the history. One that is deleted before it starts is only ever counted.
 *
 * @param live tasks that have started and not finished, including those that are queued for a rerun
 * @param failed tasks whose exit status was above 0
 * @param aborted tasks whose exit status was below 0
 * @param deleted tasks that were deleted before they ran
 * @param ends of an application's components; empty for any other array
 * @param held those of the unstarted tasks that their owner holds singly
 * @param failures the lowest indices of the failed and aborted ones, in at most {@link #MOST_FAILED_RANGES} ranges
 * @param hosts of an array's; none for an application
 */
public record Tasks(
        Indices unstarted,
        int started,
        int live,
        int succeeded,
        int failed,
        int aborted,
        int deleted,
        List<Application.End> ends,
        Indices held,
        Indices failures,
        TaskHosts hosts) {
    public static final Tasks NONE =
            new Tasks(Indices.NONE, 0, 0, 0, 0, 0, 0, List.of(), Indices.NONE, Indices.NONE, TaskHosts.NONE);

    /** They are for people to read, and are in every checkpoint. The history has all. */
    public static final int MOST_FAILED_RANGES = 100;

    public static Tasks of(JobKind.Parent array) {
        return new Tasks(array.indices(), 0, 0, 0, 0, 0, 0, List.of(), Indices.NONE, Indices.NONE, TaskHosts.NONE);
    }

    public int ended() {
        return succeeded + failed + aborted + deleted;
    }

    public boolean over() {
        return live == 0 && unstarted.none();
    }

    public Tasks afterStart(int index) {
        return new Tasks(
                unstarted.minus(Indices.of(index)),
                started + 1,
                live + 1,
                succeeded,
                failed,
                aborted,
                deleted,
                ends,
                held,
                failures,
                hosts);
    }

    public Tasks afterEnd(int index, @Nullable Integer status) {
        return new Tasks(
                unstarted,
                started,
                live - 1,
                succeeded + (status != null && status == 0 ? 1 : 0),
                failed + (status != null && status > 0 ? 1 : 0),
                aborted + (status != null && status < 0 ? 1 : 0),
                deleted + (status == null ? 1 : 0),
                ends,
                held,
                status == null || status == 0 ? failures : failures.plus(index).firstRuns(MOST_FAILED_RANGES),
                hosts);
    }

    public Tasks withHosts(TaskHosts fared) {
        return new Tasks(unstarted, started, live, succeeded, failed, aborted, deleted, ends, held, failures, fared);
    }

    public Tasks withHeld(Indices tasks) {
        return new Tasks(unstarted, started, live, succeeded, failed, aborted, deleted, ends, tasks, failures, hosts);
    }

    /** With the owner's hold on one task that has not started, or without it. */
    public Tasks withHold(int index, boolean on) {
        Indices one = Indices.of(index);
        return withHeld(on ? unstarted.minus(unstarted.minus(held).minus(one)) : held.minus(one));
    }

    public Tasks noting(Application.End end) {
        List<Application.End> all = Stream.concat(ends.stream(), Stream.of(end)).toList();
        return new Tasks(unstarted, started, live, succeeded, failed, aborted, deleted, all, held, failures, hosts);
    }

    public Tasks without(Indices dropped) {
        Indices left = unstarted.minus(dropped);
        int count = (int) (unstarted.size() - left.size());
        return new Tasks(
                left,
                started,
                live,
                succeeded,
                failed,
                aborted,
                deleted + count,
                ends,
                held.minus(dropped),
                failures,
                hosts);
    }

    /** The array's own, once it is over. It used nothing itself: each task has its own record. */
    public Outcome outcome() {
        if (deleted == ended()) {
            return Outcome.notRun(new Cause.AllTasksDeleted());
        }
        boolean well = succeeded == ended();
        // Retries hide a bad host, which someone must still hear of.
        Stream<Cause> barred =
                hosts.barred(_ -> false).stream().map(streak -> new Cause.HostBarred(streak.host(), streak.failures()));
        Stream<Cause> tasks =
                well ? Stream.empty() : Stream.of(new Cause.TasksFailed(ended(), failed + aborted, deleted, failures));
        return new Outcome(
                new Ending.Exited(well ? 0 : aborted > 0 ? 2 : 1),
                Usage.NONE,
                Stream.concat(tasks, barred).toList());
    }
}
