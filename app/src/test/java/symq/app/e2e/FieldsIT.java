package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.resource.Slice;

/** The MVS-100's five exclusive fields, as two hosts. */
class FieldsIT {
    private static final Map<String, Integer> SIZES = Map.of("a", 16, "b", 16, "c", 16, "old1", 8, "old2", 8);

    @RegisterExtension
    final Lab lab = new Lab();

    @BeforeEach
    void start() throws IOException {
        String example = Files.readString(Lab.CHECKOUT.resolve("examples/mvs100.toml"));
        // The example's calendar would make the test depend on the time of day.
        String fields = example.substring(0, example.indexOf("[queue.batch]"));
        // No manager is ever slow enough here for another to make its starts.
        lab.init("manager_timeout = '2m'\n" + fields);
        lab.on("alpha", "symq start");
        lab.on("beta", "symq start");
    }

    @Test
    void aDaysJobsNeverShareAFieldAndAreStartedByTheirOwnManagers() {
        lab.write(
                "job.sh",
                "#!/bin/sh\necho + $PBS_JOBID $SYMQ_HOST $(sort -u $PBS_NODEFILE) >>log\nsleep $1\necho - $PBS_JOBID >>log\n");
        // Until each manager has seen the other, it looks after both hosts.
        Lab.await(() -> lab.sh("grep -lF '[alpha, beta]' \"$SYMQ_LOCAL_DIR\"/*/*/daemon.log")
                        .out()
                        .lines()
                        .count()
                == 2);
        var random = new Random(100);
        var widths = new HashMap<String, Integer>();
        for (int n = 0; n < 100; n++) {
            int width = n % 25 == 0 ? 64 : 1 + random.nextInt(n % 3 == 0 ? 64 : 16);
            String submit =
                    "qsub -o /dev/null -j oe -l select=%d -F 0.%02d job.sh".formatted(width, random.nextInt(20));
            widths.put(lab.on(n % 2 == 0 ? "alpha" : "beta", submit), width);
        }
        lab.awaitEmptyQueue();

        Map<String, Job> jobs = lab.finishedJobs();
        var occupants = new HashMap<String, String>();
        for (String line : lab.lines("log")) {
            List<String> words = List.of(line.split(" ", -1));
            String id = words.get(1);
            if (words.getFirst().equals("-")) {
                occupants.values().removeIf(id::equals);
                continue;
            }
            Attempt attempt = jobs.get(id).attempt();
            List<String> fields =
                    attempt.slices().stream().map(Slice::field).distinct().toList();
            fields.forEach(field -> assertThat(occupants.put(field, id))
                    .as("the job in field %s", field)
                    .isNull());
            int width = widths.remove(id);
            assertThat(fields.stream().mapToInt(SIZES::get).sum()).isBetween(width, width + 15);
            assertThat(attempt.manager()).isEqualTo(words.get(2));
            if (width > 32) {
                assertThat(words.subList(3, words.size())).containsExactly("alpha", "beta");
            }
        }
        assertThat(widths).as("jobs that never ran").isEmpty();
        assertThat(jobs.values()).extracting(job -> job.attempt().manager()).contains("alpha", "beta");
        lab.ok("symq verify");
    }

    @Test
    void oneHostSignalsAndEndsAJobOnTheOther() {
        String id = lab.on(
                "alpha",
                "qsub -l select=1:host=beta -- sh -c 'trap \"echo usr1 >>log\" USR1; echo $SYMQ_HOST $$ >>log; while :; do sleep 0.1; done'");
        lab.awaitLines("log", 1);
        assertThat(lab.lines("log").getFirst()).startsWith("beta ");

        lab.on("alpha", "qsig -s USR1 " + id);
        lab.awaitLines("log", 2);
        lab.on("alpha", "qdel " + id);

        assertThat(lab.awaitExit(id)).isEqualTo(271);
        assertThat(lab.lines("log")).hasSize(2).endsWith("usr1");
        assertThat(Lab.isRunning(Long.parseLong(lab.lines("log").getFirst().substring(5))))
                .isFalse();
    }
}
