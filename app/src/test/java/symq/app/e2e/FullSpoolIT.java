package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import symq.model.job.Job;

/** The spool is on a small filesystem of its own, which takes root to mount. */
class FullSpoolIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @BeforeEach
    void mount() {
        lab.need("mkdir small && mount -t tmpfs -o size=2m tmpfs small", "needs root, to mount a small filesystem");
        lab.finallyRun("umount -l small");
        lab.environment.put("SYMQ_SPOOL", lab.home() + "/small/spool");
        lab.init("manager_timeout = '1s'\nhost_timeout = '1s'\n");
        lab.ok("symq start --processors 1");
    }

    @Test
    void qdelStopsTheJobThatFillsItAndWorkResumesUnaided() {
        String filler = lab.ok(
                "qsub -- sh -c 'echo $$ >>filler; until [ -e go ]; do sleep 0.05; done; while :; do cat /dev/zero >>small/junk; echo >>full; sleep 0.05; done'");
        String next = lab.ok("qsub -- touch next");
        lab.ok("touch go");
        lab.awaitLines("full", 3);

        assertRefused("No space left");
        lab.ok("qdel " + filler);
        Lab.await(() -> !Lab.isRunning(Long.parseLong(lab.lines("filler").getFirst())));
        lab.ok("rm small/junk");

        assertThat(lab.awaitExit(filler)).isEqualTo(271);
        assertThat(lab.awaitExit(next)).isZero();
        assertThat(lab.lines("filler")).hasSize(1);
        assertThat(lab.ok("qsub -- true")).isEqualTo("3.symq");
        lab.ok("symq verify");
    }

    @Test
    void everyJobThatIsAcknowledgedWhileItFillsAndEmptiesRunsOnce() {
        lab.write("submit", """
                until [ -e enough ]; do
                    qsub -j oe -o /dev/null -- sh -c 'echo $PBS_JOBID >>ran' >>acknowledged 2>>refused
                    sleep 0.05
                done
                """);
        lab.ok("for _ in 1 2 3 4; do (bash submit; echo >>stopped) </dev/null &>/dev/null & done");
        lab.awaitLines("acknowledged", 4);
        Lab.await(() -> lab.sh("cat /dev/zero >>small/junk; grep -q 'No space left' refused")
                        .status()
                == 0);
        lab.ok("rm small/junk");
        lab.awaitLines("acknowledged", lab.lines("acknowledged").size() + 3);
        lab.ok("touch enough");
        lab.awaitLines("stopped", 4);
        lab.awaitEmptyQueue();

        assertThat(lab.lines("ran")).doesNotHaveDuplicates().containsAll(lab.lines("acknowledged"));
        Map<String, Job> finished = lab.finishedJobs();
        assertThat(lab.lines("acknowledged"))
                .doesNotHaveDuplicates()
                .allSatisfy(id ->
                        assertThat(finished.get(id).outcome().exitStatus()).isZero());
        assertThat(finished.keySet()).containsExactlyInAnyOrderElementsOf(lab.lines("acknowledged"));
        assertThat(lab.lines("refused"))
                .filteredOn(line -> line.contains("No space left"))
                .allSatisfy(line ->
                        assertThat(line).contains(lab.home() + "/small/spool/").containsIgnoringCase("free"));
        lab.ok("symq verify");
    }

    @Test
    void aReadOnlySpoolCanBeReadAndLosesNoStatus() {
        String id = lab.ok("qsub -- sh -c 'echo $$ >>pid; until [ -e go ]; do sleep 0.05; done; exit 9'");
        lab.awaitLines("pid", 1);
        Lab.await(() -> lab.sh("mount -o remount,ro small").status() == 0);

        assertRefused("Read-only");
        lab.ok("touch go");
        Lab.await(() -> !Lab.isRunning(Long.parseLong(lab.lines("pid").getFirst())));
        lab.ok("mount -o remount,rw small");

        assertThat(lab.awaitExit(id)).isEqualTo(9);
        assertThat(lab.lines("pid")).hasSize(1);
        lab.ok("symq verify");
    }

    @Test
    void aStopWhileItIsReadOnlyStillHolds() {
        Lab.await(() -> lab.sh("mount -o remount,ro small").status() == 0);

        lab.ok("symq stop; mount -o remount,rw small; qsub -- true");

        assertThat(lab.json("symq status --json").at("/daemons/0/alive").asBoolean())
                .isFalse();
    }

    private void assertRefused(String cause) {
        Lab.Result refused = lab.sh("qsub -- true");
        assertThat(refused.status()).isEqualTo(1);
        assertThat(refused.out()).isEmpty();
        assertThat(refused.err()).contains(cause).hasLineCount(1);
        assertThat(lab.ok("qstat")).contains("1.symq");
    }
}
