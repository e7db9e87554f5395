package symq.handler.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import symq.handler.Claim;
import symq.handler.HandlerFixtures;
import symq.handler.Workplace;
import symq.handler.WorkplaceException;
import symq.handler.hardware.GpuSight;
import symq.handler.roster.Roster;
import symq.handler.shepherd.AttemptFiles;
import symq.model.Position;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Usage;
import symq.model.payload.Payload;

class RestartTest extends RealJobs {
    private static final Payload.Script WAITS = bash("echo $$ >>runs; until [ -e go ]; do sleep 0.01; done; exit 7");

    @Test
    void adoptsARunningAttempt() throws IOException {
        String incarnation = workplace.incarnation();
        workplace.recordObeyed(new Position(1, 9));
        start(FIRST, WAITS);
        awaitLines("runs", 1);
        reopen();
        assertThat(workplace.incarnation()).isEqualTo(incarnation);
        assertThat(workplace.run()).isEqualTo(2);
        assertThat(workplace.obeyed()).isEqualTo(new Position(1, 9));
        var live = (Workplace.Live) workplace.attempts().get(FIRST);
        assertThat(live.claim().processors()).containsExactly(0);
        assertThat(live.sessionId() + "\n").isEqualTo(read("runs"));
        await(() -> ((Workplace.Live) workplace.attempts().get(FIRST)).usage().peakMemoryBytes() > 0);

        Files.createFile(home.resolve("go"));
        assertThat(status(run(WAITS))).isEqualTo(7);
        assertThat(read("runs")).hasLineCount(1);
    }

    @Test
    void learnsOfAnEndThatItMissed() throws IOException {
        start(FIRST, WAITS);
        workplace.close();
        Files.createFile(home.resolve("go"));
        awaitLines("runs", 1);
        await(() -> !Files.exists(local.resolve("1-1/job")));
        reopen();
        assertThat(status(awaitEnd(FIRST))).isEqualTo(7);
    }

    @Test
    void deliversEachSignalOnce() {
        start(FIRST, bash("trap 'echo one' USR1; trap 'echo two; exit' USR2; echo up; while :; do sleep 0.01; done"));
        awaitLines("out", 1);
        workplace.signal(FIRST, List.of(10));
        awaitLines("out", 2);
        reopen();
        workplace.signal(FIRST, List.of(10, 12));
        awaitEnd(FIRST);
        assertThat(read("out")).isEqualTo("up\none\ntwo\n");
    }

    @Test
    void aFencedAttemptNeverStarts() {
        var released = new PartEnd.Released(Usage.NONE);
        workplace.fence(FIRST, released);
        reopen();
        assertThat(run(WAITS)).isEqualTo(released);
    }

    @Test
    void anAttemptWhoseFilesWereRemovedIsLostAndNotStartedAgain() throws Exception {
        start(FIRST, WAITS);
        awaitLines("runs", 1);
        workplace.close();
        remove(local.resolve("1-1"));
        reopen();
        assertThat(run(WAITS)).isInstanceOf(PartEnd.Lost.class);
        assertThat(read("runs")).hasLineCount(1);
        assertThat(survivors("runs")).isEmpty();
    }

    @Test
    void aDirectoryRemovedBetweenHandlersEndsItsJobsAndTheIncarnation() throws Exception {
        String incarnation = workplace.incarnation();
        start(FIRST, WAITS);
        awaitLines("runs", 1);
        workplace.close();
        remove(local);
        reopen();
        assertThat(workplace.incarnation()).isNotEqualTo(incarnation);
        await(() -> survivors("runs").isEmpty());
    }

    @Test
    void aDirectoryRemovedUnderAHandlerLosesNothing() throws Exception {
        String incarnation = workplace.incarnation();
        start(FIRST, WAITS);
        awaitLines("runs", 1);
        await(() -> ((Workplace.Live) workplace.attempts().get(FIRST)).usage().peakMemoryBytes() > 0);
        remove(local);
        workplace.recordObeyed(new Position(1, 2));
        Files.createFile(home.resolve("go"));
        assertThat(status(awaitEnd(FIRST))).isEqualTo(7);
        reopen();
        assertThat(workplace.incarnation()).isEqualTo(incarnation);
        assertThat(status(awaitEnd(FIRST))).isEqualTo(7);
    }

    @Test
    void theNextHandlerAdoptsAJobWhoseDirectoryWasRemovedUnderTheLast() throws Exception {
        start(FIRST, WAITS);
        awaitLines("runs", 1);
        remove(local);
        await(() -> workplace.attempts().containsKey(FIRST)
                && Files.exists(AttemptFiles.in(local, FIRST).marker()));
        reopen();
        Files.createFile(home.resolve("go"));
        assertThat(status(awaitEnd(FIRST))).isEqualTo(7);
        assertThat(read("runs")).hasLineCount(1);
    }

    @Test
    void clearsAwayAnEarlierBoot() throws IOException {
        run(bash("true"));
        workplace.close();
        try (Roster earlier = Roster.open(local, false, "another-boot")) {
            earlier.put(FIRST, null);
        }
        reopen();
        assertThat(workplace.attempts()).isEmpty();
        assertThat(local.toFile().list()).containsExactly("roster");
    }

    @Test
    void startsAnAttemptThatACrashLeftHalfPrepared() throws IOException {
        AttemptFiles.in(local, FIRST)
                .prepare(new AttemptFiles.Note("C", new Claim(List.of(), List.of()), GpuSight.Scope.ALL), new byte[0]);
        reopen();
        assertThat(status(run(bash("exit 4")))).isEqualTo(4);
    }

    @Test
    void replacesAForkServerThatDied() {
        start(FIRST, bash("cut -d' ' -f4 /proc/$(cut -d' ' -f4 /proc/$PPID/stat)/stat"));
        awaitEnd(FIRST);
        ProcessHandle server =
                ProcessHandle.of(Long.parseLong(read("out").strip())).orElseThrow();
        assertThat(server.parent()).contains(ProcessHandle.current());
        server.destroyForcibly();
        start(HandlerFixtures.attempt(2), bash("exit 4"));
        assertThat(status(awaitEnd(HandlerFixtures.attempt(2)))).isEqualTo(4);
    }

    @Test
    void admitsOneHandler() {
        assertThatThrownBy(this::openWorkplace)
                .isInstanceOf(WorkplaceException.class)
                .hasMessageContaining("another handler is using " + local);
    }

    private static void remove(Path tree) throws Exception {
        assertThat(new ProcessBuilder("rm", "-r", tree.toString()).start().waitFor())
                .isZero();
    }
}
