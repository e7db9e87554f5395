package symq.planner.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import symq.model.AttemptId;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.dependency.Depend;
import symq.model.dependency.Dependency;
import symq.model.event.Event;
import symq.model.job.ArraySpec;
import symq.model.job.Hold;
import symq.model.job.Job;
import symq.model.job.JobKind;
import symq.model.outcome.Cause;
import symq.model.outcome.Ending;
import symq.model.outcome.ExitStatus;
import symq.model.outcome.PartEnd;
import symq.model.request.Attribute;
import symq.model.request.Reason;
import symq.model.request.Refusal;
import symq.model.request.Request;
import symq.model.request.Rule;
import symq.model.request.Ticket;
import symq.model.resource.Amounts;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.state.State;

/** Arrays and dependencies, as admission and replay decide them. */
class DependenciesTest {
    private final Scene scene = new Scene("n1");

    @Property(seed = "1", tries = 200)
    void everyIndexStartsOnceUnlessItWasDeletedFirst(@ForAll long seed) {
        var scene = new Scene("n1");
        var random = new Random(seed);
        int most = random.nextInt(1, 6);
        Indices indices = Indices.parse("0-30:" + random.nextInt(1, 4) + ",40-50");
        JobId array = scene.ask(Scene.ANN, submit(new ArraySpec(indices, most, false), null))
                .job();
        var expected = new TreeSet<>(indices.stream().boxed().toList());
        var started = new ArrayList<Integer>();
        while (!scene.state.hasFinished(array)) {
            List<Job> live = List.copyOf(scene.state.liveTasks(array));
            List<Job> next = scene.state.startable(scene.state.job(array).orElseThrow(), 9);
            assertThat(live.size() + next.size()).isLessThanOrEqualTo(most);
            if (random.nextInt(12) == 0) {
                int first = random.nextInt(50);
                Indices range = Indices.parse(first + "-" + (first + 6) + ":" + random.nextInt(1, 3));
                expected.removeIf(index -> range.has(index) && !started.contains(index));
                scene.ask(Scene.ANN, new Request.DeleteTasks(array, range, false));
            } else if (!next.isEmpty() && random.nextBoolean()) {
                JobId task = next.get(random.nextInt(next.size())).id();
                start(scene, task);
                started.add(task.index());
            } else if (!live.isEmpty()) {
                scene.report(
                        "n1",
                        Scene.exited(
                                live.get(random.nextInt(live.size())).attempt().id(), 0));
            }
            scene.state = new State(scene.state.snapshot());
        }
        assertThat(started).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(scene.finished.get(array).exitStatus()).isEqualTo(started.size() == indices.size() ? 0 : 1);
        assertThat(scene.state.jobs()).isEmpty();
    }

    @Test
    void replayRefusesASecondStartAndOneOverTheLimit() {
        JobId array = scene.ask(Scene.ANN, submit(new ArraySpec(Indices.parse("1-3"), 1, false), null))
                .job();
        AttemptId first = start(scene, array.task(1));
        assertThatThrownBy(() -> start(scene, array.task(2))).hasMessageContaining("not due");
        scene.report("n1", Scene.exited(first, 0));
        assertThatThrownBy(() -> start(scene, array.task(1))).hasMessageContaining("not due");
    }

    @Test
    void deletingMillionsOfUnstartedTasksIsOneEvent() {
        JobId array = scene.ask(Scene.ANN, submit(new ArraySpec(Indices.parse("1-100000000"), null, false), null))
                .job();
        assertThat(Admission.decide(scene.state, Scene.ANN, new Request.Delete(List.of(array), false))
                        .events())
                .hasExactlyElementsOfTypes(Event.TasksDropped.class, Event.Finished.class);
        assertThat(scene.ask(Scene.BOB, new Request.DeleteTasks(array, Indices.of(1), false))
                        .refusals())
                .extracting(Refusal::reason)
                .containsExactly(Reason.of(Rule.NOT_OWNER));
    }

    @Test
    void aTaskWhoseHostRestartedRunsAgainBeforeTheUnstartedOnes() {
        JobId array = scene.ask(Scene.ANN, submit(new ArraySpec(Indices.parse("1-2"), null, false), null))
                .job();
        scene.report("n1", Scene.ended(start(scene, array.task(1)), new PartEnd.Lost("restart")));
        assertThat(scene.state.lineOf(scene.state.usersWaiting().iterator().next()))
                .flatMap(run -> run.stream().map(Job::id).toList())
                .containsExactly(array.task(1), array);
        scene.ask(Scene.ANN, new Request.AddHolds(List.of(array), List.of(Hold.USER)));
        assertThat(scene.state.usersWaiting()).isEmpty();
        scene.ask(Scene.ANN, new Request.ReleaseHolds(List.of(array), List.of(Hold.USER)));
        scene.report("n1", Scene.exited(scene.start(array.task(1), "n1"), 0));
        scene.report("n1", Scene.exited(start(scene, array.task(2)), ExitStatus.OVER_WALLTIME));
        assertThat(scene.finished.get(array).exitStatus()).isEqualTo(2);
    }

    @Test
    void aLongChainFallsInOneEntry() {
        JobId first = scene.ask(Scene.ANN, submit(null, null)).job();
        JobId last = first;
        for (int link = 0; link < 10_000; link++) {
            last = scene.ask(Scene.ANN, after(Dependency.Kind.AFTEROK, last)).job();
        }
        scene.ask(Scene.ANN, new Request.Delete(List.of(first), false));
        assertThat(scene.state.jobs()).isEmpty();
        assertThat(scene.finished.get(last).causes())
                .containsExactly(new Cause.DependencyLost(
                        new Dependency(Dependency.Kind.AFTEROK, JobId.of(10_000), 0), Ending.NOT_RUN));
    }

    @Test
    void aTargetThatFinishedAfterTheLookPutsTheRequestOffUnanswered() {
        AttemptId run = scene.run(true, "n1");
        scene.report("n1", Scene.exited(run, 0));
        var ticket = new Ticket(Scene.ANN, "key", scene.state.position());
        assertThat(Admission.serve(scene.state, ticket, after(Dependency.Kind.AFTEROK, run.job())))
                .isEmpty();
        assertThat(Admission.serve(scene.state, ticket, after(Dependency.Kind.AFTEROK, JobId.of(9))))
                .hasExactlyElementsOfTypes(Event.Answered.class);
    }

    @ParameterizedTest
    @EnumSource(names = {"BEFORE", "BEFOREOK", "BEFORENOTOK", "BEFOREANY", "RUNONE"})
    void nobodyDecidesTheFateOfAnothersJob(Dependency.Kind kind) {
        JobId anns =
                scene.ask(Scene.ANN, submit(null, new Depend(List.of(), 1))).job();
        assertThat(scene.ask(Scene.BOB, after(kind, anns)).refusals())
                .extracting(Refusal::reason)
                .containsExactly(
                        new Reason.BadDependency(new Dependency(kind, anns, 0), Reason.Flaw.OTHERS_JOB, "lab"));
        assertThat(scene.ask(Scene.BOB, after(Dependency.Kind.AFTEROK, anns)).refusals())
                .isEmpty();
    }

    @Test
    void rangesThatQsubWouldNotWriteAreRefused() {
        for (Indices.Run run : List.of(new Indices.Run(1, 5, 0), new Indices.Run(-2, 5, 1), new Indices.Run(5, 1, 1))) {
            assertThat(scene.ask(Scene.ANN, submit(new ArraySpec(new Indices(List.of(run)), null, false), null))
                            .refusals())
                    .extracting(Refusal::reason)
                    .containsExactly(new Reason.OutOfRange(Attribute.ARRAY));
        }
    }

    private static Request.Submit after(Dependency.Kind kind, JobId target) {
        return submit(null, new Depend(List.of(new Dependency(kind, target, 0)), 0));
    }

    private static Request.Submit submit(ArraySpec array, Depend depend) {
        Request.Submit plain = Scene.submission(true, Resources.DEFAULT);
        return new Request.Submit(
                plain.spec().with(it -> {
                    it.kind = array == null ? JobKind.SINGLE : array;
                    it.depend = depend == null ? Depend.NONE : depend;
                }),
                false,
                plain.payload(),
                List.of());
    }

    private static AttemptId start(Scene scene, JobId task) {
        var attempt = new AttemptId(task, 1);
        var slice = new Slice(0, "n1", "n1", List.of(task.index()), Amounts.NONE, List.of(), false);
        scene.commit(List.of(new Event.Started(attempt, List.of(slice), "n1")));
        return attempt;
    }
}
