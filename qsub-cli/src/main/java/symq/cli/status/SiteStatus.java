package symq.cli.status;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.JobLookup;
import symq.cli.command.Syntax;
import symq.model.Limits;
import symq.model.job.Job;
import symq.model.resource.Slice;
import symq.model.site.QueueSpec;
import symq.model.site.RunLimits;
import symq.model.state.State;
import symq.model.text.Names;
import symq.model.text.Sizes;
import symq.model.text.Times;

/** {@code qstat -Q}, {@code -q} and {@code -B}. A name is never cut, since scripts hand it back to {@code qstat}. */
final class SiteStatus {
    private static final int NAME_WIDTH = 16;
    private static final int COUNT_WIDTH = 5;
    private static final String STATE_TITLES = "  Que   Run   Hld   Wat   Trn   Ext ";
    private static final String STATE_RULES = "----- ".repeat(6);

    private final Caller caller;
    private final JobFacts facts;
    private final State state;
    private final Map<String, Census> byQueue;
    private final Page page;
    private int status;

    SiteStatus(Caller caller, Cluster cluster) {
        this.caller = caller;
        state = cluster.state();
        facts = new JobFacts(cluster, state, cluster.now());
        byQueue = Census.byQueue(facts);
        page = new Page(caller);
    }

    int show(Arguments arguments, AttributeFormat format) {
        if (arguments.has("-B")) {
            showServer(arguments, format);
        } else {
            showQueues(arguments, format);
        }
        page.send();
        return status;
    }

    private void showServer(Arguments arguments, AttributeFormat format) {
        List<String> strangers = arguments.operands().stream()
                .filter(name -> !JobLookup.isServer(name.replaceFirst("^@", ""), state))
                .toList();
        strangers.forEach(name -> status = unknownServer(name, state).report(caller));
        if (!strangers.isEmpty() && strangers.size() == arguments.operands().size()) {
            return;
        }
        Census census = Census.sum(byQueue.values());
        if (arguments.has("-f")) {
            format.print(caller, facts, AttributeFormat.Subject.SERVER, Stream.of(server(census)));
            return;
        }
        int width = Math.max(NAME_WIDTH, facts.siteName().length());
        page.left("Server", width).add("  Max   Tot " + STATE_TITLES + "Status").endLine();
        page.add("-".repeat(width) + " ----- ----- " + STATE_RULES + "-----------")
                .endLine();
        page.left(facts.siteName(), width);
        counts(0, census.total());
        states(census);
        page.add("Active").endLine();
    }

    static Failure unknownServer(String name, State state) {
        return new Failure(
                Failure.GENERAL,
                "unknown server " + Names.brief(name) + "; this spool's is "
                        + state.site().name());
    }

    private void showQueues(Arguments arguments, AttributeFormat format) {
        List<QueueSpec> queues = queues(arguments.operands());
        int width = queues.stream().mapToInt(queue -> queue.name().length()).reduce(NAME_WIDTH, Math::max);
        if (arguments.has("-f")) {
            format.print(
                    caller,
                    facts,
                    AttributeFormat.Subject.QUEUE,
                    queues.stream().map(this::queue));
        } else if (!queues.isEmpty() && arguments.has("-q")) {
            printLimits(queues, width);
        } else if (!queues.isEmpty()) {
            printCounts(queues, width);
        }
    }

    private List<QueueSpec> queues(List<String> operands) {
        List<QueueSpec> all = Stream.concat(
                        state.site().usableQueues().stream(),
                        state.agenda().reservations().stream().flatMap(each -> state.queue(each.id()).stream()))
                .toList();
        Set<QueueSpec> picked = new LinkedHashSet<>(operands.isEmpty() ? all : List.of());
        for (String operand : operands) {
            try {
                Optional<String> name = Selection.queueIn(operand, state);
                all.stream()
                        .filter(queue -> name.map(queue.name()::equals).orElse(true))
                        .forEach(picked::add);
            } catch (Failure failure) {
                status = failure.report(caller);
            }
        }
        return List.copyOf(picked);
    }

    private void printCounts(List<QueueSpec> queues, int width) {
        page.left("Queue", width)
                .add("  Max   Tot Ena Str " + STATE_TITLES + "Type")
                .endLine();
        page.add("-".repeat(width) + " ----- ----- --- --- " + STATE_RULES + "----")
                .endLine();
        for (QueueSpec queue : queues) {
            page.left(queue.name(), width);
            counts(0, census(queue).total());
            page.right(queue.takesJobs() ? "yes" : "no", 3).right(queue.startsJobs() ? "yes" : "no", 3);
            states(census(queue));
            page.add("Exe*").endLine();
        }
    }

    private void printLimits(List<QueueSpec> queues, int width) {
        page.add("\nserver: " + facts.siteName() + "\n").endLine();
        page.left("Queue", width)
                .add("Memory CPU Time Walltime Node   Run   Que   Lm  State")
                .endLine();
        page.add("-".repeat(width) + " ------ -------- -------- ---- ----- ----- ----  -----")
                .endLine();
        for (QueueSpec queue : queues) {
            String walltime = Optional.ofNullable(queue.perJob().walltime())
                    .map(Times::format)
                    .orElse("--   ");
            page.left(queue.name(), width)
                    .add("  --      --    ")
                    .whole(walltime, 8)
                    .add(" --  ");
            counts(census(queue).running(), census(queue).in("QHW"));
            page.add("  --   " + (queue.takesJobs() ? "E" : "D") + (queue.startsJobs() ? " R" : " S"))
                    .endLine();
        }
        Census sum = Census.sum(queues.stream().map(this::census).toList());
        String margin = " ".repeat(width + " ------ -------- -------- ---- ".length());
        page.add(margin + "----- -----\n" + margin);
        counts(sum.running(), sum.in("QHW"));
        page.endRow();
    }

    private void states(Census census) {
        counts(census.in("Q"), census.running(), census.in("H"), census.in("W"), 0, census.in("E"));
    }

    private void counts(int... numbers) {
        IntStream.of(numbers).forEach(number -> page.whole(Integer.toString(number), COUNT_WIDTH));
    }

    private Census census(QueueSpec queue) {
        return byQueue.getOrDefault(queue.name(), new Census());
    }

    private Listed server(Census census) {
        var all = new Attributes();
        all.add("server_state", "Active");
        all.add("server_host", facts.siteName());
        all.add("scheduling", "True");
        census.addTo(all);
        all.add("operators", list(state.site().operators()));
        all.add("default_queue", state.site().defaultQueue().name());
        all.add("query_other_jobs", "True");
        addAssigned(all, _ -> true);
        all.add("max_array_size", Limits.TASKS_PER_ARRAY);
        all.add("job_history_enable", "True");
        all.add("pbs_version", Syntax.PBS_VERSION);
        return new Listed(facts.siteName(), all);
    }

    private Listed queue(QueueSpec queue) {
        var all = new Attributes();
        all.add("queue_type", "Execution");
        if (queue.priority() != 0) {
            all.add("Priority", queue.priority());
        }
        census(queue).addTo(all);
        all.add("acl_users", list(queue.access().users()));
        all.add("acl_groups", list(queue.access().groups()));
        Optional.ofNullable(queue.perJob().processors()).ifPresent(most -> all.add("resources_max.ncpus", most));
        Optional.ofNullable(queue.perJob().walltime())
                .ifPresent(most -> all.add("resources_max.walltime", Times.format(most)));
        Optional.ofNullable(queue.defaults().memoryBytes())
                .ifPresent(bytes -> all.add("resources_default.pmem", Sizes.format(bytes)));
        Optional.ofNullable(queue.defaults().walltime())
                .ifPresent(usual -> all.add("resources_default.walltime", Times.format(usual)));
        addAssigned(all, job -> job.queue().equals(queue.name()));
        RunLimits limits = queue.perUser();
        all.add("max_run", perUser(limits.jobs()));
        all.add("max_run_res.ncpus", perUser(limits.processors()));
        all.add("max_run_res.ngpus", perUser(limits.gpus()));
        all.add("enabled", queue.takesJobs() ? "True" : "False");
        all.add("started", queue.startsJobs() ? "True" : "False");
        return new Listed(queue.name(), all);
    }

    private void addAssigned(Attributes all, Predicate<Job> counted) {
        List<Slice> slices = state.jobsUnderWay().stream()
                .filter(counted)
                .flatMap(job -> JobFacts.attempt(job).stream())
                .flatMap(attempt -> attempt.slices().stream())
                .toList();
        all.add(
                "resources_assigned.mem",
                Sizes.format(slices.stream().mapToLong(Slice::memoryBytes).sum()));
        all.add(
                "resources_assigned.ncpus",
                slices.stream().mapToLong(slice -> slice.processors().size()).sum());
    }

    private static @Nullable String perUser(@Nullable Integer most) {
        return most == null ? null : "[u:PBS_GENERIC=" + most + "]";
    }

    private static @Nullable String list(List<String> names) {
        return names.isEmpty() ? null : String.join(",", names);
    }
}
