package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LoadIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @Test
    void fiveHundredJobsFromEightSubmittersUnderTwoManagersEachRunOnce() {
        lab.init("");
        lab.on("alpha", "symq start --processors 3");
        lab.on("beta", "symq start --processors 2");
        lab.write(
                "job.sh",
                "#!/bin/sh\necho + $SYMQ_HOST $PBS_JOBID >>log\nsleep 0.02\necho - $SYMQ_HOST $PBS_JOBID >>log\n");

        lab.ok("""
                hosts=(alpha beta login)
                for s in {0..7}; do
                  for ((n = s; n < 500; n += 8)); do SYMQ_HOST=${hosts[s % 3]} qsub -o /dev/null -j oe job.sh; done >>ids &
                done
                wait
                """);
        lab.awaitEmptyQueue();

        assertThat(lab.lines("ids")).hasSize(500).doesNotHaveDuplicates();
        var started = new ArrayList<String>();
        var running = new HashMap<String, Integer>();
        var peak = new HashMap<String, Integer>();
        for (String line : lab.lines("log")) {
            String[] words = line.split(" ", -1);
            boolean start = words[0].equals("+");
            peak.merge(words[1], running.merge(words[1], start ? 1 : -1, Integer::sum), Math::max);
            if (start) {
                started.add(words[2]);
            }
        }
        assertThat(started).containsExactlyInAnyOrderElementsOf(lab.lines("ids"));
        assertThat(peak.get("alpha")).isBetween(1, 3);
        assertThat(peak.get("beta")).isBetween(1, 2);
        assertThat(lab.ok("symq verify")).endsWith("500 jobs, 500 attempts");
        assertThat(lab.ok("qstat -x | grep -c ' F '")).isEqualTo("500");
    }
}
