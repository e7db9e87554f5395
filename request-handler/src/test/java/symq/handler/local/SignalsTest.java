package symq.handler.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.handler.HandlerFixtures;
import symq.handler.Terms;
import symq.model.job.Attempt;
import symq.model.job.Dialect;
import symq.model.job.Output;
import symq.model.job.Recipients;
import symq.model.job.Signals;
import symq.model.job.WarningSignal;
import symq.model.orders.Orders;
import symq.model.outcome.ExitStatus;
import symq.model.outcome.PartEnd;

/** What a job hears before and at its end. */
class SignalsTest extends RealJobs {
    private static final Duration HOUR = Duration.ofHours(1);
    private static final String NOTICE =
            "slurmstepd-H: error: \\*\\*\\* JOB 1 ON H CANCELLED AT \\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d%s \\*\\*\\*\n"
                    .replace("H", HandlerFixtures.HOST);

    /** It and its child each tell of SIGUSR1 and SIGUSR2, and end at the second. */
    private static final String LISTENERS = """
            listen() {
                trap "echo $1 USR1" USR1; trap "echo $1 USR2; exit" USR2; echo up >>ups
                while :; do read -t 0.02 -u 9; done
            }
            mkfifo idle; exec 9<>idle
            listen child & listen script
            """;

    @Test
    void theWarningFollowsTheWalltimeAndComesOnceToTheScriptAlone() {
        startWarned(Recipients.SCRIPT);

        workplace.holdTo(FIRST, new Terms(HOUR, null, Duration.ZERO, Terms.Pause.NONE));
        awaitLines("out", 1);
        workplace.holdTo(FIRST, new Terms(HOUR, null, Duration.ofMillis(1), Terms.Pause.NONE));

        assertThat(linesAtTheEnd()).containsExactlyInAnyOrder("script USR1", "script USR2", "child USR2");
    }

    @Test
    void theWarningWaitsWhileTheJobIsSuspended() {
        startWarned(Recipients.SCRIPT);

        workplace.holdTo(FIRST, new Terms(HOUR, null, Duration.ZERO, Terms.Pause.SUSPENDED));
        workplace.holdTo(FIRST, new Terms(HOUR, null, HOUR, Terms.Pause.SUSPENDED));
        workplace.holdTo(FIRST, new Terms(HOUR, null, HOUR, Terms.Pause.NONE));

        assertThat(linesAtTheEnd()).containsExactlyInAnyOrder("script USR2", "child USR2");
    }

    @Test
    void aWarningForStepsSparesTheScript() {
        startWarned(Recipients.STEPS);

        workplace.holdTo(FIRST, new Terms(HOUR, null, Duration.ZERO, Terms.Pause.NONE));

        assertThat(linesAtTheEnd()).containsExactlyInAnyOrder("script USR2", "child USR2");
    }

    @Test
    void aJobShorterThanItsWarningGetsItHalfWayWithNoHandler() {
        resources = resources.withWalltime(Duration.ofSeconds(4));
        more = job -> job.warningSignal = new WarningSignal(Signals.USR1, Duration.ofSeconds(30), Recipients.SCRIPT);
        start(FIRST, bash("trap 'echo warned; kill $!; exit 7' USR1; sleep 600 & wait"));
        workplace.close();
        awaitLines("out", 1);
        reopen();

        var end = (PartEnd.Exited) awaitEnd(FIRST);
        assertThat(end.status()).isEqualTo(7);
        assertThat(end.usage().walltime()).isGreaterThanOrEqualTo(Duration.ofSeconds(2));
    }

    @Test
    void aNotifiedJobHearsOfItsSuspensionAndOfItsEnd() {
        killDelay = HOUR;
        more = job -> job.notified = true;
        start(FIRST, bash(LISTENERS));
        awaitLines("ups", 2);

        workplace.holdTo(FIRST, new Terms(null, null, null, Terms.Pause.SUSPENDED));
        awaitLines("out", 2);
        workplace.kill(FIRST, HOUR, Attempt.Cause.DELETED);

        awaitEnd(FIRST);
        assertThat(read("out").lines())
                .containsExactlyInAnyOrder("script USR1", "child USR1", "script USR2", "child USR2");
        assertThat(read("err")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"DELETED,''", "RERUN,' DUE TO JOB REQUEUE'", "HOST_LOST,' DUE TO NODE FAILURE'"})
    void aSlurmJobIsToldWhyBeforeItGetsItsSignals(Attempt.Cause cause, String words) {
        output = output.withJoin(Output.Join.INTO_STDOUT);
        more = job -> job.dialect = Dialect.SLURM;
        start(FIRST, bash("trap 'echo TERM; exit' TERM; sleep 600 & echo up; wait"));
        awaitLines("out", 1);

        workplace.kill(FIRST, HOUR, cause);

        awaitEnd(FIRST);
        assertThat(read("out")).matches("up\n" + NOTICE.formatted(words) + "TERM\n");
    }

    @Test
    void aSlurmJobHearsOfItsTimeLimitInSlurmsWordsAlone() {
        resources = resources.withWalltime(HOUR);
        more = job -> job.dialect = Dialect.SLURM;
        start(FIRST, bash("echo up; exec sleep 600"));
        awaitLines("out", 1);

        workplace.holdTo(FIRST, new Terms(Duration.ZERO, null, null, Terms.Pause.NONE));

        assertThat(status(awaitEnd(FIRST))).isEqualTo(ExitStatus.OVER_WALLTIME);
        assertThat(read("err")).matches(NOTICE.formatted(" DUE TO TIME LIMIT"));
    }

    @Test
    void theCommandThatAsksForARerunOutlivesTheOrderToEnd() {
        start(FIRST, bash("""
                trap : TERM; trap 'echo >seen' USR1
                echo 'echo up; until [ -s seen ]; do sleep 0.01; done' >scontrol
                sh ./scontrol & wait $!; wait $!; echo "status $?\""""));
        awaitLines("out", 1);

        workplace.kill(FIRST, Duration.ofSeconds(2), Attempt.Cause.RERUN);
        // The shepherd takes messages in order, so this one shows that it has had the first.
        workplace.signal(FIRST, List.of(Signals.addressed(Signals.USR1, Recipients.SCRIPT)));

        awaitEnd(FIRST);
        assertThat(read("out")).isEqualTo("up\nstatus 0\n");
    }

    @Test
    void otherHostsCountTheTimeSinceTheyReservedLessSuspensions() {
        Orders.Order held = order(FIRST);
        var suspended = new Orders.Order(
                FIRST,
                "any",
                held.intent(),
                owner,
                held.spec(),
                held.payload(),
                held.slices(),
                List.of(),
                "ann",
                null,
                null,
                null,
                false);
        var time = new ReservedTime();

        time.update(List.of(held), 100);
        time.update(List.of(suspended), 130);
        time.update(List.of(held), 900);
        assertThat(time.of(FIRST, 905)).isEqualTo(Duration.ofNanos(35));

        time.update(List.of(), 910);
        assertThat(time.of(FIRST, 920)).isZero();
    }

    private void startWarned(Recipients to) {
        resources = resources.withWalltime(HOUR);
        more = job -> job.warningSignal = new WarningSignal(Signals.USR1, Duration.ofMinutes(1), to);
        start(FIRST, bash(LISTENERS));
        awaitLines("ups", 2);
    }

    private List<String> linesAtTheEnd() {
        workplace.signal(FIRST, List.of(Signals.USR2));
        awaitEnd(FIRST);
        return read("out").lines().toList();
    }
}
