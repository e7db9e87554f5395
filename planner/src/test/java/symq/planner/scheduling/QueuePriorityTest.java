package symq.planner.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import symq.model.JobId;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.site.FieldSpec;
import symq.model.site.Policy;
import symq.model.site.QueueSpec;
import symq.planner.rules.WaitReason;

class QueuePriorityTest {
    private static final long TWO_DAYS = 48 * 3600;

    @ParameterizedTest
    @EnumSource(Policy.class)
    void freedGpusAreKeptForTheUrgentJob(Policy policy) {
        Shop shop = shop(policy, Bench.gpuHost("g", 4, 1));
        for (int task = 0; task < 200; task++) {
            shop.submit(1, "low", ask(Bench.gpus(1, null), TWO_DAYS), 40 + 10 * (task % 4));
        }
        // Long enough for the low queue's backlog to be overdue.
        while (shop.now < 1000) {
            shop.second();
        }
        shop.plan();
        long lastEnd = shop.ends.values().stream().max(Long::compare).orElseThrow();
        shop.second();

        JobId urgent = shop.submit(2, "urgent", ask(Bench.gpus(4, null), 600), 5);

        assertThat(shop.runUntilStartOf(urgent)).isEqualTo(lastEnd);
    }

    @ParameterizedTest
    @EnumSource(names = {"FAIR", "EASY"})
    void aLowerJobPassesIfItEndsInTimeOrTakesWhatIsSpare(Policy policy) {
        Shop shop = shop(policy, Bench.gpuHost("g", 4, 1));
        shop.submit(1, "low", ask(Bench.gpus(1, null), 100), 100);
        shop.second();
        JobId urgent = shop.submit(2, "urgent", ask(Bench.gpus(4, null), 100), 5);
        JobId tooLong = shop.submit(1, "low", ask(Bench.gpus(1, null), 100), 1);
        JobId inTime = shop.submit(1, "low", ask(Bench.gpus(1, null), 99), 99);
        JobId spare = shop.submit(1, "low", ask(Chunk.of(1, 4), 0), 999);
        shop.plan();

        assertThat(shop.starts).containsKeys(inTime, spare).doesNotContainKey(tooLong);
        assertThat(shop.forecast(tooLong).why().cause()).isEqualTo(new WaitReason.ProcessorsKept(urgent.on("lab")));
        assertThat(shop.runUntilStartOf(urgent)).isEqualTo(100);
    }

    @Test
    void aBacklogOfUrgentGpuJobsLeavesOtherProcessorsToLowerQueues() {
        Shop shop = shop(Policy.FAIR, Bench.gpuHost("g", 2, 1), Bench.host("c", 8));
        for (int job = 0; job < 20; job++) {
            shop.submit(2, "urgent", ask(Bench.gpus(1, null), 100 + job), 100);
        }
        JobId elsewhere = shop.submit(1, "low", ask(Chunk.of(1, 8), 0), 999);
        shop.plan();

        assertThat(shop.starts).containsKey(elsewhere).hasSize(3);
    }

    /** The urgent jobs start just when they would have, had the lower queue been given nothing since they came. */
    @Property(seed = "1", tries = 200)
    void lowerJobsDelayNoUrgentOne(@ForAll long seed) {
        assertThat(urgentStarts(seed, true)).isEqualTo(urgentStarts(seed, false));
    }

    private static List<Long> urgentStarts(long seed, boolean withLowerJobs) {
        var random = new SplittableRandom(seed);
        Shop shop = shop(Policy.EASY, Bench.gpuHost("g", 3, 1));
        var urgent = new ArrayList<JobId>();
        for (int job = random.nextInt(2, 16); job > 0; job--) {
            long length = random.nextLong(1, 30);
            urgent.add(shop.submit(1, "urgent", ask(chunk(random), length), length));
        }
        while (!shop.starts.keySet().containsAll(urgent)) {
            long length = random.nextLong(1, 30);
            if (withLowerJobs) {
                shop.submit(2, "low", ask(chunk(random), random.nextInt(4) == 0 ? 0 : length), length);
            }
            shop.second();
        }
        return urgent.stream().map(shop.starts::get).toList();
    }

    private static Chunk chunk(SplittableRandom random) {
        return new Chunk(
                1,
                Amounts.of(random.nextInt(1, 5), random.nextInt(4) * Bench.GB, Math.max(0, random.nextInt(-1, 4))),
                Chunk.Needs.NONE,
                1,
                1);
    }

    private static Shop shop(Policy policy, FieldSpec... fields) {
        var shop = new Shop(policy, fields);
        shop.bench.declare(List.of(fields), List.of(queue("low", -100), queue("urgent", 100)));
        return shop;
    }

    private static QueueSpec queue(String name, int priority) {
        return QueueSpec.unlimited(name).with(it -> {
            it.isDefault = priority < 0;
            it.priority = priority;
        });
    }

    private static Resources ask(Chunk chunk, long walltime) {
        return Bench.ask(chunk).withWalltime(walltime == 0 ? null : Duration.ofSeconds(walltime));
    }
}
