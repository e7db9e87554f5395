package symq.planner.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.planner.admission.Scene.ANN;
import static symq.planner.admission.Scene.BOB;
import static symq.planner.admission.Scene.reasons;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import symq.model.AttemptId;
import symq.model.event.Event;
import symq.model.job.Preemption;
import symq.model.outcome.MadeWayFor;
import symq.model.request.Reason;
import symq.model.request.Request;
import symq.model.site.FieldSpec;
import symq.model.site.QueueSpec;
import symq.model.state.Replay;

class DrainTest {
    private static final Duration GRACE = Duration.ofMinutes(2);
    private static final MadeWayFor DRAIN = new MadeWayFor.Drain("desk", "bob");

    private final Scene scene = new Scene("desk", "n1", "n2");

    @Test
    void anOwnerDrainsAndUndrainsOnlyTheirOwnHost() {
        giveWayBy(null);

        assertThat(reasons(scene.ask(ANN, new Request.SetOffline("desk", "", true))))
                .containsExactly(new Reason.Blocked(Reason.Obstacle.NOT_HOSTS_OWNER, "desk"));
        assertThat(reasons(scene.ask(BOB, new Request.SetOffline("n1", "", true))))
                .containsExactly(new Reason.Blocked(Reason.Obstacle.OPERATORS_ONLY, "symq"));
        assertThat(reasons(scene.ask(BOB, new Request.RemoveHost("desk"))))
                .containsExactly(new Reason.Blocked(Reason.Obstacle.OPERATORS_ONLY, "symq"));
        scene.ask(BOB, new Request.SetOffline("desk", "mine", false));
        assertThat(scene.host("desk").offline()).isEqualTo("mine");
        scene.ask(BOB, new Request.SetOffline("desk", null, false));
        assertThat(scene.host("desk").takesJobs()).isTrue();
    }

    @Test
    void vacatingSendsAwayOnlyTheJobsThereThatCanGiveWay() {
        giveWayBy(Preemption.Manner.REQUEUE);
        AttemptId here = scene.run(true, "desk");
        AttemptId elsewhere = scene.run(true, "n1");
        AttemptId once = scene.run(false, "n2");

        scene.ask(BOB, new Request.SetOffline("desk", "", false));
        assertThat(preemptionOf(here)).isNull();
        scene.ask(BOB, new Request.SetOffline("desk", "", true));
        scene.ask(BOB, new Request.SetOffline("desk", "", true));
        scene.ask(Scene.SERVICE, new Request.SetOffline("n2", "", true));

        assertThat(preemptionOf(here))
                .isEqualTo(new Preemption(DRAIN, Preemption.Manner.REQUEUE, GRACE, Instant.EPOCH));
        assertThat(preemptionOf(elsewhere)).isNull();
        assertThat(preemptionOf(once)).isNull();
    }

    @Test
    void aJobThatIsSuspendedAlreadyStaysSoForTheDrainAndASecondDrainAddsNothing() {
        giveWayBy(Preemption.Manner.SUSPEND);
        AttemptId run = scene.run(false, "desk");
        scene.state = Replay.replay(
                scene.state,
                new Event.Preempted(run, new MadeWayFor.Mode("day"), Preemption.Manner.SUSPEND, Duration.ZERO));

        scene.ask(BOB, new Request.SetOffline("desk", "", true));
        scene.ask(Scene.SERVICE, new Request.SetOffline("desk", "", true));

        assertThat(preemptionOf(run))
                .isEqualTo(new Preemption(DRAIN, Preemption.Manner.SUSPEND, Duration.ZERO, Instant.EPOCH));
    }

    private void giveWayBy(Preemption.Manner manner) {
        scene.change(site -> {
            site.fields = List.of(
                    FieldSpec.wholeHost("desk", "desk").with(it -> it.owners = List.of("bob")),
                    FieldSpec.wholeHost("n1", "n1"),
                    FieldSpec.wholeHost("n2", "n2"));
            site.queues = List.of(QueueSpec.BUILT_IN.with(it -> it.givingWay = new QueueSpec.GivingWay(manner, GRACE)));
        });
    }

    private Preemption preemptionOf(AttemptId attempt) {
        return scene.state.job(attempt.job()).orElseThrow().attempt().preemption();
    }
}
