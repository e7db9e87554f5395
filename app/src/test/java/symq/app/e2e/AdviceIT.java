package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What commands say where a newcomer would be left waiting or guessing, and that following it works. */
class AdviceIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @Test
    void aJobThatGathersAFailedSweepIsNamedAndCanFollowItsRepeat() {
        lab.init("");
        String sbatch = "$(symq slurm-path)/sbatch --parsable ";
        String sweep = lab.ok(sbatch + "--array=1-2 --wrap 'test $SLURM_ARRAY_TASK_ID = 1 || test -e data'");
        String other = lab.ok(sbatch + "--hold --wrap 'touch other'");
        String gather = lab.ok(sbatch + "--dependency=afterok:%s:%s --wrap 'test -e other'".formatted(sweep, other));
        lab.sh("qwait " + sweep);

        Lab.await(() -> lab.sh("qwait --timeout 1").err().matches("(?s).*job " + gather + "\\S* can never start.*"));
        Lab.Result again = lab.sh("touch data; qsub --again " + sweep);
        lab.ok(again.err().replaceFirst("(?s).*(qalter .*) makes it wait.*", "$1"));
        lab.ok("qwait '%s'".formatted(again.out().strip()));
        assertThat(lab.ok("qstat -f " + gather)).contains("job_state = H");
        lab.ok("qrls " + other);

        assertThat(lab.sh("qwait " + gather).status()).isZero();
        assertThat(lab.ok("qstat --failed " + sweep))
                .contains("run again as " + again.out().replaceFirst("(?s)\\[.*", "[2]"));
    }

    @Test
    void followSaysWhereAJobRanWhoseOutputItCannotSee() {
        lab.init("");
        lab.ok("symq start; symq drain alpha");
        assertThat(lab.ok("symq status")).contains("until symq undrain: alpha");
        String job = lab.ok(
                "symq undrain alpha >/dev/null; qsub -j oe -o out -- sh -c 'rm out; until [ -e gate ]; do sleep 0.1; done'");
        lab.awaitState(job, "R");
        Lab.await(() -> lab.sh("qpeek " + job).status() != 0);

        assertThat(lab.sh("touch gate; qpeek -f " + job).err()).contains("no such file; the job's host is alpha");
    }

    @Test
    void aSiteFileCanBeCheckedWithNothingChanged() {
        lab.init("[queue.short]\ndefault = true\n");
        String before = lab.ok("symq config");
        lab.write("new.toml", "field = [{ host = \"n33\" }]\n[queue.long]\nmax_walltime = 4\n");

        Lab.Result checked = lab.sh("symq apply --check new.toml");

        assertThat(checked.status()).isZero();
        assertThat(checked.out()).contains("would drop queue(s) short", "n33", "nothing was changed");
        assertThat(checked.err()).contains("max_walltime of queue long is 4 seconds");
        assertThat(lab.ok("symq config")).isEqualTo(before);
        assertThat(lab.sh("echo 'nme = 1' | symq apply --check -").status()).isEqualTo(1);
    }
}
