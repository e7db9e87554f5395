package symq.handler.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import symq.handler.Terms;
import symq.model.job.Attempt;
import symq.model.job.Dialect;
import symq.model.job.Output;
import symq.model.job.Recipients;
import symq.model.job.Signals;
import symq.model.job.WarningSignal;
import symq.model.outcome.PartEnd;

/** A grace, and a loan of processors. A test that gives an hour fails if anything waits for it. */
class MakingWayTest extends RealJobs {
    private static final Duration HOUR = Duration.ofHours(1);
    private static final Duration MOMENT = Duration.ofMillis(500);
    private static final WarningSignal WARNING =
            new WarningSignal(Signals.USR1, Duration.ofMinutes(1), Recipients.SCRIPT);

    /** It tells of each signal, and only SIGKILL or SIGUSR2 ends it. */
    private static final String STUBBORN = """
            trap 'echo USR1' USR1; trap 'echo TERM' TERM; trap 'exit 0' USR2
            mkfifo idle; exec 9<>idle; echo $$ >pids
            while :; do read -t 0.02 -u 9; done
            """;

    @Test
    void aJobIsWarnedThenToldWhyAndKilledWithNoHandler() {
        output = output.withJoin(Output.Join.INTO_STDOUT);
        killDelay = HOUR;
        more = job -> {
            job.warningSignal = WARNING;
            job.dialect = Dialect.SLURM;
        };
        begin(STUBBORN);

        workplace.beginGrace(FIRST, MOMENT);
        awaitLines("out", 1);
        workplace.close();
        await(() -> survivors("pids").isEmpty());
        reopen();

        assertWarnedAndEndedWith(256 + 9);
        assertThat(read("out"))
                .matches("USR1\nslurmstepd.* JOB 1 ON .* CANCELLED AT .* DUE TO PREEMPTION \\*\\*\\*\nTERM\n");
    }

    @Test
    void aNewHandlerNeitherRepeatsNorExtendsTheGrace() {
        begin(STUBBORN);

        workplace.beginGrace(FIRST, Duration.ofSeconds(1));
        awaitLines("out", 1);
        reopen();
        workplace.beginGrace(FIRST, HOUR);

        assertWarnedAndEndedWith(256 + 9);
        assertThat(read("out")).isEqualTo("TERM\n");
    }

    @Test
    void theWalltimesWarningMayComeBeforeThatOfTheGrace() {
        more = job -> job.warningSignal = WARNING;
        begin(STUBBORN);

        workplace.holdTo(FIRST, new Terms(HOUR, null, Duration.ZERO, Terms.Pause.NONE));
        awaitLines("out", 1);
        workplace.beginGrace(FIRST, HOUR);
        awaitLines("out", 2);
        workplace.signal(FIRST, List.of(Signals.USR2));

        assertWarnedAndEndedWith(0);
        assertThat(read("out")).isEqualTo("USR1\nUSR1\n");
    }

    @Test
    void theWalltimesWarningNeverComesAfterIt() {
        more = job -> job.warningSignal = WARNING;
        begin(STUBBORN);

        workplace.beginGrace(FIRST, HOUR);
        awaitLines("out", 1);
        workplace.holdTo(FIRST, new Terms(HOUR, null, Duration.ZERO, Terms.Pause.NONE));
        workplace.kill(FIRST, MOMENT, Attempt.Cause.DELETED);

        awaitEnd(FIRST);
        assertThat(read("out")).isEqualTo("USR1\nTERM\n");
    }

    @Test
    void anOrderToKillEndsNoLaterThanTheGrace() {
        more = job -> job.warningSignal = WARNING;
        begin(STUBBORN);

        workplace.beginGrace(FIRST, MOMENT);
        workplace.kill(FIRST, HOUR, Attempt.Cause.DELETED);

        assertWarnedAndEndedWith(256 + 9);
    }

    @Test
    void aProgramKeepsTheGraceWhenItsShellDiesOfTheSignal() {
        begin("""
                (trap 'sleep 2.5; echo saved; exit' TERM; echo $$ >pids; sleep 600 & wait) &
                wait""");

        workplace.beginGrace(FIRST, HOUR);

        assertWarnedAndEndedWith(256 + 15);
        assertThat(read("out")).isEqualTo("saved\n");
    }

    @Test
    void whatAWarnedScriptLeavesBehindGoesAsUsual() {
        more = job -> job.warningSignal = WARNING;
        begin("trap 'exit 0' USR1; sleep 600 & echo $! >pids; wait");

        workplace.beginGrace(FIRST, HOUR);

        assertWarnedAndEndedWith(0);
        assertThat(survivors("pids")).isEmpty();
    }

    @Test
    void aScriptThatHasEndedByItselfIsNotWarned() {
        more = job -> job.warningSignal = WARNING;
        begin("trap '' TERM; sleep 600 & echo $$ >pids");
        await(() -> survivors("pids").isEmpty());

        workplace.beginGrace(FIRST, Duration.ZERO);

        var end = (PartEnd.Exited) awaitEnd(FIRST);
        assertThat(end.status()).isZero();
        assertThat(end.warned()).isFalse();
    }

    @Test
    void aGraceReachesAJobInItsFirstMoment() {
        start(FIRST, bash("exec sleep 600"));
        workplace.beginGrace(FIRST, HOUR);

        assertWarnedAndEndedWith(256 + 15);
    }

    @ParameterizedTest
    @EnumSource(names = {"SUSPENDED", "LENDING"})
    void aSuspendedJobRunsAgainForItsGrace(Terms.Pause pause) {
        more = job -> job.warningSignal = WARNING;
        begin("trap 'kill $!; exit 3' USR1; sleep 600 & echo $$ >pids; wait");
        pause(pause);
        await(this::allAreStopped);

        workplace.beginGrace(FIRST, HOUR);

        assertWarnedAndEndedWith(3);
    }

    @Test
    void aLoanStopsEveryProcessWithNoNoticeAndOutlivesTheHandler() throws IOException {
        killDelay = HOUR;
        more = job -> job.notified = true;
        begin("setsid sh -c 'until [ -e go ]; do sleep 0.01; done' & printf '%s\\n' $$ $! >pids; wait");

        pause(Terms.Pause.LENDING);
        await(this::isLending);
        assertThat(allAreStopped()).isTrue();
        reopen();
        assertThat(isLending()).isTrue();

        pause(Terms.Pause.NONE);
        assertThat(isLending()).isFalse();
        pause(Terms.Pause.LENDING);
        await(this::isLending);
        assertThat(allAreStopped()).isTrue();

        Files.createFile(home.resolve("go"));
        pause(Terms.Pause.NONE);
        assertThat(status(awaitEnd(FIRST))).isZero();
    }

    private void begin(String script) {
        start(FIRST, bash(script));
        awaitLines("pids", 1);
    }

    /** A shell that is stopped within vfork waits in the kernel. */
    private boolean allAreStopped() {
        return read("pids")
                .lines()
                .allMatch(pid -> read("/proc/" + pid + "/stat").matches("(?s).*\\) [TD] .*"));
    }

    private void assertWarnedAndEndedWith(int status) {
        PartEnd end = awaitEnd(FIRST);
        assertThat(status(end)).isEqualTo(status);
        assertThat(((PartEnd.Exited) end).warned()).isTrue();
    }
}
