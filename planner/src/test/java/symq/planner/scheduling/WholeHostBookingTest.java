package symq.planner.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import symq.model.JobId;
import symq.model.resource.Chunk;
import symq.model.resource.Confinement;
import symq.model.resource.Resources;
import symq.model.resource.Resources.Arrangement;
import symq.model.resource.Resources.Sharing;
import symq.model.site.Policy;

class WholeHostBookingTest {
    @ParameterizedTest
    @EnumSource(Policy.class)
    void exclhostStartsThoughJobsWithNoWalltimeKeepArrivingOnAnotherField(Policy policy) {
        Shop shop = twoFields(policy);
        shop.submit(1, "workq", in("right", Sharing.SHARED, 1), 5);
        shop.second();
        JobId whole = shop.submit(2, "workq", in("left", Sharing.EXCLHOST, 1), 5);

        while (!shop.starts.containsKey(whole) && shop.now < 600) {
            shop.submit(1, "workq", in("right", Sharing.SHARED, 1), 5);
            shop.second();
            shop.second();
        }

        assertThat(shop.starts).containsKey(whole);
    }

    @ParameterizedTest
    @EnumSource(Policy.class)
    void exclhostJobsOnAnotherFieldDoNotStarveABookedJob(Policy policy) {
        var shop = new Shop(
                policy, Bench.field("left", "a", 4, false), Bench.field("right", "a", 4, false), Bench.host("b", 4));
        shop.submit(1, "workq", in("b", Sharing.SHARED, 4), 100);
        shop.second();
        var both = Confinement.ANYWHERE.toFields(List.of("left", "b"), null);
        JobId wide = shop.submit(2, "workq", Bench.ask(Chunk.of(2, 4)).confinedTo(both), 5);
        while (shop.now < 90) {
            shop.second();
        }

        shop.submit(1, "workq", in("right", Sharing.EXCLHOST, 1), 1000);

        assertThat(shop.runUntilStartOf(wide)).isEqualTo(100);
    }

    private static Shop twoFields(Policy policy) {
        return new Shop(policy, Bench.field("left", "a", 4, false), Bench.field("right", "a", 4, false));
    }

    private static Resources in(String field, Sharing sharing, int processors) {
        return Bench.ask(Arrangement.FREE, sharing, Chunk.of(1, processors))
                .confinedTo(Confinement.ANYWHERE.toFields(List.of(field), null));
    }
}
