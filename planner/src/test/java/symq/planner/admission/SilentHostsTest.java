package symq.planner.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.model.job.Job.Phase.EXITING;
import static symq.model.job.Job.Phase.FINISHED;
import static symq.model.job.Job.Phase.QUEUED;
import static symq.model.job.Job.Phase.RUNNING;
import static symq.planner.admission.Scene.ANN;
import static symq.planner.admission.Scene.LOST;
import static symq.planner.admission.Scene.SERVICE;
import static symq.planner.admission.Scene.SILENT;
import static symq.planner.admission.Scene.ended;
import static symq.planner.admission.Scene.exited;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.event.Event;
import symq.model.host.Report;
import symq.model.outcome.Cause;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Usage;
import symq.model.request.Request;
import symq.model.resource.Amounts;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Hooks;
import symq.model.site.Host;
import symq.model.site.HostIdentity;
import symq.model.site.QueueSpec;
import symq.model.site.Safeguards;
import symq.model.site.Site;
import symq.planner.attempts.InferredEnds;
import symq.planner.attempts.ReportedEnds;

class SilentHostsTest {
    private final Scene scene = new Scene("alpha", "beta");

    @Test
    void aJobStaysWithItsHostHoweverLongThatIsSilent() {
        AttemptId attempt = scene.run(true, "alpha");
        scene.silence("alpha", SILENT);
        assertThat(scene.host("alpha").takesJobs()).isFalse();
        scene.silence("alpha", Duration.ofDays(30));
        assertThat(scene.phase(attempt)).isEqualTo(RUNNING);
        assertThat(scene.host("alpha").silentSince()).isEqualTo(Instant.EPOCH.minus(SILENT));

        scene.report("alpha", exited(attempt, 3));
        assertThat(scene.finished.get(attempt.job()).exitStatus()).isEqualTo(3);
        assertThat(scene.host("alpha").silentSince()).isNull();
    }

    @Test
    void aRerunThatIsNotForcedWaitsForTheHost() {
        AttemptId attempt = scene.run(true, "alpha");
        scene.silence("alpha", LOST);
        scene.ask(ANN, new Request.Rerun(List.of(attempt.job()), false));
        assertThat(scene.phase(attempt)).isEqualTo(EXITING);
        scene.ask(ANN, new Request.Rerun(List.of(attempt.job()), true));
        assertThat(scene.phase(attempt)).isEqualTo(QUEUED);
    }

    @Test
    void aForcedRerunStillWaitsForTheHostsThatAreHeardAndNoLonger() {
        AttemptId attempt = runAcross();
        scene.silence("beta", SILENT);
        scene.ask(ANN, new Request.Rerun(List.of(attempt.job()), true));
        assertThat(scene.phase(attempt)).isEqualTo(EXITING);
        scene.report("alpha", exited(attempt, 271));
        assertThat(scene.phase(attempt)).isEqualTo(QUEUED);
    }

    @Test
    void aForcedDeleteWaitsForAHostThatReturnsBeforeTheOthersHaveAnswered() {
        AttemptId attempt = runAcross();
        scene.silence("alpha", SILENT);
        scene.ask(ANN, new Request.Delete(List.of(attempt.job()), true));
        scene.report("alpha");
        scene.report("beta", ended(attempt, new PartEnd.Released(Usage.NONE)));
        assertThat(scene.phase(attempt)).isEqualTo(EXITING);

        scene.report("alpha", exited(attempt, 271));
        assertThat(scene.finished.get(attempt.job()).exitStatus()).isEqualTo(271);
    }

    @Test
    void aJobAcrossHostsRunsOnWithOneOfThemLostAndMayFinish() {
        AttemptId attempt = runAcross();
        scene.silence("beta", LOST);
        assertThat(scene.phase(attempt)).isEqualTo(RUNNING);
        scene.report("alpha", exited(attempt, 0));
        assertThat(scene.phase(attempt)).isEqualTo(FINISHED);
    }

    @Test
    void aRerunWaitsForTheTasksOnALostHostToo() {
        AttemptId attempt = runAcross();
        scene.silence("beta", LOST);
        scene.report("alpha", ended(attempt, new PartEnd.Lost("reboot")));
        assertThat(scene.phase(attempt)).isEqualTo(EXITING);
        scene.ask(ANN, new Request.Rerun(List.of(attempt.job()), true));
        assertThat(scene.phase(attempt)).isEqualTo(QUEUED);
    }

    @Test
    void aScriptThatNeverStartedLeavesNoTasksToWaitFor() {
        AttemptId attempt = runAcross();
        scene.silence("beta", SILENT);
        scene.report("alpha", ended(attempt, new PartEnd.Released(Usage.NONE)));
        assertThat(scene.phase(attempt)).isEqualTo(QUEUED);
    }

    @Test
    void onlyWhatTheLastReportDoesNotKnowCountsAsUnstarted() {
        AttemptId started = scene.run(true, "alpha");
        Report last = scene.report("alpha", new Report.Item(started, new Report.Running(1, Usage.NONE)));
        JobId job = scene.ask(ANN, Scene.submission(false, Resources.DEFAULT)).job();
        var sent = new AttemptId(job, 1);
        scene.commit(List.of(new Event.Started(
                sent, List.of(new Slice(0, "alpha", "alpha", List.of(1), Amounts.NONE, List.of(), false)), "beta")));
        scene.silence("alpha", SILENT);

        scene.commit(InferredEnds.ofUnstarted(scene.state, "alpha", last)
                .decide(scene.state)
                .events());
        assertThat(scene.phase(started)).isEqualTo(RUNNING);
        assertThat(scene.phase(sent)).isEqualTo(QUEUED);
        assertThat(scene.state.job(job).orElseThrow().reruns()).isZero();
    }

    @Test
    void anOperatorsWordQueuesRerunnableJobsAgainAndEndsTheOthers() {
        AttemptId again = scene.run(true, "alpha");
        AttemptId once = scene.run(false, "beta");
        scene.silence("alpha", SILENT);
        long beat = scene.host("beta").beat();

        assertThat(scene.ask(ANN, new Request.DeclareDead("alpha", "boot", beat, List.of()))
                        .refusals())
                .isNotEmpty();
        assertThat(scene.ask(SERVICE, new Request.DeclareDead("beta", "boot", beat - 1, List.of()))
                        .refusals())
                .isNotEmpty();
        assertThat(List.of(scene.phase(again), scene.phase(once))).containsOnly(RUNNING);

        scene.ask(SERVICE, new Request.DeclareDead("alpha", "boot", 0, List.of()));
        scene.ask(SERVICE, new Request.DeclareDead("beta", "boot", beat, List.of()));
        assertThat(scene.phase(again)).isEqualTo(QUEUED);
        assertThat(scene.finished.get(once.job()).causes())
                .contains(new Cause.NotRerunnable())
                .first()
                .asString()
                .contains("declared dead by symq");
        assertThat(scene.state.hosts()).noneMatch(Host::takesJobs);
    }

    @Test
    void anOperatorsWordLeavesAJobTheEndThatNoManagerHadRead() {
        AttemptId ended = scene.run(true, "alpha");
        scene.silence("alpha", SILENT);

        scene.ask(SERVICE, new Request.DeclareDead("alpha", "boot", 0, List.of(exited(ended, 3))));

        assertThat(scene.finished.get(ended.job()).exitStatus()).isEqualTo(3);
    }

    @Test
    void theLastReportOfAnotherIncarnationEndsNothing() {
        AttemptId attempt = scene.run(true, "alpha");
        Report now = scene.report("alpha");
        var stale = new Report(
                now.pulse(),
                "earlier",
                now.obeyed(),
                now.hardware(),
                List.of(exited(attempt, 3)),
                null,
                null,
                null,
                List.of());

        assertThat(ReportedEnds.of(scene.host("alpha"), stale)
                        .decide(scene.state)
                        .events())
                .isEmpty();
    }

    @Test
    void anOperatorsWordThatComesAfterARebootEndsNoJob() {
        var late = new Request.DeclareDead("alpha", "boot", scene.host("alpha").beat() + 100, List.of());
        scene.report("alpha", "new", false);
        AttemptId attempt = scene.run(true, "alpha");

        assertThat(scene.ask(SERVICE, late).refusals()).isNotEmpty();
        assertThat(scene.phase(attempt)).isEqualTo(RUNNING);
    }

    @Test
    void aJobThatBearsTwoCopiesIsQueuedAgainAndReinstatedIfTheHostReturnsFirst() {
        waive(true, null);
        AttemptId attempt = scene.run(true, "alpha");
        scene.silence("alpha", SILENT);
        assertThat(scene.phase(attempt)).isEqualTo(RUNNING);
        scene.silence("alpha", LOST);
        assertThat(scene.phase(attempt)).isEqualTo(QUEUED);
        scene.report("alpha");
        assertThat(scene.phase(attempt)).isEqualTo(RUNNING);
    }

    @Test
    void aQueuesWordGoesBeforeTheSites() {
        waive(true, false);
        AttemptId attempt = scene.run(true, "alpha");
        scene.silence("alpha", LOST);
        assertThat(scene.phase(attempt)).isEqualTo(RUNNING);
        waive(null, true);
        scene.silence("alpha", LOST);
        assertThat(scene.phase(attempt)).isEqualTo(QUEUED);
    }

    @Test
    void aJobAcrossHostsThatBearsTwoCopiesWaitsOnlyForTheHostsThatAreHeard() {
        waive(true, null);
        AttemptId attempt = runAcross();
        scene.silence("beta", LOST);
        assertThat(scene.phase(attempt)).isEqualTo(EXITING);
        scene.report("alpha", exited(attempt, 271));
        assertThat(scene.phase(attempt)).isEqualTo(QUEUED);
    }

    @Test
    void onlyARebootOfTheSameMachineTakesOverANameThatHasJobs() {
        AttemptId attempt = scene.run(true, "alpha");
        Report.Item lost = ended(attempt, new PartEnd.Lost("not ours"));
        for (HostIdentity stranger : List.of(
                new HostIdentity("machine", List.of("card"), "boot", "", "/elsewhere"),
                new HostIdentity("machine", List.of("a clone's card"), "boot2", "", "/local"),
                new HostIdentity("another", List.of(), "boot2", "", "/local"))) {
            scene.residence = stranger;
            scene.report("alpha", "new", false, lost);
            assertThat(scene.host("alpha").incarnation()).isEqualTo("boot");
            assertThat(scene.phase(attempt)).isEqualTo(RUNNING);
        }
        scene.residence = new HostIdentity("a fresh id", List.of("added", "card"), "boot2", "", "/local");
        scene.report("alpha", "new", false, lost);
        assertThat(scene.phase(attempt)).isEqualTo(QUEUED);
    }

    @Test
    void aHostIsOfflineForAsLongAsItReportsTroubleButAnOperatorsWordStands() {
        AttemptId attempt = scene.run(true, "alpha");
        scene.trouble = "the disk is full";
        scene.report("alpha", ended(attempt, new PartEnd.LaunchFailed("no space", PartEnd.Fault.HOST)));
        scene.report("beta");
        assertThat(scene.host("alpha").offline()).contains("the disk is full");
        scene.ask(SERVICE, new Request.SetOffline("beta", "new disks", false));

        scene.trouble = null;
        scene.report("alpha");
        scene.report("beta");
        assertThat(scene.host("alpha").takesJobs()).isTrue();
        assertThat(scene.host("alpha").strikes()).isZero();
        assertThat(scene.host("beta").offline()).isEqualTo("new disks");
    }

    private AttemptId runAcross() {
        AttemptId attempt = scene.run(true, "alpha", "beta");
        scene.report("alpha", new Report.Item(attempt, new Report.Holding(Usage.NONE)));
        scene.report("beta", new Report.Item(attempt, new Report.Holding(Usage.NONE)));
        return attempt;
    }

    private void waive(Boolean bySite, Boolean byQueue) {
        var settings = new Site.Settings(
                SILENT,
                LOST,
                SILENT,
                true,
                null,
                4,
                5,
                Hooks.NONE,
                new Safeguards(null, null, null, null, null, bySite, null, null));
        var queue = QueueSpec.unlimited("workq").with(it -> {
            it.isDefault = true;
            it.rerunOnSilence = byQueue;
        });
        scene.commit(List.of(Event.SiteApplied.fromFile(
                Site.of("lab", settings, scene.state.site().fields(), List.of(queue)), "symq")));
    }
}
