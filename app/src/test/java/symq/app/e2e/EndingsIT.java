package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** However a job ends, none of its processes is left by the time that it shows as finished. */
class EndingsIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @BeforeEach
    void start() {
        lab.init("kill_delay = '1s'\n");
        lab.write("escape.sh", """
                #!/bin/bash
                sleep 600 & echo $! >>pids
                setsid -f sh -c 'echo $$ >>pids; exec sleep 600'
                env -i setsid -f sh -c 'trap "" TERM; echo $$ >>pids; while :; do sleep 1; done'
                until (($(wc -l <pids) == 3)); do sleep 0.01; done
                echo $$ >>pids
                [[ $1 == stay ]] && exec sleep 600
                exit 7
                """);
    }

    @Test
    void aNormalExit() {
        assertNothingLeft(lab.ok("qsub -F leave escape.sh"), 7);
    }

    @Test
    void qdel() {
        String id = lab.ok("qsub -F stay escape.sh");
        lab.awaitLines("pids", 4);

        lab.ok("qdel " + id);

        assertNothingLeft(id, 271);
    }

    @Test
    void aScriptThatTrapsItsDeletionHasNotSucceeded() {
        lab.write("traps", "#!/bin/bash\ntrap 'echo tidied' TERM; sleep 600 & echo >up; wait; echo done\n");
        lab.ok("qsub traps; qsub -W depend=afterok:1 -- touch ok; qsub -W depend=afternotok:1 -- touch notok");
        lab.awaitLines("up", 1);

        lab.ok("qdel 1");

        assertThat(lab.awaitExit("1.symq")).isEqualTo(271);
        lab.awaitEmptyQueue();
        assertThat(lab.ok("ls *ok")).isEqualTo("notok");
    }

    @Test
    void walltime() {
        assertNothingLeft(lab.ok("qsub -l walltime=3 -F stay escape.sh"), -29);
        assertThat(lab.lines("escape.sh.e1"))
                .anyMatch(line -> line.matches("=>> PBS: job killed: walltime \\d+ exceeded limit 3"));
    }

    @Test
    void stopWithKill() {
        String id = lab.ok("qsub -F stay escape.sh");
        lab.awaitLines("pids", 4);

        assertThat(lab.ok("symq stop --kill")).isEqualTo("alpha stopped");

        assertNothingLeft(id, 271);
        assertThat(lab.ok("tracejob " + id)).containsPattern("Exit_status=271: deleted by \\S+ with symq stop --kill");
    }

    private void assertNothingLeft(String id, int status) {
        assertThat(lab.awaitExit(id)).isEqualTo(status);
        assertThat(lab.lines("pids")).hasSize(4).noneMatch(pid -> Lab.isRunning(Long.parseLong(pid)));
    }
}
