package symq.cli.wording;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import symq.model.resource.Amounts;
import symq.model.resource.Features;
import symq.model.resource.Misfit.Quantity;
import symq.model.rule.Allowance;
import symq.model.rule.Limit;
import symq.model.rule.RuleViolation;
import symq.model.site.Budget;
import symq.planner.rules.Wait;
import symq.planner.rules.WaitReason;

class WaitWordsTest {
    private static final Quantity SCRATCH = new Quantity("scratch", 100L << 30, true);
    private static final Budget.Account CLASS = new Budget.Account(Budget.Kind.GROUP, "class", Budget.Period.DAY);

    private static String words(WaitReason cause) {
        return WaitWords.reason(new Wait(cause)) + " / " + WaitWords.remedy(new Wait(cause));
    }

    private static Limit limit(Limit.Scope scope, String resource, long most) {
        return new Limit(scope, "q", new Quantity(resource, most, false));
    }

    @Test
    void limits() {
        assertThat(words(new WaitReason.LimitReached(limit(Limit.Scope.USER_IN_MODE, Limit.JOBS, 2), 2, 1)))
                .isEqualTo(
                        "mode q allows each user 2 running job(s), and its owner has 2 / let one of your running jobs end, or delete one");
        assertThat(words(new WaitReason.LimitReached(limit(Limit.Scope.ALL_IN_QUEUE, Amounts.GPUS, 4), 3, 2)))
                .isEqualTo(
                        "queue q allows all users together 4 GPU(s), and they have 3; it needs 2 / choose another queue");
        assertThat(ViolationWords.sentence(
                        new RuleViolation.OverLimit(limit(Limit.Scope.USER_IN_QUEUE, Amounts.PROCESSORS, 4), 5)))
                .isEqualTo("queue q allows each user 4 processor(s), and it asks for 5; ask for 4 or fewer");
        assertThat(ViolationWords.sentence(new RuleViolation.AsExclusive(
                        new RuleViolation.OverLimit(new Limit(Limit.Scope.JOB_IN_MODE, "day", SCRATCH), 1L << 40))))
                .isEqualTo(
                        "all that an exclusive job takes counts as asked for: mode day allows 100gb of scratch per job; let it share its hosts, or ask for 100gb or less");
    }

    @Test
    void aModeThatNeverAdmitsAJobReadsDifferentlyInARefusal() {
        var never = new RuleViolation.InEveryMode(
                new RuleViolation.InLaterMode("day", new RuleViolation.TooLong("day", Duration.ofMinutes(30), true)));

        assertThat(words(new WaitReason.Violates(never)))
                .isEqualTo(
                        "it would run on into mode day, and mode day allows 00:30:00 per job; no stretch of the coming year admits it / ask for less walltime");
        assertThat(ViolationWords.sentence(never))
                .isEqualTo(
                        "it fits no stretch of the coming year: it would run on into mode day, and mode day allows 00:30:00 per job; ask for less walltime");
    }

    @Test
    void budgets() {
        assertThat(words(new WaitReason.BudgetSpent(new Allowance(CLASS, Amounts.PROCESSORS, false, 10), 8, 1 / 3.0)))
                .isEqualTo(
                        "group class has a budget of 10 processor-hours a day, of which 8 are spent or kept for running jobs, and it asks for 0.3333 / ask for less, or ask an operator for more");
        assertThat(ViolationWords.sentence(new RuleViolation.OverBudget(new Allowance(CLASS, "scratch", true, 0), 0)))
                .startsWith("group class has a budget of 0 gigabyte-hours of scratch a day; ");
    }

    @Test
    void resourcesFeaturesAndHosts() {
        assertThat(words(new WaitReason.SiteWideBusy(new Quantity("matlab", 3, false), 2, 5)))
                .isEqualTo("matlab is in use: it needs 3, and 2 of 5 are free / ask for less matlab");
        assertThat(words(new WaitReason.SiteWideKept("matlab", "7.lab")))
                .startsWith("what is free of matlab is kept for job 7.lab");
        assertThat(words(new WaitReason.FieldResourceBusy(SCRATCH))).contains("too little scratch", "it needs 100gb");
        assertThat(words(new WaitReason.FeaturesBusy(new Features.Has("ib"))))
                .startsWith("the fields with ib are busy");
        assertThat(words(new WaitReason.HostsBusy(List.of("a", "b"), List.of())))
                .startsWith("it is kept to hosts a, b,");
        assertThat(words(new WaitReason.HostsBusy(List.of(), List.of("c")))).startsWith("it excludes c,");
    }

    @Test
    void eachQueueHasItsReasonAndEachRemedyIsGivenOnce() {
        var byQueue = new TreeMap<>(Map.of(
                "a", new Wait(new WaitReason.QueueStopped("a")),
                "b", new Wait(new WaitReason.ProcessorsBusy(4, 1)),
                "c", new Wait(new WaitReason.NoClusterFree())));

        assertThat(words(new WaitReason.InEachQueue(byQueue)))
                .startsWith(
                        "in queue a: queue a is not started; in queue b: the processors are busy: it needs 4, and 1 are free; in queue c: ")
                .endsWith(" / ask an operator to start it, or submit to another; or ask for fewer processors");
    }
}
