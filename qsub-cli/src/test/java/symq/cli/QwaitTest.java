package symq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import symq.cli.FakeCaller.Result;
import symq.model.AttemptId;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.event.Event;
import symq.model.host.Report;
import symq.model.outcome.Usage;
import symq.model.request.Request;

/** {@code qwait} and {@code qpeek}. */
class QwaitTest extends CommandFixture {

    private void runToEnd(long job, int status) {
        cluster.start(job, "n1");
        cluster.finish(job, status, "");
    }

    @BeforeEach
    void submitThree() {
        IntStream.range(0, 3).forEach(_ -> type("qsub -- date"));
    }

    @Test
    void waitsForAllAndExitsAsTheFirstNamedThatFailed() {
        runToEnd(1, 0);
        next(() -> runToEnd(2, 4));
        next(() -> runToEnd(3, 271));
        assertThat(type("qwait 1 3 2 3"))
                .isEqualTo(new Result(
                        143, "", "qwait: job 3.lab was killed by signal 15\nqwait: job 2.lab ended with status 4\n"));
        assertThat(type("qwait 1")).isEqualTo(new Result(0, "", ""));
        assertThat(type("qwait -q 2")).isEqualTo(new Result(4, "", ""));
    }

    @Test
    void aTerminalGetsABarThatIsRubbedOut() {
        type("qsub -J 1-3 -- date");
        caller.terminal = true;
        JobId array = JobId.of(4).array();
        next(() -> cluster.start(1, "n1"));
        next(() -> cluster.apply(new Event.TasksDropped(array, Indices.parse("1-2"), "ann")));
        next(() -> cluster.finish(1, 0, ""));
        next(() -> cluster.ask(new Request.Delete(List.of(array), false)));
        Result result = type("qwait 1 4[]");
        assertThat(result.err().split("\r", -1))
                .containsExactly(
                        "",
                        "[........................] 0/4 ended, 0 running, 00:00:00",
                        "[........................] 0/4 ended, 1 running, 00:00:00",
                        "[############............] 2/4 ended, 2 failed, 1 running, 00:00:00",
                        "[##################......] 3/4 ended, 2 failed, 0 running, 00:00:00",
                        " ".repeat(67),
                        "qwait: job 4[].lab was deleted before it ran: all its tasks were deleted\n");
        assertThat(result.status()).isEqualTo(3);
        assertThat(type("qwait 4[2-3]").err()).contains("4[2].lab was deleted", "4[3].lab was deleted");
    }

    @Test
    void givesUpOrRefusesWithoutWaiting() {
        assertThat(type("qwait --timeout 0 1 2"))
                .isEqualTo(new Result(124, "", "qwait: timed out waiting for 1.lab and 1 more\n"));
        assertThat(type("qwait 1 9")).isEqualTo(new Result(153, "", "qwait: Unknown Job Id 9.lab\n"));
        assertThat(type("qwait --timeout soon 1").status()).isEqualTo(2);
        type("qsub -J 1-200000 -- date");
        assertThat(type("qwait 4[1-200000]").err()).contains("the limit is 100000 jobs");
    }

    @Test
    void peekShowsOnlyWhatThisJobWrote() {
        caller.create("date.o1", "an earlier job's\n");
        assertThat(type("qpeek 1")).isEqualTo(new Result(0, "", "qpeek: job 1.lab has not started; -f waits for it\n"));
        AttemptId attempt = cluster.start(1, "n1");
        caller.create("date.o1", "out\n");
        caller.create("date.e1", "err\n");
        cluster.setReport("n1", new Report.Item(attempt, new Report.Running(7, Usage.NONE)));
        assertThat(type("qpeek 1")).isEqualTo(new Result(0, "out\n", "err\n"));
        assertThat(type("qpeek -o 1")).isEqualTo(new Result(0, "out\n", ""));
        assertThat(type("qpeek -e 1")).isEqualTo(new Result(0, "err\n", ""));
        next(() -> {
            caller.append("date.o1", "more\n");
            cluster.finish(1, 6, "");
        });
        assertThat(type("qpeek -f 1")).isEqualTo(new Result(6, "out\nmore\n", "err\n"));
        assertThat(type("qpeek -f 1")).isEqualTo(new Result(6, "out\nmore\n", "err\n"));
        assertThat(type("qpeek 1").status()).isZero();
    }

    @Test
    void followingSaysSoIfTheOutputNeverShowsOnThisHost() {
        next(() -> runToEnd(4, 0));
        assertThat(type("qsub --follow -j oe -- date"))
                .isEqualTo(new Result(
                        0,
                        "",
                        "qsub: cannot read /work/proj/date.o4: this host has no such file; the job's host is n1\n"));
    }

    @Test
    void peekSaysWhyThereIsNothingToShow() {
        runToEnd(1, 0);
        assertThat(type("qpeek -o 1"))
                .isEqualTo(new Result(
                        1,
                        "",
                        "qpeek: cannot read /work/proj/date.o1: this host has no such file; the job's host is n1\n"));
        type("qsub -J 5-6 -- date");
        assertThat(type("qpeek 4").err()).contains("name a task, such as '4[5]'");
        next(() -> cluster.apply(new Event.TasksDropped(JobId.of(4).array(), Indices.of(5), "ann")));
        assertThat(type("qpeek -f 4[5]").status()).isEqualTo(3);
    }
}
