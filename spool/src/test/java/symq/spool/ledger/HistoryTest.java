package symq.spool.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import symq.model.AttemptId;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.event.Event;
import symq.model.event.Happening;
import symq.model.job.ArraySpec;
import symq.model.job.Hold;
import symq.model.job.Job;
import symq.model.job.JobSpec;
import symq.model.job.PayloadRef;
import symq.model.request.Ticket;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;
import symq.model.site.Hardware;
import symq.model.state.State;
import symq.spool.MeddledDisk;
import symq.spool.Samples;
import symq.spool.Spool;
import symq.spool.recovery.Audit;
import symq.spool.requests.Letter;

class HistoryTest {
    @TempDir
    Path root;

    private Spool spool;

    /** Job 1 outlives jobs 2 to 20; job 21 stays. */
    @BeforeEach
    void runSomeJobs() {
        spool = Samples.create(root, 8);
        JobId slow = Samples.submit(spool);
        for (int i = 2; i <= 20; i++) {
            Samples.finish(spool, Samples.submit(spool));
            spool.ledger().pack();
        }
        Samples.finish(spool, slow);
        IntStream.range(0, 8).forEach(_ -> Samples.commit(spool, new Event.HorizonAdvanced(0)));
        Samples.submit(spool);
        spool.ledger().pack();
    }

    @Test
    void everyFinishedJobIsFoundByIdAfterItsEntriesArePacked() throws IOException {
        Spool reader = Samples.open(root);
        assertThat(reader.ledger().refresh().snapshot())
                .isEqualTo(spool.ledger().refresh().snapshot());

        for (int number = 1; number <= 20; number++) {
            assertThat(reader.ledger()
                            .finished()
                            .find(JobId.of(number))
                            .orElseThrow()
                            .outcome()
                            .exitStatus())
                    .isEqualTo(number);
        }
        assertThat(reader.ledger().finished().find(JobId.of(21))).isEmpty();
        var all = new ArrayList<Job>();
        reader.ledger().finished().forEach(all::add);
        assertThat(all).hasSize(20).doesNotHaveDuplicates();
        assertThat(Samples.files(root.resolve("entries"))).hasSize(2);
        assertThat(Samples.files(root.resolve("checkpoints"))).hasSize(2);
        assertThat(Samples.files(root.resolve("payloads/0k"))).hasSize(1);
        assertThat(reader.verify()).isEqualTo(new Audit.Findings(50, 21, 0, List.of()));
    }

    @Test
    void tasksAreFoundAcrossSegmentsAndTheirPayloadStaysForTheRest() throws IOException {
        JobSpec spec = Samples.SPEC.withKind(new ArraySpec(Indices.parse("1-20"), null, false));
        JobId array = spool.requester(Samples.ANN, Samples::accept)
                .send(new Letter.Submission(spec, false, Samples.PAYLOAD))
                .job();
        Samples.commit(spool, new Event.HostEnrolled("n1", "boot", Hardware.withoutLayout(1, 1, List.of()), null));
        var slices = List.of(new Slice(0, "n1", "n1", List.of(0), Amounts.NONE, List.of(), false));
        for (int index = 1; index <= 18; index++) {
            Samples.commit(spool, new Event.Started(new AttemptId(array.task(index), 1), slices, "n1"));
            Samples.finish(spool, array.task(index));
            spool.ledger().pack();
        }
        Samples.commit(spool, new Event.TasksDropped(array, Indices.of(19), "ann"));

        Ledger reader = Samples.open(root).ledger();
        State state = reader.refresh();
        assertThat(state.snapshot()).isEqualTo(spool.ledger().refresh().snapshot());
        assertThat(reader.finished().tasksOf(array)).hasSize(18);
        assertThat(state.past(array.task(9), reader.finished().finder()).job().attempts())
                .isEqualTo(1);
        assertThat(state.past(array.task(19), reader.finished().finder())
                        .job()
                        .outcome()
                        .exitStatus())
                .isNull();
        assertThat(spool.verify().problems()).isEmpty();

        Samples.commit(spool, new Event.TasksDropped(array, Indices.of(20), "ann"));
        assertThat(reader.refresh()
                        .past(JobId.of(array.number()), reader.finished().finder())
                        .job()
                        .id())
                .isEqualTo(array);
        assertThat(Samples.files(root.resolve("payloads/0k"))).hasSize(1);
    }

    @Test
    void aTasksOwnNumberFindsItBeforeAndAfterItsArrayIsPacked() {
        JobSpec spec = Samples.SPEC.withKind(new ArraySpec(Indices.parse("10-90:10"), null, false, true));
        JobId array = spool.requester(Samples.ANN, Samples::accept)
                .send(new Letter.Submission(spec, false, Samples.PAYLOAD))
                .job();
        Samples.commit(spool, new Event.TasksDropped(array, Indices.parse("10-90"), "ann"));
        for (int later = 0; later < 8; later++) {
            Ledger reader = Samples.open(root).ledger();
            State state = reader.refresh();
            assertThat(state.past(
                                    JobId.of(array.number() + 8),
                                    reader.finished().finder())
                            .job()
                            .id())
                    .isEqualTo(array.task(80));
            assertThat(state.past(
                                    JobId.of(array.number() + 8).task(80),
                                    reader.finished().finder())
                            .job())
                    .isNull();
            JobId next = Samples.submit(spool);
            assertThat(next.number()).isEqualTo(array.number() + 9 + later);
            Samples.finish(spool, next);
            spool.ledger().pack();
        }
    }

    @Test
    void openingReadsNoHistory() {
        Spool reader = Samples.open(root, MeddledDisk.over(root, (_, path, call) -> {
            assertThat(path.toString()).doesNotEndWith("entries.gz").doesNotEndWith("jobs.gz");
            return call.proceed();
        }));

        assertThat(reader.ledger().refresh().jobs()).hasSize(1);
    }

    @Test
    void damagedCheckpointsAreReportedThenRebuiltFromTheEntries() throws IOException {
        for (Path checkpoint : Samples.files(root.resolve("checkpoints"))) {
            Samples.flipByte(checkpoint);
        }
        Spool reader = Samples.open(root);
        assertThat(reader.verify().problems()).hasSize(2).allMatch(problem -> problem.contains("checkpoints"));

        assertThat(reader.ledger().refresh().snapshot())
                .isEqualTo(spool.ledger().refresh().snapshot());
        reader.ledger().pack();

        assertThat(reader.verify().problems()).isEmpty();
    }

    @Test
    void aDamagedEntryStopsCommitsAndIsNamed() throws IOException {
        Path entry = Samples.files(root.resolve("entries")).getLast();
        Samples.flipByte(entry);

        assertThatThrownBy(() -> Samples.submit(Samples.open(root)))
                .hasMessageContainingAll(entry.toString(), "damaged", "restored");
        assertThat(spool.verify().problems()).singleElement().asString().contains(entry.toString());
    }

    @ParameterizedTest
    @ValueSource(strings = {"history/0k/2.jobs.gz", "history/0k/2.entries.gz", "history/0k/2.index", "payloads"})
    void verifyNamesAnyDamagedFile(String name) throws IOException {
        Path file = Samples.files(root.resolve(name)).getFirst();
        Samples.flipByte(file);

        assertThat(Samples.open(root).verify().problems()).anyMatch(problem -> problem.contains(file.toString()));
    }

    @Test
    void verifyFindsAProcessorGivenToTwoJobs() {
        JobId second = Samples.submit(spool);
        List<Slice> slices = List.of(new Slice(0, "alpha", "alpha", List.of(0), Amounts.NONE, List.of(), false));
        Samples.commit(
                spool,
                new Event.HostEnrolled("alpha", "boot", Hardware.withoutLayout(1, 1 << 30, List.of()), null),
                new Event.Started(new AttemptId(JobId.of(21), 1), slices, "alpha"),
                new Event.Started(new AttemptId(second, 1), slices, "alpha"));

        assertThat(spool.verify().problems())
                .containsExactly("entry 52: processor 0 of alpha went to attempt 22-1 while 21-1 held it");
    }

    @Test
    void anUnreferencedPayloadIsSweptOnlyBelowTheHorizon() {
        State state = spool.ledger().refresh();
        PayloadRef orphan = spool.payloads()
                .storeOwn(new Ticket(Samples.ANN, "ab", state.position()), Samples.PAYLOAD)
                .await();
        spool.newSweeper().sweep(state);
        assertThat(spool.payloads().read(orphan)).contains(Samples.PAYLOAD);

        Samples.commit(spool, new Event.HorizonAdvanced(state.position().number() + 1));
        spool.newSweeper().sweep(spool.ledger().refresh());

        assertThat(spool.payloads().read(orphan)).isEmpty();
        assertThat(spool.verify().problems()).isEmpty();
    }

    @Test
    void aJobsStoryIsReadFromTheSegmentsOfItsLifeAlone() {
        var unpacked = new ArrayList<Path>();
        Journal journal = noting("entries.gz", unpacked).journal();
        for (int number = 1; number <= 20; number++) {
            unpacked.clear();
            assertThat(journal.about(JobId.of(number)))
                    .<Class<?>>map(each -> each.event().getClass())
                    .containsExactly(Event.Submitted.class, Event.Finished.class);
            assertThat(unpacked).hasSizeBetween(1, number == 1 ? 6 : 2);
        }
        Samples.commit(spool, new Event.HoldsChanged(JobId.of(21), List.of(Hold.USER), "ann"));
        assertThat(journal.about(JobId.of(21))).hasSize(2);
        assertThat(journal.about(JobId.of(22))).isEmpty();
    }

    @Test
    void manyStoriesAreReadInOnePass() {
        var unpacked = new ArrayList<Path>();
        Journal journal = noting("entries.gz", unpacked).journal();

        assertThat(journal.aboutAll(Set.of(2L, 3L, 19L, 21L, 22L)))
                .map(each -> Happening.subject(each.event()).number())
                .containsExactly(2L, 2L, 3L, 3L, 19L, 19L, 21L);
        assertThat(unpacked).doesNotHaveDuplicates().hasSizeLessThan(5);
    }

    @Test
    void aSearchReadsBackOnlyToItsBeginningAndNothingTwice() {
        var unpacked = new ArrayList<Path>();
        Ledger reader = noting("jobs.gz", unpacked).ledger();
        reader.refresh();
        var all = new ArrayList<Job>();
        spool.ledger().finished().forEach(all::add);
        Instant since =
                spool.ledger().finished().find(JobId.of(1)).orElseThrow().modified();

        var found = new ArrayList<Job>();
        reader.finished().search(HistorySearch.endedSince(since), found::add);
        assertThat(found)
                .isEqualTo(all.stream()
                        .filter(job -> !job.modified().isBefore(since))
                        .toList());
        assertThat(unpacked).hasSizeBetween(1, 3);

        found.clear();
        reader.finished()
                .search(new HistorySearch(Instant.EPOCH, Instant.MAX, Set.of(1000), Set.of("SIM")), found::add);
        assertThat(found).isEqualTo(all);
        assertThat(unpacked).doesNotHaveDuplicates();

        found.clear();
        reader.finished().search(new HistorySearch(Instant.EPOCH, Instant.MAX, Set.of(1001), Set.of()), found::add);
        reader.finished().search(new HistorySearch(Instant.EPOCH, Instant.MAX, Set.of(), Set.of("other")), found::add);
        reader.finished().search(new HistorySearch(Instant.EPOCH, Instant.EPOCH, Set.of(), Set.of()), found::add);
        assertThat(found).isEmpty();
    }

    /** The spool, opened afresh, with a note of each such file that it touches. */
    private Spool noting(String ending, List<Path> touched) {
        return Samples.open(root, MeddledDisk.over(root, (_, path, call) -> {
            if (path.toString().endsWith(ending)) {
                touched.add(path);
            }
            return call.proceed();
        }));
    }
}
