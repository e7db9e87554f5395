package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Large commands raise the daemon's memory by a bounded amount, and only for a while. */
class DaemonMemoryIT {
    private static final long PEAK_MEGABYTES = 160;
    private static final long KEPT_MEGABYTES = 60;

    @RegisterExtension
    final Lab lab = new Lab();

    private long daemon;
    private long atFirst;

    @BeforeEach
    void start() {
        lab.init("");
        lab.ok("echo true | qsub -h -J 1-1000000");
        daemon = lab.daemonPid("alpha", "manager");
        atFirst = megabytes("VmRSS");
    }

    @Test
    void aListingOfAMillionTasks() {
        assertThat(lab.ok("qstat -t | wc -l")).isEqualTo("1000003");

        assertBoundedAndGivenBack();
    }

    @Test
    void aHundredJobsWithLargeVariables() {
        lab.write("job.sh", "#!/bin/sh\n");
        lab.ok("""
                ids=$(
                  for i in $(seq 17); do export V$i=$(printf %0100000d 0); done
                  for i in $(seq 100); do qsub -V -o /dev/null -e /dev/null job.sh; done
                )
                qwait $ids
                """);

        assertBoundedAndGivenBack();
    }

    private void assertBoundedAndGivenBack() {
        assertThat(megabytes("VmHWM") - atFirst).isLessThan(PEAK_MEGABYTES);
        Lab.await(() -> megabytes("VmRSS") - atFirst < KEPT_MEGABYTES);
    }

    private long megabytes(String field) {
        return Long.parseLong(lab.ok("awk '/^%s:/ { print $2 }' /proc/%d/status".formatted(field, daemon))) >> 10;
    }
}
