package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Large commands need little of a daemon's memory, and it gives back what they took. */
class DaemonMemoryIT {
    /** Two hundred megabytes in all. */
    private static final String JOBS_WITH_LARGE_VARIABLES = """
            echo '#!/bin/sh' >job.sh
            ids=$(
              for i in $(seq 17); do export V$i=$(printf %0100000d 0); done
              for i in $(seq 120); do qsub -V -o /dev/null -e /dev/null job.sh; done
            )
            qwait $ids
            """;

    @RegisterExtension
    final Lab lab = new Lab();

    @Test
    void aMillionTasksAndLargeVariablesFitASmallHeap() {
        lab.ok("cp -a '%s' small; sed -i '1i -Xmx96m -XX:+ExitOnOutOfMemoryError' small/lib/daemon.args"
                .formatted(Lab.INSTALLATION));
        lab.environment.merge("PATH", lab.home() + "/small/bin:", (path, small) -> small + path);
        long daemon = daemonWithAMillionTasks();
        assertThat(Lab.procText(daemon, "cmdline")).contains("/small/lib/daemon.args");

        assertThat(lab.ok("qstat -t | wc -l")).isEqualTo("1000003");
        lab.ok(JOBS_WITH_LARGE_VARIABLES);

        assertThat(Lab.isRunning(daemon)).isTrue();
    }

    @Test
    void mostOfWhatLargeVariablesTookIsGivenBack() {
        long daemon = daemonWithAMillionTasks();
        long atFirst = residentMegabytes(daemon);

        lab.ok(JOBS_WITH_LARGE_VARIABLES);

        Lab.await(() -> residentMegabytes(daemon) - atFirst < 150);
    }

    private long daemonWithAMillionTasks() {
        lab.init("");
        lab.ok("echo true | qsub -h -J 1-1000000");
        return lab.daemonPid("alpha", "manager");
    }

    private long residentMegabytes(long pid) {
        return Long.parseLong(lab.ok("awk '/^VmRSS:/ { print $2 }' /proc/%d/status".formatted(pid))) >> 10;
    }
}
