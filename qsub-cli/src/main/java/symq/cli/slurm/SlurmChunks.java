package symq.cli.slurm;

import static symq.cli.slurm.SlurmResources.product;
import static symq.cli.slurm.SlurmResources.share;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import symq.cli.command.Setting;
import symq.cli.command.Source;
import symq.cli.option.ChunkOptions;
import symq.cli.option.JobOptions;
import symq.cli.option.Layout;
import symq.cli.option.OptionContext;
import symq.cli.option.Placement;
import symq.cli.option.Slot;
import symq.cli.option.Slots;
import symq.model.resource.Features;
import symq.model.resource.Resources;
import symq.model.site.Field;
import symq.model.site.Machine;
import symq.model.text.Sizes;

/** Turns Slurm's nodes, tasks, CPUs, memory and GPUs into chunks. A task is an MPI process, and its CPUs are threads. */
record SlurmChunks(SlurmAllocation asked, JobOptions job, OptionContext context) {
    void add() {
        if (asked.given.isEmpty()) {
            return;
        }
        Stream.of(asked.tasksPerGpu, asked.cpusPerGpu, asked.memoryPerGpu)
                .flatMap(slot -> slot.from().stream())
                .filter(_ -> !asked.counted.hasGpus() && !(asked.tasksPerGpu.isGiven() && asked.tasks.isGiven()))
                .forEach(option -> SlurmHints.note(option, context));
        if (asked.tasksPerGpu.isGiven() && asked.tasks.isGiven() && !asked.counted.hasGpus()) {
            int gpus = Math.ceilDiv(
                    asked.tasks.value().orElseThrow(), asked.tasksPerGpu.value().orElseThrow());
            asked.counted.readGpus(new Setting(
                    "--gpus",
                    Integer.toString(gpus),
                    asked.tasksPerGpu.from().orElseThrow().source()));
        }
        Optional<Integer> nodes = nodes();
        int all = allTasks(nodes.orElse(1));
        int chunks = Math.min(all, nodes.orElse(all));
        if (asked.nodeRange.value().filter(range -> range.least() > all).isPresent()) {
            context.warn()
                    .accept("can't run %d processes on %d nodes, setting nnodes to %d"
                            .formatted(all, nodes.orElseThrow(), all));
        }
        if (asked.tasksPerGpu.isGiven() && asked.counted.hasGpus()) {
            job.dialectVariables.put("SLURM_NTASKS", Integer.toString(all));
        }
        List<String> named = asked.hosts.value().orElse(List.of());
        // With as many nodes or fewer, the job keeps to the list. With more, it has those and others.
        List<String> pinned = named.size() == 1 || named.size() < chunks ? named : List.of();
        if (pinned.isEmpty() && !named.isEmpty()) {
            job.resources.onlyHosts.set(asked.hosts.from().orElseThrow(), named);
        }
        if (chunks == 1 && !asked.exclusive.isGiven()) {
            // Job-wide, so that the command line can change one of them, and a refusal can name its line.
            describe(job.resources.jobWide, 0, all, chunks, pinned);
            return;
        }
        Setting first =
                Slot.firstGiven(asked.nodeRange, asked.tasks, asked.exclusive).orElse(asked.given.getFirst());
        var together = new Setting(
                first.name(),
                first.value(),
                Source.spanning(asked.given.stream().map(Setting::source).toList()));
        job.resources.layout.set(together, new Layout(groups(all, chunks, pinned), false));
        job.resources.placement.set(
                together,
                new Placement(
                        nodes.isPresent() ? Resources.Arrangement.SCATTER : Resources.Arrangement.FREE,
                        asked.exclusive.isGiven() ? Resources.Sharing.EXCLHOST : Resources.Sharing.SHARED));
    }

    /** The first chunks take what does not divide evenly, so a new group begins where each remainder ends. */
    private List<Layout.Group> groups(int all, int chunks, List<String> pinned) {
        var starts = new TreeSet<>(List.of(all % chunks, asked.counted.gpusInJob() % chunks, chunks));
        IntStream.rangeClosed(0, pinned.size()).forEach(starts::add);
        List<Layout.Group> groups = new ArrayList<>();
        for (int start : starts.headSet(chunks)) {
            var chunk = new ChunkOptions(new Slots());
            describe(chunk, start, all, chunks, pinned);
            groups.add(new Layout.Group(starts.tailSet(start, false).first() - start, chunk, Features.any()));
        }
        return groups;
    }

    /** Saturates, so that an absurd request is refused as too large. */
    private int allTasks(int nodes) {
        return asked.tasks
                .value()
                .or(() -> asked.tasksPerNode.value().map(each -> product(nodes, each)))
                .or(() -> asked.tasksPerGpu.value().map(each -> product(asked.counted.gpusOn(nodes), each)))
                .or(asked.counted::tasksImplied)
                .filter(count -> count > 0)
                .orElse(nodes);
    }

    /** Empty where the tasks may go anywhere. */
    private Optional<Integer> nodes() {
        int all = asked.tasks.value().orElseGet(() -> asked.tasksPerNode.isGiven() ? 1 : allTasks(1));
        Optional<Integer> needed = asked.tasksPerNode.value().map(each -> Math.ceilDiv(all, each));
        SlurmAllocation.Range range = asked.nodeRange.value().orElse(null);
        if (range != null) {
            int nodes = Math.max(range.least(), needed.orElse(1));
            if (nodes > range.most()) {
                throw asked.nodeRange.from().orElseThrow().illegal("--ntasks and --ntasks-per-node need " + nodes);
            }
            return Optional.of(Math.clamp(fewestNodesFor(all), nodes, range.most()));
        }
        // What is asked of each node needs their number.
        boolean perNode =
                Slot.firstGiven(asked.memoryPerNode, asked.exclusive, asked.leastCpus, asked.overcommit, asked.hosts)
                                .isPresent()
                        || asked.counted.asksOfEachNode();
        int named = asked.hosts.value().map(List::size).orElse(1);
        return needed.map(count -> asked.tasks.isGiven() ? count : Math.max(count, nodesForGpus()))
                .or(() -> perNode ? Optional.of(asked.hosts.isGiven() ? named : fewestNodesFor(all)) : Optional.empty())
                .map(count -> Math.max(count, named));
    }

    private int fewestNodesFor(int all) {
        int cpus = asked.cpusPerTask.value().orElse(1);
        int tasksOnAHost = Math.max(1, mostOnAHost(Field::processors) / cpus);
        return Math.max(asked.overcommit.isGiven() ? 1 : Math.ceilDiv(all, tasksOnAHost), nodesForGpus());
    }

    private int nodesForGpus() {
        return Math.max(1, Math.ceilDiv(asked.counted.gpusInJob(), mostOnAHost(Field::totalGpuSlots)));
    }

    /** No bound where no host has any, so that the site gives the refusal. */
    private int mostOnAHost(ToLongFunction<Field> amount) {
        return (int) context.state().machine().hosts().stream()
                .mapToLong(host -> sumOn(host, amount))
                .filter(sum -> sum > 0)
                .max()
                .orElse(Integer.MAX_VALUE);
    }

    /** @param place of the chunk among the job's */
    private void describe(ChunkOptions chunk, int place, int all, int chunks, List<String> pinned) {
        int itsTasks = share(all, place, chunks);
        asked.counted.addGpus(chunk, itsTasks, place, chunks);
        int gpus = chunk.gpus.sound().orElse(0);
        int cpus = asked.cpusPerTask.value().orElse(1);
        int processors = IntStream.of(
                        asked.overcommit.isGiven() ? cpus : product(itsTasks, cpus),
                        product(gpus, asked.cpusPerGpu.value().orElse(0)),
                        asked.leastCpus.value().orElse(1))
                .max()
                .orElseThrow();
        Slot.firstGiven(
                        asked.cpusPerTask,
                        asked.cpusPerGpu,
                        asked.leastCpus,
                        asked.tasks,
                        asked.tasksPerNode,
                        asked.tasksPerGpu,
                        asked.nodeRange)
                .or(() -> chunk.gpus.from().filter(_ -> itsTasks > 1))
                .ifPresent(size -> {
                    chunk.processors.set(size, processors);
                    if (itsTasks > 1 || processors != cpus) {
                        chunk.mpiProcesses.set(size, itsTasks);
                        chunk.threads.set(size, cpus);
                    }
                });
        asked.memoryPerNode
                .sound()
                .or(() -> asked.memoryPerGpu
                        .sound()
                        .map(each -> Math.min(each, Sizes.MAX_BYTES / Math.max(1, gpus)) * gpus))
                .map(bytes -> asked.memoryPerNode.isGiven() && bytes == 0 ? allMemory(processors, gpus) : bytes)
                .filter(bytes -> bytes > 0)
                .ifPresent(bytes -> chunk.memory.set(
                        Slot.firstGiven(asked.memoryPerNode, asked.memoryPerGpu).orElseThrow(), bytes));
        if (place < pinned.size()) {
            chunk.host.set(asked.hosts.from().orElseThrow(), pinned.get(place));
        }
    }

    /** That of the smallest host that could hold the chunk, so that it fits on each. A whole host needs no amount. */
    private long allMemory(int processors, int gpus) {
        Machine machine = context.state().machine();
        List<String> named = asked.hosts.value().orElse(List.of());
        return machine.hosts().stream()
                .filter(host -> !asked.exclusive.isGiven() && (named.isEmpty() || named.contains(host)))
                .filter(host ->
                        sumOn(host, Field::processors) >= processors && sumOn(host, Field::totalGpuSlots) >= gpus)
                .mapToLong(host -> sumOn(host, Field::memoryBytes))
                .filter(bytes -> bytes > 0 && bytes < Field.UNKNOWN_MEMORY)
                .min()
                .orElse(0);
    }

    private long sumOn(String host, ToLongFunction<Field> amount) {
        return context.state().machine().fieldsOn(host).stream()
                .mapToLong(amount)
                .sum();
    }
}
