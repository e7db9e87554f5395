package symq.cli.status.job;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.cli.status.layout.Attributes;
import symq.cli.wording.ChunkWords;
import symq.model.resource.Confinement;
import symq.model.resource.GpuNeeds;
import symq.model.resource.Resources;
import symq.model.site.Catalog;
import symq.model.text.Sizes;
import symq.model.text.Times;

/** {@code Resource_List}: what a job or a reservation asked for. */
public final class RequestAttributes {
    private static final String GROUP = "Resource_List";

    private RequestAttributes() {}

    /** PBS's own resources, in its order. */
    static void addStandard(Attributes all, Resources resources, Catalog catalog) {
        all.add("Resource_List.cput", time(resources.cpuTime()));
        List<GpuNeeds> gpus = resources.gpuNeeds();
        if (gpus.size() == 1) {
            all.add("Resource_List.gpu_mem", size(gpus.getFirst().memoryBytes()));
            all.add("Resource_List.gpu_share", size(gpus.getFirst().shareBytes()));
        }
        all.add("Resource_List.mem", size(resources.memoryBytes()));
        if (resources.chunks().stream().anyMatch(chunk -> chunk.mpiProcesses() != 1)) {
            all.add(
                    "Resource_List.mpiprocs",
                    resources.chunks().stream()
                            .mapToLong(chunk -> (long) chunk.count() * chunk.mpiProcesses())
                            .sum());
        }
        all.add("Resource_List.ncpus", resources.processors());
        if (resources.gpus() > 0) {
            all.add("Resource_List.ngpus", resources.gpus());
        }
        all.add("Resource_List.nodect", resources.chunkCount());
        all.add("Resource_List.place", ChunkWords.place(resources));
        all.add("Resource_List.pmem", size(resources.size().processMemoryBytes()));
        all.add("Resource_List.select", ChunkWords.select(resources, catalog));
        all.add("Resource_List.vmem", size(resources.size().virtualMemoryBytes()));
        all.add("Resource_List.walltime", time(resources.walltime()));
    }

    /** The site's resources, each as a total, and the features and hosts that the whole request is kept to. */
    public static void addSiteSpecific(Attributes all, Resources resources, Catalog catalog) {
        resources.total().declared().forEach((resource, amount) -> all.addAmount(GROUP, resource, amount, catalog));
        Confinement only = resources.confinement();
        all.add(
                "Resource_List.feature",
                only.features().isAny() ? null : only.features().text());
        all.add("Resource_List.hostlist", hosts(only.hosts()));
        all.add("Resource_List.exclude", hosts(only.excludedHosts()));
    }

    private static @Nullable String hosts(List<String> names) {
        return names.isEmpty() ? null : String.join("+", names);
    }

    private static @Nullable String size(long bytes) {
        return bytes == 0 ? null : Sizes.format(bytes);
    }

    private static @Nullable String time(@Nullable Duration length) {
        return length == null ? null : Times.format(length);
    }
}
