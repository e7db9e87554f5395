package symq.planner.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.planner.admission.Scene.ANN;
import static symq.planner.admission.Scene.BOB;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.Limits;
import symq.model.User;
import symq.model.event.Event;
import symq.model.job.Attempt;
import symq.model.job.Hold;
import symq.model.job.Recipients;
import symq.model.request.Reason;
import symq.model.request.Refusal;
import symq.model.request.Request;
import symq.model.request.Rule;
import symq.model.request.Ticket;
import symq.model.resource.Resources;
import symq.model.state.Decision;

/** A direct commit has no ticket, so each change must carry its sender's name itself. */
class AuditTrailTest {
    private static final User OLGA = new User(1002, "olga");
    private final Scene scene = new Scene("alpha", "beta");

    private void assertNamesOlga(Request request) {
        Decision decision = Admission.decide(scene.state, OLGA, request);
        assertThat(decision.answer().refusals()).as("%s", request).isEmpty();
        // The site lists her as an operator, which does not say who applied it.
        assertThat(decision.events().toString().replace("[olga]", ""))
                .as("%s", request)
                .contains("olga");
        scene.commit(decision.events());
    }

    @Test
    void forcingAnothersStopNamesWhoForcedIt() {
        List<JobId> deleted = List.of(scene.run(true, "alpha").job());
        List<JobId> rerun = List.of(scene.run(true, "beta").job());
        scene.report("alpha", "boot", true);
        scene.report("beta", "boot", true);
        scene.ask(ANN, new Request.Delete(deleted, false));
        scene.ask(ANN, new Request.Rerun(rerun, false));

        assertNamesOlga(new Request.Delete(deleted, true));
        assertNamesOlga(new Request.Rerun(rerun, true));

        assertThat(scene.finished.get(deleted.getFirst()).deletedBy()).contains("olga");
    }

    @Test
    void stoppingAHostWithItsJobsDeletesOnlyThoseWhoseScriptRunsThere() {
        AttemptId here = scene.run(true, "alpha");
        scene.run(true, "beta");

        assertThat(Admission.endJobsOf(scene.state, "alpha").events())
                .containsExactly(
                        new Event.Stopped(here, new Attempt.Stop(Attempt.Cause.DELETED, "root with symq stop --kill")));
    }

    @Test
    void changesToJobsHostsAndModesNameTheirSender() {
        List<JobId> job = List.of(scene.run(true, "alpha").job());
        for (Request request : List.of(
                new Request.AddHolds(job, List.of(Hold.OPERATOR)),
                new Request.ReleaseHolds(job, List.of(Hold.OPERATOR)),
                new Request.Signal(job, 1, Recipients.ALL),
                new Request.Suspend(job, true),
                new Request.Rerun(job, false),
                new Request.Delete(job, false),
                new Request.Hide(ANN.uid(), job),
                new Request.ForceMode("default", Duration.ofHours(1)),
                new Request.ForceMode(null, Duration.ZERO),
                new Request.SetOffline("beta", "disk", false),
                new Request.SetOffline("beta", null, false))) {
            assertNamesOlga(request);
        }
    }

    @Test
    void theLedgerKeepsLittleOfARequestThatNamesManyJobsInVain() {
        JobId anns = scene.run(true, "alpha").job();
        JobId bobs = scene.ask(BOB, Scene.submission(true, Resources.DEFAULT)).job();
        List<JobId> ids = Stream.concat(
                        LongStream.range(10, 8 + Limits.JOBS_PER_REQUEST).mapToObj(JobId::of), Stream.of(anns, bobs))
                .toList();
        var ticket = new Ticket(BOB, "key", scene.state.position());

        scene.commit(Admission.serve(scene.state, ticket, new Request.Delete(ids, false)));

        List<Refusal> refusals = scene.state.answerTo(ticket).orElseThrow().refusals();
        assertThat(refusals.subList(Limits.REFUSALS_KEPT, refusals.size()))
                .containsExactly(
                        Refusal.of(new Reason.More(99898, Reason.of(Rule.NO_SUCH_JOB))),
                        Refusal.of(new Reason.More(1, Reason.of(Rule.NOT_OWNER))));
        assertThat(scene.finished).containsOnlyKeys(bobs);
        var hide = new Request.Hide(BOB.uid(), Collections.nCopies(Limits.JOBS_PER_REQUEST, bobs));
        assertThat(Admission.decide(scene.state, BOB, hide).events())
                .containsExactly(new Event.JobsHidden(BOB.uid(), List.of(bobs), "bob"));
    }
}
