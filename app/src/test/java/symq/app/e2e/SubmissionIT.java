package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What {@code qsub} and {@code qalter} refuse, and what they warn of. */
class SubmissionIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @Test
    void outputMayNotBeAFileThatTheJobComesFrom() {
        lab.init("");
        lab.write("s.sh", "echo hello\n");
        lab.write("slurm.sh", "#SBATCH -o slurm.sh\necho hello\n");
        lab.write("grid.sh", "#$ -cwd -e grid.sh\necho hello\n");
        lab.write("job.run", "1:prog\n");
        lab.ok(
                "mkdir bin; printf '#!/bin/sh\\n' >prog; chmod +x prog; cp prog bin/tool; ln -s s.sh soft; ln s.sh hard");
        for (String command : List.of(
                "qsub -h -o s.sh s.sh",
                "qsub -h -e s.sh s.sh",
                "qsub -h -o soft s.sh",
                "qsub -h -o hard s.sh",
                "qsub -h -o s.sh <s.sh",
                "qsub -h slurm.sh",
                "qsub -h grid.sh",
                "qsub -h -o prog -- ./prog",
                "PATH=$PATH:$HOME/bin qsub -h -o bin/tool -- tool",
                "qsub -h -o s.sh -- sh -e s.sh",
                "qsub -h -o s.sh -- dd if=s.sh",
                "qsub -h -o s.sh -- sh -c 'sort < s.sh'",
                "qsub -h -o s.sh -b y 'sh s.sh'",
                "qsub -h -o job.run job.run",
                "qsub -h -o prog job.run",
                "qsub -h -o prog -W stagein=copy@$HOME/prog s.sh")) {
            Lab.Result result = lab.sh(command);
            assertThat(result.err()).as(command).contains("which the output would ruin");
            assertThat(result.status()).as(command).isNotZero();
        }
        assertThat(lab.ok("qstat")).isEmpty();

        String id = lab.ok("qsub -h -j oe -e s.sh s.sh");
        assertThat(lab.sh("cd bin; qalter -o ../soft " + id).err()).contains("which the output would ruin");
        assertThat(lab.sh("qalter -j n " + id).err()).contains("which the output would ruin");
        lab.ok("echo old >log; qalter -o log " + id + "; qsub -h -o log -- ./prog --log log");
    }

    @Test
    void aSmallSizeNeedsAUnit() {
        lab.init("");
        for (String option : List.of("mem=4000", "pmem=4000", "vmem=4000", "select=1:mem=4", "h_vmem=4000")) {
            assertThat(lab.sh("qsub -h -l " + option + " -- true").err())
                    .as(option)
                    .contains("give a unit");
        }
        assertThat(lab.ok("qstat")).isEmpty();
        String id = lab.ok("qsub -h -l mem=67108864 -- true");
        assertThat(lab.sh("qalter -l mem=4000 " + id).err()).contains("give a unit, as in 4000mb");
        assertThat(lab.job(id).path("Resource_List").path("mem").asString()).isEqualTo("64mb");
    }

    @Test
    void aDirectiveMayHaveAnEqualsSignAfterItsLetter() {
        lab.init("");
        lab.write("s.sh", "#PBS -N=\"a\"\n#PBS -A=lab -l=walltime=60\ntrue\n");
        assertThat(lab.ok("qstat -f $(qsub -h s.sh)"))
                .contains("Job_Name = a\n", "Account_Name = lab\n", "walltime = 00:01:00");
    }

    @Test
    void warningsStayWithTheJob() {
        lab.init("");
        lab.write("s.sh", "#!/bin/sh\n#BSUB -n 4\nset -e\n#PBS -r n\n");
        Lab.Result submitted = lab.sh("qsub -h s.sh");
        assertThat(submitted.err()).isEmpty();
        String id = submitted.out().strip();
        lab.ok("qalter -N other " + id + "; qrls " + id);
        lab.awaitExit(id);
        for (String shown : List.of(lab.job(id).path("Submit_warnings").asString(), lab.ok("tracejob " + id))) {
            assertThat(shown).contains("the #BSUB lines are ignored", "the directive on line 4 is ignored");
        }
    }

    @Test
    void aJobKeepsOnlySoManyWarnings() {
        lab.init("");
        lab.write("s.sh", "#PBS -v A=1\n".repeat(51) + "true\n");
        assertThat(lab.job(lab.ok("qsub -h s.sh")).path("Submit_warnings").asString())
                .startsWith("the -v on line 1 is ignored")
                .endsWith("and 31 more");
    }
}
