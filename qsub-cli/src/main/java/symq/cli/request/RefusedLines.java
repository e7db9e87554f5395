package symq.cli.request;

import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.command.Source;
import symq.cli.option.ChunkOptions;
import symq.cli.option.JobOptions;
import symq.cli.option.Layout;
import symq.cli.option.ResourceOptions;
import symq.cli.option.Slot;
import symq.cli.wording.Refusals;
import symq.model.job.Label;
import symq.model.request.Attribute;
import symq.model.request.Reason;
import symq.model.request.Refusal;
import symq.model.resource.Amounts;
import symq.model.resource.Misfit;
import symq.model.rule.RuleViolation;

/** Finds the lines behind a refusal from the cluster, which knows nothing of them. */
public final class RefusedLines {
    private final JobOptions options;
    private final ResourceOptions resources;
    private final ChunkOptions jobWide;

    private RefusedLines(JobOptions options) {
        this.options = options;
        resources = options.resources;
        jobWide = resources.jobWide;
    }

    public static Failure explain(Refusal refusal, JobOptions options, Workload work) {
        return work.explain(refusal)
                .map(fault -> Failure.at(Refusals.error(refusal).exitStatus(), fault))
                .orElseGet(() -> Source.blame(
                        Failure.of(refusal),
                        new RefusedLines(options)
                                .behind(refusal.reason()).stream()
                                        .map(Setting::source)
                                        .toList()));
    }

    private List<Setting> behind(Reason reason) {
        return switch (reason) {
            case Reason.InQueue inQueue -> behind(inQueue.reason());
            case Reason.Unknown unknown -> behind(unknown);
            case Reason.DoesNotFit(Misfit misfit) -> behind(misfit);
            case Reason.Barred(RuleViolation violation) -> behind(violation);
            default ->
                reason.resources().isEmpty()
                        ? reason.blamed().map(this::setting).orElse(List.of())
                        : asking(reason.resources());
        };
    }

    private List<Setting> setting(Attribute attribute) {
        return switch (attribute) {
            case QUEUE -> given(options.queues);
            case ROOM -> shape();
            case WALLTIME -> given(resources.walltime);
            case FEATURES -> needing(_ -> true);
            case HOSTS -> given(resources.onlyHosts);
            case EXCLUDED_HOSTS -> given(resources.excludedHosts);
            case START_TIME -> given(options.notBefore);
            case DEPENDENCIES -> options.conditions.from();
            case ARRAY -> given(options.array);
            case PREEMPTIBLE -> given(options.preemptible);
            case RETRIES -> given(options.retries);
            case CONTINUATIONS -> given(options.continuations);
            case RECURRENCE -> given(options.cron);
            default -> List.of();
        };
    }

    private List<Setting> behind(Reason.Unknown unknown) {
        String name = unknown.name();
        return switch (unknown.noun()) {
            case QUEUE, RESERVATION -> given(options.queues);
            case QOS -> given(options.label(Label.QOS));
            case GROUP -> given(options.label(Label.GROUP));
            case FEATURE -> needing(name::equals);
            case HOST -> naming(name);
            case RESOURCE -> asking(List.of(name));
            case MODE -> List.of();
        };
    }

    private List<Setting> behind(Misfit misfit) {
        return switch (misfit) {
            case Misfit.UnknownHost unknown -> naming(unknown.host());
            case Misfit.UnusableHost unusable -> naming(unusable.host());
            case Misfit.NoFeatures _ -> needing(_ -> true);
            case Misfit.NoField _ ->
                given(resources.features, resources.onlyHosts, resources.excludedHosts, options.launchKey);
            case Misfit.NoGpuModel _ -> inChunks(chunk -> chunk.gpuModels);
            case Misfit.NoGpuMemory _ ->
                Stream.concat(inChunks(chunk -> chunk.gpuMemory).stream(), inChunks(chunk -> chunk.gpuShare).stream())
                        .toList();
            default -> asking(misfit.resources());
        };
    }

    private List<Setting> behind(RuleViolation violation) {
        return switch (violation) {
            case RuleViolation.InLaterMode later -> behind(later.cause());
            case RuleViolation.InEveryMode(var first) -> behind(first);
            case RuleViolation.TooLong _ -> given(resources.walltime);
            case RuleViolation.NoProject _ -> given(options.project);
            case RuleViolation.ModeClosed _ -> List.of();
            case RuleViolation.OverBudget _ ->
                Stream.concat(given(resources.walltime).stream(), asking(violation.resources()).stream())
                        .toList();
            default -> asking(violation.resources());
        };
    }

    /** Those that ask for these resources; failing that, all that shape the job. */
    private List<Setting> asking(List<String> names) {
        List<Setting> asking = names.stream()
                .flatMap(name -> (switch (name) {
                            case Amounts.PROCESSORS ->
                                given(resources.layout, resources.looseProcessors, jobWide.processors);
                            case Amounts.MEMORY ->
                                Stream.concat(
                                                inChunks(chunk -> chunk.memory).stream(),
                                                given(resources.memoryPerProcessor).stream())
                                        .toList();
                            case Amounts.GPUS -> inChunks(chunk -> chunk.gpus);
                            default ->
                                resources.siteWide().containsKey(name)
                                        ? given(resources.siteWide().get(name))
                                        : inChunks(chunk -> chunk.amount(name));
                        })
                        .stream())
                .toList();
        return asking.isEmpty() ? shape() : asking;
    }

    private List<Setting> shape() {
        return given(
                resources.layout,
                resources.looseProcessors,
                resources.placement,
                jobWide.processors,
                jobWide.gpus,
                jobWide.host,
                resources.features,
                resources.onlyHosts,
                resources.excludedHosts);
    }

    private List<Setting> needing(Predicate<String> feature) {
        return Stream.concat(
                        resources
                                .features
                                .sound()
                                .filter(needed -> needed.names().anyMatch(feature))
                                .flatMap(_ -> resources.features.from())
                                .stream(),
                        resources
                                .layout
                                .from()
                                .filter(_ -> groups().anyMatch(group ->
                                        group.features().names().anyMatch(feature)))
                                .stream())
                .toList();
    }

    private List<Setting> naming(String host) {
        return Stream.concat(
                        resources
                                .onlyHosts
                                .sound()
                                .filter(hosts -> hosts.contains(host))
                                .flatMap(_ -> resources.onlyHosts.from())
                                .stream(),
                        chunks().filter(chunk ->
                                        chunk.host.sound().filter(host::equals).isPresent())
                                .flatMap(chunk -> chunk.host.from().stream()))
                .toList();
    }

    private List<Setting> inChunks(Function<ChunkOptions, Slot<?>> part) {
        return chunks().flatMap(chunk -> part.apply(chunk).from().stream()).toList();
    }

    private Stream<ChunkOptions> chunks() {
        return Stream.concat(Stream.of(jobWide), groups().map(Layout.Group::options));
    }

    private Stream<Layout.Group> groups() {
        return resources.layout.sound().stream().flatMap(layout -> layout.groups().stream());
    }

    private static List<Setting> given(Slot<?>... slots) {
        return Stream.of(slots).flatMap(slot -> slot.from().stream()).toList();
    }
}
