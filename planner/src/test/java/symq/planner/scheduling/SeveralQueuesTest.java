package symq.planner.scheduling;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.planner.scheduling.Shared.array;
import static symq.planner.scheduling.Shared.ask;
import static symq.planner.scheduling.Shared.capped;
import static symq.planner.scheduling.Shared.declare;
import static symq.planner.scheduling.Shared.queue;
import static symq.planner.scheduling.Shared.shop;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import symq.model.JobId;
import symq.model.job.JobKind;
import symq.model.resource.Chunk;
import symq.model.resource.Confinement;
import symq.model.resource.Misfit.Quantity;
import symq.model.resource.Resources;
import symq.model.rule.Limit;
import symq.model.site.Policy;
import symq.model.site.QueueSpec;
import symq.planner.rules.Wait;
import symq.planner.rules.WaitReason;

class SeveralQueuesTest {
    private static final List<String> BOTH = List.of("first", "second");

    private static Shop twoHosts(Policy policy, QueueSpec... queues) {
        var shop = new Shop(policy, Bench.host("a", 2), Bench.host("b", 2));
        declare(shop, 1, queues);
        return shop;
    }

    private static String queueOf(Shop shop, JobId job) {
        return shop.bench.state.job(job).orElseThrow().attempt().queue();
    }

    @ParameterizedTest
    @EnumSource(Policy.class)
    void aJobTakesTheHighestQueueThatHasRoomAndThenTheFirstNamed(Policy policy) {
        Shop shop = twoHosts(policy, capped(queue("first", 0), 1, null), queue("second", 0), queue("high", 5, "b"));
        JobId array = shop.submit(1, List.of("first", "second", "high"), ask(1, 0, 10), array(9, null), 10);
        shop.plan();

        assertThat(shop.starts.keySet()).containsExactly(array.task(1), array.task(2), array.task(3), array.task(4));
        assertThat(shop.starts.keySet())
                .map(task -> queueOf(shop, task))
                .containsExactly("high", "high", "first", "second");
    }

    @ParameterizedTest
    @EnumSource(Policy.class)
    void whatIsKeptForAJobInOneQueueIsItsOwnInAnother(Policy policy) {
        Shop shop = twoHosts(policy, queue("first", 5, "a"), queue("second", 0));
        shop.submit(1, "first", ask(1, 0, 100), 100);
        shop.second();
        // Under fifo the whole of a is closed to every job, so only its licence is at stake.
        if (policy != Policy.FIFO) {
            shop.runUntilStartOf(shop.submit(
                    1, "second", ask(1, 0, 100).confinedTo(Confinement.ANYWHERE.withHosts(List.of("b"))), 100));
        }
        long now = shop.now;
        JobId job = shop.submit(2, BOTH, ask(2, 1, 500), JobKind.SINGLE, 500);

        assertThat(shop.runUntilStartOf(job)).isEqualTo(now);
        assertThat(queueOf(shop, job)).isEqualTo("second");
    }

    @Test
    void aJobInALowerQueueDoesNotPassOthersByNamingAHigherOneToo() {
        Shop shop = twoHosts(Policy.EASY, queue("first", 5, "a"), queue("second", 0, "b"));
        shop.submit(1, "first", ask(2, 0, 100), 100);
        JobId older = shop.submit(1, "second", ask(2, 0, 10), 10);
        JobId job = shop.submit(2, BOTH, ask(2, 0, 10), JobKind.SINGLE, 10);

        assertThat(shop.runUntilStartOf(job)).isEqualTo(10);
        assertThat(shop.starts).containsEntry(older, 0L);
    }

    @Test
    void eachQueueGivesItsReasonAndTheSoonestItsStart() {
        Shop shop = twoHosts(
                Policy.EASY, queue("first", 0).with(it -> it.startsJobs = false), capped(queue("second", 0), 1, null));
        shop.submit(1, "second", ask(1, 0, 100), 100);
        JobId job = shop.submit(2, BOTH, ask(1, 0, 10), JobKind.SINGLE, 10);
        shop.plan();
        var cap = new Limit(Limit.Scope.ALL_IN_QUEUE, "second", new Quantity(Limit.JOBS, 1, false));

        assertThat(shop.forecast(job).why().cause())
                .isEqualTo(new WaitReason.InEachQueue(Map.of(
                        "first",
                        new Wait(new WaitReason.QueueStopped("first")),
                        "second",
                        new Wait(new WaitReason.LimitReached(cap, 1, 1)))));
        assertThat(shop.forecast(job).start()).isEqualTo(Bench.NOW.plusSeconds(100));
        assertThat(shop.runUntilStartOf(job)).isEqualTo(100);
    }

    @ParameterizedTest
    @EnumSource(Policy.class)
    void aJobThatWaitsUnderACapHoldsUpNoOtherQueue(Policy policy) {
        Shop shop = twoHosts(policy, capped(queue("first", 5), null, 1), queue("second", 0));
        shop.submit(1, List.of("first"), ask(1, 0, 100), array(9, null), 100);

        assertThat(shop.runUntilStartOf(shop.submit(2, "second", ask(3, 0, 0), 10)))
                .isZero();
        assertThat(shop.starts).hasSize(2);
    }

    @Test
    void aCapCountsAllThatAnExclusiveJobTakes() {
        Shop shop = twoHosts(Policy.EASY, capped(queue("first", 0), null, 3));
        Resources whole = Bench.ask(Resources.Arrangement.FREE, Resources.Sharing.EXCL, Chunk.of(1, 1));
        shop.submit(1, "first", whole, 10);

        assertThat(shop.runUntilStartOf(shop.submit(2, "first", whole, 10))).isEqualTo(10);
    }
}
