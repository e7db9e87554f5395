package symq.spool.requests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import symq.model.Limits;
import symq.model.User;
import symq.model.job.PayloadRef;
import symq.model.payload.Payload;
import symq.model.request.Request;
import symq.model.request.Ticket;
import symq.model.site.Site;
import symq.spool.MeddledDisk;
import symq.spool.Samples;
import symq.spool.Spool;
import symq.spool.Sweeper;
import symq.spool.disk.RealDisk;
import symq.spool.store.OutcomeUnknownException;
import symq.spool.store.SpoolException;

class InboxTest {
    private static final String KEY = "0123456789abcdef";
    private static final Letter LETTER = new Letter.Submission(Samples.SPEC, true, Samples.PAYLOAD);
    private static final User BOB = new User(1001, "bob");

    @TempDir
    Path root;

    private Spool spool;
    private Ticket ticket;
    private Path ready;

    @BeforeEach
    void create() {
        spool = Samples.create(root, 1000);
        ticket = new Ticket(BOB, KEY, spool.ledger().refresh().position());
        ready = root.resolve("inbox/" + KEY + ".ready");
    }

    @Test
    void theSenderIsTheOwnerOfTheFile() throws IOException {
        spool.inbox().send(ticket, LETTER);
        int owner = (int) Files.getAttribute(ready, "unix:uid");

        Inbox.Taken taken = spool.inbox().take(Site.Settings.DEFAULT).getFirst();

        assertThat(taken.ticket().sender().uid()).isEqualTo(owner);
        assertThat(taken.letter()).isEqualTo(LETTER);
    }

    @Test
    void theSendersGroupsAreTheSystemsAndNotItsOwnWord() throws IOException {
        spool.inbox().send(new Ticket(new User(1001, "bob", List.of("claimed")), KEY, ticket.seen()), LETTER);

        User sender =
                spool.inbox().take(Site.Settings.DEFAULT).getFirst().ticket().sender();

        Process id = new ProcessBuilder("id", "-Gn", "--", sender.name()).start();
        assertThat(String.join(" ", sender.groups()))
                .isEqualTo(new String(id.getInputStream().readAllBytes(), UTF_8).strip());
    }

    @Test
    void aTakenRequestCannotBeWithdrawnAndWaitsForAnyManager() {
        spool.inbox().send(ticket, LETTER);
        assertThat(spool.inbox().take(Site.Settings.DEFAULT)).hasSize(1);

        assertThat(spool.inbox().withdraw(ticket)).isFalse();
        Inbox other = Samples.open(root).inbox();
        other.finish(other.take(Site.Settings.DEFAULT).getFirst());
        assertThat(spool.inbox().take(Site.Settings.DEFAULT)).isEmpty();
    }

    @Test
    void withNoManagerTheRequestIsWithdrawn() throws IOException {
        assertThatThrownBy(() -> spool.requester(BOB, Samples::accept).send(LETTER))
                .isExactlyInstanceOf(SpoolException.class)
                .hasMessageContaining("withdrawn");

        assertThat(Samples.files(root.resolve("inbox"))).isEmpty();
    }

    @Test
    void aManagerThatTakesAndDiesLeavesTheOutcomeUnknown() {
        Spool sender = Samples.open(root, MeddledDisk.over(root, (_, _, call) -> {
            spool.inbox().take(Site.Settings.DEFAULT);
            return call.proceed();
        }));

        assertThatThrownBy(() -> sender.requester(BOB, Samples::accept).send(LETTER))
                .isInstanceOf(OutcomeUnknownException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"symlink", "hardlink", "fifo", "directory", "mode", "torn", "renamed", "borrowed payload"})
    void whatIsNotAGenuineRequestIsSetAside(String kind) throws Exception {
        var borrowed =
                new Letter.Change(new Request.Submit(Samples.SPEC, false, new PayloadRef(1, "0.ab", "cd"), List.of()));
        spool.inbox().send(ticket, kind.equals("borrowed payload") ? borrowed : LETTER);
        Path aside = root.resolve("aside");
        switch (kind) {
            case "symlink" -> Files.createSymbolicLink(ready, Files.move(ready, aside));
            case "hardlink" -> Files.createLink(aside, ready);
            case "fifo" -> {
                Files.delete(ready);
                assertThat(new ProcessBuilder("mkfifo", "-m", "640", ready.toString())
                                .start()
                                .waitFor())
                        .isZero();
            }
            case "directory" -> {
                Files.delete(ready);
                Files.createDirectory(ready);
            }
            case "mode" -> Files.setAttribute(ready, "unix:mode", 0666);
            case "torn" -> Files.write(ready, Arrays.copyOf(Files.readAllBytes(ready), 100));
            case "renamed" -> Files.move(ready, ready.resolveSibling("f".repeat(16) + ".ready"));
            default -> {}
        }

        assertThat(spool.inbox().take(Site.Settings.DEFAULT)).isEmpty();
        assertThat(new RealDisk(root).list(root.resolve("inbox")))
                .singleElement()
                .asString()
                .endsWith(".rejected");
        Sweeper sweeper = spool.newSweeper();
        sweeper.sweep(spool.ledger().refresh());
        sweeper.sweep(spool.ledger().refresh());
        assertThat(root.resolve("inbox")).isEmptyDirectory();
    }

    @Test
    void theQuarantineIsBoundedInFilesAndInSize() throws IOException {
        try (var huge = new RandomAccessFile(
                root.resolve("inbox/" + "0".repeat(16) + ".ready").toFile(), "rw")) {
            huge.setLength(1L << 32);
        }
        for (int i = 1; i <= 150; i++) {
            Files.createFile(root.resolve("inbox/%016x.ready".formatted(i)));
        }
        for (int round = 0; round < 20; round++) {
            assertThat(spool.inbox().take(Site.Settings.DEFAULT)).isEmpty();
        }
        assertThat(Samples.files(root.resolve("inbox")))
                .hasSize(Limits.QUARANTINED_FILES)
                .allMatch(file ->
                        file.toString().endsWith(".rejected") && file.toFile().length() == 0);
    }

    @Test
    void aRequestThatWouldFillTheMemoryIsNotParsed() {
        var command = new Payload.Command(Collections.nCopies(Limits.REQUEST_TOKENS, ""));
        spool.inbox().send(ticket, new Letter.Submission(Samples.SPEC, false, Samples.PAYLOAD.with(command)));
        assertThat(spool.inbox().take(Site.Settings.DEFAULT)).isEmpty();
        assertThat(root.resolve("inbox")).isEmptyDirectory();
    }

    @Test
    void aFileChangedAfterItWasTakenIsNotBelievedAgain() throws IOException {
        spool.inbox().send(ticket, LETTER);
        assertThat(spool.inbox().take(Site.Settings.DEFAULT)).hasSize(1);
        Samples.flipByte(ready.resolveSibling(KEY + ".taken"));
        assertThat(spool.inbox().take(Site.Settings.DEFAULT)).isEmpty();
    }

    @Test
    void aFileThatItsOwnerHasLeasedWaitsAndTheManagerDoesNot() throws Exception {
        spool.inbox().send(ticket, LETTER);
        // F_SETLEASE, F_WRLCK, until its input ends.
        String lease = "$SIG{IO} = 'IGNORE'; open F, '+<', $ARGV[0]; $| = 1; print fcntl(F, 1024, 1) ? 1 : 0; <STDIN>";
        Process holder = new ProcessBuilder("perl", "-e", lease, ready.toString()).start();
        try {
            Assumptions.assumeTrue(holder.getInputStream().read() == '1', "this filesystem has no leases");
            assertThat(spool.inbox().take(Site.Settings.DEFAULT)).isEmpty();
        } finally {
            holder.getOutputStream().close();
            holder.waitFor();
        }
        assertThat(spool.inbox().take(Site.Settings.DEFAULT)).hasSize(1);
    }
}
