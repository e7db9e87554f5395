package symq.cli.status.site;

import static java.util.Objects.requireNonNullElse;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.JobLookup;
import symq.cli.status.job.JobFacts;
import symq.cli.status.layout.AttributeFormat;
import symq.cli.status.layout.Page;
import symq.cli.status.selection.Destinations;
import symq.model.resource.Amounts;
import symq.model.site.QueueSpec;
import symq.model.state.State;
import symq.model.text.Sizes;
import symq.model.text.Times;

/** {@code qstat -Q}, {@code -q} and {@code -B}. A name is never cut, since scripts hand it back to {@code qstat}. */
public final class SiteStatus {
    private static final int NAME_WIDTH = 16;
    private static final int COUNT_WIDTH = 5;
    private static final String STATE_TITLES = "  Que   Run   Hld   Wat   Trn   Ext ";
    private static final String STATE_RULES = "----- ".repeat(6);

    private final Caller caller;
    private final JobFacts facts;
    private final State state;

    private final Page page;
    private int status;

    public SiteStatus(Caller caller, Cluster cluster) {
        this.caller = caller;
        state = cluster.state();
        facts = new JobFacts(cluster, state, cluster.now());

        page = new Page(caller);
    }

    public int show(Arguments arguments, AttributeFormat format) {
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
        strangers.forEach(
                name -> status = Destinations.unknownServer(name, state).report(caller));
        if (!strangers.isEmpty() && strangers.size() == arguments.operands().size()) {
            return;
        }
        StateCounts jobs = StateCounts.of(facts, _ -> true);
        if (arguments.has("-f")) {
            format.print(
                    caller,
                    facts.now(),
                    facts.siteName(),
                    AttributeFormat.Subject.SERVER,
                    Stream.of(SiteAttributes.ofServer(facts, jobs)));
            return;
        }
        int width = Math.max(NAME_WIDTH, facts.siteName().length());
        page.left("Server", width).add("  Max   Tot " + STATE_TITLES + "Status").endLine();
        page.add("-".repeat(width) + " ----- ----- " + STATE_RULES + "-----------")
                .endLine();
        page.left(facts.siteName(), width);
        counts(0, jobs.total());
        states(jobs);
        page.add("Active").endLine();
    }

    private void showQueues(Arguments arguments, AttributeFormat format) {
        List<QueueSpec> queues = queues(arguments.operands());
        Map<String, StateCounts> byQueue = StateCounts.byQueue(facts);
        Function<QueueSpec, StateCounts> jobs = queue -> byQueue.getOrDefault(queue.name(), new StateCounts());
        int width = queues.stream().mapToInt(queue -> queue.name().length()).reduce(NAME_WIDTH, Math::max);
        if (arguments.has("-f")) {
            format.print(
                    caller,
                    facts.now(),
                    facts.siteName(),
                    AttributeFormat.Subject.QUEUE,
                    queues.stream().map(queue -> SiteAttributes.ofQueue(facts, queue, jobs.apply(queue))));
        } else if (!queues.isEmpty() && arguments.has("-q")) {
            printLimits(queues, jobs, width);
        } else if (!queues.isEmpty()) {
            printCounts(queues, jobs, width);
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
                List<String> names = Destinations.queues(operand, state);
                all.stream()
                        .filter(queue -> names.isEmpty() || names.contains(queue.name()))
                        .forEach(picked::add);
            } catch (Failure failure) {
                status = failure.report(caller);
            }
        }
        return List.copyOf(picked);
    }

    private void printCounts(List<QueueSpec> queues, Function<QueueSpec, StateCounts> jobs, int width) {
        page.left("Queue", width)
                .add("  Max   Tot Ena Str " + STATE_TITLES + "Type")
                .endLine();
        page.add("-".repeat(width) + " ----- ----- --- --- " + STATE_RULES + "----")
                .endLine();
        for (QueueSpec queue : queues) {
            page.left(queue.name(), width);
            counts(
                    requireNonNullElse(queue.total().jobs(), 0),
                    jobs.apply(queue).total());
            page.right(queue.takesJobs() ? "yes" : "no", 3).right(queue.startsJobs() ? "yes" : "no", 3);
            states(jobs.apply(queue));
            page.add("Exe*").endLine();
        }
    }

    private void printLimits(List<QueueSpec> queues, Function<QueueSpec, StateCounts> jobs, int width) {
        page.add("\nserver: " + facts.siteName() + "\n").endLine();
        page.left("Queue", width)
                .add("Memory CPU Time Walltime Node   Run   Que   Lm  State")
                .endLine();
        page.add("-".repeat(width) + " ------ -------- -------- ---- ----- ----- ----  -----")
                .endLine();
        for (QueueSpec queue : queues) {
            OptionalLong memory = queue.perJob().amounts().on(Amounts.MEMORY);
            String walltime = Optional.ofNullable(queue.perJob().walltime())
                    .map(Times::format)
                    .orElse("--   ");
            page.left(queue.name(), width)
                    .whole(memory.isPresent() ? Sizes.format(memory.getAsLong()) : "--  ", 6)
                    .add("   --    ")
                    .whole(walltime, 8)
                    .add(" --  ");
            counts(jobs.apply(queue).running(), jobs.apply(queue).in("QHW"));
            page.whole(Objects.toString(queue.total().jobs(), "--"), 4)
                    .add("  " + (queue.takesJobs() ? "E" : "D") + (queue.startsJobs() ? " R" : " S"))
                    .endLine();
        }
        Set<String> names = queues.stream().map(QueueSpec::name).collect(Collectors.toSet());
        StateCounts sum = StateCounts.of(facts, job -> !Collections.disjoint(names, JobFacts.queues(job)));
        String margin = " ".repeat(width + " ------ -------- -------- ---- ".length());
        page.add(margin + "----- -----\n" + margin);
        counts(sum.running(), sum.in("QHW"));
        page.endRow();
    }

    private void states(StateCounts jobs) {
        counts(jobs.in("Q"), jobs.running(), jobs.in("H"), jobs.in("W"), 0, jobs.in("E"));
    }

    private void counts(int... numbers) {
        IntStream.of(numbers).forEach(number -> page.whole(Integer.toString(number), COUNT_WIDTH));
    }
}
