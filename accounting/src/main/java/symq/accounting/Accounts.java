package symq.accounting;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import symq.model.JobId;
import symq.model.event.Event;
import symq.model.outcome.GpuUse;
import symq.model.site.Catalog;
import symq.spool.Spool;
import symq.spool.ledger.Journal;
import symq.spool.ledger.Link;

/**
 * A spool's usage, as of its head when this was opened. For one thread. An index that proves unsound, then or later,
 * is made again from the ledger.
 *
 * <p>Methods throw {@link IndexException} for trouble with the index, and {@code SpoolException} for the ledger.
 */
public final class Accounts implements AutoCloseable {
    private static final int TRIES = 4;

    /**
     * The site as it is now, and when its spool was made.
     *
     * @param catalog the names and units of every resource that it has ever declared
     */
    public record Outline(String site, ZoneId zone, long processors, Instant founded, Catalog catalog) {}

    /** A moment in a run. */
    public enum Moment {
        SUBMITTED,
        STARTED,
        ENDED
    }

    private final Spool spool;
    private final IndexFile file;
    private final Progress progress;
    private final RemarkWords words;
    private @Nullable Database database;
    private boolean delivered;
    private Function<JobId, GpuUse> soFar = _ -> GpuUse.NONE;

    private Accounts(Spool spool, IndexFile file, Progress progress, RemarkWords words) {
        this.words = words;
        this.spool = spool;
        this.file = file;
        this.progress = progress;
    }

    /**
     * Catches up with the ledger. That loads SQLite and may take minutes, so it is not for a daemon's JVM.
     *
     * @param local the user's private directory on this host
     * @param afresh whether to discard the index first
     */
    public static Accounts open(Spool spool, Path local, Progress progress, RemarkWords words, boolean afresh) {
        var accounts = new Accounts(spool, new IndexFile(local.resolve("accounting." + spool.id())), progress, words);
        if (afresh) {
            accounts.database = accounts.connect(true);
        }
        var _ = accounts.outline();
        return accounts;
    }

    public Path file() {
        return file.path();
    }

    /** From now on, runs that are under way have this use of their GPUs. The ledger has it only when they end. */
    public void countRunning(Function<JobId, GpuUse> useSoFar) {
        soFar = useSoFar;
    }

    /** Whether any job has ever asked for a GPU, or had one. It may read every run. */
    public boolean anyGpus() {
        return query(index ->
                index.one("SELECT EXISTS (SELECT 1 FROM runs WHERE gpus_charged > 0)", row -> row.getBoolean(1)));
    }

    public Outline outline() {
        return query(index -> index.one(
                "SELECT site, timezone, processors, founded FROM ledger",
                row -> new Outline(
                        row.getString(1),
                        zone(row.getString(2)),
                        row.getLong(3),
                        Instant.ofEpochMilli(row.getLong(4)),
                        Indexer.catalog(index))));
    }

    /** One for each combination that did anything in the period, by key. Runs under way count up to {@code now}. */
    public List<Totals> totals(Period period, Filter filter, List<Dimension> by, Instant now) {
        List<Totals> rows = query(index -> TotalsSql.totals(index, period, filter, by, now));
        Map<List<String>, GpuTime> running = gpuTimeUnderWay(period, filter, by, now);
        return rows.stream()
                .map(row -> row.withMore(running.getOrDefault(row.key(), GpuTime.NONE)))
                .toList();
    }

    /** Each run's is spread evenly over its length so far. */
    private Map<List<String>, GpuTime> gpuTimeUnderWay(Period period, Filter filter, List<Dimension> by, Instant now) {
        var parameters = new Parameters();
        String sql = "SELECT * FROM runs WHERE ended IS NULL AND started IS NOT NULL AND gpus_charged > 0 AND "
                + filter.condition(parameters);
        var sums = new HashMap<List<String>, GpuTime>();
        long present = now.toEpochMilli();
        for (Run run : query(index -> index.list(sql, row -> Row.read(row).toRun(soFar), parameters.values()))) {
            long started = requireNonNull(run.started()).toEpochMilli();
            long within = Math.min(present, period.until().toEpochMilli())
                    - Math.max(started, period.since().toEpochMilli());
            if (within > 0) {
                GpuTime whole = run.gpus().time(run.preemptions().ranBetween(started, present));
                sums.merge(
                        by.stream().map(run::in).toList(),
                        whole.times((double) within / (present - started)),
                        GpuTime::plus);
            }
        }
        return sums;
    }

    /** From the first submission to the last end, or without end while anything waits or runs. Empty with no runs. */
    public Optional<Period> extent() {
        String sql = "SELECT min(submitted), max(coalesce(ended + 1, ?)) FROM runs WHERE run > 0 HAVING count(*) > 0";
        return query(index -> index.list(
                        sql,
                        row -> new Period(Instant.ofEpochMilli(row.getLong(1)), Instant.ofEpochMilli(row.getLong(2))),
                        Period.ALL.until().toEpochMilli()))
                .stream()
                .findFirst();
    }

    /** Whatever waited or ran in the period, by job. Arrays as wholes and recurring templates are left out. */
    public void forEachRun(Period period, Filter filter, Consumer<Run> action) {
        var parameters = new Parameters();
        String sql =
                "SELECT * FROM runs WHERE run > 0 AND submitted < %d AND (ended ISNULL OR ended >= %d) AND %s ORDER BY job, task, run"
                        .formatted(
                                period.until().toEpochMilli(),
                                period.since().toEpochMilli(),
                                filter.condition(parameters));
        stream(sql, row -> Row.read(row).toRun(soFar), action, parameters);
    }

    /** What happened in the period, in order. An array is submitted and ends as a whole; its tasks start and end. */
    public void forEachMoment(Period period, Filter filter, BiConsumer<Moment, Run> action) {
        var parameters = new Parameters();
        String sql = """
                WITH moments AS (
                  SELECT rowid AS id, 0 AS kind, submitted AS at, job, task, run FROM runs WHERE task < 0 AND run <= 1 AND %1$s
                  UNION ALL SELECT rowid, 1, started, job, task, run FROM runs WHERE %1$s
                  UNION ALL SELECT rowid, 2, ended, job, task, run FROM runs WHERE %1$s),
                ordered AS MATERIALIZED (
                  SELECT id, kind FROM moments WHERE at >= %2$d AND at < %3$d
                  ORDER BY at, job, kind > 0, task < 0, task, run, kind LIMIT -1)
                SELECT kind, runs.* FROM ordered CROSS JOIN runs ON runs.rowid = id
                """.formatted(
                        filter.condition(parameters),
                        period.since().toEpochMilli(),
                        period.until().toEpochMilli());
        stream(
                sql,
                row -> Map.entry(Moment.values()[row.getInt(1)], Row.read(row).toRun(soFar)),
                moment -> action.accept(moment.getKey(), moment.getValue()),
                parameters);
    }

    /** The period's {@code SiteApplied} and {@code ModeForced} events in order, after the last of each before it. */
    public void forEachChange(Period period, BiConsumer<Instant, Event> action) {
        String sql = """
                SELECT DISTINCT epoch, entry, entry_id FROM changes
                WHERE at >= ?1 AND at < ?2 OR entry IN (SELECT max(entry) FROM changes WHERE at < ?1 GROUP BY kind)
                ORDER BY entry
                """;
        Journal journal = spool.journal();
        for (Link link : query(index -> index.list(
                sql,
                Indexer::link,
                period.since().toEpochMilli(),
                period.until().toEpochMilli()))) {
            journal.find(link)
                    .ifPresent(item -> item.events().stream()
                            .filter(event -> event instanceof Event.SiteApplied || event instanceof Event.ModeForced)
                            .forEach(event -> action.accept(item.time(), event)));
        }
    }

    @Override
    public void close() {
        if (database != null) {
            database.close();
            database = null;
        }
    }

    private <T> void stream(String sql, Database.Reader<T> reader, Consumer<T> action, Parameters parameters) {
        var _ = query(index -> {
            index.forEach(
                    sql,
                    reader,
                    value -> {
                        delivered = true;
                        action.accept(value);
                    },
                    parameters.values());
            return true;
        });
    }

    private <T> T query(Function<Database, T> question) {
        delivered = false;
        for (int tries = 1; ; tries++) {
            try {
                if (database == null) {
                    database = connect(tries > 1);
                }
                return question.apply(database);
            } catch (IndexException failure) {
                close();
                if (!failure.curable()) {
                    throw failure;
                }
                if (delivered || tries == TRIES) {
                    throw new IndexException(
                            "cannot use the index %s: %s; qacct --rebuild makes it again"
                                    .formatted(file.path(), failure.getMessage()),
                            false);
                }
                progress.discarded(failure.getMessage());
            }
        }
    }

    private Database connect(boolean afresh) {
        try {
            return file.locked(progress, () -> {
                if (afresh) {
                    file.discard();
                }
                Database opened = file.open();
                try {
                    Schema.prepare(opened, spool.id());
                    new Indexer(opened, spool, words).catchUp(progress);
                    return opened;
                } catch (RuntimeException failure) {
                    opened.close();
                    throw failure;
                }
            });
        } finally {
            progress.done();
        }
    }

    private static ZoneId zone(String name) {
        try {
            return ZoneId.of(name);
        } catch (DateTimeException damage) {
            throw IndexException.unsound("its time zone is unreadable");
        }
    }
}
