package symq.cli.slurm.queue;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;
import static symq.cli.slurm.listing.Fields.NULL;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import symq.cli.slurm.listing.Fields;
import symq.cli.slurm.listing.JobDetails;
import symq.cli.slurm.listing.JobRow;
import symq.cli.slurm.listing.Overflow;
import symq.cli.slurm.view.DependencyText;
import symq.cli.slurm.view.Durations;
import symq.cli.slurm.view.HostRanges;
import symq.cli.slurm.view.JobRequest;
import symq.cli.slurm.view.JobSize;
import symq.cli.slurm.view.JobState;
import symq.cli.slurm.view.JobTimes;
import symq.cli.slurm.view.Memory;
import symq.cli.slurm.view.PreemptionText;
import symq.cli.slurm.view.Tres;
import symq.model.job.Label;

/** What squeue can show of a job. */
final class JobFields {
    private static final String NOT_APPLICABLE = "N/A";
    private static final double HIGHEST_PRIORITY = 0xffffffffL;
    private static final Comparator<JobRow> BY_ID = comparing(row -> row.job().id());

    private static final Fields<JobRow> CONVERTED = new JobFields(Memory::text).fields;

    /** Made only if it is asked for. */
    private static final class Unconverted {
        static final Fields<JobRow> FIELDS = new JobFields(Memory::inMegabytes).fields;
    }

    private final Fields<JobRow> fields = new Fields<>();

    private JobFields(LongFunction<String> size) {
        addIdentity();
        addState();
        addTimes();
        addSize(size);
        addRequest();
        addUnused();
        fields.overflow("MlL", Overflow.TIME);
        fields.overflow("NR", Overflow.HOSTS);
    }

    /** @param converted whether sizes are in the unit that suits each, rather than in megabytes */
    static Fields<JobRow> of(boolean converted) {
        return converted ? CONVERTED : Unconverted.FIELDS;
    }

    private void addIdentity() {
        fields.add("%i JobArrayID", "JOBID", JobRow::id, BY_ID);
        fields.number("%A JobID", "JOBID", row -> row.job().number());
        fields.number("%F ArrayJobID", "ARRAY_JOB_ID", row -> row.job().id().number());
        fields.add(
                "%K ArrayTaskID",
                "ARRAY_TASK_ID",
                row -> orNotApplicable(row.indices()),
                comparingLong(row -> Integer.toUnsignedLong(row.job().id().index())));
        fields.text("%j Name", "NAME", row -> row.job().spec().name());
        fields.text("%u UserName", "USER", row -> row.job().owner().name());
        fields.number(
                "%U UserID",
                "UID", row -> Integer.toUnsignedLong(row.job().owner().uid()));
        fields.text("%g GroupName", "GROUP", row -> JobDetails.groupName(row.job()));
        fields.text("%G GroupID", "GROUP", row -> row.details().groupId(row.job()));
        fields.text("%a Account", "ACCOUNT", row -> JobRequest.account(row.job()));
        fields.text("%q QOS", "QOS", row -> JobRequest.qos(row.job()));
        fields.text("%k Comment", "COMMENT", row -> JobRequest.label(row.job(), Label.COMMENT));
        fields.text("%w WCKey", "WCKEY", row -> JobRequest.label(row.job(), Label.WCKEY));
        fields.text("%P Partition", "PARTITION", JobRow::partition);
        fields.text("%v Reservation", "RESERVATION", row -> row.details().reservation(row.job()));
        fields.text("Cluster", "CLUSTER", row -> row.details().state.site().name());
        fields.text(
                "AllocNodes", "ALLOC_NODES", row -> row.job().spec().origin().host());
        fields.text("%o Command", "COMMAND", row -> row.details().command(row.job()));
        fields.text("%Z WorkDir", "WORK_DIR", row -> row.details().workDirectory(row.job()));
        fields.text("StdIn", "STDIN", row -> row.details().stdin(row.jobOrTask()));
        fields.text("StdOut", "STDOUT", row -> row.details().stdout(row.jobOrTask()));
        fields.text("StdErr", "STDERR", row -> row.details().stderr(row.jobOrTask()));
        fields.number("BatchFlag", "BATCH_FLAG", row -> row.job().spec().isInteractive() ? 0 : 1);
    }

    private void addState() {
        fields.text("%t StateCompact", "ST", row -> row.state().code());
        fields.text("%T State", "STATE", row -> row.state().name());
        fields.text("%r Reason", "REASON", JobRow::reason);
        plain("%R ReasonList", "NODELIST(REASON)", JobFields::hostsOrReason);
        fields.add("%N NodeList", "NODELIST", JobFields::hosts, comparing(JobFields::firstHost, HostRanges.ORDER));
        plain("%B BatchHost", "EXEC_HOST", row -> firstHost(row).isEmpty() ? "n/a" : firstHost(row));
        fields.text("%E Dependency", "DEPENDENCY", row -> DependencyText.of(row.job()));
        fields.number("%Q PriorityLong", "PRIORITY", JobFields::priority);
        fields.add(
                "%p Priority",
                "PRIORITY",
                row -> String.format(Locale.ROOT, "%.14f", (double) priority(row) / HIGHEST_PRIORITY),
                comparingLong(JobFields::priority));
        fields.number("%y Nice", "NICE", row -> -row.job().demand().priority());
        fields.number("exit_code", "EXIT_CODE", row -> row.exitCode().waitStatus());
        fields.number(
                "DerivedEC",
                "DERIVED_EC",
                row -> row.details().worstStep(row.job()).waitStatus());
        fields.number("Requeue", "REQUEUE", row -> row.job().spec().rerunnable() ? 1 : 0);
        fields.number("RestartCnt", "RESTART_COUNT", row -> row.job().setbacks().size());
        fields.text("system_comment", "SYSTEM_COMMENT", row -> PreemptionText.comment(row.job()));
    }

    private void addTimes() {
        instant("%V SubmitTime", "SUBMIT_TIME", row -> row.job().submitted());
        instant("EligibleTime", "ELIGIBLE_TIME", row -> JobTimes.eligible(row.job()));
        instant("AccrueTime", "ACCRUE_TIME", row -> JobTimes.eligible(row.job()));
        instant("PreemptTime", "PREEMPT_TIME", row -> PreemptionText.time(row.job()));
        instant("LastSchedEval", "LAST_SCHED_EVAL", row -> row.job().modified());
        instant("%S StartTime", "START_TIME", row -> row.details().times.start(row.job()));
        fields.add(
                "%e EndTime",
                "END_TIME",
                row -> row.details()
                        .timeFormat
                        .text(end(row), row.state() == JobState.PENDING ? NOT_APPLICABLE : "NONE"),
                comparingLong(row -> seconds(end(row))));
        length("%M TimeUsed", "TIME", row -> row.details().times.used(row.job()));
        length("%l TimeLimit", "TIME_LIMIT", row -> JobTimes.limit(row.job()));
        length("%L TimeLeft", "TIME_LEFT", row -> row.details().times.left(row.job()));
        fields.number(
                "PendingTime",
                "PENDING_TIME",
                row -> Math.max(0, row.details().times.waited(row.job()).toSeconds()));
    }

    private void addSize(LongFunction<String> size) {
        fields.number("%D NumNodes", "NODES", row -> row.details().sizes.nodes(row.job()));
        fields.number("MaxNodes", "MAX_NODES", row -> row.details().sizes.nodes(row.job()));
        fields.number("%C NumCPUs", "CPUS", row -> JobSize.cpus(row.job()));
        fields.number("MaxCPUs", "MAX_CPUS", row -> JobSize.cpus(row.job()));
        fields.number("%c MinCpus", "MIN_CPUS", row -> JobRequest.leastCpus(row.job()));
        fields.number("NumTasks", "TASKS", row -> JobSize.tasks(row.job()));
        fields.number("cpus-per-task", "CPUS_PER_TASK", row -> JobSize.cpusPerTask(row.job()));
        fields.number("NTPerNode", "NTASKS_PER_NODE", row -> JobRequest.tasksPerNode(row.job()));
        fields.add(
                "%m MinMemory",
                "MIN_MEMORY",
                row -> size.apply(JobRequest.leastMemory(row.job())),
                comparingLong(row -> JobRequest.leastMemory(row.job())));
        fields.text("tres-alloc tres", "TRES_ALLOC", JobFields::tres);
        plain("%b tres-per-node gres", "TRES_PER_NODE", row -> orNotApplicable(JobRequest.gresPerNode(row.job())));
    }

    private void addRequest() {
        fields.text("%f Feature", "FEATURES", row -> JobRequest.features(row.job()));
        fields.text(
                "%W Licenses",
                "LICENSES",
                row -> JobRequest.licences(row.job().spec().resources().siteWide()));
        fields.text("%h OverSubscribe", "OVER_SUBSCRIBE", row -> JobRequest.overSubscribe(row.job()));
        plain("%n ReqNodes", "REQ_NODES", row -> JobRequest.requiredHosts(row.job()));
        plain("%x ExcNodes", "EXC_NODES", row -> JobRequest.excludedHosts(row.job()));
    }

    private void addUnused() {
        fields.unused("%s SelectJobInfo", "", "");
        fields.unused("%z SCT", "S:C:T", "*:*:*");
        fields.unused("%H Sockets", "SOCKETS_PER_NODE", "*");
        fields.unused("%I Cores", "CORES_PER_SOCKET", "*");
        fields.unused("%J Threads", "THREADS_PER_CORE", "*");
        fields.unused("%d MinTmpDisk", "MIN_TMP_DISK", "0");
        fields.unused("%O Contiguous", "CONTIGUOUS", "0");
        fields.unused("%X CoreSpec", "CORE_SPEC", NOT_APPLICABLE);
        fields.unused("%Y SchedNodes", "SCHEDNODES", NULL);
        fields.unused("Profile", "PROFILE", "NotSet");
        unused("0:00", "DelayBoot=DELAY_BOOT MinTime=TIME_MIN Wait4Switch=WAIT4SWITCH");
        unused("0", """
                AllocSID=ALLOC_SID AssocID=ASSOC_ID BoardsPerNode=BOARDS_PER_NODE
                NTPerBoard=NTASKS_PER_BOARD Reboot=REBOOT ReqSwitch=REQ_SWITCH SPerBoard=SOCKETS_PER_BOARD""");
        unused(NULL, """
                admin_comment=ADMIN_COMMENT BurstBuffer=BURST_BUFFER BurstBufferState=BURST_BUFFER_STATE
                ClusterFeature=CLUSTER_FEATURES Container=CONTAINER MCSLabel=MCSLABEL Network=NETWORK Prefer=PREFER""");
        unused(NOT_APPLICABLE, """
                cpus-per-tres=CPUS_PER_TRES Deadline=DEADLINE HetJobID=HET_JOB_ID HetJobIDSet=HET_JOB_ID_SET
                HetJobOffset=HET_JOB_OFFSET mem-per-tres=MEM_PER_TRES NTPerCore=NTASKS_PER_CORE
                NTPerSocket=NTASKS_PER_SOCKET ResizeTime=RESIZE_TIME tres-bind=TRES_BIND
                tres-freq=TRES_FREQ tres-per-job=TRES_PER_JOB tres-per-socket=TRES_PER_SOCKET
                tres-per-task=TRES_PER_TASK""");
        unused("NA", """
                Origin=ORIGIN OriginRaw=ORIGIN_RAW SiblingsActive=ACTIVE_SIBLINGS SiblingsViable=VIABLE_SIBLINGS
                SiblingsActiveRaw=ACTIVE_SIBLINGS_RAW SiblingsViableRaw=VIABLE_SIBLINGS_RAW""");
    }

    private void unused(String value, String namesAndHeadings) {
        for (String pair : namesAndHeadings.split("\\s+", -1)) {
            String[] parts = pair.split("=", 2);
            fields.unused(parts[0], parts[1], value);
        }
    }

    /** One that may be empty. */
    private void plain(String names, String heading, Function<JobRow, String> text) {
        fields.add(names, heading, text, comparing(text));
    }

    private void instant(String names, String heading, Function<JobRow, @Nullable Instant> when) {
        fields.add(
                names,
                heading,
                row -> row.details().timeFormat.text(when.apply(row), NOT_APPLICABLE),
                comparingLong(row -> seconds(when.apply(row))));
    }

    private void length(String names, String heading, Function<JobRow, @Nullable Duration> length) {
        fields.add(
                names,
                heading,
                row -> Durations.brief(length.apply(row)),
                comparingLong(row -> Durations.seconds(length.apply(row))));
    }

    /** What is not known comes last. */
    private static long seconds(@Nullable Instant instant) {
        return instant == null ? Long.MAX_VALUE : instant.getEpochSecond();
    }

    private static @Nullable Instant end(JobRow row) {
        return row.details().times.end(row.job());
    }

    private static long priority(JobRow row) {
        return row.details().priority(row.job());
    }

    private static String hosts(JobRow row) {
        return HostRanges.fold(JobSize.hosts(row.job()));
    }

    private static String firstHost(JobRow row) {
        List<String> hosts = JobSize.hosts(row.job());
        return hosts.isEmpty() ? "" : hosts.getFirst();
    }

    private static String hostsOrReason(JobRow row) {
        return switch (row.state()) {
            case PENDING, FAILED, TIMEOUT, OUT_OF_MEMORY -> "(" + row.reason() + ")";
            default -> hosts(row);
        };
    }

    private static String tres(JobRow row) {
        JobSize sizes = row.details().sizes;
        Tres held = sizes.allocated(row.job());
        return (held.nodes() > 0 ? held : sizes.requested(row.job())).text();
    }

    private static String orNotApplicable(String text) {
        return text.isEmpty() ? NOT_APPLICABLE : text;
    }
}
