package symq.model.event;

import java.time.Instant;
import java.util.function.Predicate;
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
        Predicate<JobId> is = subject -> subject.equals(job) || (job.isTask() && subject.equals(job.array()));
        return switch (event) {
            case Event.Submitted submitted -> is.test(submitted.job());
            case Event.HoldsChanged held -> is.test(held.job());
            case Event.SetAside aside -> is.test(aside.job());
            case Event.Altered altered -> is.test(altered.job());
            case Event.SuspensionChanged suspension ->
                is.test(suspension.attempt().job());
            case Event.Linked linked -> is.test(linked.job());
            case Event.TasksDropped dropped ->
                is.test(dropped.array()) && (!job.isTask() || dropped.tasks().has(job.index()));
            case Event.Started started -> is.test(started.attempt().job());
            case Event.Reserved reserved -> is.test(reserved.attempt().job());
            case Event.Signalled signalled -> is.test(signalled.attempt().job());
            case Event.Stopped stopped -> is.test(stopped.attempt().job());
            case Event.Stranded stranded -> is.test(stranded.attempt().job());
            case Event.Reinstated reinstated -> is.test(reinstated.attempt().job());
            case Event.PartEnded ended -> is.test(ended.attempt().job());
            case Event.Requeued requeued -> is.test(requeued.attempt().job());
            case Event.Finished finished -> is.test(finished.job());
            case Event.FiringPlanned planned -> is.test(planned.template());
            case Event.Fired fired ->
                is.test(fired.template()) || fired.firing().equals(new Firing.Made(job));
            default -> false;
        };
    }

    /** Whether nothing that {@link #concerns} the same job comes after it. */
    public boolean isLast() {
        return event instanceof Event.Finished;
    }
}
