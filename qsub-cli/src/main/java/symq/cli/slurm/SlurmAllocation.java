package symq.cli.slurm;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import symq.cli.command.Digits;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.command.Topic;
import symq.cli.option.HostList;
import symq.cli.option.JobOptions;
import symq.cli.option.OptionContext;
import symq.cli.option.OptionValues;
import symq.cli.option.ResourceOptions;
import symq.cli.option.Slot;
import symq.model.Limits;

/** Reads the options that say how large a job is. {@link SlurmChunks} works out what they come to. */
final class SlurmAllocation {
    record Range(int least, int most) {}

    private final JobOptions job;
    private final ResourceOptions options;
    private final OptionContext context;
    final SlurmResources counted;
    final Slot<Range> nodeRange;
    final Slot<Integer> tasks;
    final Slot<Integer> tasksPerNode;
    final Slot<Integer> tasksPerGpu;
    final Slot<Integer> cpusPerTask;
    final Slot<Integer> cpusPerGpu;
    final Slot<Integer> leastCpus;
    final Slot<Long> memoryPerNode;
    final Slot<Long> memoryPerGpu;
    final Slot<List<String>> hosts;
    final Slot<Boolean> exclusive;
    final Slot<Boolean> overcommit;

    /** Where the chunks were asked for. */
    final List<Setting> given = new ArrayList<>();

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
        String text = OptionValues.file(context.caller(), option.value(), option::illegal);
        return HostList.read(text.replaceAll("#.*|\\s", " "), option::illegal);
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
