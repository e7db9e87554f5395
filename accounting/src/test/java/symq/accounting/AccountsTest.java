package symq.accounting;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import symq.model.state.State;
import symq.spool.Spool;
import symq.spool.disk.RealDisk;
import symq.spool.store.SpoolPlace;

class AccountsTest {
    private static final List<Dimension> BY_USER = List.of(Dimension.USER);

    @TempDir
    Path root;

    private final List<String> discards = new CopyOnWriteArrayList<>();

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3})
    void totalsEqualTheWorkloadsOwnBeforeAndAfterTheIndexIsDeleted(long seed) throws IOException {
        var workload = new Workload(root.resolve("spool"), seed, 50);
        var random = new Random(seed);
        while (workload.advance(1 + random.nextInt(20))) {
            open(workload.spool).close();
        }
        for (int round = 0; round < 2; round++) {
            try (Accounts accounts = open(workload.spool)) {
                check(workload, accounts, Period.ALL, Dimension.USER);
                for (int question = 0; question < 25; question++) {
                    Instant since = Workload.BEGINNING.plus(Duration.ofHours(random.nextInt(240)));
                    var period = new Period(since, since.plus(Duration.ofHours(1 + random.nextInt(120))));
                    check(
                            workload,
                            accounts,
                            period,
                            List.of(Dimension.values()).get(question % 4));
                }
                Files.delete(accounts.file());
            }
        }
        assertThat(discards).isEmpty();
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3})
    void anIndexBeginsWithTheJobsThatAreLiveWhereTheHistoryBegins(long seed) {
        var workload = new Workload(root.resolve("spool"), seed, 50);
        workload.advance(5);
        open(workload.spool).close();
        workload.advance(110);
        State before = workload.spool.ledger().refresh();
        workload.spool.forgetHistoryBefore(workload.now());
        workload.whole();

        var known = new HashSet<Long>();
        try (Accounts accounts = open(workload.spool)) {
            accounts.forEachRun(
                    Period.ALL, Filter.NONE, run -> known.add(run.job().number()));
        }
        assertThat(discards).singleElement().asString().contains("no longer holds entry");
        assertThat(known).hasSizeLessThan(50).contains(50L);
        assertThat(before.jobs())
                .isNotEmpty()
                .allMatch(job -> known.contains(job.id().number()));
    }

    @Test
    void useIsMeasuredAgainstWhatWasRequested() {
        try (Accounts accounts = open(workload(20).spool)) {
            Totals all = Totals.sum(accounts.totals(Period.ALL, Filter.NONE, BY_USER, Workload.NOW));

            assertThat(all.cpu().fraction()).isCloseTo(1, within(1e-9));
            assertThat(all.memory().fraction()).isCloseTo(0.25, within(1e-9));
            assertThat(all.time().fraction()).isNull();
        }
    }

    @Test
    void aFilterTakesItsValuesAsText() {
        String odd = "o'; DROP TABLE runs; --";
        try (Accounts accounts = open(workload(20).spool)) {
            var filter = new Filter(Map.of(Dimension.USER, List.of(odd, "' OR 1 --")));

            assertThat(accounts.totals(Period.ALL, filter, BY_USER, Workload.NOW))
                    .extracting(Totals::key)
                    .containsExactly(List.of(odd));
        }
    }

    @Test
    void runsAndMomentsAreThoseOfTheWorkload() {
        Workload workload = workload(20);
        var starts = new ArrayList<Long>();
        var times = new ArrayList<Instant>();
        try (Accounts accounts = open(workload.spool)) {
            accounts.forEachRun(
                    Period.ALL,
                    Filter.NONE,
                    run -> starts.add(
                            run.started() == null ? null : run.started().toEpochMilli()));
            accounts.forEachMoment(
                    Period.ALL,
                    Filter.NONE,
                    (moment, run) -> times.add(
                            switch (moment) {
                                case SUBMITTED -> run.submitted();
                                case STARTED -> run.started();
                                case ENDED -> run.ended();
                            }));
        }
        assertThat(starts)
                .isEqualTo(workload.facts.stream().map(Workload.Fact::start).toList());
        assertThat(times).hasSizeGreaterThan(40).isSorted();
    }

    @ParameterizedTest
    @ValueSource(strings = {"header", "pages", "cut", "table", "version"})
    void aDamagedIndexIsMadeAgain(String damage) throws IOException {
        Workload workload = workload(20);
        Path file;
        try (Accounts accounts = open(workload.spool)) {
            file = accounts.file();
        }
        byte[] bytes = Files.readAllBytes(file);
        switch (damage) {
            case "header" -> Arrays.fill(bytes, 0, 50, (byte) 'x');
            case "pages" -> Arrays.fill(bytes, 3 * 4096, bytes.length, (byte) 'x');
            case "cut" -> bytes = Arrays.copyOf(bytes, 5000);
            default -> {}
        }
        Files.write(file, bytes);
        if (damage.equals("table") || damage.equals("version")) {
            try (var database = new Database(file)) {
                database.script(damage.equals("table") ? "DROP TABLE days" : "PRAGMA user_version = 999");
            }
        }

        checkAll(workload);
        assertThat(discards).hasSize(1);
    }

    @Test
    void anIndexOfVersionOneKeepsTheRunsThatTheLedgerHasForgotten() {
        Workload workload = workload(20);
        List<Totals> before = totals(workload.spool);
        try (Accounts accounts = open(workload.spool);
                var database = new Database(accounts.file())) {
            Stream.of(
                            "gpus_charged",
                            "gpu_watched_ms",
                            "gpu_busy_ms",
                            "gpu_idle_ms",
                            "gpu_peak_bytes",
                            "gpu_scale",
                            "made_way_for",
                            "preempted_ms",
                            "warned",
                            "suspensions",
                            "suspended_ms",
                            "displaced")
                    .forEach(column -> database.script("ALTER TABLE runs DROP COLUMN " + column));
            Stream.of(
                            "preempted",
                            "suspended",
                            "lost_processor_ms",
                            "lost_gpu_ms",
                            "warned_processor_ms",
                            "warned_gpu_ms",
                            "gpu_watched",
                            "gpu_busy",
                            "gpu_idle")
                    .forEach(column -> database.script("ALTER TABLE days DROP COLUMN " + column));
            database.script(
                    "ALTER TABLE runs DROP COLUMN resources; ALTER TABLE runs DROP COLUMN queues; DROP TABLE resources; DROP TABLE resource_days; PRAGMA user_version = 1");
        }
        workload.spool.forgetHistoryBefore(workload.now());

        List<Totals> after = totals(workload.spool);
        assertThat(after)
                .map(Totals::jobs)
                .isEqualTo(before.stream().map(Totals::jobs).toList());
        assertThat(after).allMatch(row -> row.gpuMillis() > 0);
        assertThat(discards).isEmpty();
    }

    @Test
    void theJsonColumnsAreAsTheManualGivesThem() {
        try (Accounts accounts = open(workload(20).spool);
                var database = new Database(accounts.file())) {
            assertThat(database.list("""
        SELECT DISTINCT concat_ws(' ', placement ->> '$[0].memoryBytes', placement -> '$[0].gpus',
          placement ->> '$[0].resources.scratch', resources ->> 'scratch', queues ->> 1)
        FROM runs WHERE started NOTNULL AND gpus < 2
        """, row -> row.getString(1)))
                    .containsExactlyInAnyOrder(
                            "4000 []", "4000 [{\"device\":0,\"slot\":0}] 35184372088832 35184372088832 other");
        }
    }

    @Test
    void indexingThatIsCutShortCountsNothingTwice() {
        Workload workload = workload(20);
        Progress fatal = new Progress() {
            @Override
            public void indexed(long entries, long of) {
                if (entries > of / 2) {
                    throw new IllegalStateException("cut short");
                }
            }
        };

        assertThatThrownBy(() -> Accounts.open(workload.spool, local(), fatal, Object::toString, false))
                .hasMessage("cut short");
        checkAll(workload);
        assertThat(discards).isEmpty();
    }

    @Test
    void anotherSpoolAtTheSamePathInheritsNothing() throws IOException {
        checkAll(workload(20));
        Files.move(root.resolve("spool"), root.resolve("old"));

        checkAll(new Workload(root.resolve("spool"), 8, 5).whole());
    }

    @Test
    void aSpoolRestoredFromABackupIsIndexedAgain() throws IOException {
        var workload = new Workload(root.resolve("spool"), 7, 20);
        workload.advance(30);
        Path backup = root.resolve("backup");
        try (Stream<Path> files = Files.walk(root.resolve("spool"))) {
            for (Path file : files.toList()) {
                Files.copy(file, backup.resolve(root.resolve("spool").relativize(file)));
            }
        }
        List<Totals> then = totals(workload.spool);
        assertThat(totals(workload.whole().spool)).isNotEqualTo(then);

        Spool restored = Spool.open(new SpoolPlace(backup, "n1", new RealDisk(backup), workload, new Random()))
                .orElseThrow();

        assertThat(totals(restored)).isEqualTo(then);
        assertThat(discards).singleElement().asString().contains("no longer holds entry");
    }

    private Workload workload(int jobs) {
        return new Workload(root.resolve("spool"), 7, jobs).whole();
    }

    private Path local() {
        return root.resolve("local?mode=ro #é");
    }

    private Accounts open(Spool spool) {
        return Accounts.open(
                spool,
                local(),
                new Progress() {
                    @Override
                    public void discarded(String reason) {
                        discards.add(reason);
                    }
                },
                Object::toString,
                false);
    }

    private List<Totals> totals(Spool spool) {
        try (Accounts accounts = open(spool)) {
            return accounts.totals(Period.ALL, Filter.NONE, BY_USER, Workload.NOW);
        }
    }

    private void checkAll(Workload workload) {
        try (Accounts accounts = open(workload.spool)) {
            check(workload, accounts, Period.ALL, Dimension.USER);
        }
    }

    private static void check(Workload workload, Accounts accounts, Period period, Dimension by) {
        long since = period.since().toEpochMilli();
        long until = period.until().toEpochMilli();
        var expected = new TreeMap<String, Long>();
        for (Workload.Fact fact : workload.facts) {
            String key = fact.who().get(by);
            long end = requireNonNullElse(fact.end(), Workload.NOW.toEpochMilli());
            boolean ends = fact.end() != null && since <= end && end < until;
            if (fact.start() == null) {
                count(expected, key + " never started", ends ? 1 : 0);
                continue;
            }
            long part = Math.max(0, Math.min(end, until) - Math.max(fact.start(), since));
            Workload.GaveWay gap = fact.gaveWay();
            part -= Math.max(0, Math.min(gap.to(), until) - Math.max(gap.from(), since));
            count(
                    expected,
                    key + " suspended",
                    gap.to() > gap.from() && since <= gap.from() && gap.from() < until ? 1 : 0);
            if (ends && gap.warned() != null) {
                long ran = end - fact.start() - (gap.to() - gap.from());
                count(expected, key + " preempted", 1);
                count(expected, key + (gap.warned() ? " warned" : " lost"), ran * fact.processors());
                count(expected, key + (gap.warned() ? " warned gpus" : " lost gpus"), ran * fact.gpus());
            }
            count(expected, key + " processors", part * fact.processors());
            count(expected, key + " gpus", part * fact.gpus());
            count(expected, key + " scratch", part * fact.gpus());
            count(expected, key + " licences", part * (fact.processors() - 1));
            if (since <= fact.start() && fact.start() < until) {
                count(expected, key + (fact.waited() == null ? " reruns" : " jobs"), 1);
                count(expected, key + " wait", requireNonNullElse(fact.waited(), 0L));
            }
            if (ends && fact.status() != null) {
                count(expected, key + " finished", 1);
                count(expected, key + " failed", fact.status());
            }
        }
        var found = new TreeMap<String, Long>();
        for (Totals row : accounts.totals(period, Filter.NONE, List.of(by), Workload.NOW)) {
            Map.of(
                            "never started",
                            row.neverStarted(),
                            "processors",
                            row.processorMillis(),
                            "gpus",
                            row.gpuMillis(),
                            "scratch",
                            Math.round(row.millisOf("scratch") / Workload.SCRATCH_PER_GPU),
                            "licences",
                            Math.round(row.millisOf(Workload.LICENCE)),
                            "reruns",
                            row.reruns(),
                            "jobs",
                            row.jobs(),
                            "wait",
                            row.waitMillis(),
                            "finished",
                            row.finished(),
                            "failed",
                            row.failed())
                    .forEach((figure, value) -> count(found, row.key().getFirst() + " " + figure, value));
            Totals.GivingWay its = row.givingWay();
            Map.of(
                            "suspended",
                            its.suspended(),
                            "preempted",
                            its.preempted(),
                            "lost",
                            its.lost().processorMillis(),
                            "lost gpus",
                            its.lost().gpuMillis(),
                            "warned",
                            its.warned().processorMillis(),
                            "warned gpus",
                            its.warned().gpuMillis())
                    .forEach((figure, value) -> count(found, row.key().getFirst() + " " + figure, value));
        }
        assertThat(found).as("%s", period).isEqualTo(expected);
    }

    private static void count(Map<String, Long> totals, String name, long amount) {
        if (amount != 0) {
            totals.merge(name, amount, Long::sum);
        }
    }
}
