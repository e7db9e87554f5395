package symq.cli.slurm.accounting;

import static java.time.temporal.ChronoUnit.SECONDS;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.cli.slurm.view.JobSize;
import symq.cli.slurm.view.JobState;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.outcome.Ending;
import symq.model.outcome.Outcome;
import symq.model.outcome.Step;
import symq.model.outcome.Usage;
import symq.model.resource.Slice;

/** One of a run's steps. Slurm counts the job's script as one, which comes first. */
record StepRun(Step step, JobState state, Duration suspended) {
    private static final String BATCH = "batch";
    private static final int SCRIPT = -1;

    /** @param usage the whole job's so far, if the run is under way and that is wanted */
    static List<StepRun> of(Run run, List<Step> steps, @Nullable Usage usage) {
        Job job = run.job();
        Attempt attempt = job.attempt();
        var all = new ArrayList<StepRun>();
        if (attempt == null || run.start() == null) {
            return all;
        }
        if (!job.spec().isInteractive()) {
            all.add(of(run, script(job, attempt, steps, usage), run.suspended()));
        }
        steps.forEach(step -> all.add(of(run, step, Duration.ZERO)));
        return all;
    }

    /** What follows the dot in its id. */
    String label() {
        return isScript() ? BATCH : Integer.toString(step.number());
    }

    boolean isScript() {
        return step.number() == SCRIPT;
    }

    /** None ever is, and Slurm has two ways of saying so. */
    String frequencyAsked() {
        return isScript() ? "0" : "Unknown";
    }

    Instant start() {
        return step.start().truncatedTo(SECONDS);
    }

    @Nullable
    Instant end() {
        Instant end = step.end();
        return end == null ? null : end.truncatedTo(SECONDS);
    }

    Duration elapsed(Instant now) {
        return Run.lengthOf(start(), requireNonNullElse(end(), now), suspended);
    }

    /** As it was within the period. */
    StepRun truncatedTo(Window window) {
        boolean over = window.meets(end(), null);
        var then = new Step(
                step.number(),
                step.name(),
                step.hosts(),
                step.tasks(),
                step.processors(),
                step.gpus(),
                step.memoryBytes(),
                window.clamp(start()),
                window.clamp(end()),
                over ? step.ending() : null,
                step.usage(),
                step.largest());
        return new StepRun(then, over || step.running() ? state : JobState.RUNNING, suspended);
    }

    private static StepRun of(Run run, Step step, Duration suspended) {
        JobState state = switch (step.ending()) {
            case null -> run.state() == JobState.SUSPENDED ? JobState.SUSPENDED : JobState.RUNNING;
            case Ending.Exited(int status) -> status == 0 ? JobState.COMPLETED : JobState.FAILED;
            case Ending.OverLimit(var limit) -> limit.isOfMemory() ? JobState.OUT_OF_MEMORY : JobState.CANCELLED;
            case Ending.LaunchFailed _, Ending.StageOutFailed _, Ending.WrongMessage _, Ending.Unchecked _ ->
                JobState.FAILED;
            case Ending.Signalled _, Ending.Aborted _, Ending.NotRun _ -> JobState.CANCELLED;
        };
        return new StepRun(step, state, suspended);
    }

    /** Only the whole job is measured, so the script has the CPU time that its steps did not take, its host's memory, and all use of GPUs. */
    private static Step script(Job job, Attempt attempt, List<Step> steps, @Nullable Usage soFar) {
        Outcome outcome = job.outcome();
        String host = attempt.primary().host();
        Usage whole = outcome == null ? requireNonNullElse(soFar, Usage.NONE) : outcome.usage();
        Usage here = attempt.parts().size() == 1 || outcome == null ? whole : Runs.usageOf(attempt.primary());
        Duration cpu = steps.stream().map(step -> step.usage().cpuTime()).reduce(whole.cpuTime(), Duration::minus);
        List<Slice> slices = JobSize.slices(job).stream()
                .filter(slice -> slice.host().equals(host))
                .toList();
        return new Step(
                SCRIPT,
                BATCH,
                List.of(host),
                1,
                slices.stream().mapToInt(slice -> slice.processors().size()).sum(),
                (int) Slice.slotsIn(slices),
                Slice.pooledIn(slices.stream()).memoryBytes(),
                attempt.started(),
                outcome == null ? null : job.modified(),
                outcome == null ? null : outcome.ending(),
                new Usage(
                        whole.walltime(),
                        cpu.isNegative() ? Duration.ZERO : cpu,
                        here.peakMemoryBytes(),
                        here.peakVirtualBytes(),
                        whole.gpus()),
                new Step.Peak(host, 0, here.peakMemoryBytes(), here.peakVirtualBytes()));
    }
}
