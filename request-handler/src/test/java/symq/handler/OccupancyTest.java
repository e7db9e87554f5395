package symq.handler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import symq.model.AttemptId;
import symq.model.orders.Orders;
import symq.model.outcome.Usage;
import symq.model.resource.Resources;
import symq.model.resource.Slice;

class OccupancyTest {
    private static final AttemptId EARLIER = HandlerFixtures.attempt(1);
    private static final AttemptId NEXT = HandlerFixtures.attempt(2);

    private final List<Orders.Order> listed = List.of(HandlerFixtures.run(
            EARLIER,
            HandlerFixtures.OWNER,
            HandlerFixtures.spec(Resources.DEFAULT, HandlerFixtures.DISCARD),
            List.of()));

    @Test
    void aShareStartsBesideAnotherButNotBesideOneThatWasGivenUpOrIsOverItsShare() {
        assertThat(holding(listed, share(0, 0)).hasRoom(NEXT, share(0, 1))).isTrue();
        assertThat(holding(List.of(), share(0, 0)).hasRoom(NEXT, share(0, 1))).isFalse();
        assertThat(holding(List.of(), share(0, 0)).hasRoom(NEXT, share(1, 1))).isTrue();
        assertThat(holding(listed, share(0, 0).withWholeCards()).hasRoom(NEXT, share(0, 1)))
                .isFalse();
    }

    @Test
    void aWholeCardWaitsForTheLastShareOfIt() {
        var whole = new Claim(List.of(), List.of(new Slice.GpuSlot(0, 0)));

        assertThat(holding(List.of(), share(0, 2)).hasRoom(NEXT, whole)).isFalse();
    }

    private static Occupancy holding(List<Orders.Order> orders, Claim claim) {
        return new Occupancy(orders, Map.of(EARLIER, new Workplace.Live(claim, 1, Usage.NONE, false)));
    }

    private static Claim share(int device, int slot) {
        return new Claim(List.of(), List.of(new Slice.GpuSlot(device, slot, 7L << 30, 24L << 30)));
    }
}
