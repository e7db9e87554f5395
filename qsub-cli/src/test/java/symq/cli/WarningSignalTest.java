package symq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import symq.cli.FakeCaller.Result;
import symq.model.job.Recipients;
import symq.model.job.Signals;
import symq.model.job.WarningSignal;

/** The warning signal, as each front end reads it. */
class WarningSignalTest extends CommandFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PBS --signal USR1@120             | USR1@120 | Script
            PBS --signal=sigint@2:00          | INT@120  | Script
            PBS --signal 40                   | 40@60    | Script
            SBATCH --signal=USR2@90           | USR2@90  | Steps
            SBATCH --signal B:USR2@30         | USR2@30  | Script
            SBATCH --signal=R:10              | USR1@60  | Steps
            SBATCH --signal=rb:SIGTERM@65535  | TERM@65535 | Script
            $ -l s_rt=1:00:00                 | USR1@60  | All
            $ -l s_rt=3,h_rt=30               | USR1@27  | All
            """)
    void eachDialectAsksForIt(String directive, String shown, String recipients) {
        assertThat(submit("#" + directive + "\ntrue\n").status()).isZero();

        assertShows("Warning_Signal=" + shown);
        assertThat(cluster.job(1).spec().warningSignal().to().getClass().getSimpleName())
                .isEqualTo(recipients);
    }

    @ParameterizedTest
    @CsvSource({"workq,01:01:00", "short,01:00:00"})
    void aSoftLimitAloneGetsAMinuteMoreIfItsQueueAllows(String queue, String walltime) {
        assertThat(submit("#$ -l s_rt=1:00:00\ntrue\n", "-q", queue).status()).isZero();

        assertShows("walltime=" + walltime);
    }

    @Test
    void aSoftLimitThatIsNeverReachedWarnsOfNothing() {
        assertThat(submit("#$ -l s_rt=10,h_rt=5 -notify\ntrue\n").status()).isZero();

        assertShows("walltime=00:00:05; notify=True");
        assertThat(attributes()).doesNotContainKey("Warning_Signal");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "@10",
                "FOO@10",
                "0@5",
                "65@5",
                "USR1@x",
                "USR1@-1",
                "USR1@65536",
                "USR1@1:00",
                "X:USR1",
                "B:"
            })
    void sbatchRefusesWhatSlurmDoes(String value) {
        assertRefused(
                run("sbatch", "--signal=" + value, "--wrap", "true"),
                255,
                "sbatch: error: Invalid --signal specification");
    }

    @Test
    void qsubRefusesSlurmsPrefix() {
        assertRefused(submit("true\n", "--signal", "B:USR1@5"), 2, "expected SIGNAL@SECONDS");
    }

    @Test
    void itCanBeAlteredUntilTheJobStarts() {
        assertThat(submit("true\n").status()).isZero();
        assertThat(type("qalter --signal INT@5 1").status()).isZero();
        cluster.start(1, "n1");

        Result late = type("qalter --signal USR1@9 1");

        assertThat(late.err()).contains("Warning_Signal");
        assertShows("Warning_Signal=INT@5");
    }

    @ParameterizedTest
    @CsvSource({"600,90,510", "31,30,1", "30,30,15", "20,30,10", "60,0,60"})
    void aShortJobIsWarnedHalfWay(int walltime, int before, int due) {
        var warning = new WarningSignal(Signals.USR1, Duration.ofSeconds(before), Recipients.SCRIPT);

        assertThat(warning.dueAfter(Duration.ofSeconds(walltime))).hasSeconds(due);
    }

    @Test
    void aSignalAndItsRecipientsSurviveAsOneNumber() {
        var random = new Random(1);
        for (int i = 0; i < 1000; i++) {
            int signal = 1 + random.nextInt(Signals.HIGHEST);
            Recipients to = switch (i % 6) {
                case 0 -> Recipients.ALL;
                case 1 -> Recipients.SCRIPT;
                case 2 -> Recipients.STEPS;
                case 3 -> new Recipients.Step(i / 6 % 2 * Recipients.Step.HIGHEST);
                case 4 -> new Recipients.Step(random.nextInt(Recipients.Step.HIGHEST));
                default -> new Recipients.Rank(random.nextInt(1_000_000));
            };

            int addressed = Signals.addressed(signal, to);

            assertThat(Signals.number(addressed)).isEqualTo(signal);
            assertThat(Signals.recipients(addressed)).isEqualTo(to);
        }
    }
}
