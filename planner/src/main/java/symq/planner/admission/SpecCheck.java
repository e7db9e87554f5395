package symq.planner.admission;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.Limits;
import symq.model.dependency.Depend;
import symq.model.dependency.Dependency;
import symq.model.job.Application;
import symq.model.job.ArraySpec;
import symq.model.job.Demand;
import symq.model.job.JobKind;
import symq.model.job.JobSpec;
import symq.model.job.Labels;
import symq.model.job.Output;
import symq.model.job.Recipients;
import symq.model.job.Signals;
import symq.model.job.WarningSignal;
import symq.model.request.Attribute;
import symq.model.request.Reason;
import symq.model.request.Rule;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Confinement;
import symq.model.resource.Features;
import symq.model.resource.GpuNeeds;
import symq.model.resource.Ranks;
import symq.model.resource.Resources;
import symq.model.resource.Size;
import symq.model.text.Sizes;
import symq.model.text.Times;

/**
 * The bounds that planners, handlers and listings rely on. A front end has better words for each, but a request file
 * need not come from one.
 */
final class SpecCheck {
    private static final Instant EARLIEST_START = Instant.parse("-0001-12-30T00:00:00Z");
    private static final Instant LATEST_START = Instant.parse("+10000-01-02T00:00:00Z");
    /** Room for the placeholders of a path that is itself within the limit. */
    private static final int TEMPLATE_CHARS = 2 * Limits.PATH_BYTES;
    /** One that begins no placeholder. */
    private static final Pattern STRAY_NUL = Pattern.compile("\\x00(?![ihf]|\\d{0,2}[nox])");

    private final List<Reason> objections = new ArrayList<>();

    private SpecCheck() {}

    static List<Reason> of(Resources resources) {
        var check = new SpecCheck();
        check.resources(resources);
        return check.objections;
    }

    /** Only the planner makes a task. */
    static List<Reason> ofNew(JobSpec spec) {
        return spec.kind() instanceof JobKind.Task ? List.of(new Reason.OutOfRange(Attribute.ARRAY)) : of(spec);
    }

    static List<Reason> of(JobSpec spec) {
        var check = new SpecCheck();
        check.resources(spec.resources());
        check.rest(spec);
        return check.objections;
    }

    private void resources(Resources resources) {
        Confinement where = resources.confinement();
        Ranks ranks = resources.ranks();
        if (resources.chunkCount() > Limits.CHUNKS_PER_JOB || resources.processors() > Limits.PROCESSORS_PER_JOB) {
            objections.add(new Reason.TooLarge(resources.processors(), resources.chunkCount()));
        } else {
            bound(Attribute.ROOM, isSound(resources.size()) && isSound(where));
        }
        if (objections.isEmpty() && ranks != null) {
            require(
                    Rule.RUN_FILE_PLACES_ITSELF,
                    ranks.goAnywhere() || resources.arrangement() == Resources.Arrangement.FREE);
            bound(Attribute.RUN_FILE, isSound(ranks, resources));
        }
        bound(Attribute.WALLTIME, isLength(resources.walltime()));
        bound(Attribute.CPU_TIME, isLength(resources.cpuTime()));
        bound(
                Attribute.SITE_RESOURCES,
                areDeclaredSound(resources.siteWide())
                        && Amounts.BUILT_IN.stream()
                                .allMatch(name -> resources.siteWide().get(name) == 0));
        require(
                Rule.GPU_SHARE_NOT_EXCLUSIVE,
                !resources.hasGpuShare() || resources.sharing() == Resources.Sharing.SHARED);
        bound(Attribute.FEATURES, isSound(where.features()));
        bound(Attribute.HOSTS, areWords(where.hosts(), Limits.HOSTS_PER_LIST));
        bound(Attribute.EXCLUDED_HOSTS, areWords(where.excludedHosts(), Limits.HOSTS_PER_LIST));
    }

    private void rest(JobSpec spec) {
        Demand demand = spec.demand();
        bound(Attribute.NAME, isWord(spec.name()));
        bound(Attribute.QUEUE, areWords(demand.queues(), Limits.QUEUES_PER_JOB));
        bound(Attribute.LABELS, isSound(spec.labels()) && isLabel(spec.origin().host()));
        bound(Attribute.PROJECT, isLabel(demand.project()));
        bound(Attribute.OUTPUT, isSound(spec.output()));
        bound(
                Attribute.SUBMIT_DIRECTORY,
                isText(spec.origin().directory(), Limits.PATH_BYTES)
                        && isText(spec.origin().workDirectory(), Limits.PATH_BYTES));
        bound(Attribute.WARNINGS, areWarnings(spec.origin().warnings()));
        bound(Attribute.PRIORITY, demand.priority() >= -1024 && demand.priority() <= 1023);
        bound(
                Attribute.DEPENDENCIES,
                isSound(spec.depend())
                        && (spec.kind() instanceof ArraySpec
                                || spec.depend().on().stream().noneMatch(Dependency::isForOneTask)));
        bound(Attribute.SIGNALS, isSound(spec.warningSignal()));
        bound(Attribute.START_TIME, isStart(demand.notBefore()));
        bound(Attribute.CONTINUATIONS, spec.continuations() >= 0 && spec.continuations() <= Limits.CONTINUATIONS);
        bound(Attribute.RETRIES, spec.retries() >= 0 && spec.retries() <= Limits.RETRIES);
        require(Rule.RETRIED_MUST_RERUN, spec.rerunnable() || spec.retries() == 0);
        require(Rule.PREEMPTIBLE_MUST_RERUN, spec.rerunnable() || !demand.preemptible());
        require(Rule.CONTINUED_MUST_RERUN, spec.rerunnable() || spec.continuations() == 0);
        switch (spec.kind()) {
            case ArraySpec array -> bound(Attribute.ARRAY, isSound(array));
            case Application application ->
                bound(Attribute.APPLICATION, ApplicationCheck.isSound(application, spec.resources()));
            case JobKind.Recurring _ ->
                require(
                        Rule.RECURRING_STANDS_ALONE,
                        demand.notBefore() == null && spec.depend().equals(Depend.NONE));
            case JobKind.Interactive _ -> require(Rule.INTERACTIVE_NOT_RERUNNABLE, !spec.rerunnable());
            case JobKind.Single _, JobKind.Task _ -> {}
        }
    }

    private void bound(Attribute attribute, boolean sound) {
        if (!sound) {
            objections.add(new Reason.OutOfRange(attribute));
        }
    }

    private void require(Rule rule, boolean kept) {
        if (!kept) {
            objections.add(Reason.of(rule));
        }
    }

    private static boolean isSound(Ranks ranks, Resources resources) {
        Chunk chunk = resources.chunks().getFirst();
        List<Integer> tasks = ranks.withGpu();
        return resources.chunks().size() == 1
                && chunk.processors() == 1
                && (chunk.gpus() == 0 || ranks.goAnywhere())
                && ranks.lines().stream().allMatch(SpecCheck::isSound)
                && ranks.lines().stream().mapToLong(Ranks.Line::count).sum() == chunk.count()
                && IntStream.range(0, tasks.size())
                        .allMatch(i -> tasks.get(i) > (i == 0 ? -1 : tasks.get(i - 1)) && tasks.get(i) < chunk.count())
                && ranks.gpus() >= Math.min(1, tasks.size())
                && ranks.gpus() <= tasks.size();
    }

    private static boolean isSound(Ranks.Line line) {
        Ranks.Wish wish = line.wish();
        return line.count() >= 1
                && (line.pins().isEmpty() || (line.pins().size() == line.count() && wish == null))
                && line.pins().stream().allMatch(pin -> pin >= 0)
                && (wish == null || (wish.hops() >= 0 && requireNonNullElse(wish.anchor(), 0) >= 0));
    }

    private static boolean isSound(Size size) {
        return !size.chunks().isEmpty()
                && size.chunks().stream().allMatch(SpecCheck::isSound)
                && isSize(size.virtualMemoryBytes())
                && isSize(size.processMemoryBytes());
    }

    private static boolean areDeclaredSound(Amounts amounts) {
        return amounts.declared().isEmpty()
                || (areWords(amounts.declared().keySet(), Limits.RESOURCES_PER_JOB)
                        && amounts.declared().values().stream().allMatch(SpecCheck::isSize));
    }

    private static boolean isSound(Features features) {
        return features.isAny()
                || (isWithin(features, Limits.FEATURE_DEPTH)
                        && areWords(features.names().toList(), Limits.FEATURES_PER_CONDITION));
    }

    /** A pair of brackets may hold alternatives of conjunctions, which are two levels here. No level is empty. */
    private static boolean isWithin(Features features, int brackets) {
        return hasLevels(features, 2 * (brackets + 1));
    }

    private static boolean hasLevels(Features features, int most) {
        List<Features> parts = switch (features) {
            case Features.Has _ -> null;
            case Features.AllOf(var all) -> all;
            case Features.OneOf(var any) -> any;
        };
        return parts == null
                || (most > 0 && !parts.isEmpty() && parts.stream().allMatch(part -> hasLevels(part, most - 1)));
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
                && areDeclaredSound(chunk.amounts())
                && isSound(chunk.needs().features())
                && chunk.mpiProcesses() >= 0
                && (long) chunk.mpiProcesses() * chunk.count() <= Limits.PROCESSORS_PER_JOB
                && chunk.ompThreads() >= 0
                && isSound(chunk.gpuNeeds(), chunk.gpus())
                && isLabel(chunk.host());
    }

    private static boolean isSound(GpuNeeds needs, int gpus) {
        return needs.models().size() <= Limits.GPU_MODELS
                && needs.models().stream().allMatch(SpecCheck::isLabel)
                && isSize(needs.memoryBytes())
                && isSize(needs.shareBytes())
                && (!needs.isShare() || (gpus == 1 && needs.shareBytes() >= Limits.LEAST_GPU_SHARE_BYTES));
    }

    private static boolean isSound(Labels labels) {
        return labels.texts().entrySet().stream()
                        .allMatch(
                                label -> isText(label.getValue(), label.getKey().mostChars()))
                && labels.mailOn().size() <= Limits.NOTES_PER_JOB
                && labels.keep().size() <= Limits.NOTES_PER_JOB
                && labels.foreign().size() <= Limits.NOTES_PER_JOB
                && labels.foreign().stream().allMatch(note -> isText(note.text(), Limits.COMMENT_CHARS));
    }

    private static boolean isSound(Output output) {
        return (output.umask() & ~0777) == 0
                && Stream.of(output.stdout(), output.stderr(), requireNonNullElse(output.stdin(), "/"))
                        .allMatch(path -> path.startsWith("/")
                                && path.length() <= TEMPLATE_CHARS
                                && !STRAY_NUL.matcher(path).find());
    }

    private static boolean isSound(@Nullable WarningSignal warning) {
        return warning == null
                || (warning.signal() >= 1
                        && warning.signal() <= Signals.HIGHEST
                        && isLength(warning.before())
                        && !(warning.to() instanceof Recipients.Step || warning.to() instanceof Recipients.Rank));
    }

    private static boolean isSound(ArraySpec array) {
        return array.indices().sound()
                && !array.indices().none()
                && array.indices().size()
                        <= (array.numbered() ? Limits.NUMBERED_TASKS_PER_ARRAY : Limits.TASKS_PER_ARRAY)
                && requireNonNullElse(array.most(), 1) >= 1;
    }

    private static boolean isSound(Depend depend) {
        return depend.awaited() >= 0
                && depend.awaited() <= Limits.DEPENDENCIES_PER_JOB - depend.on().size()
                && depend.on().stream().allMatch(SpecCheck::hasSoundCount)
                && (!depend.anyWillDo()
                        || (depend.awaited() == 0
                                && depend.on().stream().allMatch(each -> each.isOwn() && !each.isForOneTask())));
    }

    private static boolean hasSoundCount(Dependency condition) {
        boolean counts = condition.kind().countsTasks()
                || condition.isForOneTask()
                || condition.kind() == Dependency.Kind.AFTER_PENDING;
        return condition.count() == 0 || (condition.count() > 0 && counts);
    }

    private static boolean areWarnings(List<String> warnings) {
        return warnings.size() <= JobSpec.Origin.MOST_WARNINGS
                && warnings.stream().allMatch(warning -> isText(warning, JobSpec.Origin.WARNING_CHARS));
    }

    private static boolean areWords(Collection<String> words, int most) {
        return words.size() <= most && words.stream().allMatch(SpecCheck::isWord);
    }

    private static boolean isWord(String text) {
        return !text.isEmpty() && isLabel(text);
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
