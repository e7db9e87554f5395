package symq.cli.slurm.listing;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import symq.cli.Cluster;
import symq.cli.slurm.command.SlurmIds;
import symq.cli.slurm.view.JobSize;
import symq.cli.status.job.JobFacts;
import symq.model.JobId;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.outcome.Step;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;

/**
 * A step that is running.
 *
 * @param number {@link #BATCH} for the job's script
 */
public record StepRow(
        JobRow row, long number, String name, List<String> hosts, int tasks, Amounts held, Instant start) {
    /** Beyond any other, so that it sorts last. */
    private static final long BATCH = Long.MAX_VALUE;

    /** The script's first, and then the others by number. */
    public static Stream<StepRow> of(JobRow row, Cluster cluster) {
        Job job = row.job();
        Attempt attempt = JobFacts.attempt(job).orElse(null);
        if (attempt == null || job.outcome() != null) {
            return Stream.empty();
        }
        return Stream.concat(
                job.spec().isInteractive() ? Stream.empty() : Stream.of(batch(row, attempt)),
                cluster.steps(job).stream().filter(Step::running).map(step -> of(row, step)));
    }

    private static StepRow batch(JobRow row, Attempt attempt) {
        String host = attempt.primary().host();
        Amounts held = JobSize.slices(row.job()).stream()
                .filter(slice -> slice.host().equals(host))
                .map(Slice::amounts)
                .reduce(Amounts.NONE, Amounts::plus);
        return new StepRow(row, BATCH, "batch", List.of(host), 1, held, attempt.started());
    }

    private static StepRow of(JobRow row, Step step) {
        Amounts held = Amounts.of(step.processors(), step.memoryBytes(), step.gpus());
        return new StepRow(row, step.number(), step.name(), step.hosts(), step.tasks(), held, step.start());
    }

    public Job job() {
        return row.job();
    }

    public boolean isBatch() {
        return number == BATCH;
    }

    private String suffix() {
        return isBatch() ? "batch" : Long.toString(number);
    }

    /** An id with no step names all of its job's. */
    public boolean isNamedBy(SlurmIds.Typed id) {
        JobId own = job().id();
        boolean ofJob = id.tasks() == null
                ? id.number() == own.number() || id.number() == job().number()
                : id.number() == own.number() && own.isTask() && id.tasks().has(own.index());
        return ofJob && (id.step() == null || id.step().equals(suffix()));
    }

    /** {@code 12.0} or {@code 12_3.batch}. */
    public String id() {
        return row.id() + "." + suffix();
    }
}
