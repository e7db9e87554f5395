package symq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.cli.FakeCaller.Result;
import symq.model.JobId;
import symq.model.dependency.Dependency;
import symq.model.job.Job;
import symq.model.job.JobSpec;
import symq.model.state.State;

class AlterTest extends CommandFixture {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -l ncpus=2,mem=4gb,walltime=60  | -l ncpus=4           | -l ncpus=4,mem=4gb,walltime=60
            -l ncpus=2,mem=4gb,walltime=60  | -l walltime=90,cput=5 | -l ncpus=2,mem=4gb,walltime=90,cput=5
            -l ncpus=2,pmem=1gb             | -l ncpus=4           | -l ncpus=4,pmem=1gb
            -l ncpus=2,pmem=1gb             | -l pmem=2gb          | -l ncpus=2,pmem=2gb
            -l ngpus=1,gpu_model=a100,host=n1 | -l ngpus=2,mem=1gb | -l ngpus=2,gpu_model=a100,host=n1,mem=1gb
            -l ngpus=1,gpu_model=a100       | -l ngpus=0           | -N job
            -l ncpus=2,mem=4gb              | -l select=2:ncpus=8  | -l select=2:ncpus=8
            -l ncpus=2,mem=4gb              | -l nodes=2:ppn=2     | -l nodes=2:ppn=2,mem=4gb
            -l nodes=1:ppn=2                | -l ppn=4             | -l nodes=1:ppn=4
            -l nodes=2:ppn=2,mem=4gb        | -l mem=8gb           | -l nodes=2:ppn=2,mem=8gb
            -l select=2,place=scatter:excl  | -l select=2:ncpus=3  | -l select=2:ncpus=3,place=scatter:excl
            -l select=2:mem=1gb             | -l place=pack        | -l select=2:mem=1gb,place=pack
            -A a -P p -m e -p 5             | -P q -M ann -r n     | -A a -P q -m e -p 5 -M ann -r n
            -o a -e b -W umask=022          | -e c -j eo           | -o a -e c -j eo -W umask=022
            -o a -e b                       | -N fit -W umask=027  | -o a -e b -N fit -W umask=027
            -a 202801010000                 | -a 202901010000      | -a 202901010000
            -N job                          | -q short             | -q short
            -J 1-9%2                        | -t %5                | -J 1-9%5
            -t 1-9                          | -W max_run_subjobs=3 -o out | -t 1-9%3 -o out
            """)
    void anAlteredJobIsTheJobThatQsubWouldHaveMade(String before, String change, String after) {
        type("qsub -N job " + before + " -- date");
        assertThat(type("qalter " + change + " 1")).isEqualTo(SILENT);
        type("qsub -N job " + after + " -- date");

        assertThat(cluster.state().jobs()).hasSize(2).map(Job::spec).containsOnly(specOf(2));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            qalter 1                        | 2   | no option
            qalter -v A=1 1                 | 2   | -v (changing a job's variables)
            qalter -W block=true 1          | 2   | -W block cannot be altered
            qalter -W stagein=a@h:/b 1      | 2   | -W stagein cannot be altered
            qalter -W stageout= 1           | 2   | -W stageout cannot be altered
            qalter -t 1-5 2                 | 2   | indices cannot be altered
            qalter -h x 1                   | 2   | illegal -h
            qalter -W depend=beforeok:2 1   | 2   | before*
            qalter -o missing/out 1         | 1   | does not exist
            qalter -l waltime=5 1           | 187 | did you mean walltime?
            qalter -l ncpus=2 1             | 166 | several chunks
            qalter -t %2 1                  | 166 | 1.lab: max_run_subjobs is for arrays
            qalter -N x -h u -l select=99 1 | 188 | 1.lab
            qalter -N x 2[1]                | 168 | whole array
            qalter -N x 2[1-2]              | 168 | whole array
            qalter -W depend=afterok:2[1] 1 | 166 | circle
            qalter -W depend=after:1 1      | 166 | circle
            qalter -p 1 -l walltime=5 3     | 167 | while job running 3.lab: Priority
            qmove short 1                   | 188 | queue short allows 01:00:00
            qmove nowhere 1                 | 170 | the queues are
            qmove short@far 1               | 170 | cannot leave
            qmove short 3                   | 168 | cannot move
            qmove short                     | 2   | job id
            qrerun 1                        | 168 | not running
            qrerun 3                        | 190 | job is not rerunnable 3.lab
            qsig -s suspend 1               | 168 | not running
            qsig -s resume 3                | 168 | not suspended
            qsig -s suspend --rank 0 3      | 2   | whole job
            qdel -x 2[1]                    | 168 | whole array
            """)
    void aRefusalChangesNothing(String line, int status, String words) {
        type("qsub -l select=2,walltime=2:00:00 -- date");
        type("qsub -J 1-3 -W depend=afterok:1 -- date");
        type("qsub -r n -- date");
        cluster.start(3, "n1");
        List<Job> before = List.copyOf(cluster.state().jobs());

        Result result = type(line);

        assertThat(result.err()).contains(words);
        assertThat(result.status()).isEqualTo(status);
        assertThat(cluster.state().jobs()).containsExactlyElementsOf(before);
    }

    @Test
    void dependenciesAreReplacedAndThoseFromOtherJobsStay() {
        type("qsub -- date");
        type("qsub -- date");
        type("qsub -h -W depend=afterok:1,on:1 -- date");
        type("qsub -W depend=beforeany:3 -- date");

        assertThat(type("qalter -h n -W depend=afterany:2 3")).isEqualTo(SILENT);
        type("qdel 1 2");
        assertThat(cluster.job(3).waits().open())
                .containsExactly(new Dependency(Dependency.Kind.AFTERANY, JobId.of(4), 0));
        type("qdel 4");
        assertThat(cluster.job(3).wantsStart()).isTrue();

        assertThat(type("qalter -W depend=afterok:1 3").err()).contains("can never be met");
        assertThat(type("qalter -W depend=afterany:1 3")).isEqualTo(SILENT);
        assertThat(cluster.job(3).wantsStart()).isTrue();
    }

    @Test
    void anEmptyDependDropsThem() {
        type("qsub -- date");
        type("qsub -W depend=afterok:1 -- date");

        assertThat(type("qalter -W depend= 2")).isEqualTo(SILENT);
        assertThat(cluster.job(2).wantsStart()).isTrue();
        assertThat(specOf(2).depend().on()).isEmpty();
    }

    @Test
    void qdelHidesLiveAndFinishedJobs() {
        IntStream.range(0, 3).forEach(_ -> type("qsub -- date"));
        type("qdel 1 2");

        assertThat(type("qdel -x 1 3")).isEqualTo(SILENT);
        assertThat(IntStream.of(1, 2, 3)
                        .mapToObj(number -> cluster.finished(JobId.of(number)).orElseThrow()))
                .map(new State(cluster.state().snapshot())::hides)
                .containsExactly(true, false, true);
    }

    private JobSpec specOf(long number) {
        return cluster.state()
                .job(cluster.state().resolve(JobId.of(number)))
                .orElseThrow()
                .spec();
    }
}
