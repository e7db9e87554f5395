package symq.planner.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.event.Event;
import symq.model.job.ArraySpec;
import symq.model.job.Hold;
import symq.model.job.Job;
import symq.model.job.TaskHosts;
import symq.model.job.Tasks;
import symq.model.outcome.Cause;
import symq.model.outcome.ExitStatus;
import symq.model.request.Alteration;
import symq.model.request.Change;
import symq.model.request.Request;
import symq.model.site.Policy;
import symq.planner.rules.WaitReason;

/** Retries, and hosts on which an array's tasks fail at once. */
class FailingTasksTest {
    private Yard yard = new Yard(Policy.FAIR, Bench.host("bad", 2), Bench.host("good", 2));
    private final Map<String, Integer> runs = new HashMap<>();

    @ParameterizedTest
    @EnumSource(Policy.class)
    void aHostThatFailsEveryTaskGetsOnlyAFew(Policy policy) {
        yard = new Yard(policy, Bench.host("bad", 2), Bench.host("good", 2));
        JobId array = array("1-30", null, 100);

        run(array, (host, _) -> host.equals("bad"));

        assertThat(runs).containsEntry("bad", 4);
        assertThat(yard.job(array).outcome().causes())
                .containsExactly(
                        new Cause.TasksFailed(30, 4, 0, Indices.parse("1-2,5-6")), new Cause.HostBarred("bad", 4));
    }

    @Test
    void tasksThatRunOneAtATimeMoveOnToo() {
        run(array("1-30", 1, 3), (host, _) -> host.equals("bad"));

        assertThat(runs).containsEntry("bad", 3).containsEntry("good", 27);
    }

    @Test
    void aTaskOfItsOwnFaultDoesNotOpenTheBadHostAgain() {
        run(array("1-30", null, 5), (host, index) -> host.equals("bad") || index % 10 == 0);

        assertThat(runs).containsEntry("bad", 4);
    }

    @Test
    void aScriptThatFailsEverywhereBarsNoHost() {
        JobId array = array("1-30", null, 100);

        run(array, (_, _) -> true);

        assertThat(yard.job(array).outcome().causes())
                .containsExactly(new Cause.TasksFailed(30, 30, 0, Indices.parse("1-30")));
        assertThat(yard.now).isLessThan(5);
    }

    @ParameterizedTest
    @ValueSource(ints = {20, 21, 22, 23, 40})
    void oneSuccessDoesNotPutTheBlameForTheRestOnAnotherHost(int tasks) {
        JobId array = array("1-" + tasks, null, 1);
        run(array, (_, index) -> index > 1);

        assertThat(yard.job(array).outcome().causes()).singleElement().isInstanceOf(Cause.TasksFailed.class);
    }

    @Test
    void aJobThatWaitsForItsRetrySaysWhichHostItAvoids() {
        yard.run(Yard.PLAIN, Bench.ask(Bench.on("good", 2)));
        JobId job = yard.run(Yard.PLAIN, Yard.cpus(1));
        retries(job, 1);
        yard.end(job, 1, false);
        yard.settle();

        assertThat(yard.forecast(job).why().cause()).isEqualTo(new WaitReason.AvoidsHosts(List.of("bad")));
    }

    @Test
    void aSweepsBadCornerCostsItNoHost() {
        JobId array = array("1-200", null, 3);

        run(array, (_, index) -> index > 20 && index <= 50);

        assertThat(yard.job(array).outcome().causes())
                .containsExactly(new Cause.TasksFailed(200, 30, 0, Indices.parse("21-50")));
        assertThat(runs.values()).allMatch(count -> count > 70);
    }

    @Test
    void anArrayDoesNotWaitForABusyHostThatHasShownNothing() {
        yard.run(Yard.PLAIN, Bench.ask(Bench.on("good", 2)));

        run(array("1-10", null, 3), (_, index) -> index <= 5);

        assertThat(runs).containsOnlyKeys("bad");
        assertThat(yard.now).isLessThan(20);
    }

    @Test
    void aHostThatBreaksMidwayIsBarredAndOtherJobsStillGoThere() {
        JobId array = array("1-100", null, 5);
        for (int second = 0; second < 20; second++) {
            step(array, (host, _) -> host.equals("bad") && yard.now > 12);
        }

        assertThat(yard.state().hostsBarredTo(yard.job(array)))
                .map(TaskHosts.Streak::host)
                .containsExactly("bad");
        assertThat(yard.job(array).progress().failed()).isEqualTo(10);
        assertThat(yard.job(yard.run(Yard.PLAIN, Yard.cpus(1)))
                        .attempt()
                        .primary()
                        .host())
                .isEqualTo("bad");

        yard.ask(new Request.ReleaseHolds(List.of(array), List.of(Hold.USER)));
        yard.settle();
        assertThat(yard.state().jobsOn("bad")).anyMatch(job -> job.id().isTask());
    }

    @Test
    void withRetriesABadHostCostsNoTask() {
        JobId array = array("1-30", null, 5);
        retries(array, 1);

        run(array, (host, _) -> host.equals("bad"));

        assertThat(yard.job(array).outcome().succeeded()).isTrue();
        assertThat(yard.job(array).outcome().causes()).containsExactly(new Cause.HostBarred("bad", runs.get("bad")));
        assertThat(runs).containsEntry("good", 30);
        assertThat(runs.get("bad")).isLessThanOrEqualTo(4);
    }

    @Test
    void aJobIsTriedOnEachHostInTurnAndThenFails() {
        JobId job = yard.submit(Yard.PLAIN, Yard.cpus(1), 100);
        retries(job, 3);
        var hosts = new ArrayList<String>();
        for (int status : List.of(1, ExitStatus.OVER_MEMORY, ExitStatus.SIGNAL_BASE + 11, 7)) {
            yard.settle();
            hosts.add(yard.job(job).attempt().primary().host());
            yard.end(job, status, false);
        }

        assertThat(hosts).containsExactly("bad", "good", "bad", "good");
        assertThat(yard.finished.get(job).outcome().exitStatus()).isEqualTo(7);
        assertThat(yard.finished.get(job).reruns()).isZero();
    }

    @Test
    void aJobThatSucceedsOrIsDeletedIsNotTriedAgain() {
        JobId fine = yard.run(Yard.PLAIN, Yard.cpus(1));
        JobId deleted = yard.run(Yard.PLAIN, Yard.cpus(1));
        retries(fine, 3);
        retries(deleted, 3);

        yard.end(fine, 0, false);
        yard.ask(new Request.Delete(List.of(deleted), false));
        yard.end(deleted, ExitStatus.SIGNAL_BASE + 15, false);

        assertThat(yard.finished).containsOnlyKeys(fine, deleted);
    }

    @ParameterizedTest
    @ValueSource(ints = {20, 300, 5000})
    void theFailedIndicesAreTrueAndBounded(int tasks) {
        var random = new Random(tasks);
        var failed = new TreeSet<Integer>();
        Tasks progress = Tasks.NONE;
        for (int index : random.ints(0, tasks).distinct().limit(tasks / 2).toArray()) {
            failed.add(index);
            progress = progress.afterEnd(index, 1);
        }

        assertThat(progress.failures().sound()).isTrue();
        assertThat(progress.failures().runs()).hasSizeLessThanOrEqualTo(Tasks.MOST_FAILED_RANGES);
        assertThat(progress.failures().stream().boxed().toList())
                .isSubsetOf(failed)
                .containsAll(failed.stream().limit(tasks == 5000 ? 50 : tasks).toList());
    }

    private JobId array(String indices, Integer most, long length) {
        return yard.submit(
                Yard.demand(Yard.PLAIN, Yard.cpus(1)),
                1,
                new ArraySpec(Indices.parse(indices), most, false, false),
                length);
    }

    private void retries(JobId job, int most) {
        assertThat(yard.ask(new Request.Alter(List.of(job), new Alteration(List.of(new Change.Retries(most)))))
                        .refusals())
                .isEmpty();
    }

    private void run(JobId array, BiPredicate<String, Integer> failsAtOnce) {
        while (!yard.finished.containsKey(array)) {
            assertThat(yard.now).isLessThan(5000);
            step(array, failsAtOnce);
            yard.state()
                    .job(array)
                    .filter(job -> job.progress().over())
                    .ifPresent(job -> yard.apply(
                            List.of(new Event.Finished(array, job.progress().outcome()))));
        }
        yard.log.stream()
                .filter(event -> event instanceof Event.Started started
                        && started.attempt().job().isTask())
                .forEach(event ->
                        runs.merge(((Event.Started) event).slices().getFirst().host(), 1, Integer::sum));
    }

    /** Within one second, tasks go on failing for as long as they are started. */
    private void step(JobId array, BiPredicate<String, Integer> failsAtOnce) {
        List<Job> failing;
        do {
            yard.settle();
            failing = yard.state().liveTasks(array).stream()
                    .filter(task -> task.attempt() != null
                            && failsAtOnce.test(
                                    task.attempt().primary().host(), task.id().index()))
                    .toList();
            failing.forEach(task -> yard.end(task.id(), 1, false));
        } while (!failing.isEmpty());
        yard.pass();
    }
}
