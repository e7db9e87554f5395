package symq.handler;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import symq.model.Limits;
import symq.model.Position;
import symq.model.User;
import symq.model.event.Event;
import symq.model.event.Learning;
import symq.model.host.StepBook;
import symq.model.host.StepNote;
import symq.model.host.StepRequest;
import symq.model.orders.Orders;
import symq.model.outcome.Ending;
import symq.model.outcome.Step;
import symq.model.outcome.Usage;
import symq.model.resource.Resources;
import symq.model.site.Site;
import symq.spool.Spool;
import symq.spool.disk.RealDisk;
import symq.spool.hosts.StepFiles;
import symq.spool.ledger.Founding;
import symq.spool.store.SpoolPlace;
import symq.spool.store.Ticker;

class StepDeskTest {
    private static final Ending DONE = new Ending.Exited(0);

    private final Orders.Order order = HandlerFixtures.run(
            HandlerFixtures.attempt(12),
            HandlerFixtures.OWNER,
            HandlerFixtures.spec(Resources.DEFAULT, HandlerFixtures.DISCARD),
            List.of(HandlerFixtures.slice(0, "alpha", List.of(0)), HandlerFixtures.slice(1, "beta", List.of(0))));
    private final Orders orders = new Orders(
            Position.NONE, "any", "lab", Site.Settings.DEFAULT, 1, List.of(), false, List.of(order), false, 0);

    private Instant started = Instant.EPOCH;
    private Duration elapsed = Duration.ZERO;
    private final Ticker ticker = new Ticker() {
        @Override
        public Instant now() {
            return Instant.EPOCH.plus(elapsed);
        }

        @Override
        public Duration elapsed() {
            return elapsed;
        }
    };

    @TempDir
    Path root;

    private StepFiles files;
    private StepDesk desk;

    @BeforeEach
    void openSpool() {
        var place = new SpoolPlace(root, "alpha", new RealDisk(root), Ticker.SYSTEM, new Random(1));
        assertThat(new Founding(new Event.Founded(HandlerFixtures.OWNER, false, Learning.NONE), Site.unconfigured())
                        .create(place))
                .isTrue();
        files = Spool.open(place).orElseThrow().steps();
        desk = new StepDesk(files, "alpha", ticker);
    }

    @Test
    void aNumberIsGivenOnceEvenByANewHandler() {
        desk.open(order, request(0, 100, "alpha"));
        desk.open(order, request(0, 101, "alpha"));
        desk.settle(orders);
        desk = new StepDesk(files, "alpha", ticker);
        desk.open(order, request(0, 102, "alpha"));
        desk.open(order, request(1, 103, "beta"));
        desk.settle(orders);

        assertThat(book().running()).extracting(StepBook.Open::ticket).containsExactly(ticket(100), ticket(103));
    }

    @Test
    void anAttemptWhoseIdARestoreGivesAgainBeginsWithNoSteps() {
        desk.open(order, request(0, 100, "alpha"));
        desk.settle(orders);
        started = started.plusSeconds(60);
        assertThat(files.steps(order.attempt(), started)).isEmpty();

        desk.open(order, request(0, 101, "alpha"));
        desk.settle(orders);

        assertThat(book().running()).extracting(StepBook.Open::ticket).containsExactly(ticket(101));
    }

    @Test
    void onlyTheOwnerAtTheFirstHostIsHeardAndOnlyWithinTheJob() {
        var second = new StepDesk(files, "beta", ticker);
        second.open(order, request(0, 0, "beta"));
        second.settle(orders);
        desk.open(order, request(0, 0, "elsewhere"));
        desk.settle(orders);
        assertThat(files.book(order.attempt())).isEmpty();

        desk.open(order, request(0, 0, "alpha"));
        desk.settle(orders);
        desk.note(order.attempt(), new User(1001, "other"), note(0, DONE));
        desk.settle(orders);
        second.note(order.attempt(), order.owner(), note(0, DONE));
        second.settle(orders);
        assertThat(book().running()).hasSize(1);
    }

    @Test
    void aSilentStepIsGivenUpButNotForTheHandlersOwnStall() {
        desk.open(order, request(0, 0, "alpha"));
        desk.open(order, request(1, 1, "beta"));
        desk.settle(orders);
        elapsed = elapsed.plusHours(1);
        desk.settle(orders);
        assertThat(book().running()).hasSize(2);

        for (long second = 0; second < StepDesk.LONGEST_SILENCE.toSeconds(); second++) {
            elapsed = elapsed.plusSeconds(1);
            desk.note(order.attempt(), order.owner(), note(1, null));
            desk.settle(orders);
        }
        assertThat(files.steps(order.attempt(), started))
                .extracting(Step::ending)
                .containsExactly(new Ending.Aborted(), null);
    }

    @Test
    void theBookStaysSmallAndOnlyTheFirstStepsAreKept() throws IOException {
        int all = Limits.STEPS_KEPT + 5;
        for (int number = 0; number < all; number++) {
            desk.open(order, request(number, number, "alpha"));
            desk.note(order.attempt(), order.owner(), note(number, DONE));
            if (number % 170 == 0 || number == all - 1) {
                desk.settle(orders);
                assertThat(book().ended()).hasSizeLessThan(StepBook.PAGE);
            }
        }
        assertThat(book().next()).isEqualTo(all);
        assertThat(files.steps(order.attempt(), started).stream()
                        .map(Step::number)
                        .toList())
                .isEqualTo(IntStream.range(0, Limits.STEPS_KEPT).boxed().toList());

        files.forget(_ -> false, _ -> false);
        files.forget(_ -> true, _ -> true);
        assertThat(files.steps(order.attempt(), started)).hasSize(Limits.STEPS_KEPT);
        files.forget(_ -> true, _ -> false);
        try (var left = Files.list(root.resolve("steps"))) {
            assertThat(left).isEmpty();
        }
    }

    private StepBook book() {
        return files.book(order.attempt()).orElseThrow();
    }

    private StepRequest request(int number, int ticket, String host) {
        var step = new Step(number, "work", List.of(host), 1, 1, 0, 0, Instant.EPOCH, null, null, Usage.NONE, null);
        return new StepRequest(
                order.attempt(),
                started,
                new StepBook.Open(ticket(ticket), step, List.of(new StepBook.Share(host, List.of(0), List.of()))));
    }

    private static StepNote note(int ticket, @Nullable Ending ending) {
        return new StepNote(ticket(ticket), ending, Usage.NONE, null, false);
    }

    private static String ticket(int number) {
        return "%016x".formatted(number);
    }
}
