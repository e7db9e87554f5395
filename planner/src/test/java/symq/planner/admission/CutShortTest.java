package symq.planner.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.planner.admission.Scene.ended;
import static symq.planner.admission.Scene.exited;

import org.junit.jupiter.api.Test;
import symq.model.AttemptId;
import symq.model.host.Report;
import symq.model.job.Job;
import symq.model.outcome.Cause;
import symq.model.outcome.ExitStatus;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Usage;

/** One of a job's other hosts ends its tasks, and the script's own end is reported first. */
class CutShortTest {
    private final Scene scene = new Scene("alpha", "beta");

    private AttemptId endWith(boolean rerunnable, int status) {
        AttemptId attempt = scene.run(rerunnable, "alpha", "beta");
        for (String host : new String[] {"alpha", "beta"}) {
            scene.report(host, new Report.Item(attempt, new Report.Holding(Usage.NONE)));
        }
        scene.report("alpha", exited(attempt, status));
        scene.report("beta", ended(attempt, PartEnd.Lost.cutShort(null)));
        return attempt;
    }

    @Test
    void theJobIsQueuedAgainWhateverItsScriptSaid() {
        assertThat(scene.phase(endWith(true, 0))).isEqualTo(Job.Phase.QUEUED);
    }

    @Test
    void oneThatIsNotRerunnableFails() {
        AttemptId attempt = endWith(false, 0);

        assertThat(scene.finished.get(attempt.job()).exitStatus()).isEqualTo(ExitStatus.ABORTED);
        assertThat(scene.finished.get(attempt.job()).causes())
                .contains(new Cause.LostOn("beta", PartEnd.Lost.cutShort(null).reason()));
    }

    @Test
    void oneThatPassedItsWalltimeDoesNotRunAgain() {
        AttemptId attempt = endWith(true, ExitStatus.OVER_WALLTIME);

        assertThat(scene.finished.get(attempt.job()).exitStatus()).isEqualTo(ExitStatus.OVER_WALLTIME);
    }
}
