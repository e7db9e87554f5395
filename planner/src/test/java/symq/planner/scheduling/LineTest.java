package symq.planner.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import symq.model.JobId;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.site.Policy;
import symq.planner.rules.WaitReason;

/** Queues that are deeper than a plan looks. */
class LineTest {
    private static final int ANN = 1;

    private final Shop shop = new Shop(Policy.EASY, Bench.host("a", 4));

    @Test
    void aFloodOfAlikeJobsHidesNoOtherOfItsOwners() {
        shop.submit(ANN, 3, 100, 100);
        shop.plan();
        List<JobId> flood =
                Stream.generate(() -> shop.submit(ANN, 4, 50, 50)).limit(5000).toList();
        JobId brief = shop.submit(ANN, 1, 10, 10);

        assertThat(shop.bench.state.lineOf(ANN)).map(Collection::size).containsExactly(5000, 1);
        assertThat(shop.forecast(flood.get(1)).start()).isEqualTo(Bench.NOW.plusSeconds(150));
        assertThat(shop.forecast(flood.getLast()).why().cause()).isEqualTo(new WaitReason.BehindOwnJobs());
        assertThat(shop.bench.state.narrowestWaiting()).isEqualTo(1);
        assertThat(shop.runUntilStartOf(brief)).isZero();
        assertThat(shop.bench.state.narrowestWaiting()).isEqualTo(4);
    }

    @Test
    void jobsOfOneShapeStartInOrderWhateverTheirPastStartTimes() {
        List<JobId> jobs = IntStream.range(0, 9)
                .mapToObj(turn -> shop.bench.submit(
                        Bench.ask(Chunk.of(1, 4)), "workq", ANN, 0, Bench.NOW.minusSeconds(1 + turn % 3)))
                .toList();

        assertThat(shop.bench.state.lineOf(ANN)).hasSize(3);
        shop.runUntilStartOf(jobs.getLast());
        assertThat(shop.starts.keySet()).containsExactlyElementsOf(jobs);
    }

    @Test
    void everyJobThatARuleBarsIsToldWhy() {
        Instant later = Bench.NOW.plusSeconds(60);
        List<JobId> jobs = Stream.generate(() -> shop.bench.submit(Resources.DEFAULT, "workq", ANN, 0, later))
                .limit(5000)
                .toList();

        assertThat(shop.forecast(jobs.getLast()).why().cause()).isEqualTo(new WaitReason.StartTime());
        assertThat(shop.forecast(jobs.getLast()).start()).isEqualTo(later);
    }
}
