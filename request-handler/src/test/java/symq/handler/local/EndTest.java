package symq.handler.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import symq.model.JobId;
import symq.model.outcome.ExitStatus;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Usage;
import symq.model.resource.Resources;
import symq.model.resource.Size;
import symq.model.resource.TimeLimits;

class EndTest extends RealJobs {
    private static final String ESCAPEES = """
            (setsid sh -c 'trap "" TERM; echo $$ >>pids; exec env -i sleep 600' &)
            sh -c 'echo $$ >>pids; kill -STOP $$' &
            until [ "$(cat pids | wc -l)" = 2 ]; do sleep 0.01; done 2>/dev/null
            """;

    @Test
    void aNormalExitLeavesNoProcessButLetsOutputDrain() {
        assertThat(status(run(bash(ESCAPEES + "exec > >(cat >log); echo last"))))
                .isZero();
        assertThat(survivors("pids")).isEmpty();
        assertThat(read("log")).isEqualTo("last\n");
    }

    @Test
    void aKillLeavesNoProcess() {
        start(FIRST, bash(ESCAPEES + "sleep 600"));
        awaitLines("pids", 2);
        workplace.kill(FIRST, Duration.ofMillis(50), null);
        assertThat(status(awaitEnd(FIRST))).isEqualTo(271);
        assertThat(survivors("pids")).isEmpty();
    }

    @Test
    void aJobThatIgnoresTermAndKeepsForkingIsKilled() {
        start(FIRST, bash("trap '' TERM; for _ in {1..300}; do setsid sleep 600 & echo $! >>pids; done; wait"));
        awaitLines("pids", 5);
        workplace.kill(FIRST, Duration.ZERO, null);
        assertThat(status(awaitEnd(FIRST))).isEqualTo(265);
        assertThat(survivors("pids")).isEmpty();
    }

    @Test
    void walltimeEndsTheJobAndSaysSo() {
        resources = resources.withChunks(resources.chunks()).withWalltime(Duration.ofSeconds(1));
        assertThat(status(run(bash("exec sleep 600")))).isEqualTo(ExitStatus.OVER_WALLTIME);
        assertThat(read("err")).matches("=>> PBS: job killed: walltime \\d+ exceeded limit 1\n");
    }

    @Test
    void walltimeHoldsWhileTheOutputBlocks() throws Exception {
        assertThat(new ProcessBuilder("mkfifo", home + "/err").start().waitFor())
                .isZero();
        resources = resources.withChunks(resources.chunks()).withWalltime(Duration.ofMillis(100));
        assertThat(status(run(bash("true")))).isEqualTo(ExitStatus.OVER_WALLTIME);
    }

    @Test
    void cpuTimeAndMemoryCountOrphans() {
        Duration limit = Duration.ofMillis(300);
        resources = Resources.of(
                        new Size(resources.chunks(), resources.arrangement(), resources.sharing(), false, 0, 0))
                .withTime(new TimeLimits(null, limit));
        PartEnd end = run(bash("(setsid bash -c 'printf -v big %20000000s; while :; do :; done' &); sleep 600"));
        assertThat(status(end)).isEqualTo(ExitStatus.OVER_CPU_TIME);
        Usage usage = ((PartEnd.Exited) end).usage();
        assertThat(usage.cpuTime()).isGreaterThanOrEqualTo(limit);
        assertThat(usage.peakMemoryBytes()).isBetween(10_000_000L, usage.peakVirtualBytes());
        assertThat(read("err")).contains("job killed: cput");
    }

    @Test
    void aKilledShepherdsProcessesAreSweptAway() {
        start(FIRST, bash("""
                (setsid sleep 600 & echo $! >>pids); (env -i sleep 600 & echo $! >>pids)
                mkdir "$TMPDIR/left"; touch "$TMPDIR"/left/{1..200}
                echo $$ >>pids; echo $PPID >shepherd; sleep 600"""));
        awaitLines("shepherd", 1);
        ProcessHandle.of(Long.parseLong(read("shepherd").strip())).orElseThrow().destroyForcibly();
        assertThat(awaitEnd(FIRST)).isInstanceOf(PartEnd.Lost.class);
        assertThat(survivors("pids")).isEmpty();
        workplace.forget(FIRST);
        await(() -> workplace.attempts().isEmpty() && Files.notExists(local.resolve("1-1")));
    }

    @Test
    void aJobCanBeKilledWithNoHandler() {
        start(FIRST, bash("echo up; exec sleep 600"));
        awaitLines("out", 1);
        workplace.close();
        assertThat(LocalKill.kill(local, List.of(JobId.of(2)))).isEmpty();
        assertThat(LocalKill.kill(local, List.of(JobId.of(1), JobId.of(2)))).containsExactly(JobId.of(1));
        reopen();
        assertThat(status(awaitEnd(FIRST))).isEqualTo(271);
    }
}
