package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import symq.model.job.Job;

class RecurringIT {
    private static final String EVERY_SECOND = "qsub --cron='* * * * * ?' ";

    @RegisterExtension
    final Lab lab = new Lab();

    @BeforeEach
    void start() {
        lab.init("name = 'lab'\n");
        lab.on("alpha", "symq start");
    }

    @Test
    void twoManagersMakeEachFiringOnce() {
        lab.on("beta", "symq start");
        String template = lab.ok(EVERY_SECOND + "-N tick -- sh -c 'echo $PBS_JOBID | tee -a log'");
        lab.awaitLines("log", 6);
        lab.ok("qdel " + template);
        lab.awaitEmptyQueue();

        Map<String, Job> firings = lab.finishedJobs();
        assertThat(firings.remove(template).attempts()).isZero();
        assertThat(lab.lines("log")).containsExactlyInAnyOrderElementsOf(firings.keySet());
        assertThat(firings.values())
                .extracting(job -> job.submitted().getEpochSecond())
                .doesNotHaveDuplicates();
        firings.forEach(
                (id, job) -> assertThat(lab.lines("tick.o" + job.id().number())).containsExactly(id));
        Lab.await(() -> lab.ok("find $SYMQ_SPOOL/payloads -type f").isEmpty());
        lab.ok("symq verify");
    }

    @Test
    void aRunInProgressSkipsFiringsAndOutlivesItsTemplate() {
        String template =
                lab.ok(EVERY_SECOND + "-- sh -c 'echo $PBS_JOBID >>log; until [ -e go ]; do sleep 0.1; done'");
        lab.awaitLines("log", 1);
        Lab.await(() -> lab.job(template).path("comment").asString().contains("skipped: 2.lab had not finished"));
        assertThat(lab.ok("qstat -f " + template))
                .contains("job_state = W", "cron = * * * * * ?", "next_firing = ", "last_job = 2.lab");
        lab.ok("qdel " + template + "; symq verify; touch go");
        assertThat(lab.awaitExit("2.lab")).isZero();
        assertThat(lab.lines("log")).containsExactly("2.lab");
    }

    @Test
    void refusesWhatCannotRecur() {
        for (String option : List.of("-a 1200", "-J 1-2", "-t 1-2", "-W depend=on:1", "-W block=true", "--follow")) {
            assertThat(lab.sh(EVERY_SECOND + option + " -- true").err()).contains("--cron cannot go with");
        }
        lab.write("job.sh", "#PBS --cron '61 * * * *'\ntrue\n");
        assertThat(lab.sh("qsub job.sh").err()).contains("--cron", "61", "line 1");
        assertThat(lab.ok("qstat -x")).isEmpty();
    }
}
