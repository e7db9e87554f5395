package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import symq.model.outcome.ExitStatus;

/** A job runs again only when its last run is known to be over. */
class SilentHostsIT {
    private static final String QUICK = "login_shell = false\nmanager_timeout = '1s'\nhost_timeout = '2s'\n";

    @RegisterExtension
    final Lab lab = new Lab();

    @BeforeEach
    void writeJob() {
        lab.write("job.sh", """
                #!/bin/sh
                echo $PBS_JOBID $SYMQ_HOST $SYMQ_ATTEMPT >>starts
                echo $$ >pid.$PBS_JOBID
                seq 10 >>rows
                until [ -e go ]; do sleep 0.05; done
                seq 11 20 >>rows
                """);
    }

    @Test
    void aJobWhoseDaemonWasKilledRunsOnceAndEveryCommandSaysWhatItWaitsFor() {
        lab.write("sendmail", "#!/bin/sh\ncat >>'%s/mail'\n".formatted(lab.home()));
        lab.ok("chmod +x sendmail");
        runOnBeta("-m a job.sh");
        lab.kill(lab.daemonPid("beta", "handler"));
        awaitLost();

        String news = "host beta has been silent since ";
        String remedy = "qrerun -W force 1.symq";
        assertThat(lab.job("1.symq").path("comment").asString()).contains(news, remedy);
        assertThat(lab.sh("qstat").err()).contains(news, remedy);
        assertThat(lab.ok("qstat --why 1")).contains("why:    " + news, remedy);
        assertThat(lab.sh("qwait --timeout 1 1").err()).contains(news, remedy);
        assertThat(lab.ok("COLUMNS=200 symq top")).contains(news, remedy);
        Lab.await(() -> lab.lines("mail").stream().anyMatch(line -> line.contains(news) && line.contains(remedy)));

        lab.on("beta", "touch go; symq start");
        assertThat(lab.awaitExit("1.symq")).isZero();
        assertThat(lab.lines("starts")).containsExactly("1.symq beta 1");
        assertThat(lab.lines("rows")).hasSize(20);
    }

    @Test
    void theSilenceOfTheOnlyManagersHostIsShownTooAndSoIsAStop() {
        lab.init("");
        lab.on("beta", "symq start --processors 2; qsub job.sh; qsub -J 7 job.sh");
        lab.awaitLines("starts", 2);
        lab.on("beta", "symq stop");
        assertThat(lab.ok("qstat --why 1")).contains("beta has been stopped", "symq start on beta");
        assertThat(lab.sh("SYMQ_HOST=beta symq dead beta").err()).contains("its jobs are running");
        lab.on("beta", "symq start --processors 2");
        lab.kill(lab.daemonPid("beta", "handler"));
        lab.ok("symq apply - <<END\n" + QUICK + "END");

        String news = "host beta has been silent since ";
        Lab.await(() -> lab.sh("qstat").err().contains(news));
        assertThat(lab.ok("qstat --why 1")).contains(news, "qrerun -W force 1.symq");
        assertThat(lab.ok("qstat --why '2[]'")).contains(news, "qrerun -W force '2[7].symq'");
        assertThat(lab.sh("qwait --timeout 1 1").err()).contains(news);
        assertThat(lab.ok("COLUMNS=200 symq top")).contains(news);
        assertThat(lab.ok("pbsnodes -l")).contains("beta");

        lab.ok("qrerun -W force 1; symq start --processors 2");
        lab.awaitLines("starts", 3);
        assertThat(lab.lines("starts")).last().isEqualTo("1.symq alpha 2");
    }

    @Test
    void aJobThatSleptWithItsHostFinishesWhereItIs() {
        runOnBeta("job.sh");
        String job = lab.ok("cat pid.1.symq");
        String asleep = lab.daemonPid("beta", "handler") + " " + job + " " + lab.ok("ps -o ppid= " + job);
        lab.ok("kill -STOP " + asleep);
        awaitLost();
        lab.ok("touch go; kill -CONT " + asleep);

        assertThat(lab.awaitExit("1.symq")).isZero();
        assertThat(lab.lines("starts")).containsExactly("1.symq beta 1");
    }

    @Test
    void aJobThatWasSentToASilentHostAndNeverStartedMovesOnAndNeverStartsThere() {
        lab.init("");
        lab.ok("symq start --role manager; SYMQ_HOST=beta symq start --role handler --processors 1");
        long beta = lab.daemonPid("beta", "handler");
        lab.ok("kill -STOP " + beta + "; qsub -r n job.sh");
        lab.awaitState("1.symq", "R");
        lab.ok("symq start --role handler --processors 1; symq apply - <<END\n" + QUICK + "END");
        lab.awaitLines("starts", 1);

        lab.ok("symq apply site.toml; kill -CONT " + beta
                + "; qsub -W block=true -l select=1:host=beta -- true; touch go");
        assertThat(lab.awaitExit("1.symq")).isZero();
        assertThat(lab.lines("starts")).containsExactly("1.symq alpha 2");
    }

    @Test
    void theOwnersWordMovesOneJobAndTheOperatorsMovesAll() {
        runOnBeta("job.sh", "job.sh", "-r n job.sh");
        assertThat(lab.sh("symq dead beta").err()).contains("beta is being heard");
        assertThat(lab.sh("symq dead bet").err()).contains("did you mean beta");
        lab.kill(lab.daemonPid("beta", "handler"));
        awaitLost();
        assertThat(lab.sh("qstat").err()).contains("and 2 more", "symq dead beta");
        assertThat(lab.ok("qstat --why 3")).contains("qdel 3.symq");

        assertThat(lab.ok("qrerun 1 2>&1")).contains("beta has been silent", "qrerun -W force 1.symq");
        assertThat(lab.sh("symq doctor").out()).contains("symq dead beta");
        lab.ok("qrerun -W force 1");
        lab.awaitLines("starts", 4);
        assertThat(lab.job("2.symq").path("run_count").asInt()).isOne();
        lab.ok("symq dead beta; touch go");
        assertThat(Stream.of("1.symq", "2.symq", "3.symq").map(lab::awaitExit))
                .containsExactly(0, 0, ExitStatus.ABORTED);
        assertThat(lab.lines("starts").subList(3, 5)).containsExactly("1.symq alpha 2", "2.symq alpha 2");
        lab.ok("symq verify");
    }

    @Test
    void onlyAFenceProgramThatSucceedsMovesTheJobs() {
        lab.write(
                "fence",
                "#!/bin/sh\ncd '%s'\necho \"$@\" >>fenced\necho no route >&2\n[ -e works ]\n".formatted(lab.home()));
        lab.ok("chmod +x fence");
        runOnBeta("job.sh");
        lab.kill(lab.daemonPid("beta", "handler"));
        lab.ok("symq apply - <<END\n" + QUICK + "fence = '$HOME/fence'\nEND");
        Lab.await(() -> lab.ok("cat \"$SYMQ_LOCAL_DIR\"/*/alpha.*/daemon.log")
                .contains("beta is not fenced: the program exited with status 1 no route"));
        assertThat(lab.lines("starts")).hasSize(1);

        lab.ok("touch works");
        lab.awaitLines("starts", 2);
        assertThat(lab.lines("fenced")).contains("beta");
        assertThat(lab.ok("tracejob 1")).contains("switched off by the fence program");
    }

    @Test
    void anotherLocalDirectoryIsNotTakenForAReboot() {
        lab.init("");
        lab.ok("symq start --processors 2; qsub job.sh; qsub -r n job.sh");
        lab.awaitLines("starts", 2);
        lab.kill(lab.daemonPid("alpha", "handler"));

        lab.ok("export SYMQ_LOCAL_DIR=$SYMQ_LOCAL_DIR/other; mkdir $SYMQ_LOCAL_DIR; qsub -- true");
        assertThat(lab.job("3.symq").path("Submit_warnings").asString())
                .contains("1.symq, 2.symq", "may still be running", "SYMQ_LOCAL_DIR");
        lab.ok("symq start --processors 2; touch go; qwait 1 2 3");
        assertThat(lab.lines("starts")).hasSize(2);
    }

    @Test
    void aSecondMachineOfThatNameIsRefusedAndARebootOfTheFirstRunsItsJobsAgainAtOnce() {
        lab.need(
                "unshare --mount true && [ -f /etc/machine-id ]",
                "needs root and /etc/machine-id, to play other machines");
        lab.write("as", """
                #!/bin/sh
                export SYMQ_LOCAL_DIR=$SYMQ_LOCAL_DIR/$1.$2
                mkdir -p "$SYMQ_LOCAL_DIR"
                echo "$1" >machine.$1
                echo "$2" >boot.$2
                exec unshare --mount sh -ec "mount --bind machine.$1 /etc/machine-id; mount -t tmpfs none /sys/class/net
                  mount --bind boot.$2 /proc/sys/kernel/random/boot_id; $3"
                """);
        lab.init("");
        lab.ok("sh as first 1 'symq start'; qsub job.sh");
        lab.awaitLines("starts", 1);
        lab.kill(lab.daemonPid("alpha", "handler"));

        Lab.Result twin = lab.sh("sh as second 2 'symq start'");
        assertThat(twin.status()).isOne();
        assertThat(twin.err()).contains("another machine of that name", "SYMQ_HOST", "symq dead alpha");
        assertThat(lab.job("1.symq").path("run_count").asInt()).isOne();

        lab.ok("sh as first 3 'symq start'");
        lab.awaitLines("starts", 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"symq dead beta; symq start", "rm -r $SYMQ_LOCAL_DIR/*/beta.*; SYMQ_HOST=beta symq start"})
    void aJobThatEndedWhileNoManagerRanKeepsItsStatusWhenItsHostIsGone(String sequel) {
        lab.init("");
        lab.on("beta", "symq start --role handler --processors 1");
        lab.ok("symq start --role manager; echo 'exit 3' | cat job.sh - | qsub");
        lab.awaitLines("rows", 10);
        lab.ok("symq stop; touch go");
        Lab.await(() -> lab.sh("grep -r Exited $SYMQ_SPOOL/reports").status() == 0);
        lab.kill(lab.daemonPid("beta", "handler"));

        lab.ok(sequel);

        assertThat(lab.awaitExit("1.symq")).isEqualTo(3);
        assertThat(lab.lines("starts")).containsExactly("1.symq beta 1");
    }

    @Test
    void aHostCannotBeCalledDeadFromItselfWhileOnlyItKnowsHowAJobEnded() {
        lab.init("");
        lab.ok("symq start --processors 1; echo 'exit 3' | cat job.sh - | qsub");
        lab.awaitLines("rows", 10);
        lab.ok("symq stop; touch go");
        Lab.await(() -> !lab.sh("symq dead alpha").err().contains("its jobs are running"));

        assertThat(lab.sh("symq dead alpha").err()).contains("jobs have ended here", "symq start");
        lab.ok("symq start --processors 1");

        assertThat(lab.awaitExit("1.symq")).isEqualTo(3);
        assertThat(lab.lines("starts")).hasSize(1);
    }

    /** Alpha has room for them too, but starts later. */
    private void runOnBeta(String... submissions) {
        lab.init("");
        lab.on("beta", "symq start --processors 3");
        Stream.of(submissions).forEach(arguments -> lab.on("beta", "qsub " + arguments));
        lab.awaitLines("rows", 10 * submissions.length);
        lab.ok("symq start --processors 4");
    }

    /** The timeouts are short only for as long as they must be, or a loaded machine would lose alpha too. */
    private void awaitLost() {
        lab.ok("symq apply - <<END\n" + QUICK + "END");
        Lab.await(() -> lab.ok("pbsnodes beta").contains("lost"));
        lab.ok("qsub -W block=true -- true; symq apply site.toml");
    }
}
