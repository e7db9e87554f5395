package symq.planner.scheduling;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.planner.scheduling.Cards.card;
import static symq.planner.scheduling.Cards.chunk;
import static symq.planner.scheduling.Cards.enrol;
import static symq.planner.scheduling.Cards.hosts;
import static symq.planner.scheduling.Cards.whole;

import java.util.List;
import java.util.Random;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import symq.model.event.Event;
import symq.model.resource.GpuNeeds;
import symq.model.site.Hardware;

class GpuLinksTest {
    /** Two sockets of four cards, of which 0 and 2, and 5 and 7, have a bridge. */
    private static int bridged(int one, int other) {
        boolean bridge = Math.abs(one - other) == 2 && (one + other == 2 || one + other == 12);
        return one / 4 != other / 4 ? 70 : bridge ? 16 : 50;
    }

    private final Bench bench = new Bench(hosts("a", "b"));

    @Test
    void aPairGetsABridgeAndAFourOneSocket() {
        enrol(bench, "a", wired(8, GpuLinksTest::bridged));

        assertThat(Cards.of(bench.run(whole(2)))).containsExactly("a0", "a2");
        assertThat(Cards.of(bench.run(whole(4)))).containsExactly("a4", "a5", "a6", "a7");
    }

    @Test
    void jobsOfOneCardLeaveTheBridgesAlone() {
        enrol(bench, "a", wired(8, GpuLinksTest::bridged));

        assertThat(IntStream.range(0, 4).boxed().flatMap(_ -> Cards.of(bench.run(whole(1))).stream()))
                .containsExactlyInAnyOrder("a1", "a3", "a4", "a6");
    }

    @Test
    void chunksOfOneCardEachAreCloseToo() {
        enrol(bench, "a", wired(8, GpuLinksTest::bridged));
        bench.apply(new Event.GpuDrainChanged("a", 2, true, "ops"));

        assertThat(Cards.of(bench.run(Bench.ask(chunk(1, GpuNeeds.ANY), chunk(1, GpuNeeds.ANY)))))
                .containsExactlyInAnyOrder("a5", "a7");
    }

    @Test
    void theHostWithTheBetterLinkIsTaken() {
        enrol(bench, "a", wired(2, (_, _) -> 50));
        enrol(bench, "b", wired(2, (_, _) -> 8));

        assertThat(Cards.of(bench.run(whole(2)))).containsExactly("b0", "b1");
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 8, 16})
    void noOtherChoiceOfTheFreeCardsIsBetter(int cards) {
        var random = new Random(cards);
        for (int trial = 0; trial < 20; trial++) {
            int[] drawn = random.ints(256, 1, 6).toArray();
            IntBinaryOperator distance = (one, other) -> 10 * drawn[16 * Math.min(one, other) + Math.max(one, other)];
            var host = new Bench(hosts("a"));
            enrol(host, "a", wired(cards, distance));
            int away = random.nextInt(cards);
            host.apply(new Event.GpuDrainChanged("a", away, true, "ops"));
            int count = 2 + random.nextInt(cards - 2);

            int given = host.run(whole(count)).getFirst().gpus().stream()
                    .mapToInt(slot -> 1 << slot.device())
                    .sum();
            assertThat(cost(given, distance))
                    .isEqualTo(IntStream.range(0, 1 << cards)
                            .filter(set -> Integer.bitCount(set) == count && ((set >> away) & 1) == 0)
                            .map(set -> cost(set, distance))
                            .min()
                            .orElseThrow());
        }
    }

    /** The worst link, and after it the sum. */
    private static int cost(int set, IntBinaryOperator distance) {
        int worst = 0;
        int sum = 0;
        for (int one = 0; one < 16; one++) {
            for (int other = 0; other < one; other++) {
                int link = ((set >> one) & (set >> other) & 1) * distance.applyAsInt(one, other);
                worst = Math.max(worst, link);
                sum += link;
            }
        }
        return worst * 100_000 + sum;
    }

    private static List<Hardware.Gpu> wired(int cards, IntBinaryOperator distance) {
        return IntStream.range(0, cards)
                .mapToObj(one -> card("a100", 40)
                        .withWiring(new Hardware.Wiring(
                                one,
                                IntStream.range(0, cards)
                                        .map(other -> one == other ? 0 : distance.applyAsInt(one, other))
                                        .boxed()
                                        .toList())))
                .toList();
    }
}
