package symq.planner.admission;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.Limits;
import symq.model.job.Depend;
import symq.model.job.JobKind;
import symq.model.job.JobSpec;
import symq.model.job.Labels;
import symq.model.job.Output;
import symq.model.request.Refusal;
import symq.model.resource.Chunk;
import symq.model.resource.Confinement;
import symq.model.resource.Ranks;
import symq.model.resource.Resources;
import symq.model.text.Sizes;
import symq.model.text.Times;

/**
 * The bounds that planners, handlers and listings rely on. {@code qsub} has better words for each, but a request file
 * need not come from {@code qsub}.
 */
final class SpecCheck {
    private static final Instant EARLIEST_START = Instant.parse("-0001-12-30T00:00:00Z");
    private static final Instant LATEST_START = Instant.parse("+10000-01-02T00:00:00Z");
    /** Room for the placeholders of a path that is itself within the limit. */
    private static final int TEMPLATE_CHARS = 2 * Limits.PATH_BYTES;
    /** One that begins no placeholder. */
    private static final Pattern STRAY_NUL = Pattern.compile("\\x00(?![inx])");

    private SpecCheck() {}

    static Optional<Refusal> problemWith(Resources resources) {
        if (resources.chunkCount() > Limits.CHUNKS_PER_JOB || resources.processors() > Limits.PROCESSORS_PER_JOB) {
            return Optional.of(Refusal.of(
                    Refusal.Code.OVER_LIMIT,
                    "%d processors in %d chunks, but the limit for one job is %d in %d"
                            .formatted(
                                    resources.processors(),
                                    resources.chunkCount(),
                                    Limits.PROCESSORS_PER_JOB,
                                    Limits.CHUNKS_PER_JOB)));
        }
        Ranks ranks = resources.ranks();
        return failing("Resource_List", isSound(resources) && isSound(resources.confinement()))
                .or(() -> ranks == null ? Optional.empty() : problemWith(ranks, resources));
    }

    private static Optional<Refusal> problemWith(Ranks ranks, Resources resources) {
        Chunk chunk = resources.chunks().getFirst();
        if (!ranks.goAnywhere() && resources.arrangement() != Resources.Arrangement.FREE) {
            return Optional.of(
                    Refusal.of(
                            Refusal.Code.ILLEGAL_VALUE,
                            "pins, wishes and pragmas say where a run file's processes go; place= may only be free, excl or exclhost"));
        }
        List<Integer> tasks = ranks.withGpu();
        return failing(
                "the run file",
                resources.chunks().size() == 1
                        && chunk.processors() == 1
                        && (chunk.gpus() == 0 || ranks.goAnywhere())
                        && ranks.lines().stream().allMatch(SpecCheck::isSound)
                        && ranks.lines().stream().mapToLong(Ranks.Line::count).sum() == chunk.count()
                        && IntStream.range(0, tasks.size())
                                .allMatch(i ->
                                        tasks.get(i) > (i == 0 ? -1 : tasks.get(i - 1)) && tasks.get(i) < chunk.count())
                        && ranks.gpus() >= Math.min(1, tasks.size())
                        && ranks.gpus() <= tasks.size());
    }

    private static boolean isSound(Ranks.Line line) {
        Ranks.Wish wish = line.wish();
        return line.count() >= 1
                && (line.pins().isEmpty() || (line.pins().size() == line.count() && wish == null))
                && line.pins().stream().allMatch(pin -> pin >= 0)
                && (wish == null || (wish.hops() >= 0 && requireNonNullElse(wish.anchor(), 0) >= 0));
    }

    static Optional<Refusal> problemWith(JobSpec spec) {
        return problemWith(spec.resources())
                .or(() -> failing("Job_Name", !spec.name().isEmpty() && isLabel(spec.name())))
                .or(() -> failing(
                        "a label",
                        isSound(spec.labels())
                                && isLabel(spec.demand().project())
                                && isLabel(spec.origin().host())))
                .or(() -> failing("Output_Path, Error_Path or umask", isSound(spec.output())))
                .or(() -> failing("PBS_O_WORKDIR", isText(spec.origin().directory(), Limits.PATH_BYTES)))
                .or(() -> failing("Submit_warnings", areWarnings(spec.origin().warnings())))
                .or(() -> failing(
                        "Priority",
                        spec.demand().priority() >= -1024 && spec.demand().priority() <= 1023))
                .or(() -> failing(
                        "array_indices_submitted", !(spec.kind() instanceof JobKind.Parent parent) || isSound(parent)))
                .or(() -> failing("the application", ApplicationCheck.isSound(spec)))
                .or(() -> failing("depend", isSound(spec.depend())))
                .or(
                        () -> !spec.isRecurring() || spec.depend().equals(Depend.NONE)
                                ? Optional.empty()
                                : Optional.of(
                                        Refusal.of(
                                                Refusal.Code.ILLEGAL_VALUE,
                                                "a recurring job cannot be an array or have dependencies; let its script submit those")))
                .or(() -> spec.isInteractive() && spec.rerunnable()
                        ? Optional.of(Refusal.of(Refusal.Code.ILLEGAL_VALUE, "an interactive job cannot be rerunnable"))
                        : Optional.empty())
                .or(() -> failing("Execution_Time", isStart(spec.demand().notBefore())));
    }

    static Optional<Refusal> failing(String what, boolean sound) {
        return sound
                ? Optional.empty()
                : Optional.of(Refusal.of(Refusal.Code.ILLEGAL_VALUE, what + " is out of range"));
    }

    private static boolean isSound(Resources resources) {
        return !resources.chunks().isEmpty()
                && resources.chunks().stream().allMatch(SpecCheck::isSound)
                && isLength(resources.walltime())
                && isLength(resources.cpuTime())
                && isSize(resources.size().virtualMemoryBytes())
                && isSize(resources.size().processMemoryBytes());
    }

    private static boolean isSound(Confinement confinement) {
        return confinement.isAnywhere()
                || (confinement.fields().size() <= Limits.FIELDS_PER_LAUNCH_KEY
                        && confinement.fields().stream().allMatch(Limits::isName)
                        && (confinement.machineClass() == null || Limits.isName(confinement.machineClass())));
    }

    private static boolean isSound(Chunk chunk) {
        return chunk.count() >= 1
                && chunk.processors() >= 1
                && isSize(chunk.memoryBytes())
                && chunk.gpus() >= 0
                && chunk.mpiProcesses() >= 0
                && (long) chunk.mpiProcesses() * chunk.count() <= Limits.PROCESSORS_PER_JOB
                && chunk.ompThreads() >= 0
                && isLabel(chunk.gpuModel())
                && isLabel(chunk.host());
    }

    private static boolean isSound(Labels labels) {
        return labels.texts().entrySet().stream()
                .allMatch(label -> isText(label.getValue(), label.getKey().mostChars()));
    }

    private static boolean isSound(Output output) {
        return (output.umask() & ~0777) == 0
                && Stream.of(output.stdout(), output.stderr())
                        .allMatch(path -> path.startsWith("/")
                                && path.length() <= TEMPLATE_CHARS
                                && !STRAY_NUL.matcher(path).find());
    }

    private static boolean isSound(JobKind.Parent array) {
        return array.indices().sound()
                && !array.indices().none()
                && array.indices().size() <= Limits.TASKS_PER_ARRAY
                && requireNonNullElse(array.most(), 1) >= 1;
    }

    private static boolean isSound(Depend depend) {
        return depend.awaited() >= 0
                && depend.awaited() <= Limits.DEPENDENCIES_PER_JOB - depend.on().size()
                && depend.on().stream()
                        .allMatch(each -> each.count() == 0
                                || (each.count() > 0 && each.kind().countsTasks()));
    }

    private static boolean areWarnings(List<String> warnings) {
        return warnings.size() <= JobSpec.Origin.MOST_WARNINGS
                && warnings.stream().allMatch(warning -> isText(warning, JobSpec.Origin.WARNING_CHARS));
    }

    private static boolean isLabel(@Nullable String text) {
        return isText(text, Limits.LABEL_CHARS);
    }

    /** No program can be given a NUL. */
    static boolean isText(@Nullable String text, int most) {
        return text == null || (text.codePointCount(0, text.length()) <= most && text.indexOf(0) < 0);
    }

    private static boolean isSize(long bytes) {
        return bytes >= 0 && bytes <= Sizes.MAX_BYTES;
    }

    private static boolean isLength(@Nullable Duration length) {
        return length == null || (!length.isNegative() && length.compareTo(Times.MAX) <= 0);
    }

    private static boolean isStart(@Nullable Instant start) {
        return start == null || (start.isAfter(EARLIEST_START) && start.isBefore(LATEST_START));
    }
}
