package symq.planner.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import symq.model.AttemptId;
import symq.model.User;
import symq.model.event.Event;
import symq.model.event.Learning;
import symq.model.job.Demand;
import symq.model.job.Job;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.job.PayloadRef;
import symq.model.outcome.Cause;
import symq.model.outcome.Ending;
import symq.model.outcome.Outcome;
import symq.model.outcome.Setback;
import symq.model.outcome.Usage;
import symq.model.request.Answer;
import symq.model.request.Request;
import symq.model.resource.Amounts;
import symq.model.resource.Caps;
import symq.model.resource.Chunk;
import symq.model.resource.Misfit.Quantity;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.rule.Allowance;
import symq.model.rule.Limit;
import symq.model.rule.RuleViolation;
import symq.model.site.Budget;
import symq.model.site.CalendarRule;
import symq.model.site.Catalog;
import symq.model.site.FieldSpec;
import symq.model.site.Hardware;
import symq.model.site.JobLimits;
import symq.model.site.Mode;
import symq.model.site.Policy;
import symq.model.site.QueueSpec;
import symq.model.site.ResourceSpec;
import symq.model.site.RunLimits;
import symq.model.site.Site;
import symq.model.state.Decision;
import symq.model.state.Replay;
import symq.model.state.State;
import symq.model.text.Times;
import symq.planner.admission.Admission;

/** The gates and admission, on one host with fields a and b of four processors each. 4 January 2027 is a Monday. */
class RulesTest {
    private static final User SERVICE = new User(900, "symq");
    private static final User ANN = new User(1000, "ann", List.of("staff"));
    private static final User BOB = new User(1001, "bob");
    private static final Mode DAY = mode("day", List.of(), false, Duration.ofMinutes(30), RunLimits.NONE);
    private static final Mode CLOSED =
            new Mode("service", Policy.FIFO, 0, List.of(), true, false, JobLimits.NONE, RunLimits.NONE, false);

    private static final RuleViolation TOO_LONG = new RuleViolation.TooLong("day", Duration.ofMinutes(30), true);

    private State state;
    private Instant now = time("04T12:00");

    private static Instant time(String dayAndTime) {
        return LocalDateTime.parse("2027-01-" + dayAndTime).toInstant(ZoneOffset.UTC);
    }

    private static Mode mode(String name, List<String> fields, boolean overrun, Duration longest, RunLimits perUser) {
        return new Mode(name, null, 7, fields, false, overrun, new JobLimits(Caps.NONE, longest), perUser, false);
    }

    private static CalendarRule daily(String mode, String hours) {
        return new CalendarRule(mode, null, null, hours, List.of(), List.of(), List.of(), List.of());
    }

    private static QueueSpec queue(List<String> groups, RunLimits perUser) {
        return QueueSpec.unlimited("q").with(it -> {
            it.isDefault = true;
            it.priority = 5;
            it.access = new QueueSpec.Access(List.of(), groups);
            it.perUser = perUser == null ? RunLimits.NONE : perUser;
        });
    }

    private static Budget budget(Budget.Kind kind, String name, double hours) {
        return new Budget(
                new Budget.Account(kind, name, Budget.Period.DAY),
                Map.of(Amounts.PROCESSORS, hours, Amounts.GPUS, 1.0));
    }

    private void site(QueueSpec queue, List<Mode> modes, List<CalendarRule> rules, Budget... budgets) {
        List<FieldSpec> fields = Stream.of("a", "b")
                .map(name -> new FieldSpec(
                        name,
                        "h",
                        new FieldSpec.Stated(4, null, 1, null, null),
                        1,
                        false,
                        Amounts.NONE,
                        List.of(),
                        FieldSpec.Traits.NONE,
                        List.of()))
                .toList();
        var site = new Site(
                "lab",
                null,
                List.of(),
                Site.Settings.DEFAULT,
                fields,
                List.of(),
                List.of(queue),
                Map.of("class", List.of("ann", "bob")),
                modes,
                rules,
                List.of(budgets),
                List.of(),
                null,
                Catalog.EMPTY);
        state = State.EMPTY;
        commit(
                new Event.Founded(SERVICE, true, Learning.NONE),
                Event.SiteApplied.fromFile(site, "symq"),
                new Event.HostEnrolled("h", "boot", Hardware.withoutLayout(8, 8L << 30, List.of()), null));
    }

    private void calendar(List<Mode> modes, CalendarRule... rules) {
        site(queue(List.of(), null), modes, List.of(rules));
    }

    private void budgets(Budget... budgets) {
        site(queue(List.of(), null), List.of(), List.of(), budgets);
    }

    private void commit(Event... events) {
        state = Replay.replay(state.entering(state.position().next(), now), List.of(events));
    }

    private Answer ask(User user, Request request) {
        Decision decision = Admission.decide(state.entering(state.position().next(), now), user, request);
        commit(decision.events().toArray(Event[]::new));
        return decision.answer();
    }

    private Answer submit(User user, int processors, String walltime, String project) {
        return submit(user, Chunk.of(processors, 1), walltime, project);
    }

    private Answer withGpus(User user, int gpus, String walltime) {
        return submit(user, gpus(gpus), walltime, null);
    }

    private Answer submit(User user, Chunk chunk, String walltime, String project) {
        return ask(
                user,
                new Request.Submit(spec(chunk, walltime, project), false, new PayloadRef(1, "a", "b"), List.of()));
    }

    private static Chunk gpus(int count) {
        return new Chunk(count, Amounts.of(1, 0, 1), Chunk.Needs.NONE, 1, 1);
    }

    private static JobSpec spec(Chunk chunk, String walltime, String project) {
        var resources = Resources.of(List.of(chunk), Resources.Arrangement.FREE)
                .withWalltime(Times.parse(walltime).orElse(null));
        return JobSpec.of(
                "job",
                new Demand(List.of(), resources, project, 0, null, true, false),
                new Output("/o", "/e", Output.Join.NONE, 077),
                new JobSpec.Origin("login", "/"));
    }

    private Job job(User user, int processors, String walltime) {
        return state(submit(user, processors, walltime, null));
    }

    private Job state(Answer answer) {
        assertThat(answer.refusals()).isEmpty();
        return state.job(answer.job()).orElseThrow();
    }

    /** What the rules have against a job for good, which is never submitted. */
    private RuleViolation violation(User user, Chunk chunk, String walltime, String project) {
        return Eligibility.violation(
                        state.entering(state.position().next(), now),
                        user,
                        state.site().defaultQueue(),
                        spec(chunk, walltime, project))
                .orElseThrow();
    }

    private static WaitReason reached(Limit.Scope scope, String setBy, String name, long most, long used, long asked) {
        return new WaitReason.LimitReached(new Limit(scope, setBy, new Quantity(name, most, false)), used, asked);
    }

    /** The budget's owner, the resource, and the hours taken and asked for. */
    private List<Object> spent(Job job) {
        var why = (WaitReason.BudgetSpent) closed(job).cause();
        return List.of(
                why.allowance().account().name(), why.allowance().resource(), why.takenHours(), why.askedHours());
    }

    private AttemptId start(Job job) {
        var attempt = new AttemptId(job.id(), state.job(job.id()).orElseThrow().attempts() + 1);
        commit(new Event.Started(
                attempt, List.of(new Slice(0, "h", "a", List.of(0), Amounts.NONE, List.of(), false)), "h"));
        return attempt;
    }

    private void finish(Job job) {
        commit(new Event.Finished(job.id(), new Outcome(new Ending.Exited(0), Usage.NONE, List.of())));
    }

    private Verdict.Open open(Job job) {
        return (Verdict.Open) new Gates(state, now).judge(job);
    }

    private Wait closed(Job job) {
        return ((Verdict.Closed) new Gates(state, now).judge(job)).why();
    }

    @Test
    void aJobThatTheModeBarsWaitsForTheEdge() {
        calendar(List.of(DAY), daily("day", "09:00-18:00"));
        Job job = job(ANN, 1, "2h");
        var gates = new Gates(state, now);

        assertThat(gates.judge(job)).isEqualTo(Verdict.closed(new WaitReason.Violates(TOO_LONG), time("04T18:00")));
        assertThat(gates.nextChange()).contains(time("04T18:00"));
        assertThat(open(job(ANN, 1, "30m")).priority()).isEqualTo(5 + 7);
        now = time("04T18:00");
        assertThat(open(job).priority()).isEqualTo(5);
    }

    @Test
    void aJobMayEndAtAnEdgeButNotRunOnAcrossIt() {
        calendar(List.of(DAY), daily("day", "09:00-18:00"));
        now = time("04T07:00");

        assertThat(open(job(ANN, 1, "2h")).barredFields()).isEmpty();
        Wait wait = closed(job(ANN, 1, "2h1s"));
        assertThat(wait.cause()).isEqualTo(new WaitReason.Violates(new RuleViolation.InLaterMode("day", TOO_LONG)));
        assertThat(wait.until()).isEqualTo(time("04T18:00"));
        assertThat(violation(ANN, Chunk.of(1, 1), "15h1s", null)).isInstanceOf(RuleViolation.InEveryMode.class);
    }

    @Test
    void overrunAndNoWalltimeAreJudgedByTheStartingModeAlone() {
        Mode late = mode("late", List.of(), true, null, RunLimits.NONE);
        calendar(List.of(DAY, late), daily("day", "09:00-18:00"), daily("late", "08:00-09:00"));
        now = time("04T07:00");
        Job endless = job(ANN, 1, "none");
        Job week = job(ANN, 1, "7d");

        assertThat(open(endless).priority()).isEqualTo(5);
        assertThat(closed(week).until()).isEqualTo(time("04T08:00"));
        now = time("04T08:30");
        assertThat(open(week).priority()).isEqualTo(12);
        now = time("04T09:00");
        assertThat(closed(endless).cause())
                .isEqualTo(new WaitReason.Violates(new RuleViolation.TooLong("day", Duration.ofMinutes(30), false)));
    }

    @Test
    void aJobKeepsToTheFieldsOfEveryModeOnItsWay() {
        calendar(List.of(mode("half", List.of("b"), false, null, RunLimits.NONE)), daily("half", "13:00-14:00"));

        assertThat(open(job(ANN, 4, "1h")).barredFields()).isEmpty();
        assertThat(open(job(ANN, 4, "2h")).barredFields()).containsExactly("a");
        assertThat(closed(job(ANN, 5, "2h")).until()).isEqualTo(time("04T14:00"));
    }

    @Test
    void aForcedModeHoldsUntilItLapsesOrIsCleared() {
        calendar(List.of(CLOSED));
        Job job = job(ANN, 1, "1h");
        var force = new Request.ForceMode("service", Duration.ofHours(2));

        assertThat(ask(ANN, force).refusals()).hasSize(1);
        ask(SERVICE, force);
        assertThat(closed(job))
                .isEqualTo(
                        new Wait(new WaitReason.Violates(new RuleViolation.ModeClosed("service")), time("04T14:00")));
        assertThat(new Gates(state, now).policy()).isEqualTo(Policy.FIFO);
        assertThat(new Gates(state, time("04T14:00")).policy()).isEqualTo(Policy.FAIR);
        ask(SERVICE, new Request.ForceMode(null, Duration.ZERO));
        assertThat(open(job).barredFields()).isEmpty();
    }

    @Test
    void limitsPerUserCountWhatRunsAndWhatThePlanStarts() {
        site(
                queue(List.of(), new RunLimits(null, new Caps(Map.of(Amounts.PROCESSORS, 4L)))),
                List.of(mode("default", List.of(), false, null, new RunLimits(2, Caps.NONE))),
                List.of());
        start(job(ANN, 2, "1h"));
        Job second = job(ANN, 1, "1h");
        Job third = job(ANN, 1, "1h");
        Job other = job(BOB, 4, "1h");
        var gates = new Gates(state, now);

        assertThat(gates.judge(second)).isInstanceOf(Verdict.Open.class);
        gates.started(second);
        assertThat(((Verdict.Closed) gates.judge(third)).why().cause())
                .isEqualTo(reached(Limit.Scope.USER_IN_MODE, "default", Limit.JOBS, 2, 2, 1));
        assertThat(gates.judge(other)).isInstanceOf(Verdict.Open.class);
        assertThat(closed(job(ANN, 3, "1h")).cause())
                .isEqualTo(reached(Limit.Scope.USER_IN_QUEUE, "q", Amounts.PROCESSORS, 4, 2, 3));
        assertThat(violation(ANN, Chunk.of(5, 1), "1h", null).resources()).containsExactly(Amounts.PROCESSORS);
        assertThat(submit(ANN, 5, "1h", null).refusals()).hasSize(1);
    }

    @Test
    void aQueueTakesOnlyThoseOnItsList() {
        site(queue(List.of("staff"), null), List.of(), List.of());

        assertThat(job(ANN, 1, "1h").queue()).isEqualTo("q");
        assertThat(submit(BOB, 1, "1h", null).refusals()).hasSize(1);
    }

    @Test
    void aGroupsBudgetCountsRunningJobsThenWhatTheyUsedRerunsToo() {
        budgets(budget(Budget.Kind.GROUP, "class", 10));
        Job first = job(ANN, 2, "4h");
        Job second = job(BOB, 1, "3h");
        AttemptId attempt = start(first);

        assertThat(closed(second).until()).isNull();
        now = time("04T13:00");
        commit(new Event.Requeued(attempt, new Setback(new Cause.Reported("lost"), true)));
        assertThat(open(second).barredFields()).isEmpty();
        start(first);
        now = time("04T16:00");
        finish(first);
        state = new State(state.snapshot());
        assertThat(spent(second)).containsExactly("class", Amounts.PROCESSORS, 8.0, 3.0);
        assertThat(closed(second).until()).isEqualTo(time("05T00:00"));
        assertThat(violation(BOB, Chunk.of(1, 1), "11h", null))
                .isEqualTo(new RuleViolation.OverBudget(
                        new Allowance(state.site().budgets().getFirst().account(), Amounts.PROCESSORS, false, 10), 11));
        now = time("05T00:00");
        assertThat(open(second).barredFields()).isEmpty();
    }

    @Test
    void aJobWithNoWalltimePaysAsItGoesAndOnlyForThePresentPeriod() {
        budgets(budget(Budget.Kind.USER, "ann", 3));
        Job endless = job(ANN, 1, "none");
        Job next = job(ANN, 1, "none");
        start(endless);

        now = time("04T15:00");
        assertThat(spent(next)).containsExactly("ann", Amounts.PROCESSORS, 3.0, 0.0);
        now = time("05T02:00");
        finish(endless);
        assertThat(open(job(ANN, 1, "1h")).barredFields()).isEmpty();
        assertThat(spent(job(ANN, 1, "61m"))).containsExactly("ann", Amounts.PROCESSORS, 2.0, 61 / 60.0);
    }

    @Test
    void namingNoProjectOrAnotherDodgesNothing() {
        Budget fusion = budget(Budget.Kind.PROJECT, "fusion", 10);
        budgets(fusion);
        assertThat(violation(ANN, Chunk.of(1, 1), "1h", null))
                .isEqualTo(new RuleViolation.NoProject(List.of("fusion")));
        assertThat(submit(ANN, 1, "1h", "made-up").refusals()).hasSize(1);

        budgets(fusion, budget(Budget.Kind.PROJECT, Budget.DEFAULT_PROJECT, 1));
        start(state(submit(ANN, 1, "1h", "made-up")));
        assertThat(spent(job(BOB, 1, "1h"))).containsExactly(Budget.DEFAULT_PROJECT, Amounts.PROCESSORS, 1.0, 1.0);
        assertThat(open(state(submit(BOB, 1, "1h", "fusion"))).barredFields()).isEmpty();
    }

    @Test
    void gpuHoursAreKeptThenChargedAndBarOnlyJobsWithGpus() {
        budgets(new Budget(new Budget.Account(Budget.Kind.USER, "ann", Budget.Period.DAY), Map.of(Amounts.GPUS, 4.0)));
        Job first = state(withGpus(ANN, 2, "90m"));
        Job second = state(withGpus(ANN, 1, "2h"));

        assertThat(violation(ANN, gpus(2), "121m", null).resources()).containsExactly(Amounts.GPUS);
        var gates = new Gates(state, now);
        assertThat(gates.judge(second)).isInstanceOf(Verdict.Open.class);
        gates.started(first);
        assertThat(gates.judge(second)).isInstanceOf(Verdict.Closed.class);

        start(first);
        assertThat(spent(second)).containsExactly("ann", Amounts.GPUS, 3.0, 2.0);
        now = time("04T13:00");
        finish(first);
        assertThat(open(second).barredFields()).isEmpty();

        start(second);
        now = time("04T15:00");
        finish(second);
        Job endless = state(withGpus(ANN, 1, "none"));
        assertThat(spent(endless)).containsExactly("ann", Amounts.GPUS, 4.0, 0.0);
        assertThat(closed(endless).until()).isEqualTo(time("05T00:00"));
        assertThat(open(job(ANN, 8, "9h")).barredFields()).isEmpty();
        assertThat(open(state(withGpus(BOB, 2, "9h"))).barredFields()).isEmpty();
        now = time("05T00:00");
        assertThat(open(endless).barredFields()).isEmpty();
    }

    @Test
    void aJobWithGpusNeedsBothSidesOfABudget() {
        budgets(new Budget(
                new Budget.Account(Budget.Kind.GROUP, "class", Budget.Period.WEEK),
                Map.of(Amounts.PROCESSORS, 2.0, Amounts.GPUS, 0.0)));

        assertThat(violation(BOB, gpus(1), "none", null).resources()).containsExactly(Amounts.GPUS);
        assertThat(violation(BOB, gpus(1), "3h", null).resources()).containsExactly(Amounts.PROCESSORS);
        assertThat(open(job(BOB, 1, "2h")).barredFields()).isEmpty();
    }

    @Test
    void aQueuesGpuLimitCountsEachUsersGpusAndSparesOtherJobs() {
        site(queue(List.of(), new RunLimits(null, new Caps(Map.of(Amounts.GPUS, 1L)))), List.of(), List.of());
        Job first = state(withGpus(ANN, 1, "1h"));
        Job second = state(withGpus(ANN, 1, "1h"));
        start(first);

        assertThat(violation(BOB, gpus(2), "1h", null).resources()).containsExactly(Amounts.GPUS);
        assertThat(closed(second).cause()).isEqualTo(reached(Limit.Scope.USER_IN_QUEUE, "q", Amounts.GPUS, 1, 1, 1));
        assertThat(open(job(ANN, 1, "1h")).barredFields()).isEmpty();
        assertThat(open(state(withGpus(BOB, 1, "1h"))).barredFields()).isEmpty();
        finish(first);
        assertThat(open(second).barredFields()).isEmpty();
    }

    @Test
    void aModesGpuLimitHoldsUntilItsEdge() {
        calendar(
                List.of(mode("day", List.of(), false, null, new RunLimits(null, new Caps(Map.of(Amounts.GPUS, 1L))))),
                daily("day", "09:00-18:00"));
        start(state(withGpus(ANN, 1, "12h")));
        Job second = state(withGpus(ANN, 1, "1h"));
        var gates = new Gates(state, now);

        assertThat(((Verdict.Closed) gates.judge(second)).why().cause())
                .isEqualTo(reached(Limit.Scope.USER_IN_MODE, "day", Amounts.GPUS, 1, 1, 1));
        assertThat(gates.nextChange()).contains(time("04T18:00"));
        assertThat(closed(state(withGpus(BOB, 2, "1h"))).until()).isEqualTo(time("04T18:00"));
        now = time("04T18:00");
        assertThat(open(second).barredFields()).isEmpty();
    }

    @Test
    void limitsAndBudgetsTakeAnyResourceByName() {
        var perUser = new RunLimits(null, new Caps(Map.of("matlab", 3L)));
        var day = new Mode(
                "default",
                null,
                0,
                List.of(),
                false,
                false,
                new JobLimits(new Caps(Map.of(Amounts.MEMORY, 4L << 30)), null),
                RunLimits.NONE,
                false);
        var account = new Budget.Account(Budget.Kind.USER, "ann", Budget.Period.DAY);
        site(
                queue(List.of(), perUser)
                        .with(it -> it.total = new RunLimits(null, new Caps(Map.of(Amounts.GPUS, 1L)))),
                List.of(day),
                List.of(),
                new Budget(account, Map.of("matlab", 5.0, Amounts.MEMORY, 6.0)));
        commit(Event.SiteApplied.fromFile(
                state.site()
                        .with(it -> it.catalog = new Catalog(
                                List.of(new ResourceSpec("matlab", ResourceSpec.Unit.PIECES, 9L)),
                                List.of(),
                                List.of())),
                "symq"));
        start(licensed(2, "2h"));

        assertThat(closed(licensed(2, "1m")).cause())
                .isEqualTo(reached(Limit.Scope.USER_IN_QUEUE, "q", "matlab", 3, 2, 2));
        assertThat(spent(licensed(1, "2h"))).containsExactly("ann", "matlab", 4.0, 2.0);
        assertThat(violation(ANN, Chunk.of(1, 1).withMemory(4L << 30), "2h", null))
                .isEqualTo(new RuleViolation.OverBudget(new Allowance(account, Amounts.MEMORY, true, 6), 8));
        assertThat(violation(BOB, Chunk.of(1, 1).withMemory(5L << 30), "1h", null)
                        .resources())
                .containsExactly(Amounts.MEMORY);
        assertThat(violation(BOB, gpus(2), "1h", null))
                .isEqualTo(new RuleViolation.OverLimit(
                        new Limit(Limit.Scope.ALL_IN_QUEUE, "q", new Quantity(Amounts.GPUS, 1, false)), 2));
    }

    private Job licensed(long matlab, String walltime) {
        JobSpec spec = spec(Chunk.of(1, 1), walltime, null);
        JobSpec asking = spec.withResources(spec.resources().withSiteWide(Amounts.NONE.with("matlab", matlab)));
        return state(ask(ANN, new Request.Submit(asking, false, new PayloadRef(1, "a", "b"), List.of())));
    }
}
