package symq.model.job;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import symq.model.JobId;
import symq.model.dependency.Depend;
import symq.model.resource.Resources;

/**
 * The public part of a submission.
 *
 * @param continuations how often it is queued again when its walltime is up
 * @param retries how often it is queued again when it fails
 * @param notified whether it gets SIGUSR2 in place of SIGTERM, and SIGUSR1 some time before it is suspended
 * @param checksMessages whether each MPI message must have the length that its receiver asked for
 */
public record JobSpec(
        String name,
        JobKind kind,
        Demand demand,
        Depend depend,
        int continuations,
        int retries,
        Dialect dialect,
        Output output,
        Origin origin,
        Labels labels,
        @Nullable WarningSignal warningSignal,
        boolean notified,
        boolean checksMessages) {
    /**
     * Where it was submitted.
     *
     * @param warnings what its submitter was warned of
     * @param startDirectory for showing, if it was asked to start in another directory
     * @param repeats the job that failed or was deleted, if this is that one submitted again
     */
    public record Origin(
            String host,
            String directory,
            List<String> warnings,
            @Nullable String startDirectory,
            @Nullable JobId repeats) {
        public static final int MOST_WARNINGS = 20;
        public static final int WARNING_CHARS = 400;

        public Origin(String host, String directory) {
            this(host, directory, List.of(), null, null);
        }

        /** @param start null if it was not asked to start anywhere */
        public Origin startingIn(@Nullable String start) {
            return new Origin(host, directory, warnings, directory.equals(start) ? null : start, repeats);
        }

        public Origin repeating(JobId job) {
            return new Origin(host, directory, warnings, startDirectory, job);
        }

        /** Where it was asked to start, or else where it was submitted. */
        public String workDirectory() {
            return startDirectory == null ? directory : startDirectory;
        }
    }

    /** A single job that waits for no other, and has no labels. */
    public static JobSpec of(String name, Demand demand, Output output, Origin origin) {
        return new JobSpec(
                name,
                JobKind.SINGLE,
                demand,
                Depend.NONE,
                0,
                0,
                Dialect.PBS,
                output,
                origin,
                Labels.NONE,
                null,
                false,
                false);
    }

    /** The first of its queues. Only once it has been admitted. */
    public String queue() {
        return demand.queues().getFirst();
    }

    public Resources resources() {
        return demand.resources();
    }

    public boolean rerunnable() {
        return demand.rerunnable();
    }

    public boolean isInteractive() {
        return kind instanceof JobKind.Interactive;
    }

    public boolean isRecurring() {
        return kind instanceof JobKind.Recurring;
    }

    /** The id that it gets with this number. */
    public JobId id(long number) {
        return kind instanceof JobKind.Parent ? JobId.of(number).array() : JobId.of(number);
    }

    /** How many numbers it takes from the jobs' sequence. */
    public long numbersTaken() {
        return kind instanceof ArraySpec array && array.numbered()
                ? array.indices().size()
                : 1;
    }

    /** The number of the job that has this spec and id. It is the id's, but for a task that has one of its own. */
    public long ownNumber(JobId id) {
        return id.number() + (kind instanceof JobKind.Task(Integer offset) && offset != null ? offset : 0);
    }

    /** Of one of this array's tasks. A component has its own name and request, and its files are named after it. */
    public JobSpec ofTask(int index) {
        return with(task -> {
            task.kind = kind instanceof ArraySpec array ? new JobKind.Task(array.offsetOf(index)) : JobKind.TASK;
            task.depend = Depend.NONE;
            if (kind instanceof Application application) {
                Component component = application.component(index);
                task.name = component.name();
                task.demand = demand.with(its -> its.resources = component.request(resources()));
                task.output = output.ofTaskNamed(component.name());
            }
        });
    }

    public JobSpec withDemand(Consumer<Demand.Builder> change) {
        return with(spec -> spec.demand = demand.with(change));
    }

    public JobSpec withResources(Resources resources) {
        return withDemand(its -> its.resources = resources);
    }

    public JobSpec inQueue(String queue) {
        return demand.queues().equals(List.of(queue)) ? this : withDemand(its -> its.queues = List.of(queue));
    }

    public JobSpec withKind(JobKind other) {
        return with(spec -> spec.kind = other);
    }

    public JobSpec withOutput(Output files) {
        return files.equals(output) ? this : with(spec -> spec.output = files);
    }

    public JobSpec withLabels(Labels others) {
        return with(spec -> spec.labels = others);
    }

    public JobSpec withWarnings(List<String> warnings) {
        return with(spec -> spec.origin =
                new Origin(origin.host(), origin.directory(), warnings, origin.startDirectory(), origin.repeats()));
    }

    /** A copy that differs only in what {@code change} sets. */
    public JobSpec with(Consumer<Builder> change) {
        var copy = new Builder(this);
        change.accept(copy);
        return new JobSpec(
                copy.name,
                copy.kind,
                copy.demand,
                copy.depend,
                copy.continuations,
                copy.retries,
                copy.dialect,
                copy.output,
                copy.origin,
                copy.labels,
                copy.warningSignal,
                copy.notified,
                copy.checksMessages);
    }

    public static final class Builder {
        public String name;
        public JobKind kind;
        public Demand demand;
        public Depend depend;
        public int continuations;
        public int retries;
        public Dialect dialect;
        public Output output;
        public Origin origin;
        public Labels labels;
        public @Nullable WarningSignal warningSignal;
        public boolean notified;
        public boolean checksMessages;

        private Builder(JobSpec from) {
            name = from.name;
            kind = from.kind;
            demand = from.demand;
            depend = from.depend;
            continuations = from.continuations;
            retries = from.retries;
            dialect = from.dialect;
            output = from.output;
            origin = from.origin;
            labels = from.labels;
            warningSignal = from.warningSignal;
            notified = from.notified;
            checksMessages = from.checksMessages;
        }
    }
}
