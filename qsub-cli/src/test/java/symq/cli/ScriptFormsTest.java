package symq.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import symq.cli.FakeCaller.Result;
import symq.model.Limits;
import symq.model.text.OsText;

/** Scripts as people write them. In the tables, " / " separates directives and "; " expectations. */
class ScriptFormsTest extends CommandFixture {
    private static String script(String directives) {
        return "#!/bin/sh\n#PBS " + directives.replace(" / ", "\n#PBS ") + "\ntrue\n";
    }

    private void assertGives(String script, String expected) {
        caller.directories.add("/work/proj/out");
        assertThat(submit(script)).isEqualTo(new Result(0, "1.lab\n", ""));
        assertShows(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -l ncpus=3 # three                         | ncpus=3
            -l ncpus=3 ##don't say "three \\ / -N fit  | ncpus=3; Job_Name=fit
            -N fit#7 -A 'grant #7'                     | Job_Name=fit#7; Account_Name=grant #7
            -lncpus=3 -jeo                             | ncpus=3; Join_Path=eo
            -h -N fit -l ncpus=3 -l mem=3gb            | Hold_Types=u; Job_Name=fit; ncpus=3; mem=3gb
            -N "fit" -A 'x y' -P “p q”                 | Job_Name=fit; Account_Name=x y; project=p q
            -l "ncpus=3,mem=3gb"                       | ncpus=3; mem=3gb
            –N fit / —A x / −p −5                      | Job_Name=fit; Account_Name=x; Priority=-5
            -l walltime=0:20:00 / -l walltime=0:40:00  | walltime=00:20:00
            -N early / -N late                         | Job_Name=late
            -l ncpus=3, mem=3gb                        | ncpus=3; mem=3gb
            -l ncpus=3,mem=3gb, -N fit                 | ncpus=3; mem=3gb; Job_Name=fit
            -l walltime = 3:00:00                      | walltime=03:00:00
            -l select = 2 : ncpus = 3 + 1              | ncpus=7; nodect=3
            -l walltime=2:15:0                         | walltime=02:15:00
            -l walltime=0:135:00                       | walltime=02:15:00
            -l walltime=135:00                         | walltime=02:15:00
            -l walltime=8100,cput=60                   | walltime=02:15:00; cput=00:01:00
            -l walltime=1:06:00:00                     | walltime=30:00:00
            -l walltime=250:00:00                      | walltime=250:00:00
            -l mem=3GB                                 | mem=3gb
            -l MEM=3Gb                                 | mem=3gb
            -l mem=3G                                  | mem=3gb
            -l mem=3072m                               | mem=3gb
            -l mem=2.5gb                               | mem=2560mb
            -l mem=500b                                | mem=500b
            -l nodes=1:ppn=6                           | ncpus=6; select=1:ncpus=6:mpiprocs=6; place=scatter
            -l nodes=2,ppn=3                           | ncpus=6; nodect=2
            -l nodes=2,ncpus=6                         | select=2:ncpus=3:mpiprocs=3
            -l nodes=n2:ppn=2:gpus=1+1                 | select=1:ncpus=2:ngpus=1:host=n2:mpiprocs=2+1:ncpus=1
            -l procs=12                                | ncpus=12; nodect=12; place=free
            -l nodes=2:ppn=3,mem=6gb,vmem=9gb          | select=2:ncpus=3:mem=3gb:mpiprocs=3; mem=6gb; vmem=9gb
            -l nodes=1:ppn=3:mem=5gb                   | ncpus=3; mem=5gb
            -l nodes=1:ppn=3 / -l pmem=300mb           | mem=900mb; pmem=300mb
            -l pmem=300mb / -l nodes=2:ppn=3           | mem=1800mb
            -l select=ncpus=3:mem=3g                   | ncpus=3; mem=3gb
            -l select=3:mem=1g,place=pack:excl         | ncpus=3; mem=3gb; place=pack:excl
            -l select=1:ncpus=4:mpiprocs=2:ompthreads=2 | select=1:ncpus=4:mpiprocs=2:ompthreads=2
            -l ngpus=2,gpu_model=a100                  | ngpus=2; select=1:ncpus=1:ngpus=2:gpu_model=a100
            -m abe -M x@example.org, y@example.org -A chem -P q3 -W umask=0027 | Account_Name=chem; project=q3; Mail_Points=abe
            -o $HOME/${PBS_JOBNAME}-$PBS_JOBID         | Output_Path=login:/home/ann/job.sh-1.lab
            -e ~/err.$USER.$JOB_ID                     | Error_Path=login:/home/ann/err.ann.1
            -o $PBS_O_WORKDIR/$JOB_NAME.$OTHER         | Output_Path=login:/work/proj/job.sh.$OTHER
            -o out/ -e out                             | Output_Path=login:/work/proj/out/1.lab.OU; Error_Path=login:/work/proj/out/1.lab.ER
            -o login:log -e /dev/null                  | Output_Path=login:/home/ann/log; Error_Path=login:/dev/null
            -N 2nd_try.b                               | Job_Name=2nd_try.b; Output_Path=login:/work/proj/2nd_try.b.o1
            -N $HOME                                   | Job_Name=$HOME; Error_Path=login:/work/proj/$HOME.e1
            -q short@lab -r n -k oed -c n -f -u ann    | queue=short; Rerunable=False; Keep_Files=oed
            """)
    void anUntidyDirectiveGivesTheJobThatWasMeant(String directives, String expected) {
        assertGives(script(directives), expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                " \t #PBS \t -N\t\tfit \t\ntrue\n",
                "#PBS-N fit\ntrue\n",
                "#pbs -N fit\ntrue\n",
                "#PBS\u00A0-N\u00A0fit\u00A0\ntrue\n",
                "#PBS -V \\\n  -N fit\ntrue\n",
                "#PBS -V \\ \n#PBS -N \\\n fit\ntrue\n",
                "#PBS -V \\\n#   -N fit\ntrue\n",
                "#!/bin/sh\n\n# Привет\n#PBS\n: nothing\n#PBS -N fit",
                "#PBS -N fit\n##PBS -N no\n# PBS -N no\n# #PBS -N no\n#PBS_O_WORKDIR is handy\ntrue\n"
            })
    void layoutDoesNotMatter(String script) {
        assertGives(script, "Job_Name=fit");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "#!/bin/bash\r\n#PBS -N fit\r\ndate\r\n",
                "#!/bin/bash\n#PBS -N fit\r\ndate\n",
                "#!/bin/bash\r#PBS -N fit\rdate\r",
                "\uFEFF#!/bin/bash\n#PBS -N fit\ndate\n",
                "\uFEFF\r\n \r\n#!/bin/bash\r\n#PBS -N fit\r\ndate\r\n"
            })
    void whatEditorsAddIsNotRun(String script) {
        assertGives(script, "Job_Name=fit");
        assertThat(scriptToRun()).isEqualTo("#!/bin/bash\n#PBS -N fit\ndate\n");
    }

    @Test
    void aContinuedDirectiveIsNotRunAsACommand() {
        assertGives(
                "#PBS -h -N fit \\\n -l ncpus=3,\\\nmem=3gb\ndate\n", "Hold_Types=u; Job_Name=fit; ncpus=3; mem=3gb");
        assertThat(scriptToRun()).isEqualTo("#PBS -h -N fit \\\n# -l ncpus=3,\\\n#mem=3gb\ndate\n");
    }

    @Test
    void oldEncodingsAndAppendedDataAreKept() {
        String script = OsText.decode("# café\n#PBS -N fit\nexit\n\r\nÿ\0\r\n".getBytes(ISO_8859_1));
        assertGives(script, "Job_Name=fit");
        assertThat(scriptToRun()).isEqualTo(script);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-d .", "-d $PBS_O_WORKDIR"})
    void aScriptCanStartWhereItWasSubmitted(String directive) {
        submit(script(directive));
        assertThat(cluster.lastPayload.directory()).isEqualTo("/work/proj");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            'set -u / #PBS -l ncpus=3'                      | line 2 is ignored
            'B=2 / date / #PBS -l ncpus=3'                  | line 3 is ignored
            '#PBS -l walltime=60 / #PBS -l walltime=90'     | walltime=90 on line 2 is ignored
            '#PBS -l mem=500b'                              | only 500 bytes
            '#PBS -v A=1 / #PBS -v B=2'                     | -v on line 1 is ignored
            '#SBATCH -c 3 / #PBS -N a'                      | #SBATCH lines are ignored
            '#PBS -N a / #$ -pe smp 3'                      | #$ lines are ignored
            'date / #SBATCH -c 3'                           | line 2 is ignored
            """)
    void onlyATerminalIsWarned(String lines, String warning) {
        String script = lines.replace(" / ", "\n") + "\ntrue\n";
        assertGives(script, "ncpus=1");
        caller.terminal = true;
        Result result = submit(script);
        assertThat(result.out()).isEqualTo("2.lab\n");
        assertThat(result.err()).startsWith("qsub: warning: ").contains(warning).hasLineCount(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -o nowhere/x.log            | 1   | /work/proj/nowhere does not exist
            -e $LOGS/x.log              | 1   | /work/proj/$LOGS does not exist
            -o nowhere/                 | 1   | /work/proj/nowhere does not exist
            -o $PBS_JOBID/x             | 1   | /work/proj/$PBS_JOBID does not exist
            -o far:/x                   | 2   | host far is not supported
            -d nowhere                  | 1   | /work/proj/nowhere does not exist
            -N "x y"                    | 2   | illegal -N value; blank
            -N x/y                      | 2   | illegal -N value; '/'
            -q week                     | 170 | Unknown queue; week; short; workq
            -q short@far                | 170 | Unknown queue; far
            -l scratch=5gb              | 187 | Unknown resource; scratch
            -l select=1:arch=x86        | 187 | Unknown resource; arch
            -l walltme=10               | 187 | Unknown resource; walltme; did you mean walltime
            -l select=2,mem=1gb         | 166 | select=2; mem=1gb
            -l select=2 / -l ncpus=3    | 166 | select=2; ncpus=3; line 3
            -l nodes=2,select=2         | 166 | select=2; nodes=2
            -l select=1:walltime=60     | 166 | walltime=60; comma
            -l select=1:ncpus=0         | 166 | ncpus=0; at least 1
            -l place=free:pack          | 166 | place=free:pack
            -l nodes=1:ppn=500          | 188 | 500; 8
            -l mem=700tb                | 188 | 700tb; gb
            -q short -l walltime=2:0:0  | 188 | 02:00:00; 01:00:00
            -l select=200000            | 188 | 200000; 100000
            -l ncpus=99999999999999999999 | 188 | 1000000
            -l walltime=$LIMIT          | 166 | walltime=$LIMIT
            -l mem=plenty               | 166 | mem=plenty
            -l ncpus={threads}          | 166 | ncpus={threads}
            -j eo (both)                | 2   | directive error; (both)
            fit                         | 2   | directive error; fit
            -A                          | 2   | directive error; needs a value
            -A -V                       | 2   | directive error; -A needs a value before -V
            -N -lncpus=2                | 2   | directive error; -N needs a value
            -o -j oe                    | 2   | directive error; -o needs a value
            -o /dev/stdout              | 2   | illegal -o value; --follow
            -e /dev/fd/1                | 2   | illegal -e value; -j oe
            -N 'fit                     | 2   | directive error; quote
            -Z                          | 2   | directive error; -Z
            -J 5-1                      | 2   | illegal -J value
            -R oe                       | 2   | -R oe; not supported
            -w nowhere                  | 1   | -w; /work/proj/nowhere does not exist
            -W sandbox=PRIVATE          | 2   | sandbox; not supported
            -W run_count=2              | 2   | run_count; not supported
            -W depend=afterok:1         | 153 | Unknown Job Id 1.lab
            -u bob                      | 2   | -u bob; not supported
            -p 1024                     | 2   | illegal -p value
            -a 02301200                 | 2   | illegal -a value
            -v UNSET                    | 1   | cannot send environment with the job
            """)
    void anythingElseIsRefusedWithItsCauseAndLine(String directives, int status, String words) {
        Result result = submit(script(directives));
        assertRefused(result, status, words.split("; ", -1));
        assertThat(result.err())
                .startsWith("qsub: ")
                .contains("line 2: #PBS " + directives.split(" / ", -1)[0])
                .hasLineCount(1);
    }

    @Test
    void theClustersRefusalNamesOnlyTheLineAtFault() {
        Result result = submit("\n\n#!/bin/sh\n#PBS -l walltime=60\n#PBS -l ncpus=2\n#PBS -l mem=700tb\n");
        assertThat(result.err()).endsWith("(line 6: #PBS -l mem=700tb)\n");
    }

    @Test
    void filesThatAreNotScriptsAreNamedForWhatTheyAre() {
        for (byte[] wide : List.of("date\n".getBytes(UTF_16), "date\n".getBytes(UTF_16LE))) {
            caller.stdin = wide;
            assertRefused(run("qsub"), 1, "UTF-16");
        }
        assertRefused(submit("\177ELF\2\1\1\0\0\0"), 1, "binary", "qsub -- PROGRAM");
        assertRefused(submit("#".repeat(Limits.SCRIPT_BYTES + 1)), 1, "limit of 16mb");
    }
}
