package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class EnforcementIT {
    private static final String HOG = "{ head -c 300M /dev/zero; sleep 600; } | tail";

    @RegisterExtension
    final Lab lab = new Lab();

    /** Alpha has cgroups if the machine does; beta polls. */
    @Test
    void eachHostHoldsAJobToItsShareAndHooksAreNotCharged() {
        lab.write("prologue", "#!/bin/sh\n[ \"$4\" != hooked ] || { head -c 100M /dev/zero | tail | wc -c; }\n");
        lab.ok("chmod 755 prologue");
        lab.init("kill_delay = '1s'\nmax_processes = 100\nprologue = '%s/prologue'\n".formatted(lab.home()));
        lab.ok("symq start --processors 4; SYMQ_CGROUP=none SYMQ_HOST=beta symq start --processors 2");
        lab.write("hog", HOG + "\n");
        String twoHosts = "qsub -l select=1:host=%s:mem=1gb+1:host=%s:mem=48mb -j oe -o %s -- pbsdsh -n 1 sh $PWD/hog";

        String neighbour = lab.ok("echo 'until [ -e gate ]; do sleep 0.05; done' | qsub -l host=alpha,mem=1mb");
        String hooked = lab.ok("qsub -N hooked -l host=alpha,mem=32mb -o hooked -- true");
        String forks = lab.ok("qsub -l host=alpha -e forks -- bash -c 'for _ in {1..150}; do sleep 600 & done; wait'");
        String onBeta = lab.ok(twoHosts.formatted("alpha", "beta", "beta.out"));
        String onAlpha = lab.ok(twoHosts.formatted("beta", "alpha", "alpha.out"));

        assertThat(lab.awaitExit(hooked)).isZero();
        assertThat(lab.lines("hooked")).containsExactly("104857600");
        assertKilled(forks, -40, "forks", "processes \\d+ exceeded limit 100");
        assertKilled(onBeta, -27, "beta.out", "mem \\d+kb exceeded limit 49152kb on host beta");
        assertKilled(onAlpha, -27, "alpha.out", "mem \\d+kb exceeded limit 49152kb on host alpha");
        lab.ok("touch gate");
        assertThat(lab.awaitExit(neighbour)).isZero();
        assertThat(lab.sh("SYMQ_HOST=beta symq doctor").out()).containsPattern("memory +no memory cgroup .* polled");
    }

    private void assertKilled(String id, int status, String stderr, String reason) {
        assertThat(lab.awaitExit(id)).isEqualTo(status);
        assertThat(lab.job(id).path("comment").asString()).containsPattern("job killed: " + reason);
        assertThat(lab.job(id).path("run_count").asInt()).isOne();
        assertThat(lab.lines(stderr)).anyMatch(line -> line.matches("=>> PBS: job killed: " + reason));
    }
}
