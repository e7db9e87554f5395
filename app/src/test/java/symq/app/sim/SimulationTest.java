package symq.app.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code -Dseeds=FIRST..LAST} chooses other seeds: one that failed, or a long run. */
class SimulationTest {
    private static final String DEFAULT_SEEDS = "1..400";
    private static final int SEEDS_THAT_REACH_ALL = 400;
    private static final int SEEDS_FOR_THE_RAREST = 2000;

    @Test
    void thePromisesHoldThroughEveryKindOfFault() {
        String[] range = System.getProperty("seeds", DEFAULT_SEEDS).split("\\.\\.", -1);
        long first = Long.parseLong(range[0]);
        long last = Long.parseLong(range[range.length - 1]);

        var failures = new ConcurrentSkipListMap<Long, AssertionError>();
        List<Simulation.Summary> runs = LongStream.rangeClosed(first, last)
                .parallel()
                .boxed()
                .<Simulation.Summary>mapMulti((seed, passed) -> {
                    try {
                        passed.accept(Simulation.run(seed));
                    } catch (AssertionError broken) {
                        System.out.println(broken.getMessage());
                        failures.put(seed, broken);
                    }
                })
                .toList();

        Map<Feature, Integer> reached = total(runs, Simulation.Summary::reached);
        Map<Trouble, Integer> faults = total(runs, Simulation.Summary::faults);
        System.out.printf(
                "%d seeds passed: %d entries%nreached %s%nfaults %s%n",
                runs.size(),
                runs.stream().mapToLong(Simulation.Summary::entries).sum(),
                reached,
                faults);
        if (!failures.isEmpty()) {
            throw new AssertionError(
                    "these seeds failed: " + failures.keySet(),
                    failures.firstEntry().getValue());
        }
        if (runs.size() >= SEEDS_THAT_REACH_ALL) {
            assertThat(faults).containsOnlyKeys(Trouble.values());
            assertThat(Feature.values())
                    .allMatch(feature -> reached.containsKey(feature) || isReachedAfter(last, feature), "is reached");
            assertThat(reached.get(Feature.LAUNCH)).isGreaterThan(5 * runs.size());
            assertThat(reached.get(Feature.ARRAY_TASK)).isGreaterThan(runs.size());
            assertThat(reached.get(Feature.DEPENDENT)).isGreaterThan(runs.size() / 2);
        }
    }

    /** Any change to the product gives a seed another course, so a range may miss the rarest by chance. */
    private static boolean isReachedAfter(long seed, Feature feature) {
        return LongStream.rangeClosed(seed + 1, seed + SEEDS_FOR_THE_RAREST)
                .parallel()
                .anyMatch(further -> Simulation.run(further).reached().containsKey(feature));
    }

    private static <K> Map<K, Integer> total(
            List<Simulation.Summary> runs, Function<Simulation.Summary, Map<K, Integer>> counts) {
        var total = new TreeMap<K, Integer>();
        runs.forEach(run -> counts.apply(run).forEach((key, count) -> total.merge(key, count, Integer::sum)));
        return total;
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 7, 10})
    void aRunReplaysFromItsSeed(long seed) {
        assertThat(Simulation.run(seed)).isEqualTo(Simulation.run(seed));
    }
}
