package symq.planner.admission;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static symq.planner.admission.Scene.ANN;
import static symq.planner.admission.Scene.SERVICE;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.model.JobId;
import symq.model.Limits;
import symq.model.agenda.Firing;
import symq.model.event.Event;
import symq.model.job.Hold;
import symq.model.job.Job;
import symq.model.job.JobKind;
import symq.model.job.PayloadRef;
import symq.model.outcome.Cause;
import symq.model.request.Reason;
import symq.model.request.Request;
import symq.model.request.Rule;
import symq.model.resource.Resources;
import symq.model.site.QueueSpec;
import symq.model.state.State;

class FiringsTest {
    private static final String HOURLY = "0 * * * *";

    private final TimedScene site = new TimedScene("a");

    @Test
    void eachFiringIsOneOrdinaryJobWhateverTheClocksSay() {
        JobId template = recur("2026-01-01T00:30:00Z", HOURLY);
        assertThat(site.state().usersWaiting()).isEmpty();
        assertThat(job(template).phase(site.now)).isEqualTo(Job.Phase.WAITING);
        assertThat(Timekeeper.nextDue(site.state(), null)).isEqualTo("2026-01-01T01:00:00Z");
        assertThat(tick("2026-01-01T00:59:59Z")).isEmpty();

        Event.Fired fired = tick("2026-01-01T01:00:02Z").orElseThrow();
        assertThat(fired.planned()).isEqualTo("2026-01-01T01:00:00Z");
        Job firing = job(((Firing.Made) fired.firing()).job());
        assertThat(firing.wantsStart()).isTrue();
        assertThat(firing.spec()).isEqualTo(job(template).spec().withKind(JobKind.SINGLE));
        delete(firing.id());

        assertThat(tick("2026-01-01T00:59:00Z")).isEmpty();
        assertThat(tick("2026-01-01T01:00:00Z")).isEmpty();
        assertThatThrownBy(() -> site.commit(List.of(fired))).hasMessageContaining("out of turn");
    }

    @Test
    void aFiringIsSkippedWhileThePreviousIsUnfinished() {
        recur("2026-01-01T00:30:00Z", HOURLY);
        JobId first = made("2026-01-01T01:00:00Z");
        assertThat(tick("2026-01-01T02:00:00Z").orElseThrow().firing()).isEqualTo(new Firing.Overlapped(first));
        delete(first);
        assertThat(tick("2026-01-01T02:30:00Z")).isEmpty();
        assertThat(made("2026-01-01T03:00:00Z")).isEqualTo(JobId.of(3));
    }

    @Test
    void firingsMissedInAnOutageBecomeOneEvenBehindTheHorizon() {
        recur("2026-01-01T00:30:00Z", HOURLY);
        site.commit(List.of(new Event.HorizonAdvanced(5)));
        delete(made("2026-01-09T07:10:00Z"));
        assertThat(Timekeeper.nextDue(site.state(), null)).isEqualTo("2026-01-09T08:00:00Z");
    }

    @Test
    void firingsThatFallInAHoldAreNotMadeUp() {
        JobId template = recur("2026-01-01T00:30:00Z", HOURLY);
        site.ask(ANN, new Request.AddHolds(List.of(template), List.of(Hold.USER)));
        assertThat(Timekeeper.nextDue(site.state(), null)).isNull();
        assertThat(tick("2026-01-01T03:30:00Z")).isEmpty();
        site.ask(ANN, new Request.ReleaseHolds(List.of(template), List.of(Hold.USER)));
        assertThat(tick("2026-01-01T03:30:01Z").orElseThrow().firing()).isEqualTo(new Firing.Held());
        assertThat(made("2026-01-01T04:00:00Z")).isNotNull();
    }

    @ParameterizedTest
    @CsvSource({
        "30 2 * * *, 2026-03-28T12:00:00Z, 2026-03-29T01:00:00Z 2026-03-30T00:30:00Z",
        "30 2 * * *, 2026-10-24T12:00:00Z, 2026-10-25T00:30:00Z 2026-10-26T01:30:00Z",
        "30 * * * *, 2026-03-29T00:00:00Z, 2026-03-29T00:30:00Z 2026-03-29T01:30:00Z",
        "30 * * * *, 2026-10-25T00:00:00Z, 2026-10-25T00:30:00Z 2026-10-25T01:30:00Z 2026-10-25T02:30:00Z"
    })
    void followsBerlinsClocksThroughBothChanges(String cron, String from, String expected) {
        moveTo("Europe/Berlin");
        recur(from, cron);
        for (String instant : expected.split(" ", -1)) {
            assertThat(Timekeeper.nextDue(site.state(), null)).isEqualTo(instant);
            delete(made(instant));
        }
    }

    @Test
    void aNewTimeZoneMovesTheNextFiring() {
        recur("2026-01-01T00:30:00Z", "0 12 * * *");
        moveTo("Asia/Tokyo");
        assertThat(tick("2026-01-01T00:31:00Z")).isEmpty();
        assertThat(Timekeeper.nextDue(site.state(), null)).isEqualTo("2026-01-01T03:00:00Z");
    }

    @Test
    void thePayloadIsNeededUntilTheTemplateAndItsFiringHaveBothGone() {
        JobId template = recur("2026-01-01T00:30:00Z", "0 0 1,2 1 1 ? 2026");
        PayloadRef payload = job(template).payload();
        delete(made("2026-01-01T01:00:00Z"));
        assertThat(site.state().needs(payload)).isTrue();
        JobId last = made("2026-01-01T02:00:00Z");
        assertThat(site.scene.finished.get(template).causes()).containsExactly(new Cause.NoFiringLeft());
        assertThat(site.state().agenda().series()).isEmpty();
        assertThat(new State(site.state().snapshot()).needs(payload)).isTrue();
        delete(last);
        assertThat(site.state().needs(payload)).isFalse();
    }

    @Test
    void refusesBadExpressionsAndTooManyTemplates() {
        site.now = Instant.parse("2026-01-01T00:00:00Z");
        assertThat(refusalOf("* * *"))
                .isInstanceOfSatisfying(
                        Reason.Reported.class, why -> assertThat(why.text()).contains("3 field"));
        assertThat(refusalOf("0 0 0 1 1 ? 2020")).isEqualTo(Reason.of(Rule.NO_FIRING_LEFT));
        for (int count = 0; count < Limits.RECURRING_JOBS_PER_USER; count++) {
            recur("2026-01-01T00:00:00Z", HOURLY);
        }
        assertThat(refusalOf(HOURLY)).isEqualTo(Reason.of(Rule.TOO_MANY_RECURRING));
    }

    @Test
    void aFiringGoesToTheQueuesThatAreLeftAndIsSkippedWithTheRefusalIfNoneTakesIt() {
        site.scene.change(its -> its.queues = List.of(QueueSpec.unlimited("q1"), QueueSpec.unlimited("q2")));
        site.now = Instant.parse("2026-01-01T00:30:00Z");
        site.submit(ANN, "q?", Resources.DEFAULT, HOURLY);

        site.scene.change(its -> its.queues = List.of(QueueSpec.unlimited("q2")));
        JobId first = made("2026-01-01T01:00:00Z");
        assertThat(job(first).demand().queues()).containsExactly("q2");
        delete(first);

        site.scene.change(
                its -> its.queues = List.of(QueueSpec.unlimited("q2").with(queue -> queue.takesJobs = false)));
        assertThat(tick("2026-01-01T02:00:00Z").orElseThrow().firing())
                .isEqualTo(new Firing.Refused(new Reason.QueueDisabled("q2", List.of("workq"))));
    }

    private JobId made(String at) {
        return ((Firing.Made) tick(at).orElseThrow().firing()).job();
    }

    private JobId recur(String at, String cron) {
        site.now = Instant.parse(at);
        return requireNonNull(site.submit(ANN, null, Resources.DEFAULT, cron).job());
    }

    private Reason refusalOf(String cron) {
        return site.submit(ANN, null, Resources.DEFAULT, cron)
                .refusals()
                .getFirst()
                .reason();
    }

    private Optional<Event.Fired> tick(String at) {
        return site.tick(Instant.parse(at)).stream()
                .filter(Event.Fired.class::isInstance)
                .map(Event.Fired.class::cast)
                .findFirst();
    }

    private Job job(@Nullable JobId id) {
        return site.state().job(requireNonNull(id)).orElseThrow();
    }

    private void delete(@Nullable JobId id) {
        assertThat(site.ask(ANN, new Request.Delete(List.of(requireNonNull(id)), false))
                        .refusals())
                .isEmpty();
    }

    private void moveTo(String zone) {
        site.ask(SERVICE, new Request.ApplySite(site.state().site().withTimezone(zone), null, null));
    }
}
