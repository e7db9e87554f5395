package symq.handler.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import symq.handler.HandlerFixtures;
import symq.handler.Workplace;
import symq.handler.hardware.JobCgroups;
import symq.handler.launch.Installation;
import symq.model.outcome.PartEnd;
import symq.model.staging.Staging;

/** When the shepherd stages out. A shell script stands in for the stager's JVM. */
class StageOutTest extends RealJobs {
    @Override
    Installation installation() {
        return new Installation(
                shepherd, home.resolve("bin"), home, HandlerFixtures.HOST, false, Map.of(), JobCgroups::here);
    }

    private void startWithStager(String then) throws IOException {
        Path java = Files.createDirectory(home.resolve("lib")).resolve("java");
        Files.writeString(java, "#!/bin/sh\necho staging >'" + home + "/staged'\n" + then);
        assertThat(java.toFile().setExecutable(true)).isTrue();
        staging = new Staging(List.of(), List.of("result@/store"), "/", List.of());
        start(FIRST, bash("echo >running; exec sleep 600"));
        awaitLines("running", 1);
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

    /** Were it to end first, the job would count as having lost a host, and its stage-out would be cut short. */
    @Test
    void anotherHostOutlastsTheWalltimeUntilItIsReleased() {
        resources = resources.withChunks(resources.chunks()).withWalltime(Duration.ofMillis(1));
        workplace.standBy(orders(), order(FIRST), null);
        Awaitility.await()
                .pollInSameThread()
                .during(Duration.ofMillis(500))
                .atMost(Duration.ofMinutes(1))
                .until(() -> workplace.attempts().get(FIRST) instanceof Workplace.Live);
        workplace.kill(FIRST, Duration.ZERO, null);
        assertThat(awaitEnd(FIRST)).isInstanceOf(PartEnd.Released.class);
    }
}
