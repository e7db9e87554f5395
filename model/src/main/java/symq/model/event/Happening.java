package symq.model.event;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import symq.model.JobId;
import symq.model.agenda.Firing;

/**
 * An event in a job's life.
 *
 * @param writer the host that committed it
 */
public record Happening(Instant time, String writer, Event event) {
    /** Whether the event is about this job, or for a task about its whole array. */
    public static boolean concerns(Event event, JobId job) {
        JobId subject = subject(event);
        boolean about = job.equals(subject) || (job.isTask() && job.array().equals(subject));
        return switch (event) {
            case Event.TasksDropped dropped ->
                about && (!job.isTask() || dropped.tasks().has(job.index()));
            case Event.Fired fired -> about || fired.firing().equals(new Firing.Made(job));
            default -> about;
        };
    }

    /** The job, task or array that the event changes; null if it is about no job. */
    public static @Nullable JobId subject(Event event) {
        return switch (event) {
            case Event.Submitted submitted -> submitted.job();
            case Event.HoldsChanged held -> held.job();
            case Event.SetAside aside -> aside.job();
            case Event.Altered altered -> altered.job();
            case Event.SuspensionChanged suspension -> suspension.attempt().job();
            case Event.Linked linked -> linked.job();
            case Event.HostsReadmitted readmitted -> readmitted.array();
            case Event.TasksDropped dropped -> dropped.array();
            case Event.Started started -> started.attempt().job();
            case Event.Reserved reserved -> reserved.attempt().job();
            case Event.Signalled signalled -> signalled.attempt().job();
            case Event.Preempted preempted -> preempted.attempt().job();
            case Event.Reprieved reprieved -> reprieved.attempt().job();
            case Event.Resumed resumed -> resumed.attempt().job();
            case Event.RoomKept kept -> kept.room().job();
            case Event.RoomReleased released -> released.job();
            case Event.Stopped stopped -> stopped.attempt().job();
            case Event.Stranded stranded -> stranded.attempt().job();
            case Event.Reinstated reinstated -> reinstated.attempt().job();
            case Event.PartEnded ended -> ended.attempt().job();
            case Event.Requeued requeued -> requeued.attempt().job();
            case Event.Finished finished -> finished.job();
            case Event.FiringPlanned planned -> planned.template();
            case Event.Fired fired -> fired.template();
            default -> null;
        };
    }

    /** Whether nothing that {@link #concerns} the same job comes after it. */
    public boolean isLast() {
        return event instanceof Event.Finished;
    }
}
