package symq.cli.dialect;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.cli.command.Digits;
import symq.cli.command.Setting;
import symq.cli.command.Source;
import symq.model.Limits;

/** Turns Slurm's nodes, tasks, CPUs, memory and GPUs into chunks. A task is an MPI process, and its CPUs are threads. */
final class SlurmAllocation {
    static final List<String> OPTIONS = List.of(
            "--nodes",
            "--ntasks",
            "--ntasks-per-node",
            "--cpus-per-task",
            "--mem",
            "--mem-per-cpu",
            "--gres",
            "--gpus",
            "--gpus-per-node",
            "--gpus-per-task",
            "--nodelist",
            "--exclusive");
    private static final Pattern GPUS = Pattern.compile("(?:([^:,+=\\s]+):)?(\\d{1,6})");

    private final Map<String, Setting> options;
    private final OptionalInt mostProcessorsOnAHost;
    private final int cpusPerTask;
    private final @Nullable Setting gpus;

    SlurmAllocation(Map<String, Setting> options, OptionalInt mostProcessorsOnAHost) {
        this.options = options;
        this.mostProcessorsOnAHost = mostProcessorsOnAHost;
        cpusPerTask = count("--cpus-per-task").orElse(1);
        oneOf("--mem", "--mem-per-cpu");
        gpus = oneOf("--gres", "--gpus", "--gpus-per-node", "--gpus-per-task");
    }

    /** Values of {@code -l}. */
    List<Setting> settings() {
        List<Setting> result = new ArrayList<>();
        get("--mem-per-cpu").ifPresent(each -> result.add(each.as("-l", "pmem=" + SlurmValues.size(each))));
        List<Setting> given = OPTIONS.stream()
                .filter(name -> !name.equals("--mem-per-cpu"))
                .flatMap(name -> get(name).stream())
                .toList();
        if (given.isEmpty()) {
            return result;
        }
        Optional<Integer> nodes = nodes();
        int tasks = count("--ntasks").orElseGet(() -> tasksOn(nodes.orElse(1)));
        int chunks = Math.min(tasks, nodes.orElse(tasks));
        if (chunks == 1 && !has("--exclusive")) {
            // Job-wide, so that the command line can change one of them, and a refusal can name its line.
            result.addAll(chunk(tasks, 1));
            return result;
        }
        List<String> terms = new ArrayList<>();
        if (tasks % chunks > 0) {
            terms.add(term(tasks % chunks, tasks / chunks + 1, chunks));
        }
        terms.add(term(chunks - tasks % chunks, tasks / chunks, chunks));
        Source all = Source.spanning(given.stream().map(Setting::source).toList());
        result.add(new Setting("-l", "select=" + String.join("+", terms), all));
        result.add(new Setting(
                "-l",
                "place=" + (nodes.isPresent() ? "scatter" : "free") + (has("--exclusive") ? ":exclhost" : ""),
                all));
        return result;
    }

    /** Empty where the tasks may go anywhere. */
    private Optional<Integer> nodes() {
        Optional<Integer> tasks = count("--ntasks");
        Optional<Integer> needed = count("--ntasks-per-node").map(each -> Math.ceilDiv(tasks.orElse(1), each));
        Setting range = options.get("--nodes");
        if (range != null) {
            String[] ends = range.value().split("-", 2);
            int nodes = Math.max(number(range, ends[0]), needed.orElse(1));
            int most = number(range, ends[ends.length - 1]);
            if (nodes > most) {
                throw range.illegal(
                        needed.orElse(1) == nodes
                                ? "--ntasks and --ntasks-per-node need " + nodes
                                : "it runs backwards");
            }
            return Optional.of(Math.clamp(fewestNodesFor(tasks.orElse(1)), nodes, most));
        }
        if (needed.isPresent()) {
            return needed;
        }
        if (has("--nodelist")) {
            return Optional.of(1);
        }
        boolean perNode = has("--mem") || has("--exclusive") || (gpus != null && !has("--gpus-per-task"));
        // What is asked of each node needs their number.
        return perNode ? Optional.of(fewestNodesFor(tasks.orElse(1))) : Optional.empty();
    }

    private int fewestNodesFor(int tasks) {
        int tasksOnAHost = Math.max(1, mostProcessorsOnAHost.orElse(Integer.MAX_VALUE) / cpusPerTask);
        return Math.ceilDiv(tasks, tasksOnAHost);
    }

    /** Saturates, so that an absurd request is refused as too large. */
    private int tasksOn(int nodes) {
        return (int) Math.min(
                Integer.MAX_VALUE, (long) nodes * count("--ntasks-per-node").orElse(1));
    }

    private String term(int copies, int tasks, int chunks) {
        return chunk(tasks, chunks).stream().map(Setting::value).collect(Collectors.joining(":", copies + ":", ""));
    }

    private List<Setting> chunk(int tasks, int chunks) {
        List<Setting> items = new ArrayList<>();
        Stream.of("--cpus-per-task", "--ntasks", "--ntasks-per-node", "--nodes")
                .flatMap(name -> get(name).stream())
                .findFirst()
                .ifPresent(size -> {
                    items.add(size.as("-l", "ncpus=" + (long) tasks * cpusPerTask));
                    if (tasks > 1) {
                        items.add(size.as("-l", "mpiprocs=" + tasks));
                        items.add(size.as("-l", "ompthreads=" + cpusPerTask));
                    }
                });
        get("--mem").ifPresent(memory -> items.add(memory.as("-l", "mem=" + SlurmValues.size(memory))));
        get("--nodelist").ifPresent(host -> {
            if (chunks > 1 || !Limits.isName(host.value())) {
                throw host.illegal("only one host, for a job of one node, is supported");
            }
            items.add(host.as("-l", "host=" + host.value()));
        });
        if (gpus != null) {
            addGpus(gpus, tasks, chunks, items);
        }
        return items;
    }

    private static void addGpus(Setting option, int tasks, int chunks, List<Setting> items) {
        String text = option.value();
        if (option.name().equals("--gres")) {
            if (!text.matches("(?i)gpu(:.*)?")) {
                throw option.illegal("only gpu[:MODEL][:COUNT] is supported");
            }
            text = (text.matches(".*:\\d+") ? text : text + ":1").substring("gpu:".length());
        }
        Matcher parts = GPUS.matcher(text);
        if (!parts.matches()) {
            throw option.illegal("expected one number of GPUs, with MODEL: before it if need be");
        }
        long count = Long.parseLong(parts.group(2));
        if (option.name().equals("--gpus") && count % chunks != 0) {
            throw option.illegal("they do not divide among " + chunks + " nodes; use --gpus-per-node");
        }
        long each = switch (option.name()) {
            case "--gpus" -> count / chunks;
            case "--gpus-per-task" -> count * tasks;
            default -> count;
        };
        items.add(option.as("-l", "ngpus=" + each));
        if (parts.group(1) != null && each > 0) {
            items.add(option.as("-l", "gpu_model=" + parts.group(1)));
        }
    }

    private @Nullable Setting oneOf(String... names) {
        List<Setting> given =
                Stream.of(names).flatMap(name -> get(name).stream()).toList();
        if (given.size() > 1) {
            throw given.get(1)
                    .illegal("it cannot be combined with " + given.getFirst().name() + "; keep one");
        }
        return given.isEmpty() ? null : given.getFirst();
    }

    private Optional<Integer> count(String name) {
        return get(name).map(option -> number(option, option.value()));
    }

    private static int number(Setting option, String text) {
        return Digits.between(text, 1, Limits.PROCESSORS_PER_JOB)
                .orElseThrow(() -> option.illegal("expected a number from 1 to " + Limits.PROCESSORS_PER_JOB));
    }

    private Optional<Setting> get(String name) {
        return Optional.ofNullable(options.get(name));
    }

    private boolean has(String name) {
        return options.containsKey(name);
    }
}
