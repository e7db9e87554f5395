package symq.spool.requests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import symq.model.Limits;
import symq.model.Position;
import symq.model.User;
import symq.model.payload.Payload;
import symq.model.request.Request;
import symq.model.request.Ticket;
import symq.model.site.Safeguards;
import symq.model.site.Site;
import symq.spool.MeddledDisk;
import symq.spool.Samples;
import symq.spool.Spool;
import symq.spool.disk.Disk;
import symq.spool.store.SpoolPlace;

/** Order and bounds among several senders. A file's owner is here the first digit of its name. */
class FloodTest {
    private static final int RATE = Safeguards.NONE.requestsPerSecond();
    private static final Letter SMALL = new Letter.Change(new Request.RemoveHost("alpha"));

    @TempDir
    Path root;

    private final Samples.Impatient clock = new Samples.Impatient();
    private Spool spool;
    private int sent;
    private int reads;

    @BeforeEach
    void create() {
        Samples.create(root, 1000);
        Disk disk = MeddledDisk.over(root, (_, path, call) -> {
            Object result = call.proceed();
            int uid = path.getFileName().toString().charAt(0) - '0';
            reads += result instanceof Disk.Dropped ? 1 : 0;
            return switch (result) {
                case Disk.Glance file -> new Disk.Glance(uid, file.bytes());
                case Disk.Genuine file -> new Disk.Genuine(new User(uid, "user"), file.content());
                case null, default -> result;
            };
        });
        spool = Spool.open(new SpoolPlace(root, "alpha", disk, clock, new Random()))
                .orElseThrow();
    }

    @Test
    void aRequestBehindTenThousandBadOnesIsTakenInTheFirstRound() throws IOException {
        for (int i = 0; i < 10_000; i++) {
            Files.createFile(root.resolve("inbox/1%015x.ready".formatted(i)));
        }
        send(2, 1, SMALL);
        assertThat(round()).containsExactly(2);
        assertThat(reads).isEqualTo(9);
    }

    @Test
    void sendersAreServedInTurn() {
        send(1, 20, SMALL);
        send(2, 2, SMALL);
        send(3, 1, SMALL);
        assertThat(round()).containsExactly(1, 2, 3, 1, 2, 1, 1, 1, 1, 1, 1);
    }

    @Test
    void aSenderOverTheRateWaitsAloneAndLosesNothing() {
        send(1, RATE + 5, SMALL);
        assertThat(IntStream.range(0, RATE / 4).map(_ -> round().size()).sum()).isEqualTo(RATE);
        send(2, 1, SMALL);
        assertThat(round()).containsExactly(2);
        clock.pause(Duration.ofSeconds(1));
        assertThat(round()).containsExactly(1, 1, 1, 1, 1);
    }

    @Test
    void aLargeRequestUsesUpSeveralSeconds() {
        var script = new Payload.Script("x".repeat(2 * Limits.REQUEST_BYTES_PER_SECOND), null, List.of(), List.of());
        send(1, 1, new Letter.Submission(Samples.SPEC, false, Samples.PAYLOAD.with(script)));
        send(1, 1, SMALL);
        assertThat(round()).containsExactly(1);
        clock.pause(Duration.ofMillis(1500));
        assertThat(round()).isEmpty();
        clock.pause(Duration.ofSeconds(1));
        assertThat(round()).containsExactly(1);
    }

    @Test
    void requestsThatStayUnansweredDoNotKeepTheirSendersOthersWaiting() {
        send(1, 9, SMALL);
        var keys = new HashSet<String>();
        for (int round = 0; round < 2; round++) {
            spool.inbox()
                    .take(Site.Settings.DEFAULT)
                    .forEach(taken -> keys.add(taken.ticket().key()));
        }
        assertThat(keys).hasSize(9);
    }

    @Test
    void aCopyOfAnothersRequestIsNotServed() throws IOException {
        send(1, 1, SMALL);
        Path original = Samples.files(root.resolve("inbox")).getFirst();
        Files.copy(original, original.resolveSibling("2".repeat(16) + ".ready"), StandardCopyOption.COPY_ATTRIBUTES);
        assertThat(round()).containsExactly(1);
    }

    private void send(int uid, int count, Letter letter) {
        for (int i = 0; i < count; i++) {
            spool.inbox().send(new Ticket(Samples.ANN, "%d%015x".formatted(uid, sent++), Position.NONE), letter);
        }
    }

    /** The senders of what one round takes. */
    private List<Integer> round() {
        List<Inbox.Taken> taken = spool.inbox().take(Site.Settings.DEFAULT);
        taken.forEach(spool.inbox()::finish);
        return taken.stream().map(each -> each.ticket().sender().uid()).toList();
    }
}
