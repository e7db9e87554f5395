package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A job that was killed says why, in its comment and in {@code tracejob}. */
class EndReasonsIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @Test
    void eachLimitAndSignalIsNamed() {
        lab.init("kill_delay = '1s'\nmax_processes = 20\n");
        String walltime = submit("-l walltime=1", "exec sleep 600");
        String cpuTime = submit("-l cput=1", "while :; do :; done");
        String signal = submit("", "kill -SEGV $$");
        String memory = submit("-l mem=40mb", "x=$(head -c 200M /dev/zero | tr -c a a); sleep 600");
        String processes = submit("", "for i in $(seq 40); do sleep 600 & done; wait");

        assertSays(walltime, "killed for passing its walltime of 00:00:01");
        assertSays(cpuTime, "killed for passing its cput of 00:00:01");
        assertSays(signal, "killed by signal 11");
        assertSays(memory, "mem \\d+kb exceeded limit 40960kb");
        assertSays(processes, "processes \\d+ exceeded limit 20");
    }

    private String submit(String options, String command) {
        lab.write("job.sh", "#!/bin/bash\nulimit -c 0\n" + command + "\n");
        return lab.ok("qsub " + options + " job.sh");
    }

    private void assertSays(String id, String reason) {
        assertThat(lab.awaitState(id, "F").path("comment").asString()).containsPattern(reason);
        assertThat(lab.ok("tracejob " + id)).containsPattern("Job finished.*" + reason);
    }
}
