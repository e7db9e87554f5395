package symq.accounting;

import java.util.List;

/** The index's tables. docs/reference/site/accounting.md describes them for those who query them. */
final class Schema {
    /** Raise it with any change to the tables or to what goes in them. */
    private static final int VERSION = 4;

    private static final String TABLES = """
            CREATE TABLE ledger (
              spool TEXT NOT NULL, epoch INTEGER NOT NULL, entry INTEGER NOT NULL, entry_id TEXT NOT NULL,
              founded INTEGER NOT NULL, site TEXT NOT NULL, timezone TEXT NOT NULL, processors INTEGER
            ) STRICT;
            CREATE TABLE members (user TEXT PRIMARY KEY, group_name TEXT NOT NULL) STRICT, WITHOUT ROWID;
            CREATE TABLE changes (
              at INTEGER NOT NULL, kind TEXT NOT NULL, epoch INTEGER NOT NULL, entry INTEGER NOT NULL, entry_id TEXT NOT NULL
            ) STRICT;
            CREATE TABLE runs (
              job INTEGER NOT NULL, task INTEGER NOT NULL, run INTEGER NOT NULL, name TEXT NOT NULL,
              user TEXT NOT NULL, group_name TEXT NOT NULL, project TEXT NOT NULL, queue TEXT NOT NULL, account TEXT,
              processors INTEGER NOT NULL, gpus INTEGER NOT NULL, memory_bytes INTEGER NOT NULL, walltime_ms INTEGER,
              submitted INTEGER NOT NULL, eligible INTEGER NOT NULL, started INTEGER, ended INTEGER,
              requeued INTEGER NOT NULL, exit_status INTEGER, measured_ms INTEGER, cpu_ms INTEGER NOT NULL,
              peak_bytes INTEGER NOT NULL, peak_virtual_bytes INTEGER NOT NULL, session INTEGER NOT NULL,
              deleted_by TEXT, remark TEXT NOT NULL, unlaunched INTEGER NOT NULL, span INTEGER, placement TEXT,
              UNIQUE (job, task, run)
            ) STRICT;
            CREATE INDEX runs_by_end ON runs (span, ended) WHERE span IS NOT NULL;
            CREATE INDEX runs_under_way ON runs (started) WHERE ended IS NULL AND started IS NOT NULL;
            CREATE TABLE days (
              day INTEGER NOT NULL, user TEXT NOT NULL, group_name TEXT NOT NULL, project TEXT NOT NULL,
              queue TEXT NOT NULL, %s,
              PRIMARY KEY (day, user, group_name, project, queue)
            ) STRICT, WITHOUT ROWID;
            """.formatted(TotalsSql.declarations());

    /** An older index gains the additions in place, as it may hold runs that the ledger has since forgotten. */
    private static final String ADDED_IN_2 = """
            ALTER TABLE runs ADD COLUMN resources TEXT;
            ALTER TABLE runs ADD COLUMN queues TEXT;
            CREATE TABLE resources (name TEXT PRIMARY KEY, unit TEXT NOT NULL) STRICT, WITHOUT ROWID;
            CREATE TABLE resource_days (
              day INTEGER NOT NULL, user TEXT NOT NULL, group_name TEXT NOT NULL, project TEXT NOT NULL,
              queue TEXT NOT NULL, resource TEXT NOT NULL, amount_ms REAL NOT NULL,
              PRIMARY KEY (day, user, group_name, project, queue, resource)
            ) STRICT, WITHOUT ROWID;
            """;

    private static final String ADDED_IN_3 = """
            ALTER TABLE runs ADD COLUMN made_way_for TEXT;
            ALTER TABLE runs ADD COLUMN preempted_ms INTEGER NOT NULL DEFAULT 0;
            ALTER TABLE runs ADD COLUMN warned INTEGER NOT NULL DEFAULT 0;
            ALTER TABLE runs ADD COLUMN suspensions TEXT;
            ALTER TABLE runs ADD COLUMN suspended_ms INTEGER NOT NULL DEFAULT 0;
            ALTER TABLE runs ADD COLUMN displaced TEXT;
            """ + TotalsSql.addPreemptionsToDays();

    private static final String ADDED_IN_4 = """
            ALTER TABLE runs ADD COLUMN gpus_charged REAL NOT NULL DEFAULT 0;
            ALTER TABLE runs ADD COLUMN gpu_watched_ms INTEGER NOT NULL DEFAULT 0;
            ALTER TABLE runs ADD COLUMN gpu_busy_ms INTEGER NOT NULL DEFAULT 0;
            ALTER TABLE runs ADD COLUMN gpu_idle_ms INTEGER NOT NULL DEFAULT 0;
            ALTER TABLE runs ADD COLUMN gpu_peak_bytes INTEGER NOT NULL DEFAULT 0;
            ALTER TABLE runs ADD COLUMN gpu_scale REAL NOT NULL DEFAULT 0;
            UPDATE runs SET gpus_charged = gpus WHERE gpus > 0;
            """ + TotalsSql.addGpuUseToDays();

    private static final List<String> ADDITIONS = List.of(ADDED_IN_2, ADDED_IN_3, ADDED_IN_4);

    private Schema() {}

    /** Makes the tables in an empty file, or checks that they are ours. An index of an unknown version is made again. */
    static void prepare(Database database, String spool) {
        // A power loss may undo the last transactions, which are then indexed again.
        database.script("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000; PRAGMA journal_size_limit = 8000000");
        int version = database.one("PRAGMA user_version", row -> row.getInt(1));
        if (version == 0) {
            database.script("PRAGMA journal_mode = WAL; BEGIN IMMEDIATE;" + TABLES + addedSince(1));
            database.update("INSERT INTO ledger VALUES (?, 1, 0, '', 0, '', 'UTC', NULL)", spool);
            database.script("PRAGMA user_version = " + VERSION + "; COMMIT");
        } else if (version < 0 || version > VERSION) {
            throw IndexException.unsound("another version of symq made it");
        } else if (!spool.equals(database.one("SELECT spool FROM ledger", row -> row.getString(1)))) {
            throw IndexException.unsound("it is another spool's");
        } else if (version < VERSION) {
            database.script("BEGIN IMMEDIATE;" + addedSince(version) + "PRAGMA user_version = " + VERSION + "; COMMIT");
        }
    }

    private static String addedSince(int version) {
        return String.join("", ADDITIONS.subList(version - 1, ADDITIONS.size()));
    }
}
