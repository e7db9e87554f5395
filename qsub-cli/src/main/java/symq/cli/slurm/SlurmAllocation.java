package symq.cli.slurm;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import symq.cli.command.Digits;
import symq.cli.command.Setting;
import symq.cli.command.Source;
import symq.cli.option.ChunkOptions;
import symq.cli.option.HostList;
import symq.cli.option.JobOptions;
import symq.cli.option.Layout;
import symq.cli.option.OptionContext;
import symq.cli.option.Placement;
import symq.cli.option.ResourceOptions;
import symq.cli.option.Slot;
import symq.cli.option.Slots;
import symq.model.Limits;
import symq.model.resource.Features;
import symq.model.resource.Resources;
import symq.model.site.Machine;

/** Turns Slurm's nodes, tasks, CPUs, memory and GPUs into chunks. A task is an MPI process, and its CPUs are threads. */
final class SlurmAllocation {
    private record Range(int least, int most) {}

    private final ResourceOptions options;
    private final OptionContext context;
    private final SlurmResources counted;
    private final Slot<Range> nodeRange;
    private final Slot<Integer> tasks;
    private final Slot<Integer> tasksPerNode;
    private final Slot<Integer> cpusPerTask;
    private final Slot<Long> memoryPerNode;
    private final Slot<List<String>> hosts;
    private final Slot<Boolean> exclusive;
    /** Where the chunks were asked for. */
    private final List<Setting> given = new ArrayList<>();

    SlurmAllocation(JobOptions job, OptionContext context) {
        this.context = context;
        options = job.resources;
        counted = new SlurmResources(job, context);
        nodeRange = job.newSlot();
        tasks = job.newSlot();
        tasksPerNode = job.newSlot();
        cpusPerTask = job.newSlot();
        memoryPerNode = job.newSlot();
        hosts = job.newSlot();
        exclusive = job.newSlot();
    }

    /** Whether the option is one of these. */
    boolean read(Setting option) {
        switch (option.name()) {
            case "--nodes" -> nodeRange.read(option, SlurmAllocation::range);
            case "--ntasks" -> tasks.read(option, SlurmAllocation::count);
            case "--ntasks-per-node" -> tasksPerNode.read(option, SlurmAllocation::count);
            case "--cpus-per-task" -> cpusPerTask.read(option, SlurmAllocation::count);
            case "--mem" -> memoryPerNode.read(option, SlurmValues::bytes);
            case "--nodelist" -> hosts.read(option, _ -> HostList.read(option.value(), option::illegal));
            case "--exclusive" -> exclusive.set(option, true);
            case "--gres" -> counted.readGeneric(option);
            case "--gpus", "--gpus-per-node", "--gpus-per-task" -> counted.readGpus(option);
            case "--mem-per-cpu" -> {
                options.memoryPerProcessor.read(option, SlurmValues::bytes);
                return true;
            }
            case "--licenses" -> {
                counted.readLicences(option);
                return true;
            }
            default -> {
                return false;
            }
        }
        given.add(option);
        return true;
    }

    void finish() {
        if (memoryPerNode.isGiven() && options.memoryPerProcessor.isGiven()) {
            context.problems()
                    .add(options.memoryPerProcessor
                            .from()
                            .orElseThrow()
                            .illegal("it cannot be combined with --mem; keep one"));
        }
        if (!given.isEmpty()) {
            context.problems().check(this::addChunks);
        }
    }

    private void addChunks() {
        Optional<Integer> nodes = nodes();
        // Saturates, so that an absurd request is refused as too large.
        int all = tasks.value()
                .orElseGet(() -> product(nodes.orElse(1), tasksPerNode.value().orElse(1)));
        int chunks = Math.min(all, nodes.orElse(all));
        List<String> named = hosts.value().orElse(List.of());
        if (!named.isEmpty() && chunks > named.size()) {
            throw hosts.from().orElseThrow().illegal("the job keeps to these hosts, and needs " + chunks + " of them");
        }
        if (named.size() > 1) {
            options.onlyHosts.set(hosts.from().orElseThrow(), named);
        }
        if (chunks == 1 && !exclusive.isGiven()) {
            // Job-wide, so that the command line can change one of them, and a refusal can name its line.
            describe(options.jobWide, all, 1);
            return;
        }
        List<Layout.Group> groups = new ArrayList<>();
        if (all % chunks > 0) {
            groups.add(group(all % chunks, all / chunks + 1, chunks));
        }
        groups.add(group(chunks - all % chunks, all / chunks, chunks));
        Setting first = Slot.firstGiven(nodeRange, tasks, exclusive).orElse(given.getFirst());
        var together = new Setting(
                first.name(),
                first.value(),
                Source.spanning(given.stream().map(Setting::source).toList()));
        options.layout.set(together, new Layout(groups, false));
        options.placement.set(
                together,
                new Placement(
                        nodes.isPresent() ? Resources.Arrangement.SCATTER : Resources.Arrangement.FREE,
                        exclusive.isGiven() ? Resources.Sharing.EXCLHOST : Resources.Sharing.SHARED));
    }

    /** Empty where the tasks may go anywhere. */
    private Optional<Integer> nodes() {
        int all = tasks.value().orElse(1);
        Optional<Integer> needed = tasksPerNode.value().map(each -> Math.ceilDiv(all, each));
        Range range = nodeRange.value().orElse(null);
        if (range != null) {
            int nodes = Math.max(range.least(), needed.orElse(1));
            if (nodes > range.most()) {
                throw nodeRange.from().orElseThrow().illegal("--ntasks and --ntasks-per-node need " + nodes);
            }
            return Optional.of(Math.clamp(fewestNodesFor(all), nodes, range.most()));
        }
        if (hosts.isGiven()) {
            return hosts.value().map(named -> Math.max(named.size(), needed.orElse(1)));
        }
        // What is asked of each node needs their number.
        boolean perNode = memoryPerNode.isGiven() || exclusive.isGiven() || counted.asksOfEachNode();
        return needed.or(() -> perNode ? Optional.of(fewestNodesFor(all)) : Optional.empty());
    }

    private int fewestNodesFor(int all) {
        Machine machine = context.state().machine();
        int mostOnAHost =
                machine.hosts().stream().mapToInt(machine::processorsOn).max().orElse(Integer.MAX_VALUE);
        return Math.ceilDiv(all, Math.max(1, mostOnAHost / cpusPerTask.value().orElse(1)));
    }

    private Layout.Group group(int count, int tasksInEach, int chunks) {
        var chunk = new ChunkOptions(new Slots());
        describe(chunk, tasksInEach, chunks);
        return new Layout.Group(count, chunk, Features.any());
    }

    private void describe(ChunkOptions chunk, int itsTasks, int chunks) {
        int cpus = cpusPerTask.value().orElse(1);
        Slot.firstGiven(cpusPerTask, tasks, tasksPerNode, nodeRange).ifPresent(size -> {
            chunk.processors.set(size, product(itsTasks, cpus));
            if (itsTasks > 1) {
                chunk.mpiProcesses.set(size, itsTasks);
                chunk.threads.set(size, cpus);
            }
        });
        memoryPerNode
                .sound()
                .ifPresent(bytes -> chunk.memory.set(memoryPerNode.from().orElseThrow(), bytes));
        hosts.value()
                .filter(named -> named.size() == 1)
                .ifPresent(named -> chunk.host.set(hosts.from().orElseThrow(), named.getFirst()));
        counted.addGpus(chunk, itsTasks, chunks);
    }

    static int product(int one, int other) {
        return Math.clamp((long) one * other, 0, Integer.MAX_VALUE);
    }

    private static Range range(Setting option) {
        String[] ends = option.value().split("-", 2);
        var range = new Range(count(option, ends[0]), count(option, ends[ends.length - 1]));
        if (range.least() > range.most()) {
            throw option.illegal("it runs backwards");
        }
        return range;
    }

    private static int count(Setting option) {
        return count(option, option.value());
    }

    private static int count(Setting option, String text) {
        return Digits.between(text, 1, Limits.PROCESSORS_PER_JOB)
                .orElseThrow(() -> option.illegal("expected a number from 1 to " + Limits.PROCESSORS_PER_JOB));
    }
}
