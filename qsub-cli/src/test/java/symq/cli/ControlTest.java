package symq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import symq.cli.FakeCaller.Result;
import symq.model.JobId;
import symq.model.request.Request;
import symq.spool.store.SpoolException;

class ControlTest extends CommandFixture {

    /** Job 1 runs on n1, and 2 and 3 are queued. */
    @BeforeEach
    void submitThree() {
        IntStream.range(0, 3).forEach(_ -> type("qsub -- date"));
        cluster.start(1, "n1");
        cluster.requests.clear();
    }

    @Test
    void qdelSendsOneRequestForAllItsJobs() {
        assertThat(type("qdel -Wforce 2 3.lab 2@lab")).isEqualTo(SILENT);
        assertThat(cluster.requests).containsExactly(new Request.Delete(List.of(JobId.of(2), JobId.of(3)), true));
        assertThat(type("qdel 2")).isEqualTo(new Result(35, "", "qdel: Job has finished 2.lab\n"));
    }

    @Test
    void aBadIdDoesNotStopTheOthers() {
        assertThat(type("qdel 3.far 2")).isEqualTo(new Result(153, "", "qdel: Unknown Job Id 3.far\n"));
        assertThat(cluster.state().jobs()).map(job -> job.id().number()).containsExactly(1L, 3L);
    }

    @Test
    void qdelStopsLocalJobsWhenTheSpoolIsFull() {
        cluster.writeFailure = new SpoolException("No space left on device");
        assertThat(type("qdel 1").status()).isZero();
        Result both = type("qdel 1 2");
        assertThat(both.status()).isEqualTo(1);
        assertThat(both.err()).contains("No space left", "1.lab was told to stop", "2.lab was not deleted");
    }

    @Test
    void qdelTellsStartedJobsItselfInCaseNoDaemonRuns() {
        assertThat(type("qdel 1 2")).isEqualTo(SILENT);
        assertThat(cluster.toldLocally).containsExactly(JobId.of(1));
    }

    @Test
    void holdsComeAndGo() {
        assertThat(type("qhold -h ou 2")).isEqualTo(SILENT);
        assertThat(attributes(2)).containsEntry("Hold_Types", "uo").containsEntry("job_state", "H");
        assertThat(type("qrls 2")).isEqualTo(SILENT);
        assertThat(attributes(2)).containsEntry("Hold_Types", "o");
    }

    @ParameterizedTest
    @CsvSource({"qsig 1, 15", "qsig -s usr1 1, 10", "qsig -sSIGKILL 1, 9", "qsig -s 34 1, 34", "qsig -s SYS 1, 31"})
    void signalsGoByNameOrNumber(String line, int signal) {
        assertThat(type(line)).isEqualTo(SILENT);
        assertThat(cluster.job(1).attempt().signals()).containsExactly(signal);
    }

    @Test
    void theClustersRefusalNamesTheJob() {
        Result result = type("qsig 2");
        assertThat(result.status()).isEqualTo(168);
        assertThat(result.err()).startsWith("qsig: Request invalid for state of job 2.lab");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"qdel", "qdel -W 5 1", "qhold -h x 1", "qsig -s admin-suspend 1", "qsig -s 0 1", "qsig -s NO 1"})
    void badUsageSendsNothing(String line) {
        assertThat(type(line).status()).isEqualTo(2);
        assertThat(cluster.requests).isEmpty();
    }
}
