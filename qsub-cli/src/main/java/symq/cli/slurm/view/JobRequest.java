package symq.cli.slurm.view;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import symq.model.job.Job;
import symq.model.job.Label;
import symq.model.job.Labels;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Features;
import symq.model.resource.GpuNeeds;
import symq.model.resource.Resources;

/** What a job asked for besides its size, as Slurm writes it. A text is empty if it asked for none. */
public final class JobRequest {
    private JobRequest() {}

    public static String label(Job job, Label label) {
        return Objects.requireNonNullElse(job.spec().labels().get(label), "");
    }

    /** Every user has an account of their own name. */
    public static String account(Job job) {
        return Objects.requireNonNullElse(
                job.spec().labels().get(Label.ACCOUNT), job.owner().name());
    }

    public static String qos(Job job) {
        return Optional.ofNullable(job.spec().labels().get(Label.QOS))
                .or(() -> foreign(job, Labels.Foreign.Kind.QOS).findFirst())
                .orElse("normal");
    }

    /** Names that it gave, and that mean nothing on this site. */
    public static Stream<String> foreign(Job job, Labels.Foreign.Kind kind) {
        return job.spec().labels().foreign().stream()
                .filter(word -> word.kind() == kind)
                .map(Labels.Foreign::text);
    }

    public static String features(Job job) {
        Resources asked = job.spec().resources();
        Features all = asked.chunks().stream()
                .map(chunk -> chunk.needs().features())
                .reduce(asked.confinement().features(), Features::and);
        return all.isAny() ? foreign(job, Labels.Foreign.Kind.FEATURE).collect(joining("&")) : all.text();
    }

    public static String requiredHosts(Job job) {
        Resources asked = job.spec().resources();
        return HostRanges.sortAndFold(Stream.concat(
                        asked.confinement().hosts().stream(),
                        asked.chunks().stream().map(Chunk::host).filter(Objects::nonNull))
                .distinct()
                .toList());
    }

    public static String excludedHosts(Job job) {
        return HostRanges.sortAndFold(job.spec().resources().confinement().excludedHosts());
    }

    /** {@code matlab:2,ansys:1} */
    public static String licences(Amounts siteWide) {
        return siteWide.declared().entrySet().stream()
                .map(each -> each.getKey() + ":" + each.getValue())
                .collect(joining(","));
    }

    /** {@code gres:gpu:a100:2,gres:scratch:100} */
    public static String gresPerNode(Job job) {
        Amounts each = JobSize.perNode(job);
        GpuNeeds needs = job.spec().resources().chunks().getLast().gpuNeeds();
        return Stream.concat(
                        each.gpus() == 0
                                ? Stream.empty()
                                : Stream.concat(
                                        Stream.of(gpuGres(needs, each.gpus())),
                                        needs.memoryBytes() == 0
                                                ? Stream.empty()
                                                : Stream.of("gpumem:" + Memory.text(needs.memoryBytes()))),
                        each.declared().entrySet().stream().map(own -> own.getKey() + ":" + own.getValue()))
                .map(item -> "gres:" + item)
                .collect(joining(","));
    }

    /** {@code gpu:a100:2}, or {@code shard:8} for a share, in whole shards. */
    public static String gpuGres(GpuNeeds needs, long count) {
        String models = needs.models().stream().map(Gres::word).collect(joining("|"));
        return (needs.isShare() ? "shard:" : "gpu:")
                + (models.isEmpty() ? "" : models + ":")
                + (needs.isShare() ? count * Shards.of(needs.shareBytes()) : count);
    }

    public static String overSubscribe(Job job) {
        return job.spec().resources().sharing() == Resources.Sharing.SHARED ? "OK" : "NO";
    }

    /** 0 unless it has the same number on each of several nodes. */
    public static int tasksPerNode(Job job) {
        Resources asked = job.spec().resources();
        List<Chunk> chunks = asked.chunks();
        return chunks.size() == 1 && asked.arrangement() == Resources.Arrangement.SCATTER
                ? chunks.getFirst().mpiProcesses()
                : 0;
    }

    /** The fewest that a node must give it. */
    public static long leastCpus(Job job) {
        return (long) JobSize.cpusPerTask(job) * Math.max(1, tasksPerNode(job));
    }

    /** In bytes: for each CPU if it was asked for so, or else for a node. */
    public static long leastMemory(Job job) {
        long perCpu = JobSize.memoryPerCpu(job);
        return perCpu > 0 ? perCpu : JobSize.perNode(job).memoryBytes();
    }
}
