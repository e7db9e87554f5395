package symq.planner.scheduling;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.planner.scheduling.Bench.GB;
import static symq.planner.scheduling.Bench.ask;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import symq.model.resource.Amounts;
import symq.model.resource.Caps;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.resource.Resources.Arrangement;
import symq.model.resource.Resources.Sharing;
import symq.model.resource.Slice;
import symq.model.site.FieldSpec;
import symq.model.site.QueueSpec;
import symq.model.site.RunLimits;

class ExclusiveTest {
    private static final FieldSpec CPUS = Bench.field("cpus", "a", 4, false);
    private static final FieldSpec CARDS = new FieldSpec(
            "cards",
            "a",
            new FieldSpec.Stated(4, GB, 2, null, null),
            1,
            false,
            Amounts.NONE,
            List.of(),
            FieldSpec.Traits.NONE,
            List.of());

    @Test
    void exclhostIsGivenEveryProcessorGpuAndByteOfItsHost() {
        List<Slice> slices = new Bench(CPUS, CARDS)
                .run(exclusive(Sharing.EXCLHOST, Chunk.of(2, 1).withMemory(GB)));

        assertThat(slices).flatMap(Slice::processors).containsExactlyInAnyOrder(0, 1, 2, 3, 4, 5, 6, 7);
        assertThat(Slice.slotsIn(slices)).isEqualTo(2);
        assertThat(slices.stream().mapToLong(Slice::memoryBytes).sum()).isEqualTo(8 * GB);
    }

    @Test
    void exclIsGivenItsFieldAndNoOther() {
        List<Slice> slices = new Bench(CPUS, CARDS).run(exclusive(Sharing.EXCL, Bench.gpus(1, null)));

        assertThat(slices).flatMap(Slice::processors).containsExactly(4, 5, 6, 7);
        assertThat(Slice.slotsIn(slices)).isEqualTo(2);
        assertThat(slices).extracting(Slice::memoryBytes).containsOnly(0L);
    }

    @Test
    void allThatItHoldsCountsAgainstItsOwnersLimit() {
        var bench = new Bench(Bench.host("a", 8), Bench.host("b", 8));
        var limits = new RunLimits(null, new Caps(Map.of(Amounts.PROCESSORS, 12L)));
        var queue = QueueSpec.unlimited("workq").with(it -> {
            it.isDefault = true;
            it.perUser = limits;
        });
        bench.declare(List.of(Bench.host("a", 8), Bench.host("b", 8)), List.of(queue));
        bench.submit(exclusive(Sharing.EXCLHOST, Chunk.of(1, 1)));
        bench.submit(exclusive(Sharing.EXCLHOST, Chunk.of(1, 1)));
        assertThat(bench.start()).containsExactly(1);

        bench.submit(ask(Chunk.of(1, 5)));
        bench.submit(ask(Chunk.of(1, 4)));
        assertThat(bench.start()).containsExactly(4);
    }

    private static Resources exclusive(Sharing sharing, Chunk chunk) {
        return ask(Arrangement.FREE, sharing, chunk);
    }
}
