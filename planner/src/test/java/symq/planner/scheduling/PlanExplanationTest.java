package symq.planner.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import symq.model.JobId;
import symq.model.resource.Chunk;
import symq.model.resource.Confinement;
import symq.model.resource.GpuNeeds;
import symq.model.resource.Resources;
import symq.model.site.Policy;
import symq.planner.rules.WaitReason;

/** Jobs that wait although enough processors are free. */
class PlanExplanationTest {
    private static final int ANN = 1;

    @Test
    void jobsThatWaitForAGpuAreExpectedOneAfterAnother() {
        var shop = new Shop(Policy.EASY, Bench.gpuHost("a", 1, 1));
        shop.submit(ANN, Bench.gpus(1, null), 100, 100);
        JobId second = shop.submit(ANN, Bench.gpus(1, null), 100, 100);
        JobId third = shop.submit(ANN, Bench.gpus(1, null), 100, 100);
        shop.plan();

        assertThat(shop.forecast(second).why().cause()).isEqualTo(new WaitReason.GpusBusy(1, GpuNeeds.ANY, List.of()));
        assertThat(shop.forecast(second).start()).isEqualTo(Bench.NOW.plusSeconds(100));
        assertThat(shop.forecast(third).start()).isEqualTo(Bench.NOW.plusSeconds(200));
        assertThat(shop.runUntilStartOf(third)).isEqualTo(200);
    }

    @Test
    void aJobThatWaitsForMemoryIsExpectedWhenEnoughIsFree() {
        var shop = new Shop(Policy.EASY, Bench.host("a", 8));
        shop.submit(ANN, 1, 50, 50);
        shop.submit(ANN, Chunk.of(1, 1).withMemory(6 * Bench.GB), 100, 100);
        shop.submit(ANN, 1, 500, 500);
        JobId large = shop.submit(ANN, Chunk.of(1, 1).withMemory(6 * Bench.GB), 100, 100);
        shop.plan();

        assertThat(shop.forecast(large).why().cause()).isEqualTo(new WaitReason.MemoryBusy());
        assertThat(shop.forecast(large).start()).isEqualTo(Bench.NOW.plusSeconds(100));
        assertThat(shop.runUntilStartOf(large)).isEqualTo(100);
    }

    @Test
    void aPinnedJobIsExpectedWhenItsHostIsFree() {
        var shop = new Shop(Policy.EASY, Bench.host("a", 2), Bench.host("b", 8));
        shop.submit(ANN, Bench.on("a", 2), 100, 100);
        JobId pinned = shop.submit(ANN, Bench.on("a", 1), 100, 100);
        shop.plan();

        assertThat(shop.forecast(pinned).start()).isEqualTo(Bench.NOW.plusSeconds(100));
    }

    @Test
    void aJobThatIsBackfilledIsExpectedNow() {
        var shop = new Shop(Policy.EASY, Bench.host("a", 4));
        shop.submit(ANN, 3, 100, 100);
        JobId wide = shop.submit(ANN, 4, 50, 50);
        JobId brief = shop.submit(ANN, 1, 10, 10);

        assertThat(shop.forecast(wide).start()).isEqualTo(Bench.NOW.plusSeconds(100));
        assertThat(shop.forecast(brief).start()).isEqualTo(Bench.NOW);
    }

    @Test
    void aConfinedJobIsToldWhichFieldsItWaitsFor() {
        var shop = new Shop(Policy.EASY, Bench.host("a", 2), Bench.host("b", 8));
        Resources confined = Bench.ask(Chunk.of(1, 2)).confinedTo(Confinement.ANYWHERE.toFields(List.of("a"), null));
        shop.bench.submit(confined, "workq", ANN, 0, null);
        JobId second = shop.bench.submit(confined, "workq", ANN, 0, null);
        JobId free = shop.bench.submit(confined.confinedTo(Confinement.ANYWHERE), "workq", ANN, 0, null);
        shop.plan();

        assertThat(shop.starts).containsKey(free).doesNotContainKey(second);
        assertThat(shop.forecast(second).why().cause())
                .isEqualTo(new WaitReason.ConfinementBusy(confined.confinement()));
    }
}
