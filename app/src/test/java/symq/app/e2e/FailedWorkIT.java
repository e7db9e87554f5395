package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Finding out what failed, with real jobs. */
class FailedWorkIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @Test
    void aWaitForAllJobsTellsOfAFailureOnceAndTheListingSaysHow() {
        lab.init(Lab.TWO_HOSTS);
        lab.ok("symq start");
        lab.ok("qsub -J 1-4 -- sh -c 'case $PBS_ARRAY_INDEX in 2) exit 3;; 4) kill -9 $$;; esac'");
        lab.awaitEmptyQueue();

        Lab.Result first = lab.sh("qwait");
        assertThat(first.status()).isEqualTo(1);
        assertThat(first.err()).contains("failed (3): task 2", "killed (KILL): task 4");
        assertThat(lab.sh("qsub -- true >/dev/null; qwait")).isEqualTo(new Lab.Result(0, "", ""));

        lab.ok(
                "qsub -J 1-9 -- sh -c 'touch began; exec sleep 600'; until [ -e began ]; do sleep 0.01; done; qdel '3[]'");
        lab.awaitEmptyQueue();
        assertThat(lab.sh("qwait")).isEqualTo(new Lab.Result(0, "", ""));
        assertThat(lab.ok("qselect --failed | cut -d. -f1").lines()).containsExactly("1[2]", "1[4]");
        assertThat(lab.ok("qstat --ended '3[]' | grep -c ' deleted  *[-a]'")).isEqualTo("9");
    }
}
