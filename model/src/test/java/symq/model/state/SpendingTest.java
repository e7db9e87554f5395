package symq.model.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Ranks;
import symq.model.resource.Resources;
import symq.model.resource.Slice;

class SpendingTest {
    @Test
    void aGpuThatTasksShareIsPaidForOnce() {
        var ranks = new Ranks(List.of(new Ranks.Line(1, 3, List.of(), null)), List.of(0, 1, 2), 2);
        Resources request = Resources.DEFAULT
                .withChunks(List.of(Chunk.of(3, 1)))
                .withWalltime(null)
                .withRanks(ranks);
        List<Slice> held = IntStream.range(0, 3)
                .mapToObj(rank ->
                        new Slice(rank, "g", "g", List.of(rank), Amounts.NONE, List.of(new Slice.GpuSlot(0, 0)), false))
                .toList();
        assertThat(Spending.Cost.of(request, held, Duration.ofSeconds(10)))
                .isEqualTo(new Spending.Cost(Map.of(Amounts.PROCESSORS, 30.0, Amounts.GPUS, 10.0)));
    }
}
