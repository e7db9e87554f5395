package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.model.job.Job;

/** Pauses, stalls and wrong clocks change nothing that a job can see. */
class TakeoverIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @BeforeEach
    void writeJob() {
        lab.write("job.sh", "#!/bin/sh\necho $PBS_JOBID $SYMQ_HOST >>starts\nuntil [ -e go ]; do sleep 0.05; done\n");
    }

    @Test
    void aManagerThatWakesAfterATakeoverStartsAndOverwritesNothing() {
        lab.environment.put("SYMQ_HOST", "login");
        lab.init("manager_timeout = '2s'\nactive_managers = 1\n");
        lab.on("alpha", "symq start --role manager");
        lab.on("beta", "symq start --role manager");
        lab.on("worker", "symq start --role handler --processors 2");
        lab.ok("qsub -W block=true -- true");
        long alpha = lab.daemonPid("alpha", "manager");

        lab.ok("kill -STOP " + alpha + "; qsub job.sh; qsub job.sh; qsub job.sh");
        lab.awaitLines("starts", 2);
        String fingerprint = "cd \"$SYMQ_SPOOL\"; ls head; cksum entries/* orders/*/*";
        String before = lab.ok(fingerprint);
        lab.ok("kill -CONT " + alpha);
        awaitBeats("managers/alpha", 5);

        assertThat(lab.ok(fingerprint)).isEqualTo(before);
        lab.ok("touch go");
        lab.awaitEmptyQueue();
        assertThat(lab.lines("starts")).hasSize(3).doesNotHaveDuplicates();
        Map<String, Job> jobs = lab.finishedJobs();
        assertThat(Stream.of("1.symq", "2.symq", "3.symq", "4.symq")
                        .map(id -> jobs.get(id).attempt().manager()))
                .containsExactly("alpha", "beta", "beta", "alpha");
    }

    @Test
    void aStallOfTheWholeSpoolCondemnsNobody() {
        lab.need(
                "truncate -s 64M disk && mkfs.ext4 -q disk && mkdir frozen && mount -o loop disk frozen",
                "needs root and a loop device, to freeze a filesystem");
        lab.finallyRun("umount -l frozen");
        lab.environment.put("SYMQ_SPOOL", lab.home() + "/frozen/spool");
        startTwoHostsWithAJobEach("");

        // The stall is the fault, so this waits for no condition: it is twice the longer timeout.
        lab.ok("trap 'fsfreeze -u frozen' EXIT; fsfreeze -f frozen; sleep 8");

        assertUndisturbed();
    }

    @ParameterizedTest
    @CsvSource({"+10m,ahead of", "-10m,behind"})
    void aClockThatIsTenMinutesOffIsHarmlessAndDoctorNamesIt(String offset, String named) {
        lab.need("command -v faketime", "needs faketime");
        String library = lab.ok("faketime -f +0 printenv LD_PRELOAD");
        startTwoHostsWithAJobEach(
                "LD_PRELOAD='%s' FAKETIME=%s FAKETIME_DONT_FAKE_MONOTONIC=1 FAKETIME_FORCE_MONOTONIC_FIX=0 "
                        .formatted(library, offset));

        Lab.Result doctor = lab.sh("symq doctor");

        assertThat(doctor.status()).as(doctor.out()).isZero();
        assertThat(doctor.out())
                .containsPattern("clock skew: beta is (59|60)\\d s " + named)
                .contains("races had one winner");
        assertUndisturbed();
    }

    @Test
    void doctorNamesAStoppedHostAndItsAdviceRetiresADeadManager() {
        lab.init("");
        lab.ok("for h in boss chief; do SYMQ_HOST=$h symq start --role manager; done; symq start --role handler");
        lab.ok("qsub -- sh -c 'echo >started; sleep 600'");
        lab.awaitLines("started", 1);
        lab.ok("symq stop");
        lab.kill(lab.daemonPid("chief", "manager"));

        Lab.Result doctor = lab.sh("symq doctor");

        assertThat(doctor.status()).isOne();
        assertThat(doctor.out()).contains("no job starts without a handler", "alpha is stopped, so 1 job(s) cannot");
        lab.ok(doctor.out().replaceFirst("(?s).*, run (symq remove [^\n]*).*", "$1"));
        assertThat(lab.sh("symq doctor").out()).doesNotContain("silent");
    }

    @Test
    void doctorSaysWhatIsMissing() {
        assertThat(lab.sh("symq doctor").out()).contains("fail  spool", "symq init");
        lab.init("[[field]]\nhost = 'beta'\nprocessors = 1\n");

        Lab.Result doctor = lab.sh("symq doctor");

        assertThat(doctor.status()).isEqualTo(1);
        assertThat(doctor.out()).contains("no job starts without a manager", "beta has fields and has never started");
        assertThat(lab.ok("ls -A \"$SYMQ_SPOOL\"").lines()).noneMatch(name -> name.startsWith("."));
    }

    private void startTwoHostsWithAJobEach(String betaPrefix) {
        lab.init("manager_timeout = '3s'\nhost_timeout = '4s'\n");
        lab.on("alpha", "symq start --processors 2");
        lab.on("beta", betaPrefix + "symq start --processors 2");
        lab.on("beta", "qsub -l select=1:host=alpha,walltime=5:00 job.sh");
        lab.on("alpha", "qsub -l select=1:host=beta,walltime=5:00 job.sh");
        lab.awaitLines("starts", 2);
    }

    /** Lets more than both timeouts pass, by the managers' own heartbeats. */
    private void assertUndisturbed() {
        awaitBeats("managers/alpha", 8);
        lab.ok("touch go");
        assertThat(List.of(lab.awaitExit("1.symq"), lab.awaitExit("2.symq"))).containsOnly(0);
        assertThat(lab.lines("starts")).containsExactlyInAnyOrder("1.symq alpha", "2.symq beta");
        assertThat(lab.ok("cat \"$SYMQ_SPOOL\"/entries/*")).doesNotContain("LOST", "Stranded", "Requeued");
        lab.ok("symq verify");
    }

    private void awaitBeats(String file, int count) {
        String read = "cat \"$SYMQ_SPOOL\"/" + file;
        long target = lab.json(read).requiredAt("/body/pulse/beat").asLong() + count;
        Lab.await(() -> lab.json(read).requiredAt("/body/pulse/beat").asLong() >= target);
    }
}
