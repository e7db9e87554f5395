package symq.cli;

import static org.assertj.core.api.Assertions.assertThat;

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
import symq.model.event.Event;
import symq.model.outcome.ExitStatus;
import symq.model.outcome.Outcome;
import symq.model.outcome.Usage;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;

/** Arrays and dependencies at the prompt. */
class ArraysTest extends CommandFixture {
    @Test
    void anArrayIsOneRowUntilItsTasksAreAskedFor() {
        assertThat(submit("true", "-J", "1-9:2%3").out()).isEqualTo("1[].lab\n");
        submit("true");
        assertThat(rows("qstat")).isEqualTo("1[] Q, 2 Q");
        run("1[1]", 0);
        start("1[3]");
        assertThat(type("qdel 1[6-8].lab").status()).isZero();
        assertThat(rows("qstat")).isEqualTo("1[] B, 2 Q");
        assertThat(rows("qstat -J")).isEqualTo("1[] B");
        assertThat(rows("qstat -t")).isEqualTo("1[] B, 1[1] X, 1[3] R, 1[5] Q, 1[7] X, 1[9] Q, 2 Q");
        assertThat(rows("qstat 1[2-5] 1[7].lab")).isEqualTo("1[3] R, 1[5] Q, 1[7] X");
        assertThat(attributes(1))
                .containsEntry("array_state_count", "Queued:2 Running:1 Exiting:0 Expired:2")
                .containsEntry("array_indices_submitted", "1-9:2")
                .containsEntry("array_indices_remaining", "5,9")
                .containsEntry("max_run_subjobs", "3");
        assertThat(type("qstat -f 1[3]").out()).contains("array_index = 3", "array_id = 1[].lab");

        assertThat(type("qdel 1").status()).isZero();
        assertThat(cluster.toldLocally).containsExactly(id("1[3]"));
        end("1[3]", 271);
        assertThat(rows("qstat -xJt")).isEqualTo("1[1] F, 1[3] F, 1[5] F, 1[7] F, 1[9] F");
        assertThat(attributes(1)).containsEntry("Exit_status", "1");
        assertThat(type("qstat 1[1]").status()).isEqualTo(35);
        assertThat(type("qstat -x 1[2]").status()).isEqualTo(153);
    }

    @Test
    void commandsTellTasksThatAreUnknownFinishedOrNotRunning() {
        submit("true", "-t", "1-4,8");
        run("1[1]", 0);
        run("1[2]", 0);
        start("1[3]");
        assertThat(Stream.of(
                                "qdel 1[5]",
                                "qdel 1[5-7]",
                                "qdel 1[1]",
                                "qdel 1[1-2]",
                                "qhold 1[4]",
                                "qhold 1[3-4]",
                                "qsig 1[4]",
                                "qsig 1[4-8]",
                                "qsig 1[]",
                                "qsig 1[1-8]",
                                "qdel 1[4-1]")
                        .map(line -> type(line).status()))
                .containsExactly(153, 153, 35, 35, 168, 168, 168, 168, 0, 0, 1);
        assertThat(cluster.state().job(id("1[3]")).orElseThrow().attempt().signals())
                .containsExactly(15, 15);
        type("qhold 1[]");
        assertThat(rows("qstat 1 1[3-4]")).isEqualTo("1[] H, 1[3] R, 1[4] H");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -J 3-4                         | /job.sh.o1.3
            -t 3                           | /job.sh.o1-3
            -t 3-4 -o log                  | /log-3
            -J 3-4 -o log                  | /log.3
            -J 3-4 -o a^array_index^b      | /a3b
            -t 3-4 -o a${PBS_ARRAYID}b     | /a3b
            -J 3-4 -o ./                   | /1[3].lab.OU
            -J 3-4 -o /dev/null            | :/dev/null
            """)
    void eachTaskHasItsOwnOutput(String options, String ending) {
        assertThat(submit("true", options.split(" ", -1)).err()).isEmpty();
        assertThat(type("qstat -fw 1[3]").out().lines().filter(line -> line.contains("Output_Path")))
                .singleElement()
                .asString()
                .endsWith(ending);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -J 1-5%0                | from 1
            -J 0-100000000          | limit is 100000000
            -J 1-5 --follow         | block=true
            -W max_run_subjobs=2    | add -J
            -W depend=afterok:      | id is missing
            -W depend=afterko:1     | did you mean afterok
            -W depend=on:x          | as in on:2
            -W depend=on:10001      | limit is 10000
            """)
    void badOptionsMakeNoJob(String options, String words) {
        assertRefused(submit("true", options.split(" ", -1)), 2, words);
    }

    /** Job 1 succeeds, 2 fails, 3 is deleted; of array 4, task 1 succeeds, 2 fails and 3 is deleted. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            after:1:2.lab                        | Q
            after:3                              | F
            afterok:1                            | Q
            afterok:1:2                          | F
            afterok:3                            | F
            afternotok:2                         | Q
            afternotok:1                         | F
            afternotok:3                         | F
            afterany:1:2:3:4                     | Q
            afterok:1,afternotok:2,umask=022     | Q
            after:4[]                            | Q
            afterok:4[]                          | F
            afternotok:4                         | Q
            afterok:4[1],afternotok:4[2].lab     | Q
            afterok:4[3]                         | F
            afterany:4[1-3:2]:4[1,2]             | Q
            afterokarray:4[]                     | F
            afterokarray:4[][1]                  | Q
            afterokarray:4[][2].lab              | F
            afternotokarray:4[].lab[1]           | Q
            afternotokarray:4[]                  | F
            afterstartarray:4[][2]               | Q
            afterstartarray:4[]                  | F
            afteranyarray:4[]                    | Q
            """)
    void aDependencyEndsTheSameWhetherItsTargetIsLiveOrFinished(String depend, String state) {
        IntStream.range(0, 3).forEach(_ -> submit("true"));
        submit("true", "-J", "1-3");
        assertThat(submit("true", "-W", "depend=" + depend).err()).isEmpty();
        assertThat(attributes(5)).containsEntry("job_state", "H").containsKey("depend");
        assertThat(attributes(5).get("comment")).startsWith("Job waits for ");

        run("1", 0);
        run("2", 1);
        run("4[1]", 0);
        run("4[2]", 1);
        type("qdel 3 4[3]");
        assertThat(submit("true", "-W", "depend=" + depend).err()).isEmpty();

        assertThat(rows("qstat -x 5 6")).isEqualTo("5 %s, 6 %s".formatted(state, state));
        if (state.equals("F")) {
            assertThat(List.of(attributes(5).get("comment"), attributes(6).get("comment")))
                    .allMatch(comment -> comment.contains("can never be met"));
        }
    }

    @Test
    void aJobWaitsForAsManyBeforesAsItExpects() {
        submit("true", "-W", "depend=on:2");
        assertThat(submit("true", "-W", "depend=beforeok:1,afterok:1").err()).contains("circle");
        submit("true", "-W", "depend=beforeok:1");
        run("2", 0);
        assertThat(attributes(1).get("comment")).contains("1 more job");
        submit("true", "-W", "depend=before:1");
        assertThat(submit("true", "-W", "depend=beforeany:1").err()).contains("on:COUNT");
        assertThat(attributes(1)).containsEntry("job_state", "H").containsEntry("depend", "on:2,after:3.lab");
        start("3");
        assertThat(rows("qstat")).isEqualTo("1 Q, 3 R");
    }

    @Test
    void theFirstOfARunoneSetToStartEndsTheRest() {
        submit("true");
        submit("true", "-W", "depend=runone:1");
        submit("true", "-W", "depend=runone:1");
        submit("true", "-W", "depend=runone:3");
        type("qdel 1");
        assertThat(rows("qstat")).isEqualTo("2 Q, 3 Q, 4 Q");
        start("2");
        submit("true", "-W", "depend=runone:2");
        assertThat(rows("qstat")).isEqualTo("2 R");
    }

    @Test
    void deletingAJobWithItsDependentIsNoError() {
        submit("true");
        submit("true", "-W", "depend=afterok:1");
        Result both = type("qdel 1 2");
        assertThat(both.err()).isEmpty();
        assertThat(rows("qstat -x")).isEqualTo("1 F, 2 F");
    }

    @Test
    void aHeldTaskIsToldToReleaseItsArray() {
        submit("true", "-h", "-J", "1-3");

        assertThat(type("qstat --why 1[2]").out()).contains("change: qrls 1[].lab\n");
    }

    @Test
    void aBegunArraysCommentSaysWhyItsNextTaskWaits() {
        submit("true", "-J", "1-2");
        start("1[1]");
        assertThat(type("qstat -fw 1[]").out()).contains("0 of 2 tasks have ended; the next waits: ");

        start("1[2]");
        assertThat(type("qstat -fw 1[]").out()).contains("0 of 2 tasks have ended\n");
    }

    @Test
    void nothingMayDependOnARecurringJob() {
        submit("true", "--cron", "@daily");

        assertThat(type("qstat -f 1").out()).contains("estimated.start_time");
        assertThat(submit("true", "-W", "depend=afterok:1").err()).contains("names a recurring job");
        assertThat(rows("qstat")).isEqualTo("1 W");
    }

    private String rows(String command) {
        return type(command)
                .out()
                .lines()
                .skip(2)
                .map(line -> line.split(" +", -1))
                .map(cells -> cells[0].replace(".lab", "") + " " + cells[4])
                .collect(Collectors.joining(", "));
    }

    private static JobId id(String text) {
        return JobId.parse(text).orElseThrow();
    }

    private void start(String job) {
        var slice = new Slice(0, "n1", "n1", List.of(0), Amounts.NONE, List.of(), false);
        cluster.apply(new Event.Started(new AttemptId(id(job), 1), List.of(slice), "n1"));
    }

    private void end(String job, int status) {
        cluster.apply(new Event.Finished(id(job), new Outcome(ExitStatus.ending(status), Usage.NONE, List.of())));
    }

    private void run(String job, int status) {
        start(job);
        end(job, status);
    }
}
