package symq.planner.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.model.JobId;
import symq.model.User;
import symq.model.event.Event;
import symq.model.event.Learning;
import symq.model.job.Job;
import symq.model.resource.Chunk;
import symq.model.site.Policy;
import symq.model.state.State;
import symq.model.state.UsageHistory;
import symq.planner.rules.WaitReason;

class FairTest {
    private static final int ANN = 1;
    private static final int BOB = 2;

    @ParameterizedTest
    @CsvSource({"1,0,1", "4,0,1", "4,86400,1", "1,3600,400", "4,0,400", "4,86400,403"})
    void aThousandQueuedJobsKeepAnotherUserWaitingForOneAtMost(int processors, long bobsWalltime, int bobArrives) {
        var shop = new Shop(Policy.FAIR, Bench.host("a", processors));
        IntStream.range(0, 1000).forEach(_ -> shop.submit(ANN, 1, 0, 5));
        IntStream.range(0, bobArrives).forEach(_ -> shop.second());

        JobId bobs = shop.submit(BOB, 1, bobsWalltime, 5);

        assertThat(shop.runUntilStartOf(bobs) - bobArrives).isLessThanOrEqualTo(5);
    }

    @ParameterizedTest
    @CsvSource({"1,0,0", "2,0,0", "1,10,86400", "2,10,86400", "1,0,86400"})
    void anEndlessStreamOfNarrowJobsDelaysAWideOneByAboutAMinuteAtMost(
            int owner, long narrowWalltime, long wideWalltime) {
        var shop = new Shop(Policy.FAIR, Bench.host("a", 4));
        JobId wide = null;
        while (!shop.starts.containsKey(wide)) {
            shop.submit(ANN, 1, narrowWalltime, 5);
            wide = shop.now == 100 ? shop.submit(owner, 4, wideWalltime, 5) : wide;
            shop.second();
            assertThat(shop.now).isLessThan(100 + 75);
        }
    }

    @ParameterizedTest
    @CsvSource({"2,false", "4,false", "2,true", "4,true"})
    void aWideJobDoesNotWaitOutOtherUsersBacklogs(int width, boolean staggered) {
        var shop = new Shop(Policy.FAIR, Bench.host("a", 4));
        IntStream.range(0, 1000).forEach(n -> shop.submit(3 + n % 2, 1, 0, staggered && n < 4 ? 1 + n : 5));
        IntStream.range(0, 60).forEach(_ -> shop.second());

        assertThat(shop.runUntilStartOf(shop.submit(BOB, width, 0, 5))).isLessThan(60 + 70);
    }

    @ParameterizedTest
    @CsvSource({"false,100", "true,100", "false,20", "true,20"})
    void aNewcomerDoesNotWaitBehindTheAgeingBacklogsOfManyUsers(boolean arrays, int arrives) {
        var shop = new Shop(Policy.FAIR, Bench.host("a", 4));
        for (int user = 3; user < 11; user++) {
            if (arrays) {
                shop.submit(
                        user,
                        List.of("workq"),
                        Bench.ask(Chunk.of(1, 1)).withWalltime(null),
                        Shared.array(200, null),
                        10);
            } else {
                for (int job = 0; job < 200; job++) {
                    shop.submit(user, 1, 0, 10);
                }
            }
        }
        IntStream.range(0, 200 + arrives).forEach(_ -> shop.second());

        assertThat(shop.runUntilStartOf(shop.submit(BOB, 1, 0, 10))).isLessThanOrEqualTo(200 + arrives + 10);
    }

    /** Each job takes the whole machine, so those that are submitted together wait for one another. */
    @ParameterizedTest
    @CsvSource({"0,0,30", "1,5,30", "1,100,400", "3,100,800", "9,100,1200"})
    void theLimitForBeingOverdueFollowsTheSitesRunsAndWaits(int jobs, long length, int limit) {
        var shop = new Shop(Policy.FAIR, Bench.host("a", 2));
        IntStream.range(0, jobs).forEach(_ -> shop.submit(ANN, 2, 0, length));
        while (shop.now < jobs * length) {
            shop.second();
        }
        JobId id = shop.submit(BOB, 1, 0, 5);
        Job job = shop.bench.state.job(id).orElseThrow();

        assertThat(IntStream.of(limit - 1, limit + 1)
                        .mapToObj(seconds ->
                                new OverdueRule(shop.bench.state, job.modified().plusSeconds(seconds)).isOverdue(job)))
                .containsExactly(false, true);
    }

    @Test
    void aSwarmOfTinyJobsHardlyMovesTheTypicalRun() {
        var shop = new Shop(Policy.FAIR, Bench.host("a", 8));
        shop.submit(ANN, 8, 0, 1000);
        IntStream.range(0, 80).forEach(_ -> shop.submit(ANN, 1, 0, 1));
        IntStream.range(0, 1020).forEach(_ -> shop.second());

        assertThat(shop.bench.state.usageHistory().lengths().jobs()).isEqualTo(81);
        assertThat(shop.bench.state.usageHistory().lengths().typicalRunSeconds())
                .isBetween(900.0, 1000.0);
    }

    @ParameterizedTest
    @CsvSource({"16,5,false", "16,25,true", "1,25,false"})
    void aWideJobGainsOnShorterOnesAsItWaits(int width, int waited, boolean goesFirst) {
        var shop = new Shop(Policy.FAIR, Bench.host("a", 16));
        JobId old = shop.submit(ANN, width, 1000, 5);
        IntStream.range(0, waited).forEach(_ -> shop.pass());
        JobId brief = shop.submit(BOB, 16, 10, 5);

        assertThat(shop.planned()).map(Plan.Start::job).containsExactly(goesFirst ? old : brief);
    }

    @Test
    void gpusAreNotFree() {
        var shop = new Shop(Policy.FAIR, Bench.gpuHost("a", 1, 1));
        shop.submit(ANN, Bench.gpus(1, null), 20, 20);
        shop.submit(BOB, 4, 20, 20);
        IntStream.range(0, 21).forEach(_ -> shop.second());

        // Ann used one processor and Bob four, but she had all the GPUs.
        JobId anns = shop.submit(ANN, 8, 20, 20);
        JobId bobs = shop.submit(BOB, 8, 20, 20);

        assertThat(shop.runUntilStartOf(bobs)).isLessThan(shop.runUntilStartOf(anns));
    }

    @Test
    void aUserWhoseJobsEndEarlyIsBelievedToBeShort() {
        var shop = new Shop(Policy.FAIR, Bench.host("a", 4));
        for (int i = 0; i < 10; i++) {
            shop.runUntilStartOf(shop.submit(ANN, 1, 3600, 2));
            shop.runUntilStartOf(shop.submit(BOB, 1, 60, 2));
        }
        Predictor.Guess guess = new Predictor(shop.bench.state.usageHistory())
                .guess(
                        new User(ANN, "u1"),
                        Bench.ask(Chunk.of(1, 1))
                                .withChunks(List.of(Chunk.of(1, 1)))
                                .withWalltime(Duration.ofHours(1)));

        assertThat(guess.typical()).isBetween(10.0, 60.0);
        assertThat(guess.mean()).isBetween(guess.typical(), 1000.0);
    }

    @Test
    void aJobThatCannotRunBlocksNothingEvenWhenOverdue() {
        var shop = new Shop(Policy.FAIR, Bench.host("a", 2), Bench.host("b", 8));
        shop.bench.apply(new Event.OfflineChanged("b", "", "ops"));
        JobId stuck = shop.submit(ANN, 8, 0, 5);
        IntStream.range(0, 100).forEach(_ -> shop.second());

        assertThat(shop.runUntilStartOf(shop.submit(ANN, 2, 0, 5))).isEqualTo(100);
        assertThat(shop.forecast(stuck))
                .extracting(forecast -> forecast.why().cause(), WaitForecast::start)
                .containsExactly(
                        new WaitReason.HostsAway(
                                List.of(new WaitReason.Absence("b", WaitReason.Absence.Kind.OFFLINE)), List.of()),
                        null);
    }

    @Test
    void reasonsAndExpectedStartsComeFromThePlan() {
        var shop = new Shop(Policy.EASY, Bench.host("a", 4));
        shop.submit(ANN, 3, 100, 100);
        JobId wide = shop.submit(ANN, 4, 50, 50);
        JobId narrow = shop.submit(BOB, 1, 500, 500);
        shop.plan();

        assertThat(shop.forecast(wide).why().cause()).isEqualTo(new WaitReason.ProcessorsBusy(4, 1));
        assertThat(shop.forecast(wide).start()).isEqualTo(Bench.NOW.plusSeconds(100));
        assertThat(shop.forecast(narrow).why().cause()).isEqualTo(new WaitReason.ProcessorsKept("2.lab"));
        assertThat(shop.forecast(narrow).start()).isEqualTo(Bench.NOW.plusSeconds(150));
        assertThat(List.of(shop.runUntilStartOf(wide), shop.runUntilStartOf(narrow)))
                .containsExactly(100L, 150L);
    }

    @Test
    void useFadesAndRunsAreKeptAsTheLedgerSays() {
        var shop = new Shop(Policy.FAIR, Bench.host("a", 4));
        shop.bench.apply(
                new Event.Founded(new User(0, "root"), false, new Learning(Duration.ofHours(1), 2, 2, 0, 1, 1, 1)));
        IntStream.range(0, 3).forEach(_ -> shop.submit(ANN, 1, 10, 8));
        IntStream.range(0, 8).forEach(_ -> shop.second());
        State state = new State(shop.bench.state.snapshot());

        assertThat(state.recentUse(UsageHistory.EVERYONE, state.time().plusSeconds(3600)))
                .isEqualTo(3 * 8 / 4.0 / 2);
        assertThat(state.usageHistory().runsOf(ANN)).hasSize(2);
        assertThat(state.usageHistory().lengths().jobs()).isEqualTo(2);
    }

    @Test
    void aLicenceCountsTowardsAUsersShare() {
        Shop shop = Shared.shop(Policy.FAIR, 8, 2);
        shop.submit(ANN, "workq", Shared.ask(1, 2, 100), 100);
        shop.submit(BOB, "workq", Shared.ask(6, 0, 100), 100);
        shop.second();
        shop.submit(ANN, 1, 10, 10);
        JobId bobs = shop.submit(BOB, 1, 10, 10);

        assertThat(shop.planned()).map(Plan.Start::job).containsExactly(bobs);
    }
}
