package symq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.cli.FakeCaller.Result;
import symq.model.JobId;
import symq.model.event.Event;
import symq.model.outcome.Cause;
import symq.model.outcome.Setback;
import symq.model.request.Request;

class WaitingTest extends CommandFixture {

    @Test
    void followShowsBothStreamsAsTheyGrow() {
        next(() -> {
            cluster.start(1, "n1");
            caller.create("date.o1", "one\n");
            caller.create("date.e1", "oops\n");
        });
        next(() -> {
            assertThat(caller.printed()).isEqualTo("one\n");
            caller.append("date.o1", "x".repeat(600_000));
            cluster.finish(1, 7, "");
        });
        assertThat(type("qsub --follow -- date")).isEqualTo(new Result(7, "one\n" + "x".repeat(600_000), "oops\n"));
    }

    @Test
    void followSkipsAnEarlierJobsOutputAndShowsARerun() {
        caller.terminal = true;
        caller.create("log", "stale\n");
        next(() -> cluster.start(1, "n1"));
        next(() -> caller.create("log", "first\n"));
        next(() -> {
            cluster.apply(new Event.Requeued(
                    cluster.job(1).attempt().id(), new Setback(new Cause.Reported("host lost"), true)));
            cluster.start(1, "n2");
        });
        next(() -> {
            caller.create("log", "second try\n");
            cluster.finish(1, 0, "");
        });
        assertThat(type("qsub --follow -j oe -o log -- date"))
                .isEqualTo(new Result(0, "first\nsecond try\n", "1.lab\n"));
    }

    @Test
    void aLongWaitRevivesTheDaemon() {
        next(() -> {
            cluster.start(1, "n1");
            cluster.prepared = false;
        });
        for (int poll = 0; poll < 100; poll++) {
            next(() -> {});
        }
        next(() -> cluster.finish(1, 0, ""));
        assertThat(type("qsub --follow -- date").status()).isZero();
        assertThat(cluster.prepared).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "271, deleted by bob, 143, was killed by signal 15: deleted by bob",
        "-29, '', 227, was killed at its walltime",
        "-1, no such program, 255, could not be started: no such program"
    })
    void anUnnaturalEndIsExplained(int status, String remark, int exit, String words) {
        next(() -> {
            cluster.start(1, "n1");
            caller.create("date.o1", "");
            caller.create("date.e1", "");
            cluster.finish(1, status, remark);
        });
        assertThat(type("qsub --follow -- date")).isEqualTo(new Result(exit, "", "qsub: job 1.lab " + words + "\n"));
    }

    @Test
    void blockPrintsTheIdFirstAndExitsThreeForAJobDeletedUnrun() {
        next(() -> {
            assertThat(caller.printed()).isEqualTo("1.lab\n");
            cluster.ask(new Request.Delete(List.of(JobId.of(1)), false));
        });
        Result result = type("qsub -W block=true -- date");
        assertThat(result.status()).isEqualTo(3);
        assertThat(result.err()).contains("deleted before it ran");
    }
}
