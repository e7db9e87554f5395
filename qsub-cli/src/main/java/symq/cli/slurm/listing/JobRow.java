package symq.cli.slurm.listing;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.cli.slurm.command.SlurmIds;
import symq.cli.slurm.view.ExitCode;
import symq.cli.slurm.view.JobState;
import symq.cli.status.job.JobFacts;
import symq.model.Indices;
import symq.model.job.Hold;
import symq.model.job.Job;

/**
 * A job, a task, or some of an array's tasks that have not started.
 *
 * @param tasks the last of these, for which {@code job} is the array; null for any other row
 * @param whole whether they stand for the array, and so are written as a range with its limit, even if there is one
 * @param partition all that it waits in, with commas between them
 * @param parts the rows that it was merged from; none for most
 */
public record JobRow(
        Job job,
        JobState state,
        @Nullable Indices tasks,
        boolean whole,
        String partition,
        List<JobRow> parts,
        JobDetails details) {

    static JobRow of(Job job, JobDetails details) {
        return new JobRow(job, JobState.of(job), null, false, JobFacts.queue(job), List.of(), details);
    }

    static JobRow ofTasks(Job array, Indices tasks, JobState state, JobDetails details) {
        return new JobRow(array, state, tasks, true, JobFacts.queue(array), List.of(), details);
    }

    /** A row for those of a live array's tasks that are held singly, and one for the rest, if there are any. */
    static List<JobRow> ofWaitingTasks(Job array, JobDetails details) {
        Indices held = array.progress().held();
        Job asHeld = array.holds().isEmpty() ? array.with(job -> job.holds = List.of(Hold.USER)) : array;
        return Stream.of(
                        ofTasks(asHeld, held, JobState.PENDING, details).withTasks(held),
                        ofTasks(array, array.progress().unstarted().minus(held), JobState.PENDING, details))
                .filter(row -> row.tasks != null && !row.tasks.none())
                .toList();
    }

    JobRow withTasks(Indices some) {
        return new JobRow(job, state, some, false, partition, List.of(), details);
    }

    /** A row for each of its tasks, made as they are read. */
    public Stream<JobRow> unfolded() {
        return tasks == null ? Stream.of(this) : tasks.stream().mapToObj(index -> withTasks(Indices.of(index)));
    }

    /** The task, if it is the row of one that was named singly and has not started. Else its job. */
    public Job jobOrTask() {
        return tasks != null && !whole && tasks.size() == 1
                ? job.task(tasks.runs().getFirst().first())
                : job;
    }

    /** A row for each partition that it waits in. */
    public Stream<JobRow> byPartition() {
        return JobFacts.queues(job).stream().map(queue -> new JobRow(job, state, tasks, whole, queue, parts, details));
    }

    /** {@code 12}, {@code 12_3} or {@code 12_[4-9%2]}. */
    public String id() {
        if (tasks == null) {
            return SlurmIds.shown(job.id());
        }
        return job.id().number() + (whole || tasks.size() > 1 ? "_[" + indices() + "]" : "_" + indices());
    }

    /** {@code 3} or {@code 4-9%2}; empty unless it is of an array. */
    public String indices() {
        if (tasks == null) {
            return job.id().isTask() ? Integer.toString(job.id().index()) : "";
        }
        return details.taskRanges.text(tasks, whole ? details.throttle(job) : null);
    }

    /** Those of its parts, with commas between them. */
    public String reason() {
        if (!parts.isEmpty()) {
            return parts.stream().map(JobRow::reason).distinct().sorted().collect(Collectors.joining(","));
        }
        return tasks == null
                ? details.reasons.of(job)
                : details.reasons.ofTask(job, tasks.runs().getFirst().first());
    }

    public ExitCode exitCode() {
        return tasks == null ? ExitCode.of(job) : ExitCode.NONE;
    }
}
