package symq.planner.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import symq.model.JobId;
import symq.model.resource.Chunk;
import symq.model.site.Policy;

class BackfillTest {
    @Test
    void aJobFillsAGapOnlyIfItEndsInTimeOrUsesWhatIsSpare() {
        var shop = new Shop(Policy.EASY, Bench.host("a", 8));
        shop.submit(1, 4, 100, 100);
        JobId wide = shop.submit(1, 7, 100, 100);
        JobId tooLong = shop.submit(2, 2, 101, 101);
        JobId endless = shop.submit(2, 2, 0, 5);
        JobId inTime = shop.submit(2, 2, 100, 100);
        JobId spare = shop.submit(2, 1, 999, 999);
        shop.plan();

        assertThat(shop.starts).containsKeys(inTime, spare).doesNotContainKeys(tooLong, endless);
        assertThat(shop.runUntilStartOf(wide)).isEqualTo(100);
    }

    /** The first waiting job starts no later, whatever is submitted behind it, than it would have with nothing. */
    @Property(seed = "1", tries = 300)
    void underEasyTheFirstJobIsNeverDelayed(@ForAll long seed) {
        assertThat(startOfFirstWaiting(seed, true)).isLessThanOrEqualTo(startOfFirstWaiting(seed, false));
    }

    private static long startOfFirstWaiting(long seed, boolean withLaterJobs) {
        var random = new SplittableRandom(seed);
        var shop = new Shop(
                Policy.EASY,
                Bench.host("a", 6),
                Bench.gpuHost("b", 2, 1),
                Bench.field("c", "c", 4, random.nextBoolean()));
        JobId first;
        do {
            long length = random.nextLong(1, 30);
            // Those ahead use all of their walltime: an early end rightly helps only if nothing has filled the gap.
            first = shop.submit(1, chunk(random), length, length);
            shop.plan();
        } while (shop.starts.containsKey(first));
        while (!shop.starts.containsKey(first)) {
            long length = random.nextLong(1, 30);
            if (withLaterJobs) {
                shop.submit(
                        random.nextInt(3),
                        chunk(random),
                        random.nextInt(4) == 0 ? 0 : length + random.nextLong(10),
                        length);
            }
            shop.second();
        }
        return shop.starts.get(first);
    }

    private static Chunk chunk(SplittableRandom random) {
        if (random.nextInt(5) == 0) {
            return Bench.gpus(random.nextInt(1, 3), null);
        }
        return Chunk.of(random.nextInt(1, 4), random.nextInt(1, 4)).withMemory(random.nextInt(3) * Bench.GB);
    }

    @Property(seed = "1", tries = 60)
    void underEveryPolicyAUsersEqualJobsStartInOrderAndAllStart(@ForAll long seed, @ForAll Policy policy) {
        var random = new SplittableRandom(seed);
        var shop = new Shop(policy, Bench.host("a", 8));
        var byShape = new HashMap<List<Integer>, List<JobId>>();
        for (int i = 0; i < 60; i++) {
            List<Integer> shape = List.of(random.nextInt(3), 1 << random.nextInt(4), 20 * random.nextInt(3));
            byShape.computeIfAbsent(shape, _ -> new ArrayList<>())
                    .add(shop.submit(shape.get(0), shape.get(1), shape.get(2), random.nextLong(1, 20)));
            shop.second();
        }

        byShape.values()
                .forEach(jobs -> assertThat(
                                jobs.stream().map(shop::runUntilStartOf).toList())
                        .isSorted());
    }
}
