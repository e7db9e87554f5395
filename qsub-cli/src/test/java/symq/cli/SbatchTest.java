package symq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.cli.FakeCaller.Result;
import symq.model.JobId;
import symq.model.job.Dialect;
import symq.model.job.Job;
import symq.model.job.Output;
import symq.model.payload.Payload;
import symq.spool.store.SpoolException;

class SbatchTest extends SlurmFixture {
    @Test
    void printsOnlyWhatSlurmDoesAndKeepsNotesWithTheJob() {
        assertThat(type("sbatch --hint=nomultithread -k --wrap=true"))
                .isEqualTo(new Result(0, "Submitted batch job 1\n", ""));
        assertThat(live("1").spec().origin().warnings())
                .containsExactly("--hint=nomultithread has no effect here", "--no-kill has no effect here");
        assertThat(type("sbatch --parsable -M lab --wrap=true").out()).isEqualTo("2;lab\n");
        assertThat(type("sbatch -Q --wrap=true")).isEqualTo(SILENT);
        assertThat(live(Long.toString(sbatch("-N2 -n1"))).spec().origin().warnings())
                .containsExactly("can't run 1 processes on 2 nodes, setting nnodes to 1");
    }

    @Test
    void theCommandLineBeatsVariablesWhichBeatTheScript() {
        caller.create("job.sh", "#!/bin/sh\n#SBATCH -J script -A script -t 5 --mem=1G\n");
        caller.environment.put("SBATCH_JOB_NAME", "variable");
        caller.environment.put("SBATCH_ACCOUNT", "variable");
        type("sbatch --job-n typed --mem-per-cpu=2G job.sh -J argument");
        assertShows("Job_Name=typed; Account_Name=variable; walltime=00:05:00; mem=2gb");
        assertThat(((Payload.Script) cluster.lastPayload.program()).arguments()).containsExactly("-J", "argument");
    }

    @Test
    void pbsLinesCountWhereThereAreNoOthers() {
        caller.create("pbs.sh", "#!/bin/sh\n#PBS -N old -l ncpus=3\n");
        caller.create("both.sh", "#!/bin/sh\n#PBS -N old\n#SBATCH -c 2\n");
        type("sbatch pbs.sh");
        assertShows("Job_Name=old; ncpus=3");
        assertThat(live("1").spec().dialect()).isEqualTo(Dialect.SLURM);
        type("sbatch --ignore-pbs pbs.sh");
        assertShows("Job_Name=pbs.sh; ncpus=1");
        type("sbatch both.sh");
        assertShows("Job_Name=both.sh; ncpus=2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -N2 -G3                         | select=1:ncpus=1:ngpus=2+1:ncpus=1:ngpus=1
            -G4 -n2                         | nodect=2; ngpus=4
            -G2 --cpus-per-gpu=3            | ncpus=6; ngpus=2
            --gres=gpu:2 --mem-per-gpu=3G   | mem=6gb
            -N2 --gres=gpu:2 --ntasks-per-gpu=2 | ncpus=8; nodect=2
            -n4 --ntasks-per-gpu=2          | ncpus=4; ngpus=2
            -G2 --gpus-per-task=1           | ncpus=2; ngpus=2
            --gres=gpu:2 --gpus-per-task=1  | ngpus=2
            -n2 --tres-per-task=cpu=2,gres/gpu:a100=1 | ncpus=4; ngpus=2
            -n20 -O                         | ncpus=1; nodect=1
            --mincpus=3                     | ncpus=3
            -N2 -w n2                       | select=1:ncpus=1:host=n2+1:ncpus=1
            --mem=0                         | mem=16gb; ncpus=1
            -t 2- --gres=gpu=2              | walltime=48:00:00; ngpus=2
            --exclusive=user -C= --nice     | Priority=-100; ncpus=1
            --comment=why --wckey=key       | Submit_comment=why; wckey=key
            """)
    void optionsGiveTheirEquivalents(String options, String expected) {
        sbatch(options.replace("-C=", "--constraint="));
        assertShows(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            --tme=5        | 255 | sbatch: unrecognized option '--tme=5'; did you mean --time?
            --mai=a        | 255 | sbatch: option '--mai=a' is ambiguous; possibilities: '--mail-type' '--mail-user'
            --deadline=now | 255 | sbatch: error: --deadline is not supported
            -t 1h          | 255 | sbatch: error: Invalid --time specification: '1h': expected M,
            -n x           | 1   | sbatch: error: Invalid numeric value "x" for --ntasks.
            -a 5-1         | 1   | sbatch: error: Batch job submission failed: Invalid job array specification: '5-1'
            -a 0-4000001   | 1   | Invalid job array specification: '0-4000001': an array's limit is 4000001 tasks
            -p gpu         | 1   | submission failed: Invalid partition name specified: gpu; the queues are
            -p short -t 99 | 1   | exceeds some limit): the time limit is 01:39:00, but partition short allows
            -c 99          | 1   | submission failed: Requested node configuration is not available:
            -w n9          | 1   | submission failed: Invalid node name specified
            -d afterok:7   | 1   | submission failed: Job dependency problem
            --gres=fpga    | 1   | sbatch: error: Invalid generic resource (gres) specification: fpga
            """)
    void refusalsOpenWithSlurmsWords(String options, int status, String words) {
        assertRefused(type("sbatch --wrap=true " + options), status, words);
    }

    @Test
    void anOutageIsToldInSlurmsWords() {
        cluster.writeFailure = new SpoolException("the disk is full");
        assertRefused(
                type("sbatch --wrap=true"),
                1,
                "Batch job submission failed: Unable to contact slurm controller (the disk is full)");
    }

    @Test
    void aNodeFileIsReadAsPeopleSaveIt() {
        caller.create("wide", "n\0" + "1\0");
        assertRefused(type("sbatch -F wide --wrap=true"), 255, "UTF-16");
        caller.create("nodes", "\uFEFF# ours\r\n\r\nn1\t\r\nn2\r\n");
        sbatch("-F nodes");
        assertThat(live("1").spec().resources().confinement().hosts()).containsExactly("n1", "n2");
    }

    @Test
    void aTrialSubmitsNothing() {
        assertThat(type("sbatch --test-only -c2 --wrap=true").err())
                .startsWith("sbatch: Job 1 to start at 2027-03-02T09:05:00 using 2 processors");
        assertRefused(type("sbatch --test-only -c99 --wrap=true"), 1, "node configuration is not available");
    }

    @Test
    void fileNamesHaveEveryPattern() {
        run("sbatch", "-J", "a b", "-a", "3,5", "-o", "new/%x/%j_%4A_%3a_%N_%2t_%s_%z_%%_$USER", "--wrap=true");
        start("1[3]");
        Job task = live("1[3]");
        assertThat(Output.expand(task.output().stdout(), task.id(), "lab"))
                .isEqualTo("/work/proj/new/a b/2_0001_003_n1_00_batch_%z_%_$USER");
        assertThat(type("qstat").out()).contains(" a_b ");
    }

    @Test
    void waitGivesAnArraysHighestStatus() {
        next(() -> List.of(2, 7, 0)
                .forEach(status -> runToEnd("1[" + dueTasks("1[]").getFirst() + "]", status)));
        assertThat(type("sbatch -W -a 1-3 --wrap=true").status()).isEqualTo(7);
    }

    @Property(seed = "1", tries = 50)
    void everyTaskHasANumberOfItsOwnThatFindsIt(
            @ForAll @Size(min = 1, max = 12) Set<@IntRange(max = 30) Integer> indices) {
        long array = sbatch("-a " + indices.stream().map(String::valueOf).collect(Collectors.joining(",")));
        long next = sbatch("");
        assertThat(next).isEqualTo(array + indices.size());
        var numbers = new HashSet<Long>();
        for (int index : dueTasks(array + "[]")) {
            String id = JobId.of(array).task(index).toString();
            long number = live(id).number();
            assertThat(number).isBetween(array, next - 1);
            assertThat(numbers.add(number)).isTrue();
            String expected = "Job Id: " + (number == array ? array + "[]" : id) + ".lab";
            assertThat(type("qstat -f " + number).out()).startsWith(expected);
            runToEnd(id, 0);
            assertThat(type("qstat -xf " + number).out()).startsWith(expected);
        }
        if (indices.size() > 1) {
            assertThat(type("qstat -xf " + (array + 1)).out()).contains("array_id = " + array + "[].lab");
        }
    }

    @ParameterizedTest
    @CsvSource({"--gres=gpu:1", "-c 8", "-n 4", "-t 1:00:00", "-p gpu", "-J fit", "-a 1-9", "-d afterok:1", "-C ib"})
    void aHabitAtQsubIsPointedToSbatch(String options) {
        assertRefused(submit("date\n", options.split(" ", -1)), 2, "use sbatch");
        assertRefused(submit("#PBS " + options.replace("-C ib", "--mem=1G") + "\ndate\n"), 2, "use sbatch", "line 1");
    }
}
