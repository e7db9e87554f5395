package symq.cli.slurm.info;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import symq.cli.slurm.command.SlurmSyntax;
import symq.cli.slurm.listing.Field;
import symq.cli.slurm.listing.Fields;
import symq.cli.slurm.listing.Overflow;
import symq.cli.slurm.view.Durations;
import symq.cli.slurm.view.HostRanges;
import symq.cli.slurm.view.Memory;
import symq.cli.slurm.view.NodeState;
import symq.cli.slurm.view.Partition;
import symq.cli.slurm.view.PreemptionText;
import symq.cli.slurm.view.SlurmNode;
import symq.model.site.QueueSpec;

/** What sinfo can show of a row, and which of those things put nodes on rows of their own. */
final class NodeFields {
    static final NodeFields ALL = new NodeFields();

    final Fields<NodeGroup> fields = new Fields<>();

    /** These add up or list a row's nodes. */
    private final Set<Field<NodeGroup>> totals = new HashSet<>();

    /** These give a row's least, and a plus if some node has more. */
    private final Set<Field<NodeGroup>> leasts = new HashSet<>();

    private final Set<Field<NodeGroup>> partitionNames = new HashSet<>();

    private NodeFields() {
        addPartition();
        addTotals();
        addHardware();
        addState();
        addUnused();
        fields.overflow("P", Overflow.STAR);
    }

    /** Those of the shown fields in which a row's nodes must be alike. */
    List<Field<NodeGroup>> alike(List<Field<NodeGroup>> shown, boolean exact) {
        return shown.stream()
                .filter(field -> !totals.contains(field) && (exact || !leasts.contains(field)))
                .toList();
    }

    boolean namesPartition(List<Field<NodeGroup>> shown) {
        return shown.stream().anyMatch(partitionNames::contains);
    }

    static String marked(Partition partition) {
        return partition.name() + (partition.isDefault() ? "*" : "");
    }

    private void addPartition() {
        partitionNames.add(fields.text("%P Partition", "PARTITION", row -> marked(row.partition())));
        partitionNames.add(fields.text(
                "%R PartitionName", "PARTITION", row -> row.partition().name()));
        fields.text(
                "%a Available",
                "AVAIL", row -> row.partition().state().toLowerCase(Locale.ROOT).replace("inactive", "inact"));
        length("%l Time", "TIMELIMIT", "infinite", queue -> queue.perJob().walltime());
        length("%L DefaultTime", "DEFAULTTIME", "n/a", queue -> queue.defaults().walltime());
        fields.text(
                "%g Groups",
                "GROUPS", row -> {
                    List<String> groups = row.partition().queue().access().groups();
                    return groups.isEmpty() ? "all" : String.join(",", groups);
                });
        fields.number(
                "%p PriorityTier Priority", "PRIO_TIER", row -> row.partition().tier());
        fields.text(
                "%M PreemptMode",
                "PREEMPT_MODE", row -> PreemptionText.mode(row.partition().queue()));
    }

    private void addTotals() {
        totals.add(fields.number("%D Nodes", "NODES", row -> row.nodes().size()));
        totals.add(fields.add(
                "%N NodeList",
                "NODELIST",
                row -> HostRanges.sortAndFold(
                        row.nodes().stream().map(SlurmNode::name).toList()),
                comparing(first("", SlurmNode::name), HostRanges.ORDER)));
        Predicate<NodeState> allocated = state -> state.busy() && !state.down();
        Predicate<NodeState> idle = state -> !state.busy() && state.usable();
        totals.add(fields.add(
                "%A NodeAI",
                "NODES(A/I)",
                row -> count(row, allocated) + "/" + count(row, idle),
                comparingLong(row -> count(row, allocated))));
        totals.add(fields.add(
                "%F NodeAIOT",
                "NODES(A/I/O/T)",
                row -> shares(
                        count(row, allocated), count(row, idle), row.nodes().size()),
                comparingLong(row -> count(row, allocated))));
        ToLongFunction<SlurmNode> taken = node -> node.taken().processors();
        ToLongFunction<SlurmNode> all = node -> node.total().processors();
        ToLongFunction<SlurmNode> free =
                node -> node.state().usable() ? Math.max(0, all.applyAsLong(node) - taken.applyAsLong(node)) : 0;
        totals.add(fields.add(
                "%C CPUsState",
                "CPUS(A/I/O/T)",
                row -> shares(
                        over(row, taken).getSum(),
                        over(row, free).getSum(),
                        over(row, all).getSum()),
                comparingLong(row -> over(row, taken).getSum())));
    }

    private void addHardware() {
        least("%c CPUs", "CPUS", node -> node.total().processors());
        least("%m Memory", "MEMORY", node -> Memory.megabytes(node.total().memoryBytes()));
        List<Field<NodeGroup>> cores = List.of(
                least("%X Sockets", "SOCKETS", node -> node.cores().sockets()),
                least("%Y Cores", "CORES", node -> node.cores().perSocket()),
                least("%Z Threads", "THREADS", node -> node.cores().threads()));
        leasts.add(fields.add(
                "%z SocketCoreThread",
                "S:C:T",
                row -> String.join(
                        ":", cores.stream().map(part -> part.text().apply(row)).toList()),
                cores.getFirst().order()));
        fields.text("%f Features", "AVAIL_FEATURES", first("", SlurmNode::features));
        fields.text("%b features_act", "ACTIVE_FEATURES", first("", SlurmNode::features));
        fields.text("%G Gres", "GRES", first("", SlurmNode::gres));
        fields.text("GresUsed", "GRES_USED", first("", SlurmNode::gresUsed));
        fields.number(
                "AllocMem",
                "ALLOCMEM",
                row -> Memory.megabytes(
                        row.nodes().isEmpty()
                                ? 0
                                : row.nodes().getFirst().taken().memoryBytes()));
        Function<NodeGroup, String> name = first("", SlurmNode::name);
        fields.add("%n NodeHost", "HOSTNAMES", name, comparing(name, HostRanges.ORDER));
        fields.add("%o NodeAddr", "NODE_ADDR", name, comparing(name, HostRanges.ORDER));
    }

    private void addState() {
        state("%t StateCompact", "STATE", NodeState::code);
        state("%T StateLong", "STATE", NodeState::word);
        state("StateComplete", "STATECOMPLETE", state -> state.withFlags().toLowerCase(Locale.ROOT));
        fields.text("%E Reason", "REASON", first("none", node -> node.reason().isEmpty() ? "none" : node.reason()));
        fields.text(
                "%H TimeStamp",
                "TIMESTAMP",
                row -> row.times()
                        .text(
                                row.nodes().isEmpty()
                                        ? null
                                        : row.nodes().getFirst().since()));
    }

    private void addUnused() {
        fields.unused("%v Version", "VERSION", SlurmSyntax.SLURM_VERSION);
        fields.unused("%u User", "USER", "Unknown");
        fields.unused("%U UserLong", "USER", "Unknown");
        fields.unused("%e FreeMem", "FREE_MEM", "N/A");
        fields.unused("%O CPUsLoad", "CPU_LOAD", "N/A");
        fields.unused("%V Cluster", "CLUSTER", "N/A");
        fields.unused("%d Disk", "TMP_DISK", "0");
        fields.unused("%w Weight", "WEIGHT", "1");
        fields.unused("%h OverSubscribe", "OVERSUBSCRIBE", "NO");
        fields.unused("%r Root", "ROOT", "no");
        fields.unused("%s Size", "JOB_SIZE", "1-infinite");
        fields.unused("%B MaxCPUsPerNode", "MAX_CPUS_PER_NODE", Durations.UNLIMITED);
        fields.unused("%I PriorityJobFactor", "PRIO_JOB_FACTOR", "1");
        fields.unused("%S AllocNodes", "ALLOCNODES", "all");
        fields.unused("Comment", "COMMENT", Fields.NULL);
        fields.unused("Extra", "EXTRA", Fields.NULL);
        fields.unused("Port", "PORT", "0");
    }

    private void length(String names, String heading, String absent, Function<QueueSpec, @Nullable Duration> length) {
        Function<NodeGroup, @Nullable Duration> ofRow =
                row -> length.apply(row.partition().queue());
        fields.add(
                names,
                heading,
                row -> ofRow.apply(row) == null ? absent : Durations.brief(ofRow.apply(row)),
                comparingLong(row -> Durations.seconds(ofRow.apply(row))));
    }

    private void state(String names, String heading, Function<NodeState, String> text) {
        fields.add(
                names,
                heading,
                first("n/a", node -> text.apply(node.state())),
                comparingLong(row -> over(row, node -> node.state().rank()).getMax()));
    }

    private Field<NodeGroup> least(String names, String heading, ToLongFunction<SlurmNode> figure) {
        Field<NodeGroup> field = fields.add(
                names,
                heading,
                row -> {
                    LongSummaryStatistics all = over(row, figure);
                    return row.nodes().isEmpty() ? "0" : all.getMin() + (all.getMax() > all.getMin() ? "+" : "");
                },
                comparingLong(row -> over(row, figure).getMin()));
        leasts.add(field);
        return field;
    }

    private static Function<NodeGroup, String> first(String ifNone, Function<SlurmNode, String> text) {
        return row -> row.nodes().isEmpty() ? ifNone : text.apply(row.nodes().getFirst());
    }

    private static LongSummaryStatistics over(NodeGroup row, ToLongFunction<SlurmNode> figure) {
        return row.nodes().stream().mapToLong(figure).summaryStatistics();
    }

    private static long count(NodeGroup row, Predicate<NodeState> wanted) {
        return row.nodes().stream().map(SlurmNode::state).filter(wanted).count();
    }

    private static String shares(long allocated, long idle, long total) {
        return allocated + "/" + idle + "/" + Math.max(0, total - allocated - idle) + "/" + total;
    }
}
