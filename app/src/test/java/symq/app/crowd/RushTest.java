package symq.app.crowd;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import symq.model.Position;
import symq.model.event.Event;
import symq.model.state.State;
import symq.spool.ledger.Entry;
import symq.spool.ledger.Ledger;

/** Who commits on four hosts with four active managers, as the pace changes. In pretended time. */
class RushTest {
    private static final Duration CALM = Duration.ofMillis(500);
    private static final Duration RUSHED = Duration.ofMillis(150);

    private final Clockwork clockwork = new Clockwork.Pretended();
    private final Crowd crowd;
    private final List<Member> all;

    RushTest(@TempDir Path work) {
        crowd = new Crowd(work.resolve("spool"), 4, clockwork);
        all = crowd.members;
    }

    @Test
    void theFirstManagerCommitsForAllInARushAndOnlyThen() {
        assertEachStartsItsOwn(submit(all, CALM, 6), 24);

        submit(all, RUSHED, 10);
        List<Entry> rushed = submit(all, RUSHED, 20);
        assertThat(rushed).extracting(Entry::writer).containsOnly("login", "node0001");
        assertThat(starts(rushed)).hasSizeGreaterThanOrEqualTo(76);

        // No job waits while the work is handed back.
        for (int turn = 0; turn < 8; turn++) {
            submit(all, CALM, 1);
            assertThat(waiting()).isZero();
        }
        assertEachStartsItsOwn(submit(all, CALM, 2), 8);
    }

    @Test
    void aBurstIsStartedInOneEntry() {
        List<Entry> entries = burstOn(all);

        assertThat(entries).extracting(Entry::writer).containsExactly("node0001");
        assertThat(starts(entries)).hasSize(24);
    }

    @Test
    void aBurstWaitsOnlyAMomentForADeadLeader() {
        all.getFirst().die();

        assertEachStartsItsOwn(burstOn(all.subList(1, 4)), 18);
    }

    @Test
    void theOthersDoNotWaitOutTheTimeoutWhenTheLeaderDies() {
        submit(all, RUSHED, 10);
        assertThat(submit(all, RUSHED, 4)).extracting(Entry::writer).containsOnly("login", "node0001");

        all.getFirst().die();
        List<Member> others = all.subList(1, 4);
        submit(others, RUSHED, 7);
        submit(others, CALM, 1);

        assertThat(waiting()).isZero();
        assertEachStartsItsOwn(submit(others, CALM, 2), 6);
    }

    @Test
    void aHostFallsSilentOnTimeByTheWatchOfAManagerThatStandsAside() {
        all.getLast().loseHandler();
        clockwork.runFor(Duration.ofSeconds(6));

        // The leader has by the end watched that host for less than manager_timeout.
        List<Entry> rushed = submit(all.subList(0, 3), Duration.ofMillis(100), 60);

        assertThat(starts(rushed).getLast().manager()).isEqualTo("node0001");
        assertThat(crowd.hostsUp()).isEqualTo(3);
    }

    /** Gives each of the hosts six jobs at once, and returns the entries of the next second. */
    private List<Entry> burstOn(List<Member> hosts) {
        submit(hosts, Duration.ZERO, 6);
        return submit(List.of(), Duration.ofSeconds(1), 1);
    }

    /** Gives each of the hosts a job in each turn, and returns the entries of that time. */
    private List<Entry> submit(List<Member> hosts, Duration turn, int turns) {
        Ledger ledger = crowd.login.ledger();
        Position before = ledger.refresh().position();
        for (int done = 0; done < turns; done++) {
            hosts.forEach(crowd::submitTo);
            clockwork.runFor(turn);
        }
        return ledger.entriesBetween(before, ledger.refresh().position());
    }

    private int waiting() {
        State state = crowd.login.ledger().refresh();
        return state.jobs().size() - state.jobsUnderWay().size();
    }

    private static void assertEachStartsItsOwn(List<Entry> entries, int count) {
        assertThat(starts(entries))
                .hasSize(count)
                .allSatisfy(start -> assertThat(start.manager())
                        .isEqualTo(start.slices().getFirst().host()));
    }

    private static List<Event.Started> starts(List<Entry> entries) {
        return entries.stream()
                .flatMap(entry -> entry.events().stream())
                .filter(Event.Started.class::isInstance)
                .map(Event.Started.class::cast)
                .toList();
    }
}
