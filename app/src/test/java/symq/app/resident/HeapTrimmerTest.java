package symq.app.resident;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The trimmer on a pretended heap, in megabytes, which only grows until it is collected. */
class HeapTrimmerTest {
    private long live = 10;
    private long garbage;
    private long size = 25;
    private long largest;
    private int collections;

    private HeapTrimmer trimmer = started();

    private HeapTrimmer started() {
        return new HeapTrimmer(() -> new HeapTrimmer.Heap((live + garbage) << 20, size << 20), () -> {
            collections++;
            garbage = 0;
            size = Math.min(size, live * 5 / 2);
        });
    }

    @Test
    void aHeapThatStartsWithADeepQueueIsCollectedOnceAfterTwoSeconds() {
        live = 90;
        size = 100;
        trimmer = started();

        pass(Duration.ofSeconds(1), 0, 2);
        assertThat(collections).isZero();
        pass(Duration.ofSeconds(1), 0, 2);
        assertThat(collections).isOne();
        pass(Duration.ofMinutes(1), 0, 0);
        assertThat(collections).isOne();
    }

    @Test
    void garbageNeverPassesWhatIsLiveByMoreThanTheSlackAndOneLook() {
        pass(Duration.ofMinutes(1), 0, 12);

        assertThat(largest).isLessThanOrEqualTo(2 * 10 + 32 + 12);
    }

    @Test
    void aGrowingQueueIsCollectedOnlyAsItDoubles() {
        pass(Duration.ofSeconds(100), 5, 0);

        assertThat(live).isEqualTo(2010);
        assertThat(collections).isBetween(4, 6);
    }

    @Test
    void aHeapThatGrewShrinksOnceItIsQuiet() {
        pass(Duration.ofSeconds(2), 0, 5);
        pass(Duration.ofSeconds(1), 0, 0);
        assertThat(size).isEqualTo(50);

        pass(Duration.ofSeconds(1), 0, 0);
        assertThat(size).isEqualTo(25);
    }

    @Test
    void aDeletedQueueIsGivenBackInTenMinutes() {
        pass(Duration.ofSeconds(10), 12, 0);
        pass(Duration.ofSeconds(5), 0, 0);
        garbage += live - 10;
        live = 10;

        pass(Duration.ofMinutes(9), 0, 0);
        assertThat(size).isEqualTo(490);
        pass(Duration.ofMinutes(1), 0, 0);
        assertThat(size).isEqualTo(25);
    }

    @Test
    void aSmallIdleHeapIsLeftAlone() {
        pass(Duration.ofHours(1), 0, 0);

        assertThat(collections).isZero();
    }

    private void pass(Duration time, long keptPerLook, long droppedPerLook) {
        for (long looks = time.dividedBy(HeapTrimmer.BETWEEN_LOOKS); looks > 0; looks--) {
            live += keptPerLook;
            garbage += droppedPerLook;
            size = Math.max(size, live + garbage);
            largest = Math.max(largest, size);
            trimmer.look();
        }
    }
}
