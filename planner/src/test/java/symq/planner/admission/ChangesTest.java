package symq.planner.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.planner.admission.Scene.ANN;
import static symq.planner.admission.Scene.BOB;
import static symq.planner.admission.Scene.SERVICE;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.User;
import symq.model.job.Hold;
import symq.model.job.Job;
import symq.model.job.Recipients;
import symq.model.orders.Orders;
import symq.model.outcome.Ending;
import symq.model.outcome.Outcome;
import symq.model.outcome.Usage;
import symq.model.request.Alteration;
import symq.model.request.Change;
import symq.model.request.Reason;
import symq.model.request.Request;
import symq.model.request.Rule;

class ChangesTest {
    private final Scene scene = new Scene("n1");
    private final AttemptId run = scene.run(true, "n1");
    private final List<JobId> job = List.of(run.job());

    @Test
    void aRunningJobsHostIsToldOfItsNewWalltime() {
        assertThat(refusals(BOB, walltime(10))).containsExactly(Reason.of(Rule.NOT_OWNER));
        assertThat(refusals(ANN, walltime(10))).isEmpty();
        assertThat(refusals(ANN, walltime(11))).isEmpty();

        Orders orders = Orders.of(scene.state, scene.host("n1"));
        assertThat(orders.asOf()).isEqualTo(scene.state.position());
        assertThat(orders.orders().getFirst().spec().resources().walltime()).hasMinutes(11);
    }

    @Test
    void anOwnerCannotAlterAnOperatorsHoldAway() {
        scene.ask(SERVICE, new Request.AddHolds(job, List.of(Hold.OPERATOR)));
        var none = new Alteration(List.of(new Change.Holds(List.of())));

        assertThat(refusals(ANN, new Request.Alter(job, none))).containsExactly(Reason.of(Rule.OPERATORS_HOLD));
    }

    @Test
    void anOwnerCanNeitherStopTheClockNorUndoASuspension() {
        assertThat(refusals(ANN, new Request.Suspend(job, true)))
                .containsExactly(new Reason.Blocked(Reason.Obstacle.OPERATORS_ONLY, "symq"));
        assertThat(refusals(SERVICE, new Request.Suspend(job, true))).isEmpty();
        assertThat(refusals(ANN, new Request.Suspend(job, false)))
                .containsExactly(new Reason.Blocked(Reason.Obstacle.OPERATORS_ONLY, "symq"));
        assertThat(refusals(ANN, new Request.Signal(job, 18, Recipients.ALL)))
                .containsExactly(Reason.of(Rule.SUSPENDED));
    }

    @Test
    void aRerunWaitsForTheHostAndUsesUpNoReruns() {
        assertThat(refusals(ANN, new Request.Rerun(job, false))).isEmpty();
        assertThat(scene.intents("n1")).containsExactly(Orders.Intent.KILL);
        scene.report("n1", Scene.exited(run, 271));

        assertThat(scene.phase(run)).isEqualTo(Job.Phase.QUEUED);
        assertThat(scene.state.job(run.job()).orElseThrow().reruns()).isZero();
    }

    @Test
    void onlyForceRerunsPastASilentHost() {
        scene.silence("n1", Scene.SILENT);
        scene.ask(ANN, new Request.Rerun(job, false));
        assertThat(scene.phase(run)).isEqualTo(Job.Phase.EXITING);
        scene.ask(ANN, new Request.Rerun(job, true));
        assertThat(scene.phase(run)).isEqualTo(Job.Phase.QUEUED);
    }

    @Test
    void aDeletionBeatsARerun() {
        scene.ask(ANN, new Request.Rerun(job, false));
        scene.ask(ANN, new Request.Delete(job, false));
        assertThat(refusals(ANN, new Request.Rerun(job, true))).containsExactly(Reason.of(Rule.NOT_RUNNING));
        scene.report("n1", Scene.exited(run, 271));

        assertThat(scene.phase(run)).isEqualTo(Job.Phase.FINISHED);
    }

    @Test
    void nobodyHidesAnothersJob() {
        Job finished = scene.state
                .job(run.job())
                .orElseThrow()
                .finished(new Outcome(new Ending.Exited(0), Usage.NONE, List.of()), Instant.EPOCH);

        assertThat(refusals(BOB, new Request.Hide(ANN.uid(), job)))
                .containsExactly(Reason.of(Rule.OPERATORS_HIDE_OTHERS));
        scene.ask(BOB, new Request.Hide(BOB.uid(), job));
        assertThat(scene.state.hides(finished)).isFalse();
        scene.ask(SERVICE, new Request.Hide(ANN.uid(), job));
        assertThat(scene.state.hides(finished)).isTrue();
    }

    private Request walltime(int minutes) {
        return new Request.Alter(job, new Alteration(List.of(new Change.Walltime(Duration.ofMinutes(minutes)))));
    }

    private List<Reason> refusals(User user, Request request) {
        return Scene.reasons(scene.ask(user, request));
    }
}
