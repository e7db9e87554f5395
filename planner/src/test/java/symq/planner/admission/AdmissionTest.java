package symq.planner.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.planner.admission.Scene.ANN;
import static symq.planner.admission.Scene.BOB;
import static symq.planner.admission.Scene.SERVICE;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.model.JobId;
import symq.model.User;
import symq.model.event.Event;
import symq.model.job.Hold;
import symq.model.job.Job;
import symq.model.job.Recipients;
import symq.model.outcome.Cause;
import symq.model.outcome.Outcome;
import symq.model.request.Answer;
import symq.model.request.Reason;
import symq.model.request.Refusal;
import symq.model.request.Request;
import symq.model.request.Rule;
import symq.model.request.Ticket;
import symq.model.resource.Caps;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.site.Hooks;
import symq.model.site.JobLimits;
import symq.model.site.QueueSpec;
import symq.model.site.Safeguards;
import symq.model.site.Site;

class AdmissionTest {
    private static final Request.Submit SUBMIT = Scene.submission(true, Resources.DEFAULT);

    private final Scene scene = new Scene("alpha");

    @Test
    void aRequestServedAgainIsAppliedOnceEvenAfterItsAnswerIsForgotten() {
        var ticket = new Ticket(ANN, "key", scene.state.position());
        scene.commit(Admission.serve(scene.state, ticket, SUBMIT));
        assertThat(Admission.serve(scene.state, ticket, SUBMIT)).isEmpty();

        scene.commit(List.of(new Event.HorizonAdvanced(scene.state.position().number())));
        assertThat(scene.state.answerTo(ticket)).isEmpty();
        scene.commit(Admission.serve(scene.state, ticket, SUBMIT));

        assertThat(scene.state.jobs()).hasSize(1);
        assertThat(Scene.reasons(scene.state.answerTo(ticket).orElseThrow()))
                .containsExactly(Reason.of(Rule.WAITED_TOO_LONG));
    }

    @Test
    void nobodyCanUseUpAnothersKey() {
        scene.commit(Admission.serve(scene.state, new Ticket(BOB, "key", scene.state.position()), SUBMIT));
        scene.commit(Admission.serve(scene.state, new Ticket(ANN, "key", scene.state.position()), SUBMIT));

        assertThat(scene.state.jobs()).extracting(Job::owner).containsExactly(BOB, ANN);
    }

    @Test
    void onlyOwnersAndOperatorsTouchAJob() {
        List<JobId> job = List.of(scene.run(true, "alpha").job());
        List<Request> requests = List.of(
                new Request.Signal(job, 10, Recipients.ALL),
                new Request.AddHolds(job, List.of(Hold.USER)),
                new Request.ReleaseHolds(job, List.of(Hold.USER)),
                new Request.SetOffline("alpha", "", false),
                new Request.ApplySite(scene.state.site(), null, null),
                new Request.Delete(job, false));

        for (Request request : requests) {
            assertThat(Scene.reasons(scene.ask(BOB, request)))
                    .singleElement()
                    .isIn(Reason.of(Rule.NOT_OWNER), new Reason.Blocked(Reason.Obstacle.OPERATORS_ONLY, "symq"));
            assertThat(Scene.reasons(scene.ask(new User(1002, "olga"), request)))
                    .isEmpty();
        }
        assertThat(Scene.reasons(scene.ask(ANN, new Request.ReleaseHolds(job, List.of(Hold.OPERATOR)))))
                .containsExactly(Reason.of(Rule.OPERATORS_HOLD));
    }

    @Test
    void eachBadIdGetsItsOwnRefusalAndTheRestAreDeleted() {
        JobId first = scene.ask(ANN, SUBMIT).job();
        JobId second = scene.ask(ANN, SUBMIT).job();
        scene.ask(ANN, new Request.Delete(List.of(first), false));

        Answer answer = scene.ask(ANN, new Request.Delete(List.of(first, JobId.of(9), second), false));

        assertThat(Scene.reasons(answer)).containsExactly(Reason.of(Rule.JOB_FINISHED), Reason.of(Rule.NO_SUCH_JOB));
        assertThat(scene.finished.get(second)).isEqualTo(Outcome.notRun(new Cause.Deleted("ann")));
    }

    @Test
    void aQueueSuppliesWhatAJobLeavesOut() {
        var queue = QueueSpec.unlimited("short").with(it -> {
            it.isDefault = true;
            it.defaults = new QueueSpec.Defaults(null, 1L << 30);
            it.perJob = new JobLimits(Caps.NONE, Duration.ofMinutes(10));
        });
        Site site = scene.state.site();
        scene.ask(
                SERVICE,
                new Request.ApplySite(Site.of("lab", site.settings(), site.fields(), List.of(queue)), null, null));

        JobId id = scene.ask(
                        ANN,
                        Scene.submission(
                                true,
                                Resources.DEFAULT
                                        .withChunks(List.of(Chunk.of(1, 2)))
                                        .withWalltime(null)))
                .job();

        Job job = scene.state.job(id).orElseThrow();
        assertThat(job.queue()).isEqualTo("short");
        assertThat(job.spec().resources().walltime()).hasMinutes(10);
        assertThat(job.spec().resources().memoryBytes()).isEqualTo(2L << 30);
    }

    @ParameterizedTest
    @CsvSource({"0,1", "1,0", "-1,-1", "2147483647,2147483647"})
    void aHandMadeRequestCannotPoisonThePlanner(int count, int processors) {
        Answer answer = scene.ask(
                ANN,
                Scene.submission(
                        true,
                        Resources.DEFAULT
                                .withChunks(List.of(Chunk.of(count, processors)))
                                .withWalltime(null)));

        assertThat(answer.job()).isNull();
        assertThat(scene.state.nextJobNumber()).isEqualTo(1);
    }

    @Test
    void aUserAtTheCapIsRefusedUntilAJobEndsAndOthersAreNot() {
        Site site = scene.state.site();
        Site.Settings usual = site.settings();
        var capped = new Site.Settings(
                usual.managerTimeout(),
                usual.hostTimeout(),
                usual.killDelay(),
                true,
                null,
                4,
                5,
                Hooks.NONE,
                new Safeguards(null, null, null, 2, null, null, null, null));
        scene.commit(
                List.of(Event.SiteApplied.fromFile(Site.of(site.name(), capped, site.fields(), List.of()), "symq")));
        JobId first = scene.ask(ANN, SUBMIT).job();
        scene.ask(ANN, SUBMIT);

        Refusal refusal = scene.ask(ANN, SUBMIT).refusals().getFirst();
        assertThat(refusal.reason()).isInstanceOf(Reason.TooManyJobs.class);
        assertThat(new symq.model.state.State(scene.state.snapshot()).jobCountOf(ANN))
                .isEqualTo(2);
        assertThat(Scene.reasons(scene.ask(Scene.BOB, SUBMIT))).isEmpty();
        scene.ask(ANN, new Request.Delete(List.of(first), false));
        assertThat(Scene.reasons(scene.ask(ANN, SUBMIT))).isEmpty();
    }
}
