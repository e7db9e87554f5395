package symq.cli.slurm.control;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import symq.cli.command.Digits;
import symq.cli.command.Setting;
import symq.cli.option.JobOptions;
import symq.cli.option.OptionContext;
import symq.cli.option.Slots;
import symq.cli.resource.Sizing;
import symq.cli.slurm.SlurmOptions;
import symq.cli.slurm.view.JobRequest;
import symq.model.Limits;
import symq.model.job.Dialect;
import symq.model.request.Change;
import symq.model.resource.Chunk;
import symq.model.resource.GpuNeeds;
import symq.model.resource.Resources;
import symq.model.text.Sizes;

/** Changes a job's nodes, tasks, CPUs, memory or GPUs. What is not named is asked for again as the job has it. */
final class JobShape {
    private static final Set<String> OPTIONS = Set.of(
            "--nodes",
            "--ntasks",
            "cpus",
            "--cpus-per-task",
            "--ntasks-per-node",
            "--mincpus",
            "--mem",
            "--mem-per-cpu",
            "--gres",
            "--nodelist");

    private final Resources held;
    private final Map<String, String> asked = new LinkedHashMap<>();

    JobShape(Resources held) {
        this.held = held;
    }

    /** Whether the setting is one of these. */
    boolean read(Setting setting) {
        boolean ours = OPTIONS.contains(setting.name());
        if (ours) {
            asked.put(setting.name(), setting.value());
        }
        return ours;
    }

    /** @throws symq.cli.command.Failure with all of the context's problems */
    List<Change> changes(OptionContext context) {
        if (asked.isEmpty()) {
            return List.of();
        }
        var options = new JobOptions(Dialect.SLURM, new Slots());
        SlurmOptions.read(
                restated().entrySet().stream()
                        .map(option -> Setting.typed(option.getKey(), option.getValue()))
                        .toList(),
                options,
                context);
        options.reportTo(context.problems());
        context.problems().throwIfAny();
        var changes = new ArrayList<Change>(List.of(new Change.Room(Sizing.of(options.resources, context))));
        if (asked.containsKey("--nodelist")) {
            changes.add(new Change.OnlyHosts(options.resources.onlyHosts.sound().orElse(List.of())));
        }
        return changes;
    }

    private Map<String, String> restated() {
        Chunk first = held.chunks().getFirst();
        Map<String, String> all = new LinkedHashMap<>();
        boolean byNode = held.chunkCount() == 1 || held.arrangement() == Resources.Arrangement.SCATTER;
        long nodes = count("--nodes").orElse(byNode ? (int) held.chunkCount() : 1);
        long tasks = held.chunks().stream()
                .mapToLong(chunk -> (long) chunk.count() * chunk.mpiProcesses())
                .sum();
        if (byNode) {
            all.put("--nodes", Long.toString(nodes));
        }
        if (!asked.containsKey("--ntasks-per-node")) {
            all.put("--ntasks", Long.toString(Math.max(tasks, nodes)));
        }
        long cpusPerTask = Math.max(1, first.ompThreads());
        if (asked.containsKey("cpus")) {
            int cpus = count("cpus")
                    .orElseThrow(() -> Setting.typed("NumCPUs", asked.getOrDefault("cpus", ""))
                            .illegal("expected a number from 1"));
            cpusPerTask = Math.ceilDiv(cpus, count("--ntasks").orElse((int) Math.max(tasks, nodes)));
        }
        all.put("--cpus-per-task", Long.toString(cpusPerTask));
        if (!asked.containsKey("--mem") && !asked.containsKey("--mem-per-cpu") && first.memoryBytes() > 0) {
            long each = byNode && held.size().processMemoryBytes() == 0 ? 0 : first.memoryBytes() / first.processors();
            all.put(each == 0 ? "--mem" : "--mem-per-cpu", (each == 0 ? first.memoryBytes() : each) + "b");
        }
        var generic = new ArrayList<String>();
        GpuNeeds needs = first.gpuNeeds();
        if (first.gpus() > 0 && (byNode || needs.isShare())) {
            generic.add(JobRequest.gpuGres(needs, first.gpus()));
        } else if (first.gpus() > 0 && !asked.containsKey("--gres")) {
            all.put("--gpus-per-task", (needs.models().isEmpty() ? "" : needs.modelText() + ":") + first.gpus());
        }
        if (needs.memoryBytes() > 0) {
            generic.add("gpumem:" + Sizes.format(needs.memoryBytes()));
        }
        first.amounts().declared().forEach((name, amount) -> generic.add(name + ":" + amount));
        all.put("--gres", String.join(",", generic));
        all.put(
                "--nodelist",
                String.join(
                        ",",
                        held.chunks().stream()
                                .map(Chunk::host)
                                .filter(Objects::nonNull)
                                .toList()));
        if (held.size().sharing() != Resources.Sharing.SHARED) {
            all.put("--exclusive", "");
        }
        all.putAll(asked);
        all.remove("cpus");
        return all;
    }

    /** The least of a range. */
    private Optional<Integer> count(String option) {
        return Optional.ofNullable(asked.get(option))
                .flatMap(text -> Digits.between(text.split("-", 2)[0], 1, Limits.PROCESSORS_PER_JOB).stream()
                        .boxed()
                        .findFirst());
    }
}
