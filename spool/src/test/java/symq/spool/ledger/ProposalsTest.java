package symq.spool.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.model.JobId;
import symq.model.agenda.Firing;
import symq.model.event.Event;
import symq.model.event.Learning;
import symq.model.job.JobKind;
import symq.model.job.PayloadRef;
import symq.model.outcome.ExitStatus;
import symq.model.outcome.Outcome;
import symq.model.outcome.Usage;
import symq.spool.MeddledDisk;
import symq.spool.Samples;
import symq.spool.Spool;
import symq.spool.disk.RealDisk;
import symq.spool.recovery.Recovery;
import symq.spool.requests.Letter;
import symq.spool.store.OutcomeUnknownException;
import symq.spool.store.SpoolPlace;

/** What a power loss or a crash leaves of a commit on a local disk. */
class ProposalsTest {
    @TempDir
    Path root;

    @Test
    void aJobThatWasAcknowledgedIsThereThoughItsConfirmationIsLost() throws IOException {
        JobId job = Samples.submit(Samples.create(root, 1000));
        loseConfirmation();

        Spool spool = Samples.open(root);

        assertThat(spool.ledger().refresh().job(job)).isPresent();
        assertThat(token().proposal()).isEmpty();
        assertThat(spool.verify().problems()).isEmpty();
    }

    @Test
    void soIsOneWhoseEntryHasBeenPacked() throws IOException {
        Spool before = Samples.create(root, 2);
        JobId job = Samples.submit(before);
        before.ledger().pack();
        assertThat(Samples.files(root.resolve("entries"))).isEmpty();
        loseConfirmation();

        assertThat(Samples.open(root).ledger().refresh().job(job)).isPresent();
        assertThat(Samples.submit(Samples.open(root))).isEqualTo(JobId.of(2));
    }

    @Test
    void soIsOneThatEndedAtOnceAndHasNoPayloadAnyMore() throws IOException {
        Spool before = Samples.create(root, 1000, Samples.keepingFailedFor(Duration.ZERO));
        before.ledger()
                .carry(_ -> List.of(
                        new Event.Finished(JobId.of(1), new Outcome(ExitStatus.ending(0), Usage.NONE, List.of()))));
        Samples.submit(before);
        assertThat(Samples.files(root.resolve("payloads"))).isEmpty();
        loseConfirmation();

        assertThat(Samples.submit(Samples.open(root))).isEqualTo(JobId.of(2));
    }

    @Test
    void soIsAFiringWhoseRecurringJobHasADamagedPayload() throws IOException {
        Spool before = Samples.create(root, 1000);
        JobId template = before.requester(Samples.ANN, Samples::accept)
                .send(new Letter.Submission(
                        Samples.SPEC.withKind(new JobKind.Recurring("0 * * * *")), false, Samples.PAYLOAD))
                .job();
        Samples.commit(before, new Event.FiringPlanned(template, Instant.EPOCH));
        Samples.flipByte(Samples.files(root.resolve("payloads")).getFirst());
        PayloadRef payload =
                before.ledger().refresh().job(template).orElseThrow().payload();
        JobId firing = JobId.of(2);
        Samples.commit(
                before,
                new Event.Submitted(firing, Samples.ANN, Samples.SPEC, payload, false),
                new Event.Fired(template, Instant.EPOCH, new Firing.Made(firing)));
        loseConfirmation();

        assertThat(Samples.open(root).ledger().refresh().job(firing)).isPresent();
    }

    @Test
    void aRepairKeepsItToo() throws IOException {
        JobId job = Samples.submit(Samples.create(root, 1000));
        loseConfirmation();

        var founding = new Event.Founded(Samples.ANN, false, Learning.NONE);
        new Recovery(Samples.place(root, new RealDisk(root)), "ann", founding).repair();

        assertThat(Samples.open(root).ledger().refresh().job(job)).isPresent();
    }

    @ParameterizedTest
    @CsvSource({"entries, true", "entries, false", "payloads, true", "payloads, false"})
    void aProposalThatIsTornLeavesNoJobAndNoDamage(String directory, boolean nameSurvives) throws IOException {
        Samples.submit(Samples.create(root, 1000));
        loseConfirmation();
        Path torn = Samples.files(root.resolve(directory)).stream()
                .max(Comparator.naturalOrder())
                .orElseThrow();
        if (nameSurvives) {
            Files.write(torn, Arrays.copyOf(Files.readAllBytes(torn), 40));
        } else {
            Files.delete(torn);
        }

        Spool spool = Samples.open(root);

        assertThat(spool.ledger().refresh().jobs()).isEmpty();
        assertThat(Samples.submit(spool)).isEqualTo(JobId.of(1));
        assertThat(spool.verify().problems()).isEmpty();
    }

    @Test
    void aProcessThatIsOpenAlreadySettlesOneThatKeepsStanding() throws IOException {
        Spool writer = Samples.create(root, 1000);
        var clock = new Samples.Impatient();
        Spool reader = Spool.open(new SpoolPlace(root, "beta", new RealDisk(root), clock, new Random()))
                .orElseThrow();
        JobId job = Samples.submit(writer);
        loseConfirmation();

        assertThat(reader.ledger().refresh().job(job))
                .as("it does not wait for a commit under way")
                .isEmpty();
        clock.pause(Proposals.PATIENCE);
        assertThat(reader.ledger().refresh().job(job)).isPresent();
    }

    @Test
    void aReaderWhoCannotReadThePayloadDecidesNothing() throws IOException {
        Samples.submit(Samples.create(root, 1000));
        loseConfirmation();

        Spool stranger = Samples.open(root, MeddledDisk.over(root, (_, path, call) -> {
            if (path.startsWith(root.resolve("payloads")) && path.getNameCount() > root.getNameCount() + 2) {
                throw new AccessDeniedException(path.toString());
            }
            return call.proceed();
        }));

        assertThat(stranger.ledger().refresh().jobs()).isEmpty();
        assertThat(token().proposal()).isPresent();
    }

    @Test
    void aForceThatFailsLeavesTheOutcomeUnknownAndTheNextCommitWritesTheEntryAnew() {
        Samples.create(root, 1000);
        var failing = new AtomicBoolean(true);
        var rewritten = new ArrayList<Path>();
        Spool spool = Samples.open(root, MeddledDisk.over(root, (operation, path, call) -> {
            if (operation.equals("force") && path.toString().endsWith(".json") && failing.getAndSet(false)) {
                throw new IOException("Input/output error");
            }
            if (operation.equals("rewrite")) {
                rewritten.add(path.getParent());
            }
            return call.proceed();
        }));

        assertThatThrownBy(() -> Samples.submit(spool)).isInstanceOf(OutcomeUnknownException.class);

        assertThat(Samples.submit(spool)).isEqualTo(JobId.of(2));
        assertThat(rewritten).contains(root.resolve("entries"));
        assertThat(spool.verify().problems()).isEmpty();
    }

    @Test
    void anEntryThatAFailedForceHasTornDoesNotStopLaterCommits() {
        Samples.create(root, 1000);
        var failing = new AtomicBoolean(true);
        Spool spool = Samples.open(root, MeddledDisk.over(root, (operation, path, call) -> {
            if (operation.equals("force") && path.toString().endsWith(".json") && failing.getAndSet(false)) {
                Files.write(path, new byte[0]);
                throw new IOException("Input/output error");
            }
            return call.proceed();
        }));

        assertThatThrownBy(() -> Samples.submit(spool)).isInstanceOf(OutcomeUnknownException.class);

        assertThat(Samples.submit(spool)).isEqualTo(JobId.of(1));
    }

    @Test
    void aPayloadThatSeemsAbsentForAMomentWithdrawsNothing() throws IOException {
        JobId job = Samples.submit(Samples.create(root, 1000));
        loseConfirmation();
        var misses = new AtomicInteger(2);

        Spool spool = Samples.open(root, MeddledDisk.over(root, false, (operation, path, call) -> {
            if (operation.equals("read") && path.startsWith(root.resolve("payloads")) && misses.getAndDecrement() > 0) {
                throw new NoSuchFileException(path.toString());
            }
            return call.proceed();
        }));

        assertThat(spool.ledger().refresh().job(job)).isPresent();
    }

    @Test
    void aSecondLookAndABackupWaitForAProposal() throws IOException {
        Spool writer = Samples.create(root, 1000);
        List<Spool> survivors = List.of(Samples.open(root), Samples.open(root));
        JobId job = Samples.submit(writer);

        loseConfirmation();
        assertThat(survivors.getFirst().secondLook().job(job)).isPresent();
        loseConfirmation();
        assertThat(survivors.getLast().backUp(OutputStream.nullOutputStream()).jobs())
                .isEqualTo(1);
    }

    /** Gives the token the name that it had before its last rename. */
    private void loseConfirmation() throws IOException {
        Token confirmed = token();
        List<Journal.Item> all = Samples.open(root).journal().since(0, confirmed.link());
        var proposing = new Token(
                confirmed.spoolId(),
                all.get(all.size() - 2).link(),
                confirmed.link().id());
        Files.move(
                root.resolve("head").resolve(confirmed.name()),
                root.resolve("head").resolve(proposing.name()));
    }

    private Token token() throws IOException {
        return Token.parse(Samples.files(root.resolve("head"))
                        .getFirst()
                        .getFileName()
                        .toString())
                .orElseThrow();
    }
}
