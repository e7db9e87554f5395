package symq.planner.admission;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.dependency.Depend;
import symq.model.dependency.Dependency;
import symq.model.job.ArraySpec;
import symq.model.job.JobKind;
import symq.model.request.Request;
import symq.model.resource.Resources;

/** Work is counted in the bytes that it allocates, which a busy machine does not change. Each case decides and replays. */
class DependencyGrowthTest {
    private static final int SMALL = 200;

    /** Ten times the size takes about 14 times the work if each step costs a logarithm, and 100 if it costs the size. */
    private static final int MOST_GROWTH = 25;

    @Test
    void oneJobOnManyTasksThatAreDeletedTogether() {
        assertLinear(size -> {
            var scene = new Scene("n1");
            JobId array = array(scene, size);
            JobId last = submit(scene, null, afterAll(tasks(array, size, 1)));
            return () -> {
                scene.ask(Scene.ANN, new Request.Delete(List.of(array), false));
                assertThat(scene.state.job(last).orElseThrow().wantsStart()).isTrue();
            };
        });
    }

    @Test
    void oneJobOnManyJobs() {
        assertLinear(size -> {
            var scene = new Scene("n1");
            List<JobId> jobs = IntStream.range(0, size)
                    .mapToObj(_ -> submit(scene, null, null))
                    .toList();
            JobId last = submit(scene, null, afterAll(jobs));
            return () -> {
                scene.ask(Scene.ANN, new Request.Delete(jobs, false));
                assertThat(scene.state.job(last).orElseThrow().wantsStart()).isTrue();
            };
        });
    }

    @Test
    void scatteredTasksThatAreNamedOneByOne() {
        assertLinear(size -> {
            var scene = new Scene("n1");
            JobId array = array(scene, 2 * size);
            JobId last = submit(scene, null, afterAll(tasks(array, size, 2)));
            return () -> {
                scene.ask(Scene.ANN, new Request.Delete(tasks(array, size, 2), false));
                assertThat(scene.state.job(last).orElseThrow().wantsStart()).isTrue();
            };
        });
    }

    @Test
    void manyJobsOnAnArrayWhoseTasksRun() {
        assertLinear(size -> {
            var scene = new Scene("n1");
            JobId array = array(scene, size);
            IntStream.range(0, size).forEach(_ -> submit(scene, null, afterAll(List.of(array))));
            return () -> {
                tasks(array, size, 1).forEach(task -> scene.report("n1", Scene.exited(scene.start(task, "n1"), 0)));
                assertThat(scene.state.jobs()).hasSize(size).allMatch(job -> job.wantsStart());
            };
        });
    }

    @Test
    void manyJobsThatNameOneWithBefore() {
        assertLinear(size -> {
            var scene = new Scene("n1");
            JobId last = submit(scene, null, new Depend(List.of(), size));
            var before = new Depend(List.of(new Dependency(Dependency.Kind.BEFOREOK, last, 0)), 0);
            return () -> {
                IntStream.range(0, size).forEach(_ -> submit(scene, null, before));
                assertThat(scene.state.job(last).orElseThrow().waits().open()).hasSize(size);
            };
        });
    }

    private static void assertLinear(IntFunction<Runnable> prepare) {
        prepare.apply(SMALL).run();
        long small = allocatedBy(prepare.apply(SMALL));
        assertThat(allocatedBy(prepare.apply(10 * SMALL))).isLessThan(MOST_GROWTH * small);
    }

    private static long allocatedBy(Runnable work) {
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        work.run();
        return threads.getCurrentThreadAllocatedBytes() - before;
    }

    private static List<JobId> tasks(JobId array, int count, int step) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(place -> array.task(place * step))
                .toList();
    }

    private static Depend afterAll(List<JobId> targets) {
        return new Depend(
                targets.stream()
                        .map(target -> new Dependency(Dependency.Kind.AFTERANY, target, 0))
                        .toList(),
                0);
    }

    private static JobId array(Scene scene, int size) {
        return submit(scene, new ArraySpec(Indices.parse("1-" + size), null, false), null);
    }

    private static JobId submit(Scene scene, ArraySpec array, Depend depend) {
        Request.Submit plain = Scene.submission(true, Resources.DEFAULT);
        return scene.ask(
                        Scene.ANN,
                        new Request.Submit(
                                plain.spec().with(it -> {
                                    it.kind = array == null ? JobKind.SINGLE : array;
                                    it.depend = depend == null ? Depend.NONE : depend;
                                }),
                                false,
                                plain.payload(),
                                List.of()))
                .job();
    }
}
