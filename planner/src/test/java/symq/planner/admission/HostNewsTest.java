package symq.planner.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.model.job.Job.Phase.EXITING;
import static symq.model.job.Job.Phase.FINISHED;
import static symq.model.job.Job.Phase.QUEUED;
import static symq.model.job.Job.Phase.RUNNING;
import static symq.model.orders.Orders.Intent.KILL;
import static symq.model.orders.Orders.Intent.RESERVE;
import static symq.model.orders.Orders.Intent.RUN;
import static symq.planner.admission.Scene.ANN;
import static symq.planner.admission.Scene.LOST;
import static symq.planner.admission.Scene.SILENT;
import static symq.planner.admission.Scene.ended;
import static symq.planner.admission.Scene.exited;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import symq.model.AttemptId;
import symq.model.event.Event;
import symq.model.event.Learning;
import symq.model.host.Report;
import symq.model.job.Job;
import symq.model.outcome.Cause;
import symq.model.outcome.ExitStatus;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Setback;
import symq.model.outcome.Usage;
import symq.model.request.Request;
import symq.model.site.Host;
import symq.model.site.Site;
import symq.planner.attempts.HostNews;

class HostNewsTest {
    private static final int MAX_STRIKES = 3;

    private static final PartEnd RELEASED = new PartEnd.Released(Usage.NONE);

    private final Scene scene = new Scene("alpha", "beta");

    private void reserve(AttemptId attempt, String host) {
        scene.report(host, new Report.Item(attempt, new Report.Holding(Usage.NONE)));
    }

    private Integer status(AttemptId attempt) {
        return scene.finished.get(attempt.job()).exitStatus();
    }

    @Test
    void silenceNeverEndsAJobThatIsNotRerunnableButQdelDoes() {
        AttemptId attempt = scene.run(false, "alpha");
        scene.silence("alpha", Duration.ofDays(30));
        assertThat(scene.phase(attempt)).isEqualTo(RUNNING);

        scene.ask(ANN, new Request.Delete(List.of(attempt.job()), false));

        assertThat(status(attempt)).isEqualTo(ExitStatus.ABORTED);
        assertThat(scene.intents("alpha")).isEmpty();
    }

    @Test
    void aHostThatStoppedCleanlyNeverTimesOut() {
        AttemptId attempt = scene.run(true, "alpha");
        Report last = scene.report("alpha", "boot", true);

        scene.hear(new HostNews("alpha", last, Duration.ofDays(30), false));
        assertThat(scene.phase(attempt)).isEqualTo(RUNNING);
        scene.ask(ANN, new Request.Delete(List.of(attempt.job()), false));
        assertThat(scene.phase(attempt)).isEqualTo(EXITING);
        scene.ask(ANN, new Request.Delete(List.of(attempt.job()), true));

        assertThat(scene.phase(attempt)).isEqualTo(FINISHED);
    }

    @Test
    void aNewStewardThatReadsAnOldReportRevivesNothing() {
        Report old = scene.report("alpha");
        scene.hear(new HostNews("alpha", old, LOST, false));
        scene.hear(new HostNews("alpha", old, Duration.ZERO, false));
        assertThat(scene.host("alpha").contact()).isEqualTo(Host.Contact.LOST);

        scene.report("alpha", "reboot", false);
        scene.hear(new HostNews("alpha", old, Duration.ZERO, true));

        assertThat(scene.host("alpha").incarnation()).isEqualTo("reboot");
    }

    @Test
    void rerunsAreBounded() {
        AttemptId attempt = scene.run(true, "alpha");
        while (true) {
            scene.report("alpha", ended(attempt, new PartEnd.Lost("reboot")));
            if (scene.phase(attempt) == FINISHED) {
                break;
            }
            attempt = scene.start(attempt.job(), "alpha");
        }

        assertThat(attempt.number()).isEqualTo(1 + Site.Settings.DEFAULT.maxReruns());
        assertThat(scene.finished.get(attempt.job()).causes()).contains(new Cause.NoRerunsLeft());
    }

    @Test
    void aJobAcrossHostsRunsOnlyWhenAllHaveReservedAndEndsOnlyWhenAllHaveLetGo() {
        AttemptId attempt = scene.run(true, "alpha", "beta");
        reserve(attempt, "alpha");
        assertThat(scene.intents("alpha")).containsExactly(RESERVE);
        reserve(attempt, "beta");
        assertThat(scene.intents("alpha")).containsExactly(RUN);

        scene.report("alpha", exited(attempt, 3));
        assertThat(scene.phase(attempt)).isEqualTo(EXITING);
        assertThat(scene.intents("beta")).containsExactly(KILL);
        scene.report(
                "beta", ended(attempt, new PartEnd.Released(new Usage(Duration.ZERO, Duration.ofSeconds(5), 0, 0))));

        assertThat(status(attempt)).isEqualTo(3);
        assertThat(scene.finished.get(attempt.job()).usage().cpuTime()).hasSeconds(5);
    }

    @Test
    void oneHostThatDoesNotReserveReleasesAllAndCostsTheJobNothing() {
        AttemptId attempt = scene.run(false, "alpha", "beta");
        reserve(attempt, "alpha");

        scene.silence("beta", SILENT);
        assertThat(scene.intents("alpha")).containsExactly(KILL);
        scene.report("alpha", ended(attempt, RELEASED));

        assertThat(scene.phase(attempt)).isEqualTo(QUEUED);
        assertThat(scene.state.job(attempt.job()).orElseThrow().reruns()).isZero();
    }

    @Test
    void aLimitKillStandsWhenAnotherHostReportsItsEndFirst() {
        AttemptId attempt = scene.run(true, "alpha", "beta");
        reserve(attempt, "alpha");
        reserve(attempt, "beta");

        scene.report("beta", ended(attempt, new PartEnd.Released(Usage.NONE)));
        scene.report("alpha", exited(attempt, -29));

        assertThat(status(attempt)).isEqualTo(-29);
    }

    @Test
    void aHostWhoseLaunchesKeepFailingGoesOfflineAndTheJobSurvives() {
        AttemptId attempt = scene.run(false, "alpha");
        for (int failure = 0; failure < MAX_STRIKES; failure++) {
            assertThat(scene.host("alpha").takesJobs()).isTrue();
            scene.report("alpha", ended(attempt, new PartEnd.LaunchFailed("disk full", PartEnd.Fault.HOST)));
            attempt = scene.start(attempt.job(), failure + 1 < MAX_STRIKES ? "alpha" : "beta");
        }

        assertThat(scene.host("alpha").offline()).contains("disk full");
    }

    @Test
    void aJobWhoseOwnerNoHostKnowsTriesEachAndIsThenHeld() {
        var stranger = PartEnd.LaunchFailed.noAccount(Scene.ANN);
        for (int job = 0; job < MAX_STRIKES; job++) {
            AttemptId attempt = scene.run(false, "alpha");
            scene.report("alpha", ended(attempt, stranger));
            assertThat(scene.phase(attempt)).isEqualTo(Job.Phase.QUEUED);

            scene.report("beta", ended(scene.start(attempt.job(), "beta"), stranger));
            assertThat(scene.phase(attempt)).isEqualTo(Job.Phase.HELD);
        }

        assertThat(scene.state.hosts()).allMatch(host -> host.takesJobs() && host.strikes() == 0);
    }

    @Test
    void aHostThatCannotStartAStrangersTasksIsNotBlamed() {
        AttemptId attempt = scene.run(true, "alpha", "beta");
        reserve(attempt, "alpha");
        reserve(attempt, "beta");
        scene.report("beta", ended(attempt, PartEnd.LaunchFailed.noAccount(Scene.ANN)));
        scene.report("alpha", exited(attempt, 271));

        assertThat(scene.phase(attempt)).isEqualTo(Job.Phase.QUEUED);
        assertThat(scene.host("beta").strikes()).isZero();
    }

    private void failTasksOnBeta(AttemptId attempt) {
        reserve(attempt, "alpha");
        reserve(attempt, "beta");
        scene.report("beta", ended(attempt, new PartEnd.LaunchFailed("disk full", PartEnd.Fault.HOST)));
        scene.report("alpha", exited(attempt, 271));
    }

    @Test
    void aHostThatKeepsFailingToStartTasksGoesOfflineAndTheJobsSayWhy() {
        for (int job = 0; job < MAX_STRIKES; job++) {
            assertThat(scene.host("beta").takesJobs()).isTrue();
            AttemptId attempt = scene.run(false, "alpha", "beta");
            failTasksOnBeta(attempt);

            assertThat(status(attempt)).isEqualTo(ExitStatus.ABORTED);
            assertThat(scene.finished.get(attempt.job()).causes())
                    .containsExactly(new Cause.LaunchFailed("beta", "disk full"), new Cause.NotRerunnable());
        }

        assertThat(scene.host("beta").offline()).contains("disk full");
    }

    @Test
    void aRerunAvoidsTheHostThatCouldNotStartItsTasksWhichIsBlamedOnce() {
        AttemptId attempt = scene.run(true, "alpha", "beta");
        failTasksOnBeta(attempt);
        assertThat(scene.state.job(attempt.job()).orElseThrow().setbacks())
                .containsExactly(new Setback(new Cause.LaunchFailed("beta", "disk full"), true));

        scene.report("alpha", exited(scene.start(attempt.job(), "alpha"), 0));

        assertThat(scene.host("beta").strikes()).isOne();
    }

    @Test
    void tasksThatStartClearTheirHostsFailures() {
        failTasksOnBeta(scene.run(false, "alpha", "beta"));
        assertThat(scene.host("beta").strikes()).isOne();
        AttemptId attempt = scene.run(false, "alpha", "beta");
        reserve(attempt, "alpha");
        reserve(attempt, "beta");

        scene.report("alpha", exited(attempt, 0));
        scene.report("beta", ended(attempt, new PartEnd.Released(new Usage(Duration.ZERO, Duration.ZERO, 1, 1))));

        assertThat(scene.host("beta").strikes()).isZero();
    }

    @Test
    void aJobThatFailsEverywhereEndsAndNoHostIsBlamed() {
        var failure = new PartEnd.LaunchFailed("no such directory", PartEnd.Fault.JOB);
        AttemptId attempt = scene.run(true, "alpha");
        scene.report("alpha", ended(attempt, failure));
        scene.report("beta", ended(scene.start(attempt.job(), "beta"), failure));

        assertThat(status(attempt)).isEqualTo(ExitStatus.LAUNCH_FAILED);
        assertThat(scene.state.hosts()).allMatch(host -> host.strikes() == 0);
    }

    @Test
    void aHostIsBlamedForFailuresOfJobsThatThenRunElsewhere() {
        var personal = new Scene(new Event.Founded(Scene.ANN, false, Learning.NONE), "alpha", "beta");

        missAPathOnAlpha(personal);

        assertThat(personal.host("alpha").offline()).contains("/data is missing");
    }

    @Test
    void onASharedSpoolOneUsersMissingPathTakesNoHostOffline() {
        missAPathOnAlpha(scene);

        assertThat(scene.host("alpha").takesJobs()).isTrue();
        assertThat(scene.host("alpha").strikes()).isZero();
    }

    private static void missAPathOnAlpha(Scene scene) {
        for (int job = 0; job < MAX_STRIKES; job++) {
            AttemptId attempt = scene.run(true, "alpha");
            scene.report("alpha", ended(attempt, new PartEnd.LaunchFailed("/data is missing", PartEnd.Fault.JOB)));
            scene.report("beta", exited(scene.start(attempt.job(), "beta"), 0));
        }
    }
}
