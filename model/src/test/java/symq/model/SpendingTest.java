package symq.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import symq.model.job.Chunk;
import symq.model.job.Ranks;
import symq.model.job.Resources;
import symq.model.job.Slice;

class SpendingTest {
    @Test
    void aGpuThatTasksShareIsPaidForOnce() {
        var ranks = new Ranks(List.of(new Ranks.Line(1, 3, List.of(), null)), List.of(0, 1, 2), 2);
        Resources request =
                Resources.DEFAULT.with(List.of(Chunk.of(3, 1)), null).withRanks(ranks);
        List<Slice> held = IntStream.range(0, 3)
                .mapToObj(rank -> new Slice(rank, "g", "g", List.of(rank), 0, List.of(new Slice.GpuSlot(0, 0)), false))
                .toList();
        assertThat(Spending.Cost.of(request, held, Duration.ofSeconds(10))).isEqualTo(new Spending.Cost(30, 10));
    }
}
