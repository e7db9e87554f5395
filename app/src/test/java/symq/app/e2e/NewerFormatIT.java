package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class NewerFormatIT {
    private static final String NEWER = "{\"format\":3,\"novelty\":true}";
    /** All that tells a change: names, inodes, sizes, and times to the nanosecond. */
    private static final String FINGERPRINT = "find \"$SYMQ_SPOOL\" -printf '%p %i %s %C@\\n' | sort";

    @RegisterExtension
    final Lab lab = new Lab();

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
                    .contains(lab.spool() + "/format", "has format 3", "install a newer symq");
        });
        assertThat(lab.sh("symq init").err()).contains("already");
        assertThat(lab.ok(FINGERPRINT)).isEqualTo(before);
    }
}
