package symq.model.job;

import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The public part of a submission.
 *
 * @param queue null in a request for the default queue; admission fills it in
 * @param priority orders only its owner's jobs
 * @param cron makes it a recurring job: a template that never runs, and is copied at each of these times
 */
public record JobSpec(
        String name,
        @Nullable String queue,
        Resources resources,
        Output output,
        Origin origin,
        Labels labels,
        int priority,
        boolean rerunnable,
        @Nullable Instant notBefore,
        @Nullable String cron,
        @Nullable ArraySpec array,
        @Nullable Depend depend) {

    /**
     * Where {@code qsub} ran.
     *
     * @param warnings what it warned of; null for nothing
     */
    public record Origin(
            String host, String directory, @Nullable List<String> warnings) {
        public static final int MOST_WARNINGS = 20;
        public static final int WARNING_CHARS = 400;

        public Origin(String host, String directory) {
            this(host, directory, null);
        }

        public List<String> allWarnings() {
            return warnings == null ? List.of() : warnings;
        }
    }

    /**
     * Attributes that are recorded and shown. Only the project, through its budget, affects when the job runs.
     *
     * @param interactive true for {@code qsub -I}, and otherwise null
     */
    public record Labels(
            @Nullable String account,
            @Nullable String project,
            @Nullable String mailPoints,
            @Nullable String mailUsers,
            @Nullable String keepFiles,
            @Nullable Boolean interactive) {
        public static final Labels NONE = new Labels(null, null, null, null, null, null);
    }

    /** A single job that may start at once and run again, with no labels and no priority. */
    public static JobSpec of(String name, @Nullable String queue, Resources resources, Output output, Origin origin) {
        return new JobSpec(name, queue, resources, output, origin, Labels.NONE, 0, true, null, null, null, null);
    }

    public JobSpec admitted(String toQueue, Resources granted) {
        return new JobSpec(
                name, toQueue, granted, output, origin, labels, priority, rerunnable, notBefore, cron, array, depend);
    }

    public JobSpec withOutput(Output files) {
        return new JobSpec(
                name, queue, resources, files, origin, labels, priority, rerunnable, notBefore, cron, array, depend);
    }

    public JobSpec withWarnings(List<String> warnings) {
        var from = new Origin(origin.host(), origin.directory(), warnings.isEmpty() ? null : warnings);
        return new JobSpec(
                name, queue, resources, output, from, labels, priority, rerunnable, notBefore, cron, array, depend);
    }

    public JobSpec withCron(@Nullable String times) {
        return new JobSpec(
                name, queue, resources, output, origin, labels, priority, rerunnable, notBefore, times, array, depend);
    }

    public JobSpec with(@Nullable ArraySpec tasks, @Nullable Depend on) {
        return new JobSpec(
                name, queue, resources, output, origin, labels, priority, rerunnable, notBefore, cron, tasks, on);
    }

    public boolean isInteractive() {
        return Objects.equals(labels.interactive(), true);
    }

    /** The id that it gets with this number. */
    public JobId id(long number) {
        return array == null ? JobId.of(number) : JobId.of(number).array();
    }

    public @Nullable Application application() {
        return array == null ? null : array.application();
    }

    /** Of one of this array's tasks. A component has its own name and request, and its files are named after it. */
    public JobSpec ofTask(int index) {
        Application application = application();
        if (application == null) {
            return with(null, null);
        }
        Component component = application.component(index);
        var files = new Output(
                output.stdout().replace(Output.INDEX, component.name()),
                output.stderr().replace(Output.INDEX, component.name()),
                output.join(),
                output.umask());
        return new JobSpec(
                component.name(),
                queue,
                component.request(resources),
                files,
                origin,
                labels,
                priority,
                rerunnable,
                notBefore,
                null,
                null,
                null);
    }
}
