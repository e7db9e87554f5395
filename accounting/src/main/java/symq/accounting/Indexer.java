package symq.accounting;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import symq.model.JobId;
import symq.model.Position;
import symq.model.event.Event;
import symq.model.site.Catalog;
import symq.model.site.Machine;
import symq.model.site.ResourceSpec;
import symq.model.site.Site;
import symq.spool.Spool;
import symq.spool.ledger.Journal;
import symq.spool.ledger.Link;

/** Brings the index up to the ledger's head. Rows and the place reached are committed together, so a kill loses only time. */
final class Indexer {
    private static final int ROWS_PER_TRANSACTION = 20_000;

    private final Database database;
    private final Spool spool;
    private final Map<String, String> members = new HashMap<>();
    private final RowBuilder rowBuilder;
    private Link reached;
    private boolean writing;

    Indexer(Database database, Spool spool, RemarkWords words) {
        rowBuilder = new RowBuilder(this::lastRowOf, members, words);
        this.database = database;
        this.spool = spool;
        reached = storedLink();
        database.list("SELECT user, group_name FROM members", row -> Map.entry(row.getString(1), row.getString(2)))
                .forEach(member -> members.put(member.getKey(), member.getValue()));
    }

    void catchUp(Progress progress) {
        Journal journal = spool.journal();
        Link head = journal.head();
        long first = reached.position().number();
        long total = head.position().number() - first;
        boolean follows = journal.follow(reached, head, items -> {
            items.forEach(this::take);
            progress.indexed(Math.min(total, reached.position().number() - first), total);
        });
        if (!follows) {
            throw IndexException.unsound(
                    "the ledger no longer holds entry " + reached.position().number());
        }
        commit();
        if (database.one("SELECT processors ISNULL FROM ledger", row -> row.getBoolean(1))) {
            Machine machine = spool.ledger().refresh().machine();
            database.update(
                    "UPDATE ledger SET processors = ?",
                    machine.hosts().stream().mapToLong(machine::processorsOn).sum());
        }
    }

    private void take(Journal.Item item) {
        begin();
        long time = item.time().toEpochMilli();
        for (Event event : item.events()) {
            rowBuilder.take(event, time);
            switch (event) {
                case Event.Founded _ -> database.update("UPDATE ledger SET founded = ?", time);
                case Event.SiteApplied applied -> {
                    storeSite(applied.site());
                    noteChange("site", item);
                }
                case Event.ModeForced _ -> noteChange("mode", item);
                case Event.HostEnrolled _, Event.HostRemoved _ ->
                    database.update("UPDATE ledger SET processors = NULL");
                default -> {}
            }
        }
        reached = item.link();
        if (rowBuilder.pending() >= ROWS_PER_TRANSACTION) {
            commit();
        }
    }

    private void storeSite(Site site) {
        database.update(
                "UPDATE ledger SET site = ?, timezone = ?, processors = NULL",
                site.name(),
                site.zone().getId());
        site.catalog()
                .resources()
                .forEach(resource -> database.update(
                        "INSERT OR REPLACE INTO resources VALUES (?, ?)",
                        resource.name(),
                        resource.unit() == ResourceSpec.Unit.BYTES ? "bytes" : "count"));
        database.update("DELETE FROM members");
        members.forEach((user, group) -> database.update("INSERT INTO members VALUES (?, ?)", user, group));
    }

    private void noteChange(String kind, Journal.Item item) {
        Link link = item.link();
        database.update(
                "INSERT INTO changes VALUES (?, ?, ?, ?, ?)",
                item.time().toEpochMilli(),
                kind,
                link.position().epoch(),
                link.position().number(),
                link.id());
    }

    /** Every resource that the site has declared, with its latest unit and no count. */
    static Catalog catalog(Database database) {
        return new Catalog(
                database.list(
                        "SELECT name, unit FROM resources ORDER BY name",
                        row -> new ResourceSpec(
                                row.getString(1),
                                row.getString(2).equals("bytes") ? ResourceSpec.Unit.BYTES : ResourceSpec.Unit.PIECES,
                                null)),
                List.of(),
                List.of());
    }

    static Link link(ResultSet row) throws SQLException {
        return new Link(new Position(row.getInt("epoch"), row.getLong("entry")), row.getString("entry_id"));
    }

    private void begin() {
        if (!writing) {
            database.script("BEGIN IMMEDIATE");
            writing = true;
            // The lock keeps other indexers out, unless its file was deleted.
            if (!storedLink().equals(reached)) {
                throw IndexException.unsound("something else wrote to it meanwhile");
            }
        }
    }

    private void commit() {
        if (!writing) {
            return;
        }
        List<Row> rows = rowBuilder.drain();
        // SQLite picks a rowid before it deletes the row being replaced, so all of these get new ones.
        long fresh = database.one("SELECT coalesce(max(rowid), 0) + 1 FROM runs", row -> row.getLong(1));
        rows.forEach(row -> database.update(Row.INSERT, row.values()));
        database.update(TotalsSql.addToDays(), fresh);
        Set<String> resources = rows.stream()
                .flatMap(row -> row.request.amounts().declared().keySet().stream())
                .collect(Collectors.toSet());
        if (!resources.isEmpty()) {
            // Where the history begins, a job may hold what the site no longer declares.
            resources.forEach(name -> database.update("INSERT OR IGNORE INTO resources VALUES (?, 'count')", name));
            database.update(TotalsSql.addToResourceDays(), fresh);
        }
        Position position = reached.position();
        database.update(
                "UPDATE ledger SET epoch = ?, entry = ?, entry_id = ?",
                position.epoch(),
                position.number(),
                reached.id());
        database.script("COMMIT");
        writing = false;
    }

    private Link storedLink() {
        return database.one("SELECT epoch, entry, entry_id FROM ledger", Indexer::link);
    }

    private Optional<Row> lastRowOf(JobId id) {
        return database
                .list(
                        "SELECT * FROM runs WHERE job = ? AND task = ? ORDER BY run DESC LIMIT 1",
                        Row::read,
                        id.number(),
                        id.index())
                .stream()
                .findFirst();
    }
}
