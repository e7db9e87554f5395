package symq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.cli.FakeCaller.Result;
import symq.cli.wording.DependWords;
import symq.model.JobId;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.payload.Payload;
import symq.model.resource.Resources;
import symq.model.state.State;

class SlurmScriptsTest extends CommandFixture {
    private Result sbatch(String directives, String... options) {
        return submit("#!/bin/bash\n#SBATCH " + directives.replace(" / ", "\n#SBATCH ") + "\ndate\n", options);
    }

    private JobSpec accepted(String directives, String... options) {
        JobId next = JobId.of(cluster.state().nextJobNumber());
        assertThat(sbatch(directives, options).err()).isEmpty();
        State state = cluster.state();
        return state.job(state.resolve(next)).orElseThrow().spec();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -J fit -A lab -p short -t 30           | Job_Name=fit; Account_Name=lab; queue=short; walltime=00:30:00
            --job-name a / --job-name="b" # c      | Job_Name=b
            -Jfit -Hc2                             | Job_Name=fit; Hold_Types=u; ncpus=2
            —time = 1:30                           | walltime=00:02:00
            –-time=2-3 / -job-name=x               | walltime=51:00:00; Job_Name=x
            --mem=2048 / -c 4                      | mem=2gb; ncpus=4; nodect=1
            -n 3 --mem-per-cpu=1G -c2              | mem=6gb; ncpus=6; nodect=3; place=free
            -N 2 --tasks-per-node=4 --mem=3G       | mem=6gb; ncpus=8; nodect=2; place=scatter
            -N 1-2 -n 6 --ntasks-per-node=3        | ncpus=6; nodect=2
            -N 1-4 -n 12                           | ncpus=12; nodect=2
            -N 1-4 -n 4 -c 2                       | ncpus=8; nodect=1
            -n 8 --mem=4G                          | mem=4gb; nodect=1
            -n 12 --mem=4G                         | mem=8gb; ncpus=12; nodect=2
            -N 2 -n 1                              | nodect=1
            --gres=gpu                             | ngpus=1
            -N2 --gres=gpu:a100:2                  | ngpus=4
            --gpus-per-node=1 --gpus-per-task=1    | ngpus=1
            -N2 -G 2                               | ngpus=2; nodect=2
            -n3 --gpus-per-task=1                  | ngpus=3; nodect=3
            --exclusive                            | place=scatter:exclhost
            --no-requeue --nice=5                  | Rerunable=False; Priority=-5
            --mail-type=BEGIN, END --mail-user=a@b | Mail_Points=be; Mail_Users=a@b
            --mail-type=begin --mail-type=fail --mail-type=none | Mail_Points=abf
            """)
    void optionsGiveTheirEquivalents(String directives, String expected) {
        accepted(directives);
        assertShows(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --tme=5                         | 2   | did you mean --time
            hetjob                          | 2   | stray word
            -J -n 2                         | 2   | --job-name needs a value
            --time=1h                       | 2   | illegal --time value
            --time=999999999-0              | 2   | 36500 days
            -n $N                           | 2   | illegal --ntasks value
            -N 2-1                          | 2   | backwards
            -N1 -n4 --ntasks-per-node=2     | 2   | need 2
            --mem=1G --mem-per-cpu=1G       | 1   | mutually exclusive
            --mem=1G,ncpus=2                | 2   | illegal --mem value
            --gres=scratch:10G              | 187 | Unknown resource: scratch
            -N2 --gpus=1                    | 2   | must have one
            --gres=gpu:1 --gpus-per-task=2  | 2   | does not agree with --gres=gpu:1
            -d afterok:1?afterok:2,3        | 2   | cannot be mixed
            -d afterok:7                    | 153 | Unknown Job Id
            --begin=2027-02-30              | 2   | illegal --begin value
            -p gpu                          | 170 | Unknown queue
            -N 2 / -c 64                    | 188 | line 3: #SBATCH -c 64
            """)
    void anythingElseIsRefusedByNameWithItsLine(String directives, int status, String words) {
        assertRefused(
                sbatch(directives),
                status,
                words,
                "line 2: #SBATCH " + directives.split(" / ", -1)[0]);
    }

    @Test
    void filesDirectoryAndEnvironmentFollowSlurmsRules() {
        caller.environment.put("MINE", "1");
        assertThat(accepted("-t 0").output())
                .extracting(Output::stdout, Output::join, Output::umask)
                .containsExactly("/work/proj/slurm-" + Output.JOB_NUMBER + ".out", Output.Join.INTO_STDOUT, 0022);
        assertThat(cluster.lastPayload.directory()).isEqualTo("/work/proj");
        assertThat(cluster.lastPayload.variables()).containsEntry("MINE", "1");

        Output named = accepted(
                        "-D /home/ann -o %x:%u-%j%%.o -e %A.%a -a 1-7:2%2 --export=A=1", "-N", "fit", "-v", "B=2")
                .output();
        assertThat(Stream.of(named.stdoutTarget(), named.stderrTarget())
                        .map(path -> Output.expand(path, JobId.of(2).task(3), "lab")))
                .containsExactly("/home/ann/fit:ann-2%.o", "/home/ann/2.3");
        assertThat(cluster.lastPayload.variables())
                .containsAllEntriesOf(
                        Map.of("A", "1", "B", "2", "SLURM_ARRAY_TASK_COUNT", "4", "SLURM_ARRAY_TASK_MAX", "7"))
                .doesNotContainKey("MINE");
    }

    @Test
    void dependenciesNameJobsArraysTasksAndNamesakes() {
        accepted("-J a");
        accepted("-J b -a 1-3");
        assertThat(accepted("-J a -d afterok:1:2_3,2,singleton").depend().on())
                .extracting(dependency -> DependWords.of(dependency, "lab"))
                .containsExactlyInAnyOrder("afterok:1.lab", "afterok:2[3].lab", "afterany:2[].lab", "afterany:1.lab");
    }

    @ParameterizedTest
    @CsvSource({
        "now+90, 2027-03-02T09:06:30Z",
        "now+2hours, 2027-03-02T11:05:00Z",
        "8:00, 2027-03-03T08:00:00Z",
        "noon, 2027-03-02T12:00:00Z",
        "tomorrow, 2027-03-03T00:00:00Z",
        "2027-04-01T12:34, 2027-04-01T12:34:00Z"
    })
    void begin(String text, Instant expected) {
        assertThat(accepted("--begin=" + text).demand().notBefore()).isEqualTo(expected);
    }

    @Test
    void theCommandLineWinsAndArgumentsMayFollow() {
        assertThat(accepted("-c 2 --mem=1G", "-l", "ncpus=3").resources())
                .extracting(Resources::processors, Resources::memoryBytes)
                .containsExactly(3L, 1L << 30);
        type("qsub job.sh a -b");
        assertThat(((Payload.Script) cluster.lastPayload.program()).arguments()).containsExactly("a", "-b");
    }

    @Test
    void aJobDoesNotHandItsOwnVariablesToTheNext() {
        caller.environment.putAll(Map.of("SYMQ_DIALECT", "slurm", "SLURM_ARRAY_TASK_ID", "3", "MINE", "1"));
        type("qsub -- date");
        assertThat(cluster.lastPayload.variables())
                .containsKey("MINE")
                .doesNotContainKeys("SYMQ_DIALECT", "SLURM_ARRAY_TASK_ID");
    }

    @Test
    void countsAreEchoedOnlyIfTheScriptNamesThem() {
        sbatch("-N 1");
        assertThat(cluster.lastPayload.variables())
                .doesNotContainKeys("SLURM_NTASKS", "SLURM_NTASKS_PER_NODE", "SLURM_CPUS_PER_TASK");
        sbatch("--ntasks-per-node=2 -c 1");
        assertThat(cluster.lastPayload.variables())
                .containsEntry("SLURM_NTASKS_PER_NODE", "2")
                .containsEntry("SLURM_CPUS_PER_TASK", "1");
    }

    @Property(seed = "1", tries = 100, edgeCases = EdgeCasesMode.NONE)
    void everyFormOfATimeMeansItsUnits(
            @ForAll @IntRange(max = 40) int d,
            @ForAll @IntRange(min = 1, max = 99) int h,
            @ForAll @IntRange(min = 1, max = 99) int m,
            @ForAll @IntRange(max = 99) int s) {
        Map.of(
                        "" + m,
                        m * 60,
                        m + ":" + s,
                        m * 60 + s,
                        h + ":" + m + ":" + s,
                        (h * 60 + m) * 60 + s,
                        d + "-" + h,
                        (d * 24 + h) * 3600,
                        d + "-" + h + ":" + m,
                        ((d * 24 + h) * 60 + m) * 60,
                        d + "-" + h + ":" + m + ":" + s,
                        ((d * 24 + h) * 60 + m) * 60 + s)
                .forEach((text, seconds) -> assertThat(
                                accepted("-t " + text).resources().walltime())
                        .hasMinutes(Math.ceilDiv(seconds, 60)));
    }

    @Property(seed = "1", tries = 100)
    void everyTaskGetsItsCpusAndEveryNodeAnEvenShare(
            @ForAll @IntRange(min = 1, max = 2) int nodes,
            @ForAll @IntRange(min = 2, max = 4) int tasks,
            @ForAll @IntRange(min = 1, max = 2) int cpus) {
        Resources asked =
                accepted("-N%d -n%d -c%d".formatted(nodes, tasks, cpus)).resources();
        assertThat(asked.chunkCount()).isEqualTo(nodes);
        assertThat(asked.processors()).isEqualTo((long) tasks * cpus);
        assertThat(asked.chunks()).allSatisfy(chunk -> {
            assertThat(chunk.mpiProcesses()).isBetween(tasks / nodes, Math.ceilDiv(tasks, nodes));
            assertThat(chunk.processors()).isEqualTo(chunk.mpiProcesses() * cpus);
            assertThat(chunk.ompThreads()).isEqualTo(cpus);
        });
    }

    @Property(seed = "1", tries = 500)
    void anyDirectiveMakesAJobOrIsRefusedWithItsLine(@ForAll("directives") String directive) {
        Result result = sbatch(directive);
        assertThat(result.status() == 0 ? result.out() : result.err())
                .containsPattern("^\\d+(\\[])?\\.lab\n$|line 2: ");
    }

    @Provide
    Arbitrary<String> directives() {
        var names = Arbitraries.of(
                "-N -n -c -t -a -d -o -b -G -w --mem= --gres= --export= --nice= --mail-type= -".split(" ", -1));
        var pieces = Arbitraries.of("0 1 2 999999 99999999999 - : , % = _ + . gpu now G j".split(" ", -1));
        return Combinators.combine(names, pieces.list().ofMinSize(1).ofMaxSize(3))
                .as((name, value) -> name + String.join("", value))
                .list()
                .ofMinSize(1)
                .ofMaxSize(2)
                .map(options -> String.join(" ", options));
    }
}
