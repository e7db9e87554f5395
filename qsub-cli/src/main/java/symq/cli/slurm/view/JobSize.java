package symq.cli.slurm.view;

import java.util.List;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Catalog;
import symq.model.site.Machine;
import symq.model.state.State;

/** Counts jobs' chunks and slices as Slurm's nodes, tasks and CPUs. A task is an MPI process. */
public final class JobSize {
    private final Catalog catalog;
    private final int largestHost;

    public JobSize(State state) {
        catalog = state.site().catalog();
        Machine machine = state.machine();
        largestHost = Math.max(
                1,
                machine.hosts().stream().mapToInt(machine::processorsOn).max().orElse(Integer.MAX_VALUE));
    }

    /** Those that it runs or ran on, its script's first. None while it waits. */
    public static List<String> hosts(Job job) {
        Attempt attempt = job.attempt();
        return attempt == null || !isPlaced(job)
                ? List.of()
                : attempt.parts().stream().map(Attempt.Part::host).toList();
    }

    /** What it holds or held. None while it waits. */
    public static List<Slice> slices(Job job) {
        Attempt attempt = job.attempt();
        return attempt == null || !isPlaced(job) ? List.of() : attempt.slices();
    }

    private static boolean isPlaced(Job job) {
        return JobState.of(job) != JobState.PENDING;
    }

    /** Those that it has, or else the fewest that could hold it. */
    public long nodes(Job job) {
        int placed = job.attempt() == null ? 0 : hosts(job).size();
        return placed > 0 ? placed : nodesAsked(job.spec().resources());
    }

    public long nodesAsked(Resources asked) {
        return switch (asked.arrangement()) {
            case PACK -> 1;
            case SCATTER -> asked.chunkCount();
            case FREE, VSCATTER -> {
                int each = Math.max(1, asked.chunks().getFirst().processors());
                yield Math.ceilDiv(asked.chunkCount(), Math.max(1, largestHost / each));
            }
        };
    }

    /** Those that it has, or else asks for. */
    public static long cpus(Job job) {
        return held(job).processors();
    }

    public static long tasks(Job job) {
        return job.spec().resources().chunks().stream()
                .mapToLong(chunk -> (long) chunk.count() * chunk.mpiProcesses())
                .sum();
    }

    public static int cpusPerTask(Job job) {
        Chunk first = job.spec().resources().chunks().getFirst();
        return Math.max(1, first.processors() / Math.max(1, first.mpiProcesses()));
    }

    /** The least that it needs on a node. */
    public static Amounts perNode(Job job) {
        Resources asked = job.spec().resources();
        return asked.arrangement() == Resources.Arrangement.PACK
                ? asked.total().minus(asked.siteWide())
                : asked.chunks().getLast().amounts();
    }

    /** 0 unless its memory was asked for by the CPU. */
    public static long memoryPerCpu(Job job) {
        return job.spec().resources().size().processMemoryBytes();
    }

    public Tres requested(Job job) {
        Resources asked = job.spec().resources();
        return new Tres(Shards.askedIn(asked), nodesAsked(asked), catalog);
    }

    /** Empty while it waits, and if it never ran. */
    public Tres allocated(Job job) {
        int nodes = hosts(job).size();
        return new Tres(nodes == 0 ? Amounts.NONE : held(job), nodes, catalog).holding(slices(job));
    }

    private static Amounts held(Job job) {
        List<Slice> slices = slices(job);
        Resources asked = job.spec().resources();
        return (slices.isEmpty() ? asked : asked.holding(slices)).total();
    }
}
