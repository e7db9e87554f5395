package symq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.cli.FakeCaller.Result;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.User;
import symq.model.event.Event;
import symq.model.job.Job;
import symq.model.outcome.Cause;
import symq.model.outcome.ExitStatus;
import symq.model.outcome.Outcome;
import symq.model.outcome.Usage;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;

/** {@code qstat --ended}, {@code --failed}, and what {@code qwait} says of failures. */
class FailedWorkTest extends CommandFixture {
    private static final User BOB = new User(1001, "bob");

    @Test
    void anArrayIsListedAsItsTasksWithHowEachEnded() {
        type("qsub -N fit -l walltime=600 -J 1-7 -- date");
        runToEnd("1[1]", 0);
        runToEnd("1[2]", 3);
        runToEnd("1[3]", ExitStatus.OVER_MEMORY, new Cause.Reported("used 5gb\033[2J"));
        runToEnd("1[4]", ExitStatus.OVER_WALLTIME);
        start("1[5]");
        type("qdel 1[6]");

        assertThat(type("qstat --ended 1"))
                .isEqualTo(new Result(0, """
                Job id   Name User Ending        Host Run time Ended       Reason
                -------- ---- ---- ------------- ---- -------- ----------- ------
                1[1].lab fit  ann  ok            n1   00:01:40 03-02 09:05
                1[2].lab fit  ann  failed (3)    n1   00:01:40 03-02 09:05
                1[3].lab fit  ann  out of memory n1   00:01:40 03-02 09:05 used 5gb\\x1b[2J
                1[4].lab fit  ann  out of time   n1   00:01:40 03-02 09:05 killed for passing its walltime of 00:10:00
                1[6].lab fit  ann  deleted       --         -- 03-02 09:05 deleted before it started
                """, "qstat: 1[].lab: 2 of 7 tasks have not ended\n"));
        assertThat(type("qstat --ended").out())
                .isEqualTo(type("qstat --ended 1[]").out());
        assertThat(ids("qstat --failed 1[]")).isEqualTo("1[2] 1[3] 1[4]");
        assertThat(ids("qstat --ended 1[4-7] 1[1]")).isEqualTo("1[1] 1[4] 1[6]");
        assertThat(ids("qselect --failed 1[3-7]")).isEqualTo("1[3] 1[4]");
        assertThat(ids("qselect --failed -J")).isEmpty();

        type("qdel 1[7]");
        end("1[5]", 0);
        assertThat(ids("qstat --ended")).isEqualTo("1[1] 1[2] 1[3] 1[4] 1[5] 1[6] 1[7]");
        assertThat(ids("qselect --failed -J")).isEqualTo("1[]");
        assertThat(ids("qstat --failed -Jt")).isEqualTo("1[2] 1[3] 1[4]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0   | ok
            137 | failed (137)
            267 | killed (SEGV)
            -1  | could not start
            -4  | lost
            -27 | out of memory
            -28 | out of CPU time
            -29 | out of time
            -40 | too many processes
            -41 | stage-out failed
            -42 | out of GPU memory
            """)
    void eachEndingHasItsWordInJsonToo(int status, String word) {
        type("qsub -- date");
        runToEnd("1", status);

        assertThat(type("qstat --ended -F json").out())
                .contains("\"ending\":\"" + word + '"', "\"Exit_status\":" + status);
        assertThat(ids("qselect --failed")).isEqualTo(status == 0 ? "" : "1");
    }

    @Test
    void aJobThatHasUsedItsRunsIsNotSaidToHaveBeenKilled() {
        type("qsub -l walltime=600 --continue 1 -- date");
        runToEnd("1", ExitStatus.OVER_WALLTIME, new Cause.NoContinuationsLeft());

        assertThat(type("qstat --failed").out() + type("qwait 1").err())
                .contains("out of time", "did not finish: its time was up, and --continue allows no more runs")
                .doesNotContain("killed");
    }

    @Test
    void slurmsOptionBesideAgainIsAnsweredWithQsubsForm() {
        assertThat(type("qsub --again 1 --mem=400M").err()).contains("qsub's form is -l mem=");
    }

    @Test
    void whatWasDeletedHasNotFailedButWhatLostItsDependencyHas() {
        type("qsub -- date");
        type("qsub -W depend=afterok:1 -J 1-3 -- date");
        type("qsub -- date");
        runToEnd("1", 271, new Cause.Deleted("ann"));
        type("qdel 3");

        assertThat(type("qstat --ended").out().lines().skip(2))
                .satisfiesExactly(
                        row -> assertThat(row).matches("1.lab .* deleted +n1 .* deleted by ann"),
                        row -> assertThat(row).matches("2\\[].lab .* not run .* can never be met.*"),
                        row -> assertThat(row).matches("3.lab .* deleted +-- .*"));
        assertThat(ids("qselect --failed")).isEqualTo("2[]");
    }

    @Test
    void failuresCombineWithOtherSelectionsAndGoBackAWeek() {
        type("qsub -N old -- date");
        runToEnd("1", 1);
        cluster.now = cluster.now.plus(Duration.ofDays(8));
        type("qsub -q short -l walltime=60 -N new -- date");
        runToEnd("2", 1);
        submitAs(BOB, cluster.finished(JobId.of(1)).orElseThrow());
        runToEnd("3", 1);
        type("qsub -- date");

        assertThat(ids("qstat --failed")).isEqualTo("2 3");
        assertThat(ids("qstat --failed -x")).isEqualTo("1 2 3");
        assertThat(ids("qstat --failed --since 9d -u ann")).isEqualTo("1 2");
        assertThat(ids("qstat --failed 1 short")).isEqualTo("1 2");
        assertThat(ids("qselect --failed -x -N old -u bob")).isEqualTo("3");
        assertThat(ids("qselect --failed -x -q workq -s F")).isEqualTo("1 3");
        assertThat(type("qstat --failed -s 2").out()).contains("Job run at");
        assertThat(type("qstat --ended 4")).isEqualTo(new Result(0, "", "qstat: job 4.lab has not ended\n"));
        assertThat(type("qselect --failed 9 2"))
                .isEqualTo(new Result(153, "2.lab\n", "qselect: Unknown Job Id 9.lab\n"));
        assertThat(Stream.of(
                                "qstat --since 1d",
                                "qselect --since 1d",
                                "qstat --ended --since soon",
                                "qstat --failed -r",
                                "qselect 2")
                        .map(line -> type(line).status()))
                .containsOnly(2);
    }

    @Test
    void aHugeArrayThatWasDeletedIsNotSpeltOut() {
        type("qsub -J 1-5000000 -- date");
        runToEnd("1[1]", 2);
        type("qdel 1[]");

        assertThat(ids("qstat --ended")).isEqualTo("1[1]");
        assertThat(type("qstat --ended 1").err()).contains("4999999 tasks that were deleted");
        assertThat(ids("qstat --ended 1[4-5]")).isEqualTo("1[4] 1[5]");
        assertThat(type("qselect --failed")).isEqualTo(new Result(0, "1[1].lab\n", ""));
    }

    @Test
    void qwaitNamesTheTasksThatFailedByHowTheyDid() {
        type("qsub -J 1-60 -- date");
        IntStream.rangeClosed(1, 60)
                .forEach(index -> runToEnd(
                        "1[" + index + "]",
                        index == 1
                                ? 267
                                : index <= 4 || index == 7 ? ExitStatus.OVER_MEMORY : index > 9 ? index % 2 : 0));

        assertThat(type("qwait 1").err().lines().skip(1))
                .containsExactly(
                        "qwait:   failed (1): tasks 11,13,15,17,19,21,23,25,27,29,31,33,35,37,39,41,43,45,47,49 and 5 more",
                        "qwait:   out of memory: tasks 2-4,7",
                        "qwait:   killed (SEGV): task 1",
                        "qwait:   qstat --failed '1[]' says more, and qsub --again '1[]' runs them again");
    }

    @Test
    void qwaitWithNoIdWaitsForOnesOwnJobsAndForThoseThatComeMeanwhile() {
        assertThat(type("qwait")).isEqualTo(SILENT);
        type("qsub --cron @daily -- date");
        type("qsub -- date");
        Job template = cluster.job(1);
        caller.environment.put("PBS_JOBID", "2.lab");
        submitAs(BOB, cluster.job(2));
        type("qsub -h -- date");
        next(() -> cluster.apply(new Event.HoldsChanged(JobId.of(4), List.of(), "ann")));
        next(() -> {
            submitAs(FakeCaller.ANN, cluster.job(2));
            submitAs(FakeCaller.ANN, cluster.job(2));
            runToEnd("4", 0);
            runToEnd("6", 6);
        });
        next(() -> {
            // A firing has its template's payload.
            cluster.apply(new Event.Submitted(
                    JobId.of(7), FakeCaller.ANN, cluster.job(2).spec(), template.payload(), false));
            runToEnd("5", 5);
        });

        assertThat(type("qwait")).isEqualTo(new Result(5, "", """
                qwait: job 4.lab is held, so this waits for a qrls or qdel too
                qwait: job 5.lab ended with status 5
                qwait: job 6.lab ended with status 6
                """));
        assertThat(cluster.whileWaiting).isEmpty();
    }

    @Test
    void qwaitWithNoIdCountsOnlyTheFailuresOfTheWorkInHand() {
        type("qsub -- date");
        runToEnd("1", 1);
        assertThat(type("qwait").status()).isEqualTo(1);
        cluster.now = cluster.now.plusSeconds(61);
        assertThat(type("qwait")).isEqualTo(SILENT);

        IntStream.range(0, 3).forEach(_ -> type("qsub -- date"));
        runToEnd("2", 2);
        type("qdel 3");
        cluster.now = cluster.now.plus(Duration.ofHours(5));
        assertThat(type("qwait -q --timeout 0").status()).isEqualTo(124);
        next(() -> runToEnd("4", 0));
        assertThat(type("qwait")).isEqualTo(new Result(2, "", "qwait: job 2.lab ended with status 2\n"));
    }

    @Test
    void qwaitInAJobLeavesOutThoseThatWaitForThatJob() {
        type("qsub -- date");
        type("qsub -W depend=afterok:1 -- date");
        type("qsub -W depend=afterany:2 -- date");
        start("1");
        caller.environment.put("PBS_JOBID", "1.lab");

        assertThat(type("qwait --timeout 0")).isEqualTo(SILENT);
    }

    /** The first word of each row, without the site's name. */
    private String ids(String command) {
        return type(command)
                .out()
                .lines()
                .filter(line -> Character.isDigit(line.charAt(0)))
                .map(line -> line.substring(0, line.indexOf(".lab")))
                .collect(Collectors.joining(" "));
    }

    private void submitAs(User owner, Job like) {
        JobId id = JobId.of(cluster.state().nextJobNumber());
        cluster.apply(new Event.Submitted(id, owner, like.spec(), like.payload(), false));
    }

    private void start(String job) {
        var slice = new Slice(0, "n1", "n1", List.of(0), Amounts.NONE, List.of(), false);
        cluster.apply(new Event.Started(new AttemptId(JobId.parse(job).orElseThrow(), 1), List.of(slice), "n1"));
    }

    private void end(String job, int status, Cause... causes) {
        var usage = new Usage(Duration.ofSeconds(100), Duration.ZERO, 0, 0);
        cluster.apply(new Event.Finished(
                JobId.parse(job).orElseThrow(), new Outcome(ExitStatus.ending(status), usage, List.of(causes))));
    }

    private void runToEnd(String job, int status, Cause... causes) {
        start(job);
        end(job, status, causes);
    }
}
