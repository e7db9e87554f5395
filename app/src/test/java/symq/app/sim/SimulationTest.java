package symq.app.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code -Dseeds=FIRST..LAST} chooses other seeds: one that failed, or a long run. */
class SimulationTest {
    private static final String DEFAULT_SEEDS = "1..400";

    @Test
    void thePromisesHoldThroughEveryKindOfFault() {
        String[] range = System.getProperty("seeds", DEFAULT_SEEDS).split("\\.\\.", -1);
        long first = Long.parseLong(range[0]);
        long last = Long.parseLong(range[range.length - 1]);

        List<Simulation.Summary> runs = LongStream.rangeClosed(first, last)
                .parallel()
                .mapToObj(Simulation::run)
                .toList();

        var faults = new TreeMap<Trouble, Integer>();
        runs.forEach(run -> run.faults().forEach((trouble, count) -> faults.merge(trouble, count, Integer::sum)));
        int launches = runs.stream().mapToInt(Simulation.Summary::launches).sum();
        int tasks = runs.stream().mapToInt(Simulation.Summary::taskLaunches).sum();
        int dependents =
                runs.stream().mapToInt(Simulation.Summary::dependentLaunches).sum();
        System.out.printf(
                "%d seeds: %d entries, %d launches (%d of tasks, %d of dependents), faults %s%n",
                runs.size(),
                runs.stream().mapToLong(Simulation.Summary::entries).sum(),
                launches,
                tasks,
                dependents,
                faults);
        if (runs.size() >= 100) {
            assertThat(faults).containsOnlyKeys(Trouble.values());
            assertThat(launches).isGreaterThan(5 * runs.size());
            assertThat(tasks).isGreaterThan(runs.size());
            assertThat(dependents).isGreaterThan(runs.size() / 2);
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void aRunReplaysFromItsSeed(long seed) {
        assertThat(Simulation.run(seed)).isEqualTo(Simulation.run(seed));
    }
}
