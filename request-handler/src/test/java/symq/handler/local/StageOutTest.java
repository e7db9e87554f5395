package symq.handler.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import symq.handler.HandlerFixtures;
import symq.handler.Terms;
import symq.handler.Workplace;
import symq.handler.hardware.GpuOrder;
import symq.handler.hardware.JobCgroups;
import symq.handler.launch.Installation;
import symq.model.job.Recipients;
import symq.model.job.Signals;
import symq.model.job.WarningSignal;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Usage;
import symq.model.staging.Staging;

/** When the shepherd stages in and out. A shell script stands in for the stager's JVM. */
class StageOutTest extends RealJobs {
    private static final Duration HOUR = Duration.ofHours(1);
    private static final String UNTIL_GO = "until [ -e go ]; do /bin/sleep 0.01; done; echo >done";
    private static final String SAVES = "trap 'kill $!; exit 0' USR1; sleep 600 & echo >running; wait";

    @Override
    Installation installation() {
        return new Installation(
                shepherd,
                home.resolve("bin"),
                home,
                HandlerFixtures.HOST,
                false,
                Map.of(),
                JobCgroups::here,
                () -> GpuOrder.UNKNOWN);
    }

    private void startWithStager(String then) throws IOException {
        startWithStager(then, "echo >running; exec sleep 600");
    }

    private void startWithStager(String then, String script) throws IOException {
        writeStager(then);
        staging = new Staging(List.of(), List.of("result@/store"), "/", List.of());
        start(FIRST, bash(script));
        awaitLines("running", 1);
    }

    private void startStagingIn() throws IOException {
        writeStager(UNTIL_GO);
        staging = new Staging(List.of("input@/store"), List.of(), "/", List.of());
        start(FIRST, bash("echo >running"));
        awaitLines("staged", 1);
    }

    private void writeStager(String then) throws IOException {
        Path java = Files.createDirectory(home.resolve("lib")).resolve("java");
        Files.writeString(java, "#!/bin/sh\ncd '" + home + "'; echo \"$@\" >staged\n" + then);
        assertThat(java.toFile().setExecutable(true)).isTrue();
    }

    @Test
    void anAttemptThatNoLongerCountsDeliversNothing() throws IOException {
        startWithStager("");
        workplace.disown(FIRST);
        workplace.kill(FIRST, Duration.ofMinutes(1), null);
        assertThat(status(awaitEnd(FIRST))).isEqualTo(271);
        assertThat(home.resolve("staged")).doesNotExist();
    }

    @Test
    void aKilledAttemptDeliversUntilItNoLongerCounts() throws IOException {
        startWithStager("exec /bin/sleep 600");
        workplace.kill(FIRST, Duration.ofMinutes(1), null);
        awaitLines("staged", 1);
        workplace.disown(FIRST);
        assertThat(((PartEnd.Exited) awaitEnd(FIRST)).remark()).startsWith("stage-out failed: the job was told to end");
    }

    @Test
    void aPreemptedRunThatSavedNothingDeliversNothing() throws IOException {
        startWithStager("");
        workplace.beginGrace(FIRST, HOUR);
        awaitEnd(FIRST);
        assertThat(home.resolve("staged")).doesNotExist();
    }

    @Test
    void aPreemptedRunDeliversItsCheckpointAsASuccessUntilItsGraceIsOver() throws IOException {
        more = job -> job.warningSignal = new WarningSignal(Signals.USR1, Duration.ofMinutes(1), Recipients.SCRIPT);
        startWithStager("trap '' TERM; " + UNTIL_GO, SAVES);
        workplace.beginGrace(FIRST, Duration.ofSeconds(2));

        var end = (PartEnd.Exited) awaitEnd(FIRST);
        assertThat(read("staged")).contains("Stager true ");
        assertThat(end.warned()).isTrue();
        assertThat(end.remark()).startsWith("stage-out failed: the job had to make way");
    }

    @Test
    void aFinishedRunDeliversWhateverItsGrace() throws IOException {
        startWithStager(UNTIL_GO, "echo >running");
        awaitLines("staged", 1);
        workplace.beginGrace(FIRST, Duration.ZERO);
        staysSo(() -> workplace.attempts().get(FIRST) instanceof Workplace.Live);
        Files.createFile(home.resolve("go"));

        var end = (PartEnd.Exited) awaitEnd(FIRST);
        assertThat(end.status()).isZero();
        assertThat(end.warned()).isFalse();
    }

    @Test
    void aGraceEndsStageInAndTheScriptNeverBegins() throws IOException {
        startStagingIn();
        workplace.beginGrace(FIRST, HOUR);

        assertThat(awaitEnd(FIRST)).isEqualTo(new PartEnd.Released(Usage.NONE));
        assertThat(home.resolve("running")).doesNotExist();
        assertThat(read("err")).isEmpty();
    }

    @Test
    void stageInGoesOnDuringALoanAndTheScriptWaits() throws IOException {
        startStagingIn();
        pause(Terms.Pause.LENDING);
        await(this::isLending);
        Files.createFile(home.resolve("go"));
        awaitLines("done", 1);
        staysSo(() -> Files.notExists(home.resolve("running")));

        pause(Terms.Pause.NONE);
        assertThat(status(awaitEnd(FIRST))).isZero();
        assertThat(home.resolve("running")).exists();
    }

    @Test
    void anotherHostOutlastsTheGraceUntilItIsReleased() {
        workplace.standBy(orders(), order(FIRST), null);
        workplace.beginGrace(FIRST, Duration.ZERO);
        staysSo(() -> workplace.attempts().get(FIRST) instanceof Workplace.Live);
        workplace.kill(FIRST, HOUR, null);
        assertThat(awaitEnd(FIRST)).isInstanceOf(PartEnd.Released.class);
    }

    private static void staysSo(Callable<Boolean> condition) {
        Awaitility.await()
                .pollInSameThread()
                .during(Duration.ofMillis(500))
                .atMost(Duration.ofMinutes(1))
                .until(condition);
    }

    /** Were it to end first, the job would count as having lost a host, and its stage-out would be cut short. */
    @Test
    void anotherHostOutlastsTheWalltimeUntilItIsReleased() {
        resources = resources.withChunks(resources.chunks()).withWalltime(Duration.ofMillis(1));
        workplace.standBy(orders(), order(FIRST), null);
        staysSo(() -> workplace.attempts().get(FIRST) instanceof Workplace.Live);
        workplace.kill(FIRST, Duration.ZERO, null);
        assertThat(awaitEnd(FIRST)).isInstanceOf(PartEnd.Released.class);
    }
}
