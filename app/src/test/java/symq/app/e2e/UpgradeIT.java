package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class UpgradeIT {
    private static final String NEWER = "{\"format\":2,\"novelty\":true}";
    /** All that tells a change: names, inodes, sizes, and times to the nanosecond. */
    private static final String FINGERPRINT = "find \"$SYMQ_SPOOL\" -printf '%p %i %s %C@\\n' | sort";

    @RegisterExtension
    final Lab lab = new Lab();

    @Test
    void hostsAreUpgradedAndRolledBackInTurnUnderRunningJobs() {
        // Alpha's installation is replaced in place. Beta changes to one in another place, and back.
        lab.ok(
                "for copy in alpha new; do cp -a '%s' $copy; done; cp alpha/lib/build-id old-id; echo new >new/lib/build-id"
                        .formatted(Lab.INSTALLATION));
        lab.write("job.sh", "#!/bin/sh\necho $1 >>starts\nuntil [ -e go$1 ]; do sleep 0.05; done\nexit $1\n");
        lab.init("");
        String format = lab.ok("stat -c '%i %z' $SYMQ_SPOOL/format");
        lab.ok("alpha/bin/symq start --processors 2 & SYMQ_HOST=beta symq start --processors 2; wait $!");
        lab.environment.put("SYMQ_HOST", "login");
        lab.ok("n=0; for host in alpha beta alpha beta; do qsub -l select=1:host=$host -F $((++n)) job.sh; done");
        lab.awaitLines("starts", 4);

        replaceAlphasBuild("new/lib/build-id");
        lab.ok("touch go1");
        assertThat(lab.awaitExit("1.symq")).isEqualTo(1);
        lab.on("beta", "new/bin/symq stop; touch go2; new/bin/symq start --processors 2");
        assertThat(Lab.procText(lab.daemonPid("beta", "handler"), "cmdline"))
                .contains("-Dsymq.home=" + lab.home() + "/new");
        assertThat(lab.awaitExit("2.symq")).isEqualTo(2);
        lab.ok("for host in alpha beta; do qsub -l select=1:host=$host -F 5 job.sh; done");
        lab.awaitLines("starts", 6);

        replaceAlphasBuild("old-id");
        lab.on("beta", "symq stop; symq start --processors 2");
        lab.ok("touch go3 go4 go5");

        assertThat(IntStream.rangeClosed(3, 6).map(number -> lab.awaitExit(number + ".symq")))
                .containsExactly(3, 4, 5, 5);
        assertThat(lab.lines("starts")).containsExactlyInAnyOrder("1", "2", "3", "4", "5", "5");
        assertThat(lab.ok("symq verify")).endsWith("6 jobs, 6 attempts");
        assertThat(lab.ok("symq upgrade")).contains("has format 1", "nothing to do");
        assertThat(lab.ok("stat -c '%i %z' $SYMQ_SPOOL/format")).isEqualTo(format);
    }

    @Test
    void aNewerFormatEndsTheDaemonAndIsRefusedUntouched() {
        lab.init("");
        lab.ok("symq start; qsub -h -- true; symq backup saved.zip");
        long daemon = lab.daemonPid("alpha", "handler");
        // As a later symq upgrade will: a new format begins a new epoch.
        lab.ok("cd $SYMQ_SPOOL; echo '%s' >format; cd head; until token=$(ls) && mv $token ${token/.1./.2.}; do :; done"
                .formatted(NEWER));
        Lab.await(() -> !Lab.isRunning(daemon));
        Lab.await(
                () -> lab.sh("tail -qn 1 $SYMQ_LOCAL_DIR/*/*/daemon.log").out().contains("install a newer symq"));
        String before = lab.ok(FINGERPRINT);

        lab.environment.put("PBS_JOBID", "1.symq");
        String commands = """
                qsub -- true; qstat; qstat -x 1; qdel 1; qhold 1; qrls 1; qalter -N other 1; qmove workq 1; qrerun 1
                qsig 1; qselect; qpeek 1; qwait 1; qacct; tracejob 1; pbsnodes -a; pbsnodes -o alpha; qmgr -c 'print server'
                pbs_rsub -R 2300 -D 60 -l ncpus=1; pbs_rstat; pbs_rdel R1; pbsdsh true; pbs_tmrsh alpha true
                symq start; symq start --foreground; symq stop; symq status; symq metrics; symq report --html page
                symq apply site.toml; symq config; symq calendar; symq mode; symq verify; symq backup other.zip
                symq restore saved.zip; symq repair --yes; symq upgrade; symq doctor; symq drain alpha; symq remove alpha
                """;
        assertThat(commands.split("; |\n")).allSatisfy(command -> {
            Lab.Result refused = lab.sh("SYMQ_ATTEMPT=1 " + command);
            assertThat(refused.status()).as(command).isNotZero();
            assertThat(refused.out() + refused.err())
                    .as(command)
                    .contains(lab.spool() + "/format", "has format 2", "install a newer symq");
        });
        assertThat(lab.sh("symq init").err()).contains("already");
        assertThat(lab.ok(FINGERPRINT)).isEqualTo(before);
    }

    private void replaceAlphasBuild(String idFile) {
        long old = lab.daemonPid("alpha", "handler");
        lab.ok("cp %s id; mv id alpha/lib/build-id".formatted(idFile));
        Lab.await(() -> lab.daemonPid("alpha", "handler") != old);
        Lab.await(() -> !Lab.isRunning(old));
    }
}
