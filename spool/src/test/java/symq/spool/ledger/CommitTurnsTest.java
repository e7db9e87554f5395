package symq.spool.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import symq.spool.disk.RealDisk;
import symq.spool.store.Context;
import symq.spool.store.Envelope;
import symq.spool.store.Layout;
import symq.spool.store.Store;
import symq.spool.store.Ticker;

class CommitTurnsTest {
    /** Time passes only in pauses, during which the other committer acts. */
    private final class Clock implements Ticker {
        private Duration now = Duration.ZERO;

        @Override
        public Instant now() {
            return Instant.EPOCH;
        }

        @Override
        public Duration elapsed() {
            return now;
        }

        @Override
        public void pause(Duration length) {
            now = now.plus(length);
            meanwhile.run();
        }
    }

    @TempDir
    Path root;

    private final Clock clock = new Clock();
    private Runnable meanwhile = () -> {};
    private CommitTurns winner;
    private CommitTurns loser;

    @BeforeEach
    void oneHasLostTwice() throws IOException {
        Files.createDirectory(root.resolve("head"));
        var store = new Store(new RealDisk(root), new Random(1));
        var context = new Context("id", 1, new Layout(root), store, new Envelope("id"), clock, 1000);
        winner = new CommitTurns(context);
        loser = new CommitTurns(context);
        for (int losses = 0; losses <= 2; losses++) {
            assertThat(root.resolve("head")).isEmptyDirectory();
            loser.awaitTurn(losses, 7);
        }
        assertThat(clock.elapsed()).isZero();
    }

    @Test
    void aCommitterThatKeepsWinningSoonWaitsForOneThatKeepsLosing() {
        meanwhile = loser::endTurn;

        winFourTimes();

        assertThat(clock.elapsed()).isPositive().isLessThan(Duration.ofMillis(10));
        assertThat(root.resolve("head")).isEmptyDirectory();
    }

    @Test
    void theCardOfOneThatHasDiedCostsASecondOnce() {
        winFourTimes();
        winFourTimes();

        assertThat(clock.elapsed()).isBetween(Duration.ofSeconds(1), Duration.ofMillis(1200));
        assertThat(root.resolve("head")).isEmptyDirectory();
    }

    private void winFourTimes() {
        for (int entry = 0; entry < 4; entry++) {
            winner.awaitTurn(0, 8 + entry);
            winner.endTurn();
        }
    }
}
