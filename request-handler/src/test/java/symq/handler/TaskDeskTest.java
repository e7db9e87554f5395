package symq.handler;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import symq.model.AttemptId;
import symq.model.Position;
import symq.model.User;
import symq.model.event.Event;
import symq.model.event.Learning;
import symq.model.host.Task;
import symq.model.orders.Orders;
import symq.model.resource.Resources;
import symq.model.site.Site;
import symq.spool.Spool;
import symq.spool.disk.RealDisk;
import symq.spool.ledger.Founding;
import symq.spool.requests.TaskFiles;
import symq.spool.store.SpoolPlace;
import symq.spool.store.Ticker;

class TaskDeskTest {
    private final Orders.Order order = HandlerFixtures.run(
            HandlerFixtures.attempt(12),
            HandlerFixtures.OWNER,
            HandlerFixtures.spec(Resources.DEFAULT, HandlerFixtures.DISCARD),
            List.of(HandlerFixtures.slice(0, HandlerFixtures.HOST, List.of(0))));

    @Test
    void onlyTheOwnerOfAnAttemptOnThisHostMayStartATask() {
        User owner = HandlerFixtures.OWNER;

        assertThat(warrant(order, "any", owner, order.attempt())).contains(order);
        assertThat(warrant(order, "any", new User(1001, owner.name()), order.attempt()))
                .isEmpty();
        assertThat(warrant(order, "any", owner, HandlerFixtures.attempt(13))).isEmpty();
        assertThat(warrant(order, "any", owner, new AttemptId(order.attempt().job(), 2)))
                .isEmpty();
        assertThat(warrant(order, "after a reboot", owner, order.attempt())).isEmpty();
    }

    @Test
    void nothingStartsInAnAttemptThatIsBeingKilled() {
        var doomed = new Orders.Order(
                order.attempt(),
                "any",
                Orders.Intent.KILL,
                order.owner(),
                order.spec(),
                order.payload(),
                order.slices(),
                List.of(),
                null,
                null,
                null,
                null,
                false);

        assertThat(warrant(doomed, "any", order.owner(), order.attempt())).isEmpty();
    }

    @Test
    void requestsAreLookedForAtOnceOnlyWhereOneMayHaveBeenMade(@TempDir Path root) throws IOException {
        var place = new SpoolPlace(root, "alpha", new RealDisk(root), Ticker.SYSTEM, new Random(1));
        assertThat(new Founding(new Event.Founded(HandlerFixtures.OWNER, false, Learning.NONE), Site.unconfigured())
                        .create(place))
                .isTrue();
        Spool spool = Spool.open(place).orElseThrow();
        TaskFiles files = spool.tasks();
        var steps = new StepDesk(spool.steps(), "alpha", Ticker.SYSTEM);
        Path requests = files.prepare("alpha");
        var askedHere = new AtomicBoolean();
        var desk =
                new TaskDesk(files, null, "alpha", new FakeWorkplace(), null, steps, () -> askedHere.getAndSet(false));
        Orders alone = listing(order);
        Orders across = listing(HandlerFixtures.run(
                order.attempt(),
                order.owner(),
                order.spec(),
                List.of(order.slices().getFirst(), HandlerFixtures.slice(1, "beta", List.of(0)))));
        assertThat(desk.step(alone)).isFalse();

        askForAStranger(files, requests);
        assertThat(desk.step(alone)).isFalse();
        askedHere.set(true);
        assertThat(desk.step(alone)).isTrue();
        assertThat(desk.step(alone)).isFalse();

        askForAStranger(files, requests);
        assertThat(desk.step(across)).isTrue();
        assertThat(desk.step(alone)).isFalse();

        askForAStranger(files, requests);
        assertThat(IntStream.range(0, 9).filter(_ -> desk.step(alone))).containsExactly(8);
    }

    /** A request that the desk drops when it finds it. */
    private static void askForAStranger(TaskFiles files, Path requests) throws IOException {
        var task =
                new Task(HandlerFixtures.attempt(13), files.newKey(), List.of("true"), false, "/", Map.of(), 0, false);
        files.draft("alpha", task);
        Files.move(requests.resolve("." + task.name()), requests.resolve(task.name()));
    }

    private static Orders listing(Orders.Order listed) {
        return new Orders(
                Position.NONE, "any", "lab", Site.Settings.DEFAULT, 1, List.of(), false, List.of(listed), false, 0);
    }

    private static Optional<Orders.Order> warrant(
            Orders.Order listed, String incarnation, User sender, AttemptId attempt) {
        var task = new Task(attempt, "0123456789abcdef", List.of("true"), false, "/", Map.of(), 0, false);
        return TaskDesk.warrant(listing(listed), incarnation, new TaskFiles.Asked(sender, task));
    }
}
