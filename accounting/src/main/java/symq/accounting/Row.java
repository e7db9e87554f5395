package symq.accounting;

import static java.util.Objects.requireNonNullElse;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import symq.model.JobId;
import symq.model.outcome.GpuUse;
import symq.model.outcome.Usage;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;
import tools.jackson.core.JacksonException;

/** A row of {@code runs}, as the events of its job fill it in. Times are milliseconds. */
final class Row {
    static final String INSERT = "INSERT OR REPLACE INTO runs VALUES (" + "?, ".repeat(42) + "?)";

    final JobId id;
    final int run;
    String name = "";
    String user = "";
    String group = "";
    String project = "";
    String queue = "";

    /** Those that it may start in. */
    List<String> queues = List.of();

    @Nullable
    String account;

    Run.Request request = new Run.Request(Amounts.NONE, null);
    long submitted;
    long eligible;

    @Nullable
    Long started;

    @Nullable
    Long ended;

    boolean requeued;

    @Nullable
    Integer exitStatus;
    /** The script's run time by its host's clock. */
    @Nullable
    Long measured;

    Usage usage = Usage.NONE;
    int session;

    @Nullable
    String deletedBy;

    String remark = "";
    /** Whether the script's host has said that it did not start. */
    boolean unlaunched;

    List<Slice> slices = List.of();

    Preemptions.@Nullable Requeue preempted;

    List<Preemptions.Suspension> suspensions = List.of();

    /** An array keeps those of its tasks that have no row yet. */
    List<Displaced> displaced = List.of();

    /** A job that made way, and the job or task for which it did. */
    record Displaced(String job, String by) {}

    Row(JobId id, int run) {
        this.id = id;
        this.run = run;
    }

    /** A waiting row with this one's owner and request. */
    Row successor(JobId job, int number) {
        var next = new Row(job, number);
        next.name = name;
        next.user = user;
        next.group = group;
        next.project = project;
        next.waitIn(queues);
        next.account = account;
        next.request = request;
        next.submitted = submitted;
        next.eligible = eligible;
        return next;
    }

    void waitIn(List<String> any) {
        queues = any;
        queue = any.getFirst();
    }

    /** In the order of the table's columns. */
    @Nullable
    Object[] values() {
        Duration walltime = request.walltime();
        Amounts amounts = request.amounts();
        GpuUse gpuUse = usage.gpus();
        RunGpus gpus = RunGpus.of(amounts, slices, gpuUse);
        long suspended = preemptions().suspendedMillis();
        return new @Nullable Object[] {
            id.number(),
            id.index(),
            run,
            name,
            user,
            group,
            project,
            queue,
            account,
            amounts.processors(),
            amounts.gpus(),
            amounts.memoryBytes(),
            walltime == null ? null : walltime.toMillis(),
            submitted,
            eligible,
            started,
            ended,
            requeued,
            exitStatus,
            measured,
            usage.cpuTime().toMillis(),
            usage.peakMemoryBytes(),
            usage.peakVirtualBytes(),
            session,
            deletedBy,
            remark,
            unlaunched,
            span(),
            slices.isEmpty() ? null : JsonColumns.ofPlacement(slices),
            amounts.declared().isEmpty() ? null : JsonColumns.ofAmounts(amounts.declared()),
            queues.size() == 1 ? null : JsonColumns.of(queues),
            preempted == null ? null : preempted.madeWayFor(),
            preempted == null ? 0 : preempted.ran(),
            preempted != null && preempted.warned(),
            suspensions.isEmpty() ? null : JsonColumns.of(suspensions),
            suspended,
            displaced.isEmpty() ? null : JsonColumns.of(displaced),
            gpus.count(),
            gpuUse.watched().toMillis(),
            gpuUse.busy().toMillis(),
            gpuUse.idle().toMillis(),
            gpuUse.peakBytes(),
            gpus.scale(started == null || ended == null ? 0 : ended - started - suspended)
        };
    }

    private Preemptions preemptions() {
        return preempted == null && suspensions.isEmpty() && displaced.isEmpty()
                ? Preemptions.NONE
                : new Preemptions(
                        preempted,
                        suspensions,
                        displaced.stream().map(Displaced::job).toList());
    }

    /** How many bits its length has, which bounds how long after a period a run that touches it can have ended. */
    @Nullable
    Integer span() {
        return ended == null || run == 0
                ? null
                : Long.SIZE - Long.numberOfLeadingZeros(started == null ? 0 : ended - started);
    }

    static Row read(ResultSet in) throws SQLException {
        var row = new Row(new JobId(in.getLong("job"), in.getInt("task")), in.getInt("run"));
        row.name = in.getString("name");
        row.user = in.getString("user");
        row.group = in.getString("group_name");
        row.project = in.getString("project");
        row.queue = in.getString("queue");
        row.account = in.getString("account");

        row.submitted = in.getLong("submitted");
        row.eligible = in.getLong("eligible");
        row.started = optional(in, "started");
        row.ended = optional(in, "ended");
        row.requeued = in.getBoolean("requeued");
        Long status = optional(in, "exit_status");
        row.exitStatus = status == null ? null : status.intValue();
        row.measured = optional(in, "measured_ms");
        row.usage = new Usage(
                Duration.ofMillis(requireNonNullElse(row.measured, 0L)),
                Duration.ofMillis(in.getLong("cpu_ms")),
                in.getLong("peak_bytes"),
                in.getLong("peak_virtual_bytes"),
                new GpuUse(
                        Duration.ofMillis(in.getLong("gpu_watched_ms")),
                        Duration.ofMillis(in.getLong("gpu_busy_ms")),
                        Duration.ofMillis(in.getLong("gpu_idle_ms")),
                        in.getLong("gpu_peak_bytes")));
        row.session = in.getInt("session");
        row.deletedBy = in.getString("deleted_by");
        row.remark = in.getString("remark");
        row.unlaunched = in.getBoolean("unlaunched");
        Long walltime = optional(in, "walltime_ms");
        String placement = in.getString("placement");
        String resources = in.getString("resources");
        String queues = in.getString("queues");
        String madeWayFor = in.getString("made_way_for");
        if (madeWayFor != null) {
            row.preempted = new Preemptions.Requeue(madeWayFor, in.getLong("preempted_ms"), in.getBoolean("warned"));
        }
        try {
            var amounts = new Amounts(
                    in.getLong("processors"),
                    in.getLong("memory_bytes"),
                    in.getLong("gpus"),
                    resources == null ? Map.of() : JsonColumns.amounts(resources));
            row.request = new Run.Request(amounts, walltime == null ? null : Duration.ofMillis(walltime));
            row.slices = placement == null ? List.of() : JsonColumns.placement(placement);
            row.queues = queues == null ? List.of(row.queue) : JsonColumns.list(queues, String[].class);
            row.suspensions = JsonColumns.list(in.getString("suspensions"), Preemptions.Suspension[].class);
            row.displaced = JsonColumns.list(in.getString("displaced"), Displaced[].class);
        } catch (JacksonException damage) {
            throw IndexException.unsound("the row of job " + row.id + " is unreadable");
        }
        return row;
    }

    /** @param soFar is asked only about a run that is under way with GPUs */
    Run toRun(Function<JobId, GpuUse> soFar) {
        boolean live =
                ended == null && slices.stream().anyMatch(slice -> !slice.gpus().isEmpty());
        Run.End end = ended == null
                ? null
                : new Run.End(
                        Instant.ofEpochMilli(ended),
                        requeued,
                        exitStatus,
                        measured == null ? null : usage,
                        session,
                        deletedBy,
                        remark);
        return new Run(
                id,
                run,
                name,
                user,
                group,
                project,
                queue,
                account,
                request,
                Instant.ofEpochMilli(submitted),
                Instant.ofEpochMilli(eligible),
                started == null ? null : Instant.ofEpochMilli(started),
                slices,
                end,
                preemptions(),
                live ? soFar.apply(id) : usage.gpus());
    }

    private static @Nullable Long optional(ResultSet in, String column) throws SQLException {
        long value = in.getLong(column);
        return in.wasNull() ? null : value;
    }
}
