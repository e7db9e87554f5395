package symq.spool;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import symq.model.AttemptId;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.User;
import symq.model.event.Event;
import symq.model.event.Learning;
import symq.model.job.ArraySpec;
import symq.model.job.JobKind;
import symq.model.job.JobSpec;
import symq.model.job.PayloadRef;
import symq.model.outcome.Cause;
import symq.model.outcome.ExitStatus;
import symq.model.outcome.Outcome;
import symq.model.outcome.Usage;
import symq.model.payload.Payload;
import symq.model.payload.PayloadChanges;
import symq.model.request.Reason;
import symq.model.request.Request;
import symq.model.request.Rule;
import symq.model.request.Ticket;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;
import symq.model.site.Hardware;
import symq.spool.disk.Disk;
import symq.spool.disk.RealDisk;
import symq.spool.recovery.Backup;
import symq.spool.recovery.Recovery;
import symq.spool.requests.Letter;
import symq.spool.store.SpoolPlace;
import symq.spool.store.Ticker;

class KeptPayloadsTest implements Ticker {
    private static final Duration WEEK = Duration.ofDays(7);
    private static final Payload SAME = PayloadChanges.NONE.applyTo(Samples.PAYLOAD);

    @TempDir
    Path directory;

    private Path root;
    private Spool spool;
    private Instant now = Instant.parse("2027-03-02T09:05:00.250Z");

    @BeforeEach
    void found() {
        root = directory.resolve("spool");
        Samples.create(root, 8);
        spool = open(new RealDisk(root));
    }

    @Test
    void aFailedJobsPayloadStaysForItsTimeWhereverTheHorizonIsAndThenGoes() throws IOException {
        JobId succeeded = end(Samples.submit(spool), 0);
        JobId failed = end(Samples.submit(spool), 1);
        passTheHorizon();
        now = now.plus(WEEK).minusSeconds(1);
        tidy();

        assertThat(again(failed)).contains(SAME);
        assertThat(again(succeeded)).isEmpty();
        assertThat(secrets()).singleElement().satisfies(file -> {
            assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
            assertThat(Files.getPosixFilePermissions(file.getParent()))
                    .isEqualTo(PosixFilePermissions.fromString("rwx------"));
        });

        now = now.plusSeconds(2);
        assertThat(again(failed)).as("before it is deleted").isEmpty();
        tidy();
        assertThat(secrets()).isEmpty();
        now = now.plusSeconds(3600);
        tidy();
        assertThat(root.resolve("payloads/kept")).isEmptyDirectory();
    }

    @Test
    void aShorterTimeHoldsForWhatIsKeptAlreadyAndNoneKeepsNothing() throws IOException {
        JobId earlier = end(Samples.submit(spool), 1);
        now = now.plusSeconds(100);
        JobId later = end(Samples.submit(spool), 1);

        keepFor(Duration.ofSeconds(60));
        tidy();
        assertThat(secrets()).hasSize(1);
        assertThat(again(earlier)).isEmpty();
        assertThat(again(later)).isPresent();

        keepFor(Duration.ZERO);
        end(Samples.submit(spool), 1);
        assertThat(secrets()).hasSize(1);
        tidy();
        assertThat(secrets()).isEmpty();
    }

    @Test
    void anEndThatKeepsAPayloadForcesNoMoreThanOneThatDeletesIt() {
        var forced = new ArrayList<Path>();
        spool = open(MeddledDisk.over(root, (operation, path, call) -> {
            if (operation.equals("force") || operation.equals("create")) {
                forced.add(path);
            }
            return call.proceed();
        }));
        JobId job = Samples.submit(spool);
        forced.clear();

        end(job, 1);

        assertThat(forced).isNotEmpty().noneMatch(path -> path.startsWith(root.resolve("payloads")));
        assertThat(again(job)).isPresent();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSweepDoesWhatACommitterDidNotLiveToDo(boolean busy) throws IOException {
        Spool sound = spool;
        JobId live = Samples.submit(spool);
        JobId succeeded = Samples.submit(spool);
        JobId failed = Samples.submit(spool);
        spool = open(MeddledDisk.over(root, (_, path, call) -> {
            if (path.startsWith(root.resolve("payloads"))) {
                throw new IOException("it died here");
            }
            return call.proceed();
        }));
        end(succeeded, 0);
        end(failed, 1);
        spool = sound;
        assertThat(again(failed)).as("from where it was").contains(SAME);
        if (busy) {
            passTheHorizon();
        }

        tidy();
        assertThat(again(failed)).contains(SAME);
        assertThat(secrets()).hasSize(2);

        now = now.plus(WEEK).plusSeconds(1);
        tidy();
        assertThat(secrets())
                .containsExactly(spool.payloads()
                        .file(spool.ledger().refresh().job(live).orElseThrow().payload()));
    }

    @Test
    void aFilesystemWithNoHardLinksGetsACopy() throws IOException {
        spool = open(MeddledDisk.over(root, (operation, _, call) -> {
            if (operation.equals("link")) {
                throw new IOException("Operation not permitted");
            }
            return call.proceed();
        }));

        assertThat(again(end(Samples.submit(spool), 1))).contains(SAME);
        assertThat(secrets()).singleElement().matches(file -> file.startsWith(root.resolve("payloads/kept")));
    }

    @Test
    void aFiringHasItsOwnTimeAndLeavesItsRecurringJobsPayloadAlone() throws IOException {
        JobId template = submit(Samples.SPEC.withKind(new JobKind.Recurring("* * * * *")));
        PayloadRef shared = spool.ledger().refresh().job(template).orElseThrow().payload();
        JobId firing = JobId.of(2);
        Samples.commit(spool, new Event.Submitted(firing, Samples.ANN, Samples.SPEC, shared, false));
        end(firing, 1);
        tidy();
        assertThat(spool.payloads().read(shared)).isPresent();
        assertThat(again(template)).isEmpty();

        Samples.commit(spool, new Event.Finished(template, Outcome.notRun(new Cause.Deleted("ann"))));

        assertThat(again(firing)).contains(SAME);
        assertThat(again(template)).isEmpty();
        assertThat(secrets()).hasSize(1);
    }

    @Test
    void aJobThatEndsInTheEntryThatSubmitsItIsKept() {
        PayloadRef ref = spool.payloads()
                .storeOwn(new Ticket(Samples.ANN, "ab", spool.ledger().refresh().position()), Samples.PAYLOAD)
                .await();
        JobId job = JobId.of(1);
        Samples.commit(
                spool,
                new Event.Submitted(job, Samples.ANN, Samples.SPEC, ref, false),
                new Event.Finished(job, Outcome.notRun(new Cause.Deleted("ann"))));

        assertThat(spool.payloads().read(ref)).isEmpty();
        assertThat(again(job)).contains(SAME);
    }

    @Test
    void anArraysRecordsOutliveTheHistoryForAsLongAsItsPayloadIsKept() {
        JobId succeeded = end(Samples.submit(spool), 0);
        JobId array = submit(Samples.SPEC.withKind(new ArraySpec(Indices.parse("1-2"), null, false)));
        Samples.commit(
                spool, new Event.HostEnrolled("alpha", "boot", Hardware.withoutLayout(4, 1 << 30, List.of()), null));
        for (int index = 1; index <= 2; index++) {
            var slice = new Slice(0, "alpha", "alpha", List.of(0), Amounts.NONE, List.of(), false);
            Samples.commit(spool, new Event.Started(new AttemptId(array.task(index), 1), List.of(slice), "alpha"));
            end(array.task(index), 2 - index);
            assertThat(again(array.task(1))).contains(SAME);
            passTheHorizon();
        }
        spool.forgetHistoryBefore(now);
        spool = open(new RealDisk(root));

        assertThat(again(array)).contains(SAME);
        assertThat(spool.ledger().finished().tasksOf(array)).hasSize(2);
        assertThat(spool.ledger().finished().find(succeeded)).isEmpty();
        assertThat(spool.verify().problems()).isEmpty();

        now = now.plus(WEEK);
        passTheHorizon();
        spool.forgetHistoryBefore(now);
        assertThat(spool.ledger().finished().tasksOf(array)).isEmpty();
    }

    @Test
    void aRestoreBringsBackOnlyWhatIsStillDueAndWhatItSetsAsideGoesInTimeToo() throws IOException {
        JobId earlier = end(Samples.submit(spool), 1);
        now = now.plus(Duration.ofDays(3));
        JobId later = end(Samples.submit(spool), 1);
        Path file = directory.resolve("backup.zip");
        try (OutputStream out = Files.newOutputStream(file)) {
            assertThat(spool.backUp(out).problems()).isEmpty();
        }
        now = now.plus(Duration.ofDays(5));

        try (Backup backup = Backup.open(file)) {
            recovery().restore(backup, recovery().planRestore(backup, 1));
        }
        spool = open(new RealDisk(root));
        assertThat(Samples.files(root.resolve("payloads"))).hasSize(1);
        assertThat(again(earlier)).isEmpty();
        assertThat(again(later)).contains(SAME);

        recovery().repair();
        spool = open(new RealDisk(root));
        assertThat(again(later)).contains(SAME);
        assertThat(spool.verify().problems()).isEmpty();
        assertThat(secrets()).hasSize(4);

        now = now.plus(Duration.ofDays(3));
        tidy();
        assertThat(secrets()).isEmpty();
    }

    @Test
    void onlyItsOwnerGetsIt() {
        JobId failed = end(Samples.submit(spool), 1);

        for (User other : List.of(new User(1001, "ann"), new User(0, "root"))) {
            assertThat(spool.resubmissions().open(other, request(failed)))
                    .isEqualTo(new Resubmissions.Refused(Reason.of(Rule.NOT_OWNER)));
        }
    }

    private Optional<Payload> again(JobId job) {
        return spool.resubmissions().open(Samples.ANN, request(job)) instanceof Resubmissions.Ready(var submission)
                ? Optional.of(submission.payload())
                : Optional.empty();
    }

    private static Request.SubmitAgain request(JobId job) {
        return new Request.SubmitAgain(job, Samples.SPEC, false, PayloadChanges.NONE);
    }

    private JobId submit(JobSpec spec) {
        return spool.requester(Samples.ANN, Samples::accept)
                .send(new Letter.Submission(spec, false, Samples.PAYLOAD))
                .job();
    }

    private JobId end(JobId job, int status) {
        Samples.commit(spool, new Event.Finished(job, new Outcome(ExitStatus.ending(status), Usage.NONE, List.of())));
        return job;
    }

    private void keepFor(Duration length) {
        Samples.commit(spool, Event.SiteApplied.fromFile(Samples.keepingFailedFor(length), "ann"));
    }

    /** And packs all that has happened so far. */
    private void passTheHorizon() {
        for (int entry = 0; entry < 24; entry++) {
            Samples.commit(
                    spool,
                    new Event.HorizonAdvanced(
                            spool.ledger().refresh().position().number()));
            spool.ledger().pack();
        }
    }

    private void tidy() {
        spool.newSweeper().sweep(spool.ledger().refresh());
        assertThat(spool.keptPayloads().expire(spool.ledger().refresh())).isTrue();
    }

    /** The files anywhere in the spool that hold a script. */
    private List<Path> secrets() throws IOException {
        var found = new ArrayList<Path>();
        for (Path file : Samples.files(root)) {
            if (Files.readString(file, StandardCharsets.ISO_8859_1).contains("echo secret")) {
                found.add(file);
            }
        }
        return found;
    }

    private Recovery recovery() {
        return new Recovery(place(new RealDisk(root)), "ann", new Event.Founded(Samples.ANN, false, Learning.NONE));
    }

    private Spool open(Disk disk) {
        return Spool.open(place(disk)).orElseThrow();
    }

    private SpoolPlace place(Disk disk) {
        return new SpoolPlace(root, "alpha", disk, this, new Random());
    }

    @Override
    public Instant now() {
        return now;
    }
}
