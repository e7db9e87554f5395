package symq.handler.gpus;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.handler.HandlerFixtures.attempt;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import symq.handler.hardware.GpuLook;
import symq.handler.hardware.GpuLook.Client;
import symq.model.host.GpuReading;
import symq.model.outcome.GpuUse;
import symq.model.resource.Slice;
import symq.model.site.Hardware;

/** One card, looked at every three seconds. An attempt's shepherd has the pid of its job's number. */
class GpuWatchTest {
    private static final long GB = 1L << 30;
    private static final List<Hardware.Gpu> CARD = List.of(new Hardware.Gpu("GPU-a", "3090"));
    private static final Hardware.Outsider ANN = new Hardware.Outsider("ann", "python");
    private static final Hardware.Outsider NOBODY_KNOWS = new Hardware.Outsider(null, null);

    private final GpuWatch watch = new GpuWatch();
    private Duration now = Duration.ZERO;
    private Duration period = Duration.ofSeconds(3);

    @Test
    void aHolderIsCreditedWithItsCardsTimeAndItsOwnPeak() {
        GpuHolder job = hold(10, 0);

        look(0);
        look(90, of(10, 5), of(10, 3));
        look(30, of(10, 2));
        look(0, of(10, 2));
        look(0, of(10, 2));

        assertThat(job.tally().use()).isEqualTo(new GpuUse(seconds(15), Duration.ofMillis(3600), seconds(9), 8 * GB));
        assertThat(watch.readings(now))
                .containsExactly(new GpuReading(
                        0, 0, 2 * GB, List.of(new GpuReading.Holder(attempt(10), 0, 2 * GB, seconds(6))), List.of()));
        assertThat(outsider()).isNull();
        assertThat(watch.wishes()).isEqualTo(GpuWatch.Wishes.NONE);
    }

    @Test
    void aCardThatCannotTellItsUtilizationMakesNobodyIdle() {
        GpuHolder job = hold(10, 0);

        look(null, of(10, 5));

        assertThat(job.tally())
                .isEqualTo(new GpuHolder.Tally(new GpuUse(seconds(0), seconds(0), seconds(0), 5 * GB), Map.of()));
    }

    @Test
    void sharersHaveTheirOwnUtilizationOrElseEqualParts() {
        List<GpuHolder> jobs = List.of(hold(10, 7), hold(11, 7), hold(12, 7));

        look(80, of(10, 1), of(11, 1));
        assertThat(watch.wishes().eachProcess()).isTrue();
        assertThat(jobs)
                .map(job -> job.tally().use().meanUtilization().orElseThrow())
                .containsExactly(40, 40, 0);

        look(80, at(80, of(10, 1)), of(11, 1));
        assertThat(jobs)
                .map(job -> job.tally().use().meanUtilization().orElseThrow())
                .containsExactly(60, 20, 0);
    }

    @Test
    void onlyTheJobThatStaysOverItsShareIsEnded() {
        GpuHolder greedy = hold(10, 7);
        GpuHolder modest = hold(11, 7);
        period = seconds(1);
        for (int spike = 0; spike < 3; spike++) {
            looks(3, of(10, 9), of(11, 7));
            assertThat(watch.wishes().soon()).isTrue();
            looks(1, of(10, 7), of(11, 7));
        }
        assertThat(greedy.excess()).isEmpty();

        looks(4, of(10, 4), of(10, 5), of(11, 7), outside(ANN, 8));

        assertThat(greedy.excess()).contains(new GpuHolder.Excess(9 * GB, 7 * GB));
        assertThat(modest.excess()).isEmpty();
    }

    @Test
    void staleLooksAreWithdrawnAndEndNoJob() {
        GpuHolder job = hold(10, 7);
        looks(2, of(10, 9));
        assertThat(watch.readings(now.plus(GpuWatch.STALE))).hasSize(1);
        assertThat(watch.readings(now.plus(GpuWatch.STALE).plusSeconds(1))).isEmpty();

        for (int late = 1; late < 5; late++) {
            watch.see(lookAt(now.plusSeconds(late), 50, of(10, 9)), CARD, now.plusMinutes(1));
        }
        period = Duration.ofMinutes(2);
        looks(5, of(10, 9));

        assertThat(job.excess()).isEmpty();
        assertThat(job.tally().use().watched()).isEqualTo(seconds(6));
    }

    @Test
    void anOutsiderCountsAtOnceAndUntilTheCardHasStayedFree() {
        looks(1, outside(ANN, 4));
        assertThat(outsider()).isEqualTo(ANN);
        assertThat(watch.readings(now).getFirst().outsiders())
                .containsExactly(new GpuReading.OutsideProcess(500, ANN, 4 * GB));

        looks(2);
        assertThat(outsider()).isEqualTo(ANN);
        looks(1);
        assertThat(outsider()).isNull();
    }

    @Test
    void anHourOfShortProgramsChangesTheCardOnlyAFewTimes() {
        var random = new Random(1);
        int changes = 0;
        for (int round = 0; round < 1200; round++) {
            Hardware.Outsider before = outsider();
            if (random.nextInt(3) == 0) {
                looks(1, outside(new Hardware.Outsider("ann", "step" + random.nextInt(2)), 1));
            } else {
                looks(1);
            }
            changes += Objects.equals(before, outsider()) ? 0 : 1;
        }
        assertThat(changes).isBetween(1, 20);
    }

    @Test
    void theNextUserIsNamedInPlaceOfOneWhoHasGone() {
        var bob = new Hardware.Outsider("bob", "train");
        looks(1, outside(ANN, 1));
        looks(5, outside(ANN, 1), outside(bob, 9));
        assertThat(outsider()).isEqualTo(ANN);

        looks(2, outside(bob, 9));

        assertThat(outsider()).isEqualTo(bob);
    }

    @ParameterizedTest
    @CsvSource({
        "kwin_wayland, true, 25, false",
        "gnome-shell, true, 1400, false",
        "gnome-remote-desktop-daemon, false, 502, false",
        "chrome, true, 300, false",
        "nvidia-cuda-mps-server, false, 56, false",
        "nvidia-cuda-mps-server, false, 9000, true",
        "blender, true, 9000, true",
        "python, false, 300, true"
    })
    void aDesktopIsNoOutsider(String program, boolean draws, long mebibytes, boolean counts) {
        var whose = new Hardware.Outsider("ann", program);

        looks(1, new Client(500, mebibytes << 20, null, draws, whose, List.of(500, 1), false));

        assertThat(outsider()).isEqualTo(counts ? whose : null);
    }

    @Test
    void aJobIsAnOutsiderOnACardThatItWasNotGiven() {
        var elsewhere =
                new GpuHolder(attempt(10), List.of(new Slice.GpuSlot(1, 0)), () -> 10, GpuHolder.Tally.NONE, now);
        watch.add(elsewhere);

        looks(1, of(10, 4));

        assertThat(outsider()).isEqualTo(ANN);
        assertThat(elsewhere.tally().use()).isEqualTo(GpuUse.NONE);
    }

    @Test
    void aJobThatHasJustEndedIsNoOutsiderButWhatItLeavesIs() {
        GpuHolder job = hold(10, 0);
        looks(1, of(10, 4));
        watch.remove(job, now.plusSeconds(1), _ -> false);

        looks(1, of(10, 4), unseen(77, 4));
        assertThat(outsider()).isNull();
        assertThat(watch.readings(now).getFirst().holders()).isEmpty();

        looks(1, unseen(77, 4));
        assertThat(outsider()).isEqualTo(NOBODY_KNOWS);
    }

    @Test
    void processesThatCannotBeSeenCountForTheHolderButNeverEndIt() {
        GpuHolder job = hold(10, 7);

        looks(5, unseen(77, 9));

        assertThat(outsider()).isNull();
        assertThat(job.excess()).isEmpty();
        assertThat(job.tally().use()).isEqualTo(new GpuUse(seconds(15), Duration.ofMillis(7500), seconds(0), 9 * GB));
    }

    @Test
    void anUnseenOutsiderStaysOneWhenAJobJoinsIt() {
        looks(1, unseen(77, 9));
        GpuHolder job = hold(10, 0);

        looks(5, unseen(77, 9));

        assertThat(outsider()).isEqualTo(NOBODY_KNOWS);
        assertThat(job.tally().use().meanUtilization()).hasValue(0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aContainerIsItsJobsUntilItOutlivesIt(boolean outlives) {
        GpuHolder job = hold(10, 0);
        var contained = new Client(500, 6 * GB, null, false, ANN, List.of(500, 400, 1), true);
        looks(1, contained);
        assertThat(outsider()).isNull();
        assertThat(job.tally().use()).isEqualTo(new GpuUse(seconds(3), Duration.ofMillis(1500), seconds(0), 6 * GB));

        watch.remove(job, now, _ -> outlives);
        assertThat(outsider()).isEqualTo(outlives ? ANN : null);

        hold(11, 0);
        looks(outlives ? 9 : 1, contained);
        assertThat(outsider()).isEqualTo(outlives ? ANN : null);
    }

    @Test
    void aSlowDriverStillKeepsJobsOffABusyCard() {
        watch.see(lookAt(now, 99, outside(ANN, 4)), CARD, now.plusMinutes(1));

        assertThat(outsider()).isEqualTo(ANN);
    }

    @Test
    void aSuspendedJobIsNotIdle() {
        GpuHolder job = hold(10, 0);
        look(90, of(10, 5));
        job.setSuspended(true);
        look(0, of(10, 5));

        assertThat(job.tally().use().meanUtilization()).hasValue(90);
        assertThat(job.tally().idleFor()).isEmpty();
    }

    private GpuHolder hold(int job, int shareGigabytes) {
        var slot = new Slice.GpuSlot(0, job, shareGigabytes * GB, shareGigabytes == 0 ? 0 : 24 * GB);
        var holder = new GpuHolder(attempt(job), List.of(slot), () -> job, GpuHolder.Tally.NONE, now);
        watch.add(holder);
        return holder;
    }

    private void looks(int times, Client... clients) {
        for (int i = 0; i < times; i++) {
            look(50, clients);
        }
    }

    private void look(Integer utilization, Client... clients) {
        now = now.plus(period);
        watch.see(lookAt(now, utilization, clients), CARD, now);
    }

    private static GpuLook lookAt(Duration at, Integer utilization, Client... clients) {
        long used = Stream.of(clients).mapToLong(Client::usedBytes).sum();
        return new GpuLook(at, Map.of("GPU-a", new GpuLook.Device(utilization, used, List.of(clients))));
    }

    private Hardware.Outsider outsider() {
        return watch.withOutsiders(CARD).getFirst().outsider();
    }

    private static Client of(int job, int gigabytes) {
        int pid = job * 100 + gigabytes;
        return new Client(pid, gigabytes * GB, null, false, ANN, List.of(pid, job, 1), false);
    }

    private static Client at(int utilization, Client client) {
        return new Client(client.pid(), client.usedBytes(), utilization, false, ANN, client.lineage(), false);
    }

    private static Client outside(Hardware.Outsider whose, int gigabytes) {
        return new Client(500, gigabytes * GB, null, false, whose, List.of(500, 1), false);
    }

    private static Client unseen(int pid, int gigabytes) {
        return new Client(pid, gigabytes * GB, null, false, NOBODY_KNOWS, List.of(), false);
    }

    private static Duration seconds(int count) {
        return Duration.ofSeconds(count);
    }
}
