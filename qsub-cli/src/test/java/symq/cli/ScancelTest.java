package symq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.cli.FakeCaller.Result;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.User;
import symq.model.event.Event;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.Recipients;
import symq.model.job.Signals;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Usage;
import symq.model.request.Request;
import symq.model.text.OsText;
import symq.spool.store.SpoolException;

class ScancelTest extends CommandFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1                        | 1
            1,3 2                    | 1 2 3
            --me                     | 1 2 3
            -u ann -t R              | 1
            --state=pending          | 2 3
            -n fit                   | 1 2
            --jobname=fit 2 3        | 2
            -p short                 | 2
            -A ocean                 | 2
            -A ann                   | 1 3
            -q normal -n fit         | 1
            --wckey k                | 2
            -w n[1-2]                | 1
            -w n2                    | ''
            -R R1                    | ''
            -M all -H --ctld -f 1    | 1
            -s KILL 1                | 1
            -b 2                     | 2
            """)
    void idsAndFiltersChooseTheJobs(String options, String cancelled) {
        sbatch("-J fit");
        sbatch("-J fit -p short -A ocean -q high --wckey k");
        assertThat(submit("true\n").status()).isZero();
        cluster.start(1, "n1");

        assertQuiet("scancel " + options);

        assertThat(LongStream.rangeClosed(1, 3)
                        .filter(this::isCancelled)
                        .mapToObj(Long::toString)
                        .collect(Collectors.joining(" ")))
                .isEqualTo(cancelled);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -s USR1 1         | 10 | Steps[]
            -s sigusr2 -b 1   | 12 | Script[]
            -s 15 -f -b 1     | 15 | All[]
            -b 1              | 9  | Script[]
            -s INT 1.batch    | 2  | Script[]
            -s INT -b 1.3     | 2  | Step[number=3]
            """)
    void aSignalReachesThoseThatWereMeant(String options, int signal, String recipients) {
        sbatch("");
        cluster.start(1, "n1");

        assertQuiet("scancel " + options);

        int sent = cluster.job(1).attempt().signals().getFirst();
        assertThat(Signals.number(sent)).isEqualTo(signal);
        assertThat(Signals.recipients(sent)).hasToString(recipients);
        assertThat(isCancelled(1)).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -s USR1       | 1   | scancel: error: No job identification provided
            1 abc         | 1   | scancel: error: Invalid job id abc
            0             | 1   | scancel: error: Invalid job id 0
            -s FOO 1      | 1   | Unknown job signal: FOO
            -t FOO        | 1   | Invalid job state specified: FOO
            -u no-such-one | 1  | scancel: error: Invalid user name: no-such-one
            -M far 1      | 1   | scancel: error: No cluster 'far' known by database.
            -w /absent    | 1   | scancel: error: cannot read the hosts in /absent
            -s USR1 99    | 1   | scancel: error: Kill job error on job id 99: Invalid job id specified
            -n x 99_3     | 1   | scancel: error: Kill job error on job id 99_3: Invalid job id specified
            99.0          | 1   | scancel: error: Kill job error on job step id 99.0: Invalid job id specified
            1.4           | 225 | scancel: error: Kill job error on job step id 1: Invalid job id specified
            -s USR1 2     | 228 | scancel: error: Kill job error on job id 2: Job can not be altered now
            -v 99         | 0   | scancel: Terminating job 99
            """)
    void errorsAreSlurms(String options, int status, String opening) {
        sbatch("");
        sbatch("-H");
        cluster.start(1, "n1");

        Result result = type("scancel " + options);

        assertThat(result.err()).startsWith(opening);
        assertThat(result.status()).isEqualTo(status);
        assertThat(isCancelled(1) || isCancelled(2)).isFalse();
    }

    @Test
    void tasksGoByIndexRangeOrTheirOwnNumber() {
        sbatch("-a 1-20");

        assertQuiet("scancel 1_3 1_[5-7,9] 1_50 11");

        assertThat(cluster.state()
                        .job(JobId.of(1).array())
                        .orElseThrow()
                        .progress()
                        .unstarted()
                        .lowest(6))
                .containsExactly(1, 2, 4, 8, 11, 12);
    }

    @Test
    void thousandsOfJobsAndAMillionTasksAreOneRequest() {
        LongStream.range(0, 2000).forEach(_ -> sbatch(""));
        sbatch("-a 1-1000000");
        cluster.requests.clear();

        assertQuiet("scancel --me");

        assertThat(cluster.requests).singleElement().isInstanceOf(Request.Delete.class);
        assertThat(cluster.state().jobs()).isEmpty();
    }

    @Test
    void anotherUsersJobIsLeftAlone() {
        sbatch("");
        Job mine = cluster.job(1);
        var bob = new User(4242, "bob", List.of());
        cluster.apply(new Event.Submitted(JobId.of(2), bob, mine.spec(), mine.payload(), false));
        cluster.start(2, "n1");
        cluster.sender = new User(4343, "eve", List.of());

        Result result = type("scancel -u bob");

        assertThat(result.err()).startsWith("scancel: error: Kill job error on job id 2: Access/permission denied");
        assertThat(result.status()).isEqualTo(210);
        assertThat(cluster.toldLocally).isEmpty();
    }

    @Test
    void aJobOnItsWayBackToTheQueueIsCancelledAndOneThatHasEndedIsNot() {
        sbatch("");
        sbatch("");
        AttemptId requeued = cluster.start(1, "n1");
        AttemptId ended = cluster.start(2, "n1");
        cluster.apply(
                new Event.Stopped(requeued, new Attempt.Stop(Attempt.Cause.RERUN, "ann")),
                new Event.PartEnded(ended, "n1", new PartEnd.Exited(0, Usage.NONE, 1, null)));

        assertQuiet("scancel 1 2");

        assertThat(List.of(isCancelled(1), isCancelled(2))).containsExactly(true, false);
    }

    @Test
    void aSignalWaitsForAJobThatIsAboutToStart() {
        sbatch("");
        next(() -> cluster.start(1, "n1"));

        assertQuiet("scancel -b -s USR1 1");

        assertThat(cluster.job(1).attempt().signals()).containsExactly(Signals.addressed(10, Recipients.SCRIPT));
    }

    @Test
    void itAsksUntilItHasAnAnswer() {
        sbatch("-J a");
        sbatch("-J b");
        sbatch("-J c");
        caller.stdin = OsText.encode("what\nn\nYes\n");

        Result result = type("scancel -i --me");

        assertThat(result.out())
                .isEqualTo(Stream.of("1 name=a", "1 name=a", "2 name=b", "3 name=c")
                        .map(job -> "Cancel job_id=" + job + " partition=workq [y/n]? ")
                        .collect(Collectors.joining()));
        assertThat(List.of(isCancelled(1), isCancelled(2), isCancelled(3))).containsExactly(false, true, false);
    }

    @Test
    void variablesStandForOptions() {
        sbatch("-J a");
        sbatch("-J b");
        caller.environment.put("SCANCEL_NAME", "b");
        caller.environment.put("SCANCEL_VERBOSE", "true");

        assertThat(type("scancel").err()).isEqualTo("scancel: Terminating job 2\n");
        assertThat(List.of(isCancelled(1), isCancelled(2))).containsExactly(false, true);
    }

    @Test
    void aJobOnThisHostIsStoppedEvenIfTheSpoolIsFull() {
        sbatch("");
        cluster.start(1, "n1");
        cluster.writeFailure = new SpoolException("No space left on device");

        Result result = type("scancel 1");

        assertThat(result.err()).contains("job 1 was told to stop", "No space left on device");
        assertThat(result.status()).isEqualTo(1);
    }

    private void sbatch(String options) {
        assertThat(type(("sbatch --wrap true " + options).strip()).status()).isZero();
    }

    private void assertQuiet(String line) {
        Result result = type(line);
        assertThat(result.err() + result.out()).isEmpty();
        assertThat(result.status()).isZero();
    }

    private boolean isCancelled(long number) {
        return cluster.state()
                .job(JobId.of(number))
                .map(job -> job.attempt() != null
                        && job.attempt().stop() != null
                        && job.attempt().stop().cause() == Attempt.Cause.DELETED)
                .orElse(true);
    }
}
