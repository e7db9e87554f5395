package symq.cli.slurm;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import symq.cli.command.Digits;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.command.Source;
import symq.cli.command.Topic;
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
import symq.model.site.Field;
import symq.model.site.Machine;
import symq.model.text.Sizes;
import symq.model.text.TextFile;

/** Turns Slurm's nodes, tasks, CPUs, memory and GPUs into chunks. A task is an MPI process, and its CPUs are threads. */
final class SlurmAllocation {
    private static final int NODE_FILE_BYTES = 1 << 20;

    private record Range(int least, int most) {}

    private final JobOptions job;
    private final ResourceOptions options;
    private final OptionContext context;
    private final SlurmResources counted;
    private final Slot<Range> nodeRange;
    private final Slot<Integer> tasks;
    private final Slot<Integer> tasksPerNode;
    private final Slot<Integer> tasksPerGpu;
    private final Slot<Integer> cpusPerTask;
    private final Slot<Integer> cpusPerGpu;
    private final Slot<Integer> leastCpus;
    private final Slot<Long> memoryPerNode;
    private final Slot<Long> memoryPerGpu;
    private final Slot<List<String>> hosts;
    private final Slot<Boolean> exclusive;
    private final Slot<Boolean> overcommit;

    /** Where the chunks were asked for. */
    private final List<Setting> given = new ArrayList<>();

    SlurmAllocation(JobOptions job, OptionContext context) {
        this.job = job;
        this.context = context;
        options = job.resources;
        counted = new SlurmResources(job, context);
        nodeRange = job.newSlot();
        tasks = job.newSlot();
        tasksPerNode = job.newSlot();
        tasksPerGpu = job.newSlot();
        cpusPerTask = job.newSlot();
        cpusPerGpu = job.newSlot();
        leastCpus = job.newSlot();
        memoryPerNode = job.newSlot();
        memoryPerGpu = job.newSlot();
        hosts = job.newSlot();
        exclusive = job.newSlot();
        overcommit = job.newSlot();
    }

    /** Whether the option is one of these. */
    boolean read(Setting option) {
        switch (option.name()) {
            case "--nodes" -> nodeRange.read(option, SlurmAllocation::range);
            case "--ntasks" -> tasks.read(option, SlurmAllocation::count);
            case "--ntasks-per-node" -> tasksPerNode.read(option, SlurmAllocation::count);
            case "--ntasks-per-gpu" -> tasksPerGpu.read(option, SlurmAllocation::count);
            case "--cpus-per-task" -> cpusPerTask.read(option, SlurmAllocation::count);
            case "--cpus-per-gpu" -> cpusPerGpu.read(option, SlurmAllocation::count);
            case "--mincpus" -> leastCpus.read(option, SlurmAllocation::count);
            case "--mem" -> memoryPerNode.read(option, SlurmValues::bytes);
            case "--mem-per-gpu" -> memoryPerGpu.read(option, SlurmValues::bytes);
            case "--nodelist" -> hosts.read(option, _ -> HostList.read(option.value(), option::illegal));
            case "--nodefile" -> hosts.read(option, this::hostsInFile);
            case "--exclusive" -> readExclusive(option);
            case "--overcommit" -> overcommit.set(option, true);
            case "--gres" -> counted.readGeneric(option);
            case "--gpus", "--gpus-per-node", "--gpus-per-task" -> counted.readGpus(option);
            case "--tres-per-task" -> readPerTask(option);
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
        refuseTogether(
                "--mem, --mem-per-cpu, and --mem-per-gpu are mutually exclusive. Keep one",
                new Topic.Fatal(),
                memoryPerNode,
                options.memoryPerProcessor,
                memoryPerGpu);
        refuseTogether(
                "--cpus-per-gpu is mutually exclusive with --cpus-per-task; keep one",
                Topic.NONE,
                cpusPerTask,
                cpusPerGpu);
        Stream.of(options.memoryPerProcessor, memoryPerGpu)
                .filter(size -> size.sound().equals(Optional.of(0L)))
                .flatMap(size -> size.from().stream())
                .forEach(all -> {
                    memoryPerNode.set(all, 0L);
                    given.add(all);
                });
        memoryPerGpu
                .sound()
                .ifPresent(bytes -> job.dialectVariables.put("SLURM_MEM_PER_GPU", Long.toString(bytes >> 20)));
        overcommit.sound().ifPresent(_ -> job.dialectVariables.put("SLURM_OVERCOMMIT", "1"));
        if (!given.isEmpty()) {
            context.problems().check(this::addChunks);
        }
    }

    private void refuseTogether(String words, Topic topic, Slot<?>... rivals) {
        Stream.of(rivals)
                .flatMap(slot -> slot.from().stream())
                .skip(1)
                .findFirst()
                .ifPresent(second -> context.problems()
                        .add(second.refuse(Failure.GENERAL, words).about(topic)));
    }

    private void readExclusive(Setting option) {
        switch (option.value()) {
            case "", "exclusive", "topo", "yes", "1" -> exclusive.set(option, true);
            case "user", "mcs" -> SlurmHints.note(option, context);
            default -> throw option.illegal("expected no value, or user");
        }
    }

    private void readPerTask(Setting option) {
        for (String item : option.parts(',')) {
            String[] parts = item.split("[=:](?=\\d+$)", 2);
            if (parts.length == 2 && parts[0].equals("cpu")) {
                cpusPerTask.read(option.withValue(parts[1]), SlurmAllocation::count);
                job.dialectVariables.put("SLURM_CPUS_PER_TASK", parts[1]);
            } else if (parts.length == 2 && parts[0].matches("gres[/:]gpu(:.+)?")) {
                String gpus = (parts[0] + ":").substring("gres/gpu:".length()) + parts[1];
                counted.readGpus(new Setting("--gpus-per-task", gpus, option.source()));
                job.dialectVariables.put("SLURM_GPUS_PER_TASK", gpus);
            } else {
                throw option.illegal("expected cpu=N or gres/gpu[:MODEL]=N");
            }
        }
    }

    private List<String> hostsInFile(Setting option) {
        try {
            byte[] content = context.caller().read(option.value(), 0, NODE_FILE_BYTES + 1);
            if (content.length > NODE_FILE_BYTES) {
                throw option.illegal("the limit is " + Sizes.format(NODE_FILE_BYTES));
            }
            return HostList.read(TextFile.verbatim(content).replaceAll("#.*|\\s", " "), option::illegal);
        } catch (IOException unreadable) {
            throw option.illegal(String.valueOf(unreadable.getMessage()));
        }
    }

    private void addChunks() {
        Stream.of(tasksPerGpu, cpusPerGpu, memoryPerGpu)
                .flatMap(slot -> slot.from().stream())
                .filter(_ -> !counted.hasGpus() && !(tasksPerGpu.isGiven() && tasks.isGiven()))
                .forEach(option -> SlurmHints.note(option, context));
        if (tasksPerGpu.isGiven() && tasks.isGiven() && !counted.hasGpus()) {
            int gpus = Math.ceilDiv(
                    tasks.value().orElseThrow(), tasksPerGpu.value().orElseThrow());
            counted.readGpus(new Setting(
                    "--gpus",
                    Integer.toString(gpus),
                    tasksPerGpu.from().orElseThrow().source()));
        }
        Optional<Integer> nodes = nodes();
        int all = allTasks(nodes.orElse(1));
        int chunks = Math.min(all, nodes.orElse(all));
        if (nodeRange.value().filter(range -> range.least() > all).isPresent()) {
            context.warn()
                    .accept("can't run %d processes on %d nodes, setting nnodes to %d"
                            .formatted(all, nodes.orElseThrow(), all));
        }
        if (tasksPerGpu.isGiven() && counted.hasGpus()) {
            job.dialectVariables.put("SLURM_NTASKS", Integer.toString(all));
        }
        List<String> named = hosts.value().orElse(List.of());
        // With as many nodes or fewer, the job keeps to the list. With more, it has those and others.
        List<String> pinned = named.size() == 1 || named.size() < chunks ? named : List.of();
        if (pinned.isEmpty() && !named.isEmpty()) {
            options.onlyHosts.set(hosts.from().orElseThrow(), named);
        }
        if (chunks == 1 && !exclusive.isGiven()) {
            // Job-wide, so that the command line can change one of them, and a refusal can name its line.
            describe(options.jobWide, 0, all, chunks, pinned);
            return;
        }
        Setting first = Slot.firstGiven(nodeRange, tasks, exclusive).orElse(given.getFirst());
        var together = new Setting(
                first.name(),
                first.value(),
                Source.spanning(given.stream().map(Setting::source).toList()));
        options.layout.set(together, new Layout(groups(all, chunks, pinned), false));
        options.placement.set(
                together,
                new Placement(
                        nodes.isPresent() ? Resources.Arrangement.SCATTER : Resources.Arrangement.FREE,
                        exclusive.isGiven() ? Resources.Sharing.EXCLHOST : Resources.Sharing.SHARED));
    }

    /** The first chunks take what does not divide evenly, so a new group begins where each remainder ends. */
    private List<Layout.Group> groups(int all, int chunks, List<String> pinned) {
        var starts = new TreeSet<>(List.of(all % chunks, counted.gpusInJob() % chunks, chunks));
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
        return tasks.value()
                .or(() -> tasksPerNode.value().map(each -> product(nodes, each)))
                .or(() -> tasksPerGpu.value().map(each -> product(counted.gpusOn(nodes), each)))
                .or(counted::tasksImplied)
                .filter(count -> count > 0)
                .orElse(nodes);
    }

    /** Empty where the tasks may go anywhere. */
    private Optional<Integer> nodes() {
        int all = tasks.value().orElseGet(() -> tasksPerNode.isGiven() ? 1 : allTasks(1));
        Optional<Integer> needed = tasksPerNode.value().map(each -> Math.ceilDiv(all, each));
        Range range = nodeRange.value().orElse(null);
        if (range != null) {
            int nodes = Math.max(range.least(), needed.orElse(1));
            if (nodes > range.most()) {
                throw nodeRange.from().orElseThrow().illegal("--ntasks and --ntasks-per-node need " + nodes);
            }
            return Optional.of(Math.clamp(fewestNodesFor(all), nodes, range.most()));
        }
        // What is asked of each node needs their number.
        boolean perNode = Slot.firstGiven(memoryPerNode, exclusive, leastCpus, overcommit, hosts)
                        .isPresent()
                || counted.asksOfEachNode();
        int named = hosts.value().map(List::size).orElse(1);
        return needed.map(count -> tasks.isGiven() ? count : Math.max(count, nodesForGpus()))
                .or(() -> perNode ? Optional.of(hosts.isGiven() ? named : fewestNodesFor(all)) : Optional.empty())
                .map(count -> Math.max(count, named));
    }

    private int fewestNodesFor(int all) {
        int cpus = cpusPerTask.value().orElse(1);
        int tasksOnAHost = Math.max(1, mostOnAHost(Field::processors) / cpus);
        return Math.max(overcommit.isGiven() ? 1 : Math.ceilDiv(all, tasksOnAHost), nodesForGpus());
    }

    private int nodesForGpus() {
        return Math.max(1, Math.ceilDiv(counted.gpusInJob(), mostOnAHost(Field::totalGpuSlots)));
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
        counted.addGpus(chunk, itsTasks, place, chunks);
        int gpus = chunk.gpus.sound().orElse(0);
        int cpus = cpusPerTask.value().orElse(1);
        int processors = IntStream.of(
                        overcommit.isGiven() ? cpus : product(itsTasks, cpus),
                        product(gpus, cpusPerGpu.value().orElse(0)),
                        leastCpus.value().orElse(1))
                .max()
                .orElseThrow();
        Slot.firstGiven(cpusPerTask, cpusPerGpu, leastCpus, tasks, tasksPerNode, tasksPerGpu, nodeRange)
                .or(() -> chunk.gpus.from().filter(_ -> itsTasks > 1))
                .ifPresent(size -> {
                    chunk.processors.set(size, processors);
                    if (itsTasks > 1 || processors != cpus) {
                        chunk.mpiProcesses.set(size, itsTasks);
                        chunk.threads.set(size, cpus);
                    }
                });
        memoryPerNode
                .sound()
                .or(() -> memoryPerGpu.sound().map(each -> Math.min(each, Sizes.MAX_BYTES / Math.max(1, gpus)) * gpus))
                .map(bytes -> memoryPerNode.isGiven() && bytes == 0 ? allMemory(processors, gpus) : bytes)
                .filter(bytes -> bytes > 0)
                .ifPresent(bytes -> chunk.memory.set(
                        Slot.firstGiven(memoryPerNode, memoryPerGpu).orElseThrow(), bytes));
        if (place < pinned.size()) {
            chunk.host.set(hosts.from().orElseThrow(), pinned.get(place));
        }
    }

    /** That of the smallest host that could hold the chunk, so that it fits on each. A whole host needs no amount. */
    private long allMemory(int processors, int gpus) {
        Machine machine = context.state().machine();
        List<String> named = hosts.value().orElse(List.of());
        return machine.hosts().stream()
                .filter(host -> !exclusive.isGiven() && (named.isEmpty() || named.contains(host)))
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

    /** One chunk's part of what the job has in all. */
    static int share(int all, int place, int chunks) {
        return all / chunks + (place < all % chunks ? 1 : 0);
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
