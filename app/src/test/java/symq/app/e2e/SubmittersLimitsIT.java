package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** On a personal spool, a job has the limits of whoever submitted it. */
class SubmittersLimitsIT {
    private static final String CRAMPED = "prlimit --cpu=3000 --nofile=512 nice -n 7 ionice -c 3 ";

    @RegisterExtension
    final Lab lab = new Lab();

    @BeforeEach
    void giveUpPrivileges() {
        lab.write("show", "cat /proc/self/limits; nice; ionice\n");
        if (lab.ok("id -u").equals("0")) {
            // Root could raise any limit.
            lab.ok("cp -a '%s' ../symq; chmod -R a+rX ../symq; chown -R nobody ..; chown root ../local"
                    .formatted(Lab.INSTALLATION));
            lab.environment.put("PATH", lab.root() + "/symq/bin:/usr/bin:/bin");
        }
    }

    private String run(String script) {
        lab.write("script", "set -e\n" + script + "\n");
        return lab.ok("$( ((EUID)) || echo setpriv --reuid nobody --regid 65534 --clear-groups) bash script");
    }

    @Test
    void theFirstSubmittersLimitsBindNoLaterJob() {
        String first = run(CRAMPED + "qsub -- sh -c 'sh show >first; until [ -e gate ]; do sleep 0.05; done'");
        lab.awaitLines("first", 19);
        assertThat(run("cat first")).contains("3000", "512");

        assertThat(run("qsub -S /bin/sh --follow <show")).isEqualTo(run("sh show"));
        run("touch gate; qwait " + first);

        String daemon = run("symq status --json | grep -o '\"pid\"[: ]*[0-9]*'");
        String lower = "prlimit --stack=4194304: --cpu=100:200 nice -n 3 ";
        assertThat(run(lower + "qsub --follow -- sh show")).isEqualTo(run(lower + "sh show"));
        assertThat(run("symq status --json | grep -o '\"pid\"[: ]*[0-9]*'")).isEqualTo(daemon);
    }

    @Test
    void tasksOnOtherHostsHaveThemToo() {
        lab.write("site.toml", Lab.TWO_HOSTS);
        run("symq init --config site.toml; symq start; SYMQ_HOST=beta symq start");
        String lower = "prlimit --stack=4194304: nice -n 3 ";
        assertThat(run(lower + "qsub --follow -l nodes=alpha+beta -- pbs_tmrsh beta 'ulimit -s; nice'"))
                .isEqualTo(run(lower + "sh -c 'ulimit -s; nice'"));
    }

    @Test
    void aJobsOwnLimitsBindItOnEveryHostAndRaiseNoHardOne() {
        lab.write("site.toml", Lab.TWO_HOSTS);
        run("symq init --config site.toml; symq start; SYMQ_HOST=beta symq start");
        assertThat(
                        run(
                                "prlimit --stack=4194304 qsub --follow -l nodes=alpha+beta,pvmem=64gb,h_stack=1G -- sh -c 'ulimit -Hv; ulimit -Hs; pbs_tmrsh beta ulimit -v'"))
                .isEqualTo("67108864\n4096\n67108864");
        assertThat(run("qsub --follow -l file=1mb -- sh -c 'head -c 2M /dev/zero >big; wc -c <big' 2>/dev/null"))
                .isEqualTo("1048576");
    }

    @Test
    void aDaemonInTheForegroundStaysAndTheJobSaysWhatItLacks() {
        run(CRAMPED + "symq start --foreground >log 2>&1 &");
        Lab.await(() -> String.join("", lab.lines("log")).contains("started as"));
        assertThat(run("qstat -f -F dsv $(qsub -h -- true)")).contains("tighter than yours: cpu", "niceness");
    }

    @Test
    void aSoftLimitDoesNotBindTheDaemon() {
        run("prlimit --cpu=3000: qsub -h -- true");
        String pid = run("symq status --json | grep -om1 '\"pid\"[: ]*[0-9]*' | tr -dc 0-9");
        assertThat(Lab.procText(Long.parseLong(pid), "limits"))
                .contains("Max cpu time")
                .doesNotContainPattern("cpu time +3000 ");
    }
}
