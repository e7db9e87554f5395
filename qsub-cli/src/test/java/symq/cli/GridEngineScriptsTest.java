package symq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.cli.FakeCaller.Result;
import symq.cli.wording.DependWords;
import symq.model.job.Dialect;

class GridEngineScriptsTest extends CommandFixture {
    private Result withDirectives(String directives, String... options) {
        return submit("#!/bin/bash\n#$ " + directives.replace(" / ", "\n#$ ") + "\ndate\n", options);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -N fit                            | Output_Path=login:/home/ann/fit.o1; Rerunable=False
            -cwd -N fit -j yes                | Output_Path=login:/work/proj/fit.o1; Join_Path=oe
            -wd /work/proj -o /home/ann -e e  | Output_Path=login:/home/ann/job.sh.o1; Error_Path=login:/work/proj/e
            -pe smp 4 / -l h_vmem=2G          | ncpus=4; nodect=1; mem=8gb
            -l mem_free=1G,h_vmem=3G          | mem=3gb
            -pe smp 2 -l tmem=3G,h_vmem=1G    | ncpus=2; mem=6gb
            -l gpu=true,h_vmem=2G             | ngpus=1; mem=2gb
            -l gpu=FALSE                      | select=1:ncpus=1
            -pe smp 4 / -l mem=2G             | ncpus=4; mem=8gb
            -pe openmpi 3-12                  | ncpus=3; nodect=3
            -pe openmp 3 / -pe mpi -5         | ncpus=1
            -l h_rt=1:: / -l h_rt=2:30:00     | walltime=02:30:00
            -l h_rt=90,gpu=1 -hard -R y -w e  | walltime=00:01:30; ngpus=1
            -q short@n2                       | queue=short; select=1:ncpus=1:host=n2
            -m beas -r y -now n               | Mail_Points=bea; Rerunable=True
            """)
    void optionsGiveTheirEquivalents(String directives, String expected) {
        assertThat(withDirectives(directives).err()).isEmpty();
        assertShows(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -clear           | 2   | -clear (a Grid Engine option) is not supported
            -js 5            | 2   | -js (
            -soft -l gpu=1   | 2   | -soft (
            -now y           | 2   | -now y (
            -b y             | 2   | in a directive
            -w v             | 2   | -w v (
            -pe smp          | 2   | needs NAME SLOTS
            -pe smp 4-2      | 2   | illegal -pe value
            -q a@n1,b@n2     | 2   | cannot differ by queue
            -l h_rt=1:30     | 166 | hours or minutes
            -l h_vmem=lots   | 166 | h_vmem=lots
            -l arch=lx-amd64 | 187 | arch
            -hold_jid 9      | 153 | Unknown Job Id
            -pe smp 64       | 188 | 64
            cwd              | 2   | stray word
            """)
    void anythingElseIsRefusedByNameWithItsLine(String directive, int status, String words) {
        assertRefused(withDirectives("-N a / " + directive), status, words, "line 3: #$ " + directive);
    }

    @Test
    void directivesCountAmongTheCommandsAndCommentedCommandsDoNot() {
        String script = "#$HOME/bin/old\ndate\n#$ -v A=1\n#$ is a prompt\n#$ -v B=2\n";
        assertThat(submit(script).err()).isEmpty();
        assertThat(scriptToRun()).isEqualTo(script);
        assertThat(cluster.lastPayload.variables()).containsAllEntriesOf(Map.of("A", "1", "B", "2"));
        assertThat(cluster.job(1).spec().dialect()).isEqualTo(Dialect.GRID_ENGINE);
        submit("#$HOME/bin/old\n#$ ls\ndate\n");
        assertThat(cluster.job(2).spec().dialect()).isEqualTo(Dialect.PBS);
    }

    @Test
    void itsOptionsOnTheCommandLineLeaveAPbsScriptPbs() {
        submit("#PBS -N a\ndate\n", "-terse", "-pe", "smp", "2", "-l", "h_rt=60", "-w", "/home/ann");
        assertThat(attributes())
                .containsAllEntriesOf(
                        Map.of("ncpus", "2", "walltime", "00:01:00", "Output_Path", "login:/work/proj/a.o1"));
        assertThat(cluster.lastPayload.variables())
                .containsAllEntriesOf(Map.of("NSLOTS", "2", "PBS_O_WORKDIR", "/home/ann"));
        assertThat(cluster.job(1).spec().dialect()).isEqualTo(Dialect.PBS);
    }

    @Test
    void theCommandLineBeatsADirective() {
        withDirectives("-pe smp 2 -l h_rt=60", "-l", "ncpus=3,h_rt=120");
        assertThat(attributes()).containsEntry("ncpus", "3").containsEntry("walltime", "00:02:00");
    }

    @Test
    void holdsAreByIdOrByName() {
        withDirectives("-N other");
        withDirectives("-N step1");
        withDirectives("-N step2 -t 1-9:2 -tc 2");
        withDirectives("-N steps");
        assertThat(cluster.job(2).spec().depend().on()).isEmpty();
        assertThat(type("qsub -hold_jid 1,s*p?,absent,*2 -b y echo $JOB_ID").out())
                .isEqualTo("5.lab\n");
        assertThat(scriptToRun()).isEqualTo("echo $JOB_ID\n");
        assertThat(cluster.job(5).spec().depend().on())
                .extracting(dependency -> DependWords.of(dependency, "lab"))
                .containsExactlyInAnyOrder("hold_jid:1.lab", "hold_jid:2.lab", "hold_jid:3[].lab", "hold_jid:4.lab");
    }

    @Property(seed = "1", tries = 300)
    void aPatternHoldsForTheNamesThatItMatches(
            @ForAll @Chars({'a', 'b'}) @StringLength(min = 1, max = 4) String name,
            @ForAll @Chars({'a', 'b', '*', '?'}) @StringLength(min = 1, max = 4) String pattern) {
        var site = new CommandFixture() {};
        site.submit("date", "-N", name);
        site.submit("date", "-hold_jid", pattern);
        assertThat(!site.cluster.job(2).spec().depend().on().isEmpty())
                .isEqualTo(name.matches(pattern.replace("?", ".").replace("*", ".*")));
    }
}
