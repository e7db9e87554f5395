package symq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.cli.FakeCaller.Result;
import symq.model.host.Report;
import symq.model.job.ArraySpec;
import symq.model.job.Attempt;
import symq.model.job.Hold;
import symq.model.outcome.Usage;

class ScontrolTest extends SlurmFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -t 10                   | TimeLimit=+5 name=b           | walltime=00:15:00; Job_Name=b
            -t 10                   | timelimit-=5 Nice=7           | walltime=00:05:00; Priority=-7
            -t 10                   | Part=short Requeue=0          | queue=short; Rerunable=False
            -t 10                   | Priority=0 Comment=why        | Hold_Types=u; Submit_comment=why
            -c2 --mem=1G -G1        | NumCPUs=4                     | ncpus=4; mem=1gb; ngpus=1
            -c2 --mem-per-cpu=1G    | CPUsPerTask=3                 | ncpus=3; mem=3gb
            -c2 --mem-per-cpu=1G    | MinMemoryNode=512             | ncpus=2; mem=512mb
            -n4 -c2 --gres=gpu:1    | NumNodes=2                    | ncpus=8; nodect=2; ngpus=2
            -n2 --gpus-per-task=1   | NumTasks=3                    | ncpus=3; ngpus=3
            -c2 -w n1               | Gres=gpu:2 ReqNodeList=n2     | select=1:ncpus=2:ngpus=2:host=n2
            """)
    void updateChangesWhatItNamesAndNoMore(String options, String keys, String expected) {
        sbatch(options);
        assertThat(type("scontrol update JobId=1 " + keys)).isEqualTo(SILENT);
        assertShows(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            update JobId=1 Colour=red     | Update of this parameter is not supported: Colour=red
            update JobId=1 red            | Invalid input: red
            update JobId=1                | No changes specified
            update JobId=1 TimeLimit=x    | scontrol: error: Invalid TimeLimit value
            update JobId=1 Partition=x    | Invalid partition name specified for job 1
            update JobId=1 Dependency=x   | Job dependency problem for job 1
            update JobId=2 NumCPUs=2      | Job is no longer pending execution for job 2
            update JobId=9 Name=a         | Invalid job id specified for job 9
            hold 3                        | Job has already finished for job 3
            requeue 1                     | Job is pending execution for job 1
            requeuehold 2                 | Requested operation is presently disabled for job 2
            resume 2                      | Job is not suspended for job 2
            release                       | too few arguments for keyword:release
            update NodeName=n1 State=drain | You must specify a reason
            """)
    void aRefusalIsInSlurmsWordsAndChangesNothing(String words, String opening) {
        sbatch("");
        sbatch("--no-requeue");
        sbatch("");
        start("2");
        runToEnd("3", 0);
        var before = cluster.state().snapshot().jobs();
        Result result = type("scontrol " + words);
        assertThat(result.err()).startsWith(opening);
        assertThat(result.status()).isEqualTo(1);
        assertThat(cluster.state().snapshot().jobs()).isEqualTo(before);
    }

    @Test
    void tasksAreHeldAndReleasedSinglyOrTogether() {
        sbatch("-a 1-4 -H");
        assertThat(type("scontrol release 1_[2-3]")).isEqualTo(SILENT);
        assertThat(dueTasks("1[]")).containsExactly(2, 3);
        assertThat(live("1[4]").holds()).containsExactly(Hold.USER);

        // The second task's own number.
        type("scontrol hold 3");
        assertThat(dueTasks("1[]")).containsExactly(3);
        type("scontrol update JobId=1 Name=b");
        assertThat(dueTasks("1[]")).containsExactly(3);
        type("scontrol release name=b");
        assertThat(dueTasks("1[]")).containsExactly(1, 2, 3, 4);
    }

    @Test
    void aTaskIsRequeuedAndHeldAlone() {
        sbatch("-a 1-3%2");
        start("1[1]");
        assertThat(type("scontrol requeuehold 1_1")).isEqualTo(SILENT);
        assertThat(live("1[1]").attempt().stop().cause()).isEqualTo(Attempt.Cause.RERUN);
        assertThat(live("1[1]").holds()).containsExactly(Hold.USER);
        assertThat(live("1[]").holds()).isEmpty();

        type("scontrol update job 1 ArrayTaskThrottle=0");
        assertThat(((ArraySpec) live("1[]").kind()).most()).isNull();
    }

    @Test
    void aRunningJobTakesANameAndAComment() {
        sbatch("");
        start("1");
        assertThat(type("scontrol update JobId=1 JobName=b Comment=halfway")).isEqualTo(SILENT);
        assertShows("Job_Name=b; Submit_comment=halfway");
    }

    @Test
    void anArraysLimitReachesItsRunningTasksAndItsWaitingTasksChangeTogether() {
        sbatch("-a 1-3 -t 30");
        start("1[1]");
        assertThat(type("scontrol update JobId=1 TimeLimit=20")).isEqualTo(SILENT);
        assertThat(type("scontrol update JobId=1_[2-3] TimeLimit=-5")).isEqualTo(SILENT);
        assertThat(type("scontrol update JobId=1_2 TimeLimit=1").status()).isEqualTo(1);
        assertThat(Stream.of("1[1]", "1[2]", "1[3]")
                        .map(id -> live(id).spec().resources().walltime().toMinutes()))
                .containsExactly(20L, 15L, 15L);
    }

    @Test
    void aWaitingTaskShowsItsOwnFile() {
        sbatch("-a 1-3 -o log-%a");
        assertThat(type("scontrol show job 1_2").out()).containsPattern("StdOut=\\S*/log-2\n");
    }

    @Test
    void aSuspensionIsNoTimeUsedAndPutsOffTheEnd() {
        sbatch("-t 60");
        start("1");
        for (String verb : List.of("suspend", "resume", "suspend", "resume")) {
            cluster.now = cluster.now.plusSeconds(300);
            assertThat(type("scontrol " + verb + " 1")).isEqualTo(SILENT);
        }
        cluster.now = cluster.now.plusSeconds(60);
        var used = new Usage(Duration.ofMinutes(11), Duration.ZERO, 0, 0);
        cluster.setReport("n1", new Report.Item(live("1").attempt().id(), new Report.Running(7, used)));
        assertThat(type("squeue -h -o %M,%L,%e").out()).isEqualTo("11:00,49:00,2027-03-02T10:15:00\n");
    }

    @Test
    void topGoesAheadOfItsOwnersOthers() {
        sbatch("--priority=5");
        sbatch("");
        type("scontrol top 2");
        assertShows("Priority=6");
    }

    @Test
    void nodesAreDrainedAndResumed() {
        assertThat(type("scontrol update NodeName=n[1-2] State=DRAIN Reason=fan"))
                .isEqualTo(SILENT);
        type("scontrol update nodename=n2 state=resume");
        assertThat(cluster.state().hosts()).extracting(host -> host.offline()).containsExactly("fan", null);
    }
}
