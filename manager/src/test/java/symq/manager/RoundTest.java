package symq.manager;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import symq.model.JobId;
import symq.model.Position;
import symq.model.User;
import symq.model.event.Event;
import symq.model.event.Learning;
import symq.model.job.Demand;
import symq.model.job.Hold;
import symq.model.job.Job;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.job.PayloadRef;
import symq.model.request.Request;
import symq.model.request.Ticket;
import symq.model.resource.Amounts;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Hardware;
import symq.model.site.Site;
import symq.model.state.Replay;
import symq.model.state.State;
import symq.planner.admission.Admission;
import symq.planner.scheduling.Plan;
import symq.planner.scheduling.Planner;
import symq.planner.scheduling.PolicyPlanner;

class RoundTest {
    private static final User ANN = new User(1000, "ann");
    private static final JobId POISON = JobId.of(4);

    private State state = State.EMPTY;

    @BeforeEach
    void queueSevenJobs() {
        commit(List.of(
                new Event.Founded(ANN, false, Learning.NONE),
                Event.SiteApplied.fromFile(Site.unconfigured(), "ann"),
                new Event.HostEnrolled("alpha", "boot", Hardware.withoutLayout(8, 1L << 34, List.of()), null)));
        var spec = JobSpec.of(
                "job",
                new Demand(List.of(), Resources.DEFAULT, null, 0, null, true, false),
                new Output("/o", "/e", Output.Join.NONE, 077),
                new JobSpec.Origin("login", "/"));
        for (int job = 0; job < 7; job++) {
            ask(new Request.Submit(spec, false, new PayloadRef(1, "a", "b"), List.of()));
        }
    }

    @Test
    void aJobOnWhichThePlannerFailsIsHeldWithTheReasonAndTheOthersRun() {
        Planner planner = (head, now) -> {
            if (head.job(POISON).orElseThrow().wantsStart()) {
                throw new ArithmeticException("long overflow");
            }
            return new PolicyPlanner().plan(head, now);
        };
        round(planner);
        round(planner);

        Job held = state.job(POISON).orElseThrow();
        assertThat(held.holds()).containsExactly(Hold.SYSTEM);
        assertThat(held.whySetAside()).contains("long overflow");
        assertThat(state.jobsOn("alpha")).hasSize(6);

        ask(new Request.ReleaseHolds(List.of(POISON), List.of(Hold.SYSTEM)));
        assertThat(state.job(POISON).orElseThrow().whySetAside()).isNull();
    }

    @Test
    void aPlannerThatAlwaysFailsHoldsNobodyAndStopsNoRequest() {
        var delete = new Round.Prepared(
                new Ticket(ANN, "0123456789abcdef", state.position()), new Request.Delete(List.of(POISON), false));
        round(
                (_, _) -> {
                    throw new IllegalStateException();
                },
                delete);

        assertThat(state.jobs()).hasSize(6).allMatch(Job::wantsStart);
    }

    @Test
    void aStartThatCannotBeCommittedHoldsItsJob() {
        var nowhere = new Slice(0, "gone", "gone", List.of(0), Amounts.NONE, List.of(), false);
        round((_, _) -> new Plan(List.of(new Plan.Start(POISON, "workq", List.of(nowhere), Plan.Turn.NONE)), null));

        assertThat(state.job(POISON).orElseThrow().whySetAside()).contains("no host gone");
    }

    private void round(Planner planner, Round.Served... requests) {
        commit(new Round("alpha", _ -> true, List.of(), List.of(), List.of(requests), Set.of(), 0, planner)
                .decide(entering())
                .events());
    }

    private void ask(Request request) {
        commit(Admission.decide(entering(), ANN, request).events());
    }

    private void commit(List<Event> events) {
        state = Replay.replay(entering(), events);
    }

    private State entering() {
        return state.entering(new Position(1, state.position().number() + 1), Instant.EPOCH);
    }
}
