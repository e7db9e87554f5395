package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

class LaunchKeysIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @BeforeEach
    void site() {
        lab.init("""
                [[field]]
                name = "new"
                host = "alpha"
                processors = 4
                [[field]]
                name = "old"
                host = "alpha"
                processors = 3
                [queue.slow]
                [launch.oldrun]
                memory = "16mb"
                fields = ["old"]
                queue = "slow"
                env = { RUNTIME = "classic", OTHER = "key" }
                wrapper = "env WRAPPED=yes"
                [launch.tools]
                env = { PATH = "%s/tools:/usr/bin:/bin" }
                """.formatted(lab.home()));
        lab.write("prog", "#!/bin/sh\necho \"$SYMQ_RANK $SYMQ_FIELD $RUNTIME $OTHER $WRAPPED [$1]\"\n");
        lab.ok("chmod +x prog; ln -s \"$(command -v qsub)\" oldrun; ln -s oldrun oldrnu; symq start");
    }

    @Test
    void aLinkRunsCopiesOfAProgramAsItsKeySays() {
        String id = lab.ok("RUNTIME=inherited ./oldrun -n 2 -t 30m -v OTHER=mine -o out prog '# | +1 \"$x'");

        assertThat(lab.awaitExit(id)).isZero();
        assertThat(lab.lines("out"))
                .containsExactlyInAnyOrder(
                        "0 old classic mine yes [# | +1 \"$x]", "1 old classic mine yes [# | +1 \"$x]");
        JsonNode job = lab.job(id);
        assertThat(job.path("Job_Name").asString()).isEqualTo("prog");
        assertThat(job.path("queue").asString()).isEqualTo("slow");
        assertThat(job.at("/Resource_List/walltime").asString()).isEqualTo("00:30:00");
        assertThat(job.at("/Resource_List/mem").asString()).isEqualTo("32mb");
    }

    @Test
    void scriptsAndCommandsAreWrappedAndTheUsersOptionsWin() {
        lab.write("job.sh", "#!/bin/sh\n#PBS --launch oldrun\n#PBS -q workq -l mem=5mb\necho $RUNTIME $WRAPPED\n");
        String id = lab.ok("qsub -o out job.sh");

        assertThat(lab.awaitExit(id)).isZero();
        assertThat(lab.lines("out")).containsExactly("classic yes");
        assertThat(lab.job(id).path("queue").asString()).isEqualTo("workq");
        assertThat(lab.job(id).at("/Resource_List/mem").asString()).isEqualTo("5mb");
        assertThat(lab.ok("qsub --follow --launch oldrun -- printenv WRAPPED")).isEqualTo("yes");
    }

    @Test
    void programsAreLookedForOnTheKeysPath() {
        lab.ok("mkdir tools; mv prog tools; ln -s ../oldrun tools/tools");

        assertThat(lab.ok("tools/tools --follow prog x")).startsWith("0 ").endsWith("[x]");
    }

    @Test
    void mistakesAreRefusedByName() {
        assertThat(lab.sh("./oldrnu prog").err()).contains("did you mean the launch key oldrun?");
        assertThat(lab.sh("qsub --launch zzz -- true").err()).contains("the launch keys are oldrun");
        assertThat(lab.sh("./oldrun -n 4 prog").err()).contains("field old");
        assertThat(lab.sh("./oldrun -n 0 prog").err()).contains("illegal -n value '0'");
        assertThat(lab.sh("./oldrun -t 1,mem=2 prog").err()).contains("illegal -t value");
        assertThat(lab.sh("./oldrun absent").err())
                .isEqualTo("oldrun: there is no program 'absent' in this directory or on PATH\n");
        assertThat(lab.ok("qstat -x")).isEmpty();
    }
}
