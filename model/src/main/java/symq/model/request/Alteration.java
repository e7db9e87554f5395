package symq.model.request;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.job.ArraySpec;
import symq.model.job.Chunk;
import symq.model.job.Depend;
import symq.model.job.Dependency;
import symq.model.job.Hold;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.job.Resources;

/**
 * What {@code qalter} or {@code qmove} changes. A null leaves an attribute as it is, so that two alterations of
 * different attributes never undo each other.
 *
 * @param most an array's limit on running tasks
 * @param holds replaces the job's holds
 * @param depend replaces the job's own {@code after} conditions; it names no finished job
 */
public record Alteration(
        @Nullable String name,
        @Nullable String queue,
        @Nullable Size size,
        @Nullable Duration walltime,
        @Nullable Duration cpuTime,
        Streams streams,
        JobSpec.Labels labels,
        @Nullable Integer priority,
        @Nullable Boolean rerunnable,
        @Nullable Instant notBefore,
        @Nullable Integer most,
        @Nullable List<Hold> holds,
        @Nullable List<Dependency> depend) {

    /** The part of {@link Resources} that takes room. */
    public record Size(
            List<Chunk> chunks,
            Resources.Arrangement arrangement,
            Resources.Sharing sharing,
            boolean sized,
            long virtualMemoryBytes,
            long processMemoryBytes) {
        public static Size of(Resources resources) {
            return new Size(
                    resources.chunks(),
                    resources.arrangement(),
                    resources.sharing(),
                    resources.sized(),
                    resources.virtualMemoryBytes(),
                    resources.processMemoryBytes());
        }
    }

    /** Changes to an {@link Output}. */
    public record Streams(
            @Nullable String stdout,
            @Nullable String stderr,
            Output.@Nullable Join join,
            @Nullable Integer umask) {
        public static final Streams SAME = new Streams(null, null, null, null);
    }

    public static Alteration ofQueue(String queue) {
        return new Alteration(
                null, queue, null, null, null, Streams.SAME, JobSpec.Labels.NONE, null, null, null, null, null, null);
    }

    public static Alteration ofWalltime(Duration walltime) {
        return new Alteration(
                null,
                null,
                null,
                walltime,
                null,
                Streams.SAME,
                JobSpec.Labels.NONE,
                null,
                null,
                null,
                null,
                null,
                null);
    }

    public JobSpec applyTo(JobSpec old) {
        ArraySpec array = old.array();
        return new JobSpec(
                requireNonNullElse(name, old.name()),
                either(queue, old.queue()),
                applyTo(old.resources()),
                applyTo(old.output()),
                old.origin(),
                applyTo(old.labels()),
                requireNonNullElse(priority, old.priority()),
                requireNonNullElse(rerunnable, old.rerunnable()),
                either(notBefore, old.notBefore()),
                old.cron(),
                array == null || most == null ? array : array.withMost(most),
                applyTo(old.depend()));
    }

    private Resources applyTo(Resources old) {
        Size taken = requireNonNullElse(size, Size.of(old));
        return new Resources(
                taken.chunks(),
                taken.arrangement(),
                taken.sharing(),
                taken.sized(),
                either(walltime, old.walltime()),
                either(cpuTime, old.cpuTime()),
                taken.virtualMemoryBytes(),
                taken.processMemoryBytes(),
                old.ranks(),
                old.confinement());
    }

    private Output applyTo(Output old) {
        return new Output(
                requireNonNullElse(streams.stdout(), old.stdout()),
                requireNonNullElse(streams.stderr(), old.stderr()),
                requireNonNullElse(streams.join(), old.join()),
                requireNonNullElse(streams.umask(), old.umask()));
    }

    private JobSpec.Labels applyTo(JobSpec.Labels old) {
        return new JobSpec.Labels(
                either(labels.account(), old.account()),
                either(labels.project(), old.project()),
                either(labels.mailPoints(), old.mailPoints()),
                either(labels.mailUsers(), old.mailUsers()),
                either(labels.keepFiles(), old.keepFiles()),
                old.interactive());
    }

    /** The other kinds have changed other jobs too, so they stay. */
    private @Nullable Depend applyTo(@Nullable Depend old) {
        if (depend == null) {
            return old;
        }
        Depend before = requireNonNullElse(old, new Depend(List.of(), 0));
        List<Dependency> on = Stream.concat(before.on().stream().filter(each -> !isReplaced(each)), depend.stream())
                .toList();
        return on.isEmpty() && before.awaited() == 0 ? null : new Depend(on, before.awaited());
    }

    /** Whether an alteration can add and remove a condition of this kind. */
    public static boolean isReplaced(Dependency condition) {
        return condition.kind() != Dependency.Kind.RUNONE
                && condition.kind().mirror().isEmpty();
    }

    private static <T> @Nullable T either(@Nullable T given, @Nullable T old) {
        return given != null ? given : old;
    }
}
