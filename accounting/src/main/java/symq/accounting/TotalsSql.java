package symq.accounting;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a run adds to a period, in SQL. The same expressions fill {@code days} and serve the odd hours at a period's
 * edges, so a total does not depend on which of them it came from.
 */
final class TotalsSql {
    private static final long DAY = 86_400_000;
    private static final String KEYS = "user, group_name, project, queue";

    /** The expression may use the period's bounds {@code a} and {@code b}, and the run's {@code part} between them. */
    private record Figure(String column, String type, String aggregate, String expression) {
        static Figure count(String column, String expression) {
            return new Figure(column, "INTEGER", "sum", expression);
        }

        /** An amount of the whole run, spread evenly over its length. */
        static Figure spread(String column, String when, String amount) {
            return new Figure(
                    column,
                    "REAL",
                    "sum",
                    "iif(part > 0 AND " + when + ", 1.0 * " + amount
                            + " * part / (ended - started - suspended_ms), 0.0)");
        }
    }

    private static final String BEGAN = "started >= a AND started < b";
    private static final String FINISHED = "ended >= a AND ended < b AND NOT requeued";
    private static final String WAIT = "iif(run = 1 AND " + BEGAN + ", max(0, started - eligible), 0)";
    private static final String MEASURED = "measured_ms > 0";
    private static final String SIZED = "measured_ms > 0 AND memory_bytes > 0";

    private static final List<Figure> OF_USE = List.of(
            Figure.count("jobs", "iif(run = 1 AND " + BEGAN + ", 1, 0)"),
            Figure.count("reruns", "iif(run > 1 AND " + BEGAN + ", 1, 0)"),
            Figure.count("finished", "iif(" + FINISHED + " AND (started NOTNULL OR run > 1), 1, 0)"),
            Figure.count(
                    "failed", "iif(" + FINISHED + " AND (started NOTNULL OR run > 1) AND exit_status IS NOT 0, 1, 0)"),
            Figure.count("never_started", "iif(" + FINISHED + " AND started ISNULL AND run = 1, 1, 0)"),
            Figure.count("processor_ms", "part * processors"),
            Figure.count("gpu_ms", timesGpus("part")),
            Figure.count("wait_ms", WAIT),
            new Figure("longest_wait_ms", "INTEGER", "max", WAIT),
            Figure.spread("cpu_used", MEASURED, "cpu_ms"),
            Figure.spread("cpu_requested", MEASURED, "measured_ms * processors"),
            Figure.spread("memory_used", SIZED, "measured_ms * peak_bytes"),
            Figure.spread("memory_requested", SIZED, "measured_ms * memory_bytes"),
            Figure.spread("time_used", MEASURED + " AND walltime_ms > 0", "measured_ms"),
            Figure.spread("time_requested", MEASURED + " AND walltime_ms > 0", "walltime_ms"));

    private static final String PREEMPTED = "made_way_for NOTNULL AND ended >= a AND ended < b";

    /** Work is lost at the moment that its run ends. */
    private static final List<Figure> OF_PREEMPTIONS = List.of(
            Figure.count("preempted", "iif(" + PREEMPTED + ", 1, 0)"),
            Figure.count("suspended", overSuspensions("value ->> 'from' >= a AND value ->> 'from' < b")),
            Figure.count("lost_processor_ms", "iif(" + PREEMPTED + " AND NOT warned, preempted_ms * processors, 0)"),
            Figure.count("lost_gpu_ms", "iif(" + PREEMPTED + " AND NOT warned, " + timesGpus("preempted_ms") + ", 0)"),
            Figure.count("warned_processor_ms", "iif(" + PREEMPTED + " AND warned, preempted_ms * processors, 0)"),
            Figure.count("warned_gpu_ms", "iif(" + PREEMPTED + " AND warned, " + timesGpus("preempted_ms") + ", 0)"));

    /** Of runs that are over. What the others have used so far is in their hosts' reports, and not in the ledger. */
    private static final List<Figure> OF_GPU_USE = Stream.of("gpu_watched", "gpu_busy", "gpu_idle")
            .map(name -> Figure.spread(name, "gpu_scale > 0", name + "_ms * gpu_scale"))
            .toList();

    /** In the order of the columns of {@code days}. */
    private static final List<Figure> FIGURES =
            Stream.of(OF_USE, OF_PREEMPTIONS, OF_GPU_USE).flatMap(List::stream).toList();

    /** Each day that a run which has just ended touches. */
    private static final String TOUCHED = """
            WITH RECURSIVE touched (id, a, last) AS (
              SELECT rowid, coalesce(started, ended) / %1$d * %1$d, ended FROM runs NOT INDEXED WHERE rowid >= ? AND span NOTNULL
              UNION ALL SELECT id, a + %1$d, last FROM touched WHERE a + %1$d <= last)
            """.formatted(DAY);

    private static final String TOUCHED_RUNS =
            "SELECT runs.*, a, a + " + DAY + " AS b, ended AS stop FROM touched CROSS JOIN runs ON runs.rowid = id";
    private static final String SPANS =
            "WITH RECURSIVE spans (bits) AS (SELECT 0 UNION ALL SELECT bits + 1 FROM spans WHERE bits < 42) ";

    private TotalsSql() {}

    static String declarations() {
        return OF_USE.stream()
                .map(figure -> figure.column + " " + figure.type + " NOT NULL")
                .collect(Collectors.joining(", "));
    }

    static String addPreemptionsToDays() {
        return addColumnsToDays(OF_PREEMPTIONS);
    }

    static String addGpuUseToDays() {
        return addColumnsToDays(OF_GPU_USE);
    }

    private static String addColumnsToDays(List<Figure> figures) {
        return figures.stream()
                .map(figure ->
                        "ALTER TABLE days ADD COLUMN " + figure.column + " " + figure.type + " NOT NULL DEFAULT 0;")
                .collect(Collectors.joining());
    }

    /** Adds to {@code days} the runs that have just ended, which are those from the given rowid on that have a span. */
    static String addToDays() {
        return TOUCHED + "INSERT INTO days SELECT a, " + KEYS + ", " + aggregates() + " FROM " + withPart(TOUCHED_RUNS)
                + " GROUP BY a, " + KEYS + " ON CONFLICT DO UPDATE SET "
                + each(figure -> figure.aggregate.equals("max")
                        ? "%1$s = max(%1$s, excluded.%1$s)".formatted(figure.column)
                        : "%1$s = %1$s + excluded.%1$s".formatted(figure.column));
    }

    /** As {@link #addToDays}, for {@code resource_days}. */
    static String addToResourceDays() {
        return TOUCHED + "INSERT INTO resource_days SELECT a, " + KEYS + ", resource, sum(amount_ms) FROM "
                + byResource(TOUCHED_RUNS) + " GROUP BY a, " + KEYS
                + ", resource ON CONFLICT DO UPDATE SET amount_ms = amount_ms + excluded.amount_ms";
    }

    /** Whole days come from {@code days}; the edges, and runs that are under way, from {@code runs}. */
    static List<Totals> totals(Database database, Period period, Filter filter, List<Dimension> by, Instant now) {
        long since = period.since().toEpochMilli();
        long until = period.until().toEpochMilli();
        long firstMidnight = Math.min(until, Math.ceilDiv(since, DAY) * DAY);
        long lastMidnight = Math.max(firstMidnight, Math.floorDiv(until, DAY) * DAY);
        var parameters = new Parameters();
        String wanted = " WHERE " + filter.condition(parameters);
        String wholeDays = wanted + " AND day >= " + firstMidnight + " AND day < " + lastMidnight;
        List<String> edges = List.of(
                ended(since, firstMidnight), ended(lastMidnight, until), underWay(since, until, now.toEpochMilli()));
        List<String> keys = by.stream().map(Dimension::column).toList();

        Map<List<String>, Map<String, Double>> resources = new HashMap<>();
        if (!Indexer.catalog(database).resources().isEmpty()) {
            List<String> named =
                    Stream.concat(keys.stream(), Stream.of("resource")).toList();
            String sum = "sum(amount_ms) AS amount_ms";
            database.forEach(
                    union(
                            named,
                            sum,
                            "resource_days" + wholeDays,
                            sum,
                            edges.stream().map(runs -> byResource(runs) + wanted)),
                    row -> Map.entry(
                            key(row, by.size()), Map.of(row.getString("resource"), row.getDouble("amount_ms"))),
                    found -> resources
                            .computeIfAbsent(found.getKey(), _ -> new TreeMap<>())
                            .putAll(found.getValue()),
                    parameters.values());
        }
        String again = each(figure -> figure.aggregate + "(" + figure.column + ") AS " + figure.column);
        String sql = union(
                keys, again, "days" + wholeDays, aggregates(), edges.stream().map(runs -> withPart(runs) + wanted));
        return database.list(sql, row -> read(row, key(row, by.size()), resources), parameters.values()).stream()
                .filter(row -> !row.isEmpty())
                .toList();
    }

    /** One row for each key, in order. {@code again} adds up the figures of days, and {@code afresh} works them out from runs. */
    private static String union(List<String> keys, String again, String days, String afresh, Stream<String> runs) {
        String columns = String.join(", ", keys);
        String select = keys.isEmpty() ? "SELECT " : "SELECT " + columns + ", ";
        String grouped = keys.isEmpty() ? "" : " GROUP BY " + columns;
        String parts = Stream.concat(Stream.of(again + " FROM " + days), runs.map(source -> afresh + " FROM " + source))
                .map(part -> select + part + grouped)
                .collect(Collectors.joining(" UNION ALL "));
        return SPANS + select + again + " FROM (" + parts + ")" + grouped
                + (keys.isEmpty() ? "" : " ORDER BY " + columns);
    }

    /** A row for each resource of the site's own that a run held. Bytes times milliseconds would overflow an integer. */
    private static String byResource(String runs) {
        return "(SELECT a, " + KEYS + ", held.key AS resource, 1.0 * held.value * part AS amount_ms FROM "
                + withPart(runs) + " CROSS JOIN json_each(resources) AS held WHERE resources NOTNULL AND part > 0)";
    }

    private static String ended(long a, long b) {
        return "SELECT runs.*, " + a + " AS a, " + b + " AS b, ended AS stop FROM spans CROSS JOIN runs WHERE "
                + (a < b) + " AND span = bits AND ended >= " + a + " AND ended < " + b
                + " + (1 << bits) AND coalesce(started, ended) < " + b;
    }

    private static String underWay(long a, long b, long now) {
        return "SELECT *, " + a + " AS a, " + b + " AS b, min(" + now
                + ", started + suspended_ms + coalesce(walltime_ms, " + now + ")) AS stop"
                + " FROM runs WHERE ended IS NULL AND started IS NOT NULL AND NOT unlaunched";
    }

    private static String withPart(String runs) {
        return "(SELECT *, coalesce(max(0, min(stop, b) - max(started, a)), 0) - "
                + overSuspensions(
                        "max(0, min(coalesce(value ->> 'to', stop), stop, b) - max(value ->> 'from', started, a))")
                + " AS part FROM (" + runs + "))";
    }

    private static String timesGpus(String millis) {
        return "CAST(round(" + millis + " * gpus_charged) AS INTEGER)";
    }

    /** The sum of an expression in each suspension's {@code value}. */
    private static String overSuspensions(String expression) {
        return "iif(suspensions ISNULL, 0, (SELECT sum(" + expression + ") FROM json_each(suspensions)))";
    }

    private static String aggregates() {
        return each(figure -> figure.aggregate + "(" + figure.expression + ")");
    }

    private static String each(Function<Figure, String> text) {
        return FIGURES.stream().map(text).collect(Collectors.joining(", "));
    }

    private static List<String> key(ResultSet row, int keys) throws SQLException {
        var key = new ArrayList<String>();
        for (int column = 1; column <= keys; column++) {
            key.add(row.getString(column));
        }
        return List.copyOf(key);
    }

    private static Totals read(ResultSet row, List<String> key, Map<List<String>, Map<String, Double>> resources)
            throws SQLException {
        return new Totals(
                key,
                row.getLong("jobs"),
                row.getLong("reruns"),
                row.getLong("finished"),
                row.getLong("failed"),
                row.getLong("never_started"),
                row.getLong("processor_ms"),
                row.getLong("gpu_ms"),
                resources.getOrDefault(key, Map.of()),
                row.getLong("wait_ms"),
                row.getLong("longest_wait_ms"),
                use(row, "cpu"),
                use(row, "memory"),
                use(row, "time"),
                new Totals.GivingWay(
                        row.getLong("preempted"), row.getLong("suspended"), work(row, "lost"), work(row, "warned")),
                new GpuTime(row.getDouble("gpu_watched"), row.getDouble("gpu_busy"), row.getDouble("gpu_idle")));
    }

    private static Totals.Work work(ResultSet row, String of) throws SQLException {
        return new Totals.Work(row.getLong(of + "_processor_ms"), row.getLong(of + "_gpu_ms"));
    }

    private static Totals.Use use(ResultSet row, String of) throws SQLException {
        return new Totals.Use(row.getDouble(of + "_used"), row.getDouble(of + "_requested"));
    }
}
