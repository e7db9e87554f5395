package symq.handler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import symq.model.Position;
import symq.model.User;
import symq.model.host.Orders;
import symq.model.host.Task;
import symq.model.job.AttemptId;
import symq.model.job.Resources;
import symq.model.site.Site;
import symq.spool.TaskFiles;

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
                null);

        assertThat(warrant(doomed, "any", order.owner(), order.attempt())).isEmpty();
    }

    private static Optional<Orders.Order> warrant(
            Orders.Order listed, String incarnation, User sender, AttemptId attempt) {
        var orders =
                new Orders(Position.NONE, "any", "lab", Site.Settings.DEFAULT, 1, List.of(), false, List.of(listed));
        var task = new Task(attempt, "0123456789abcdef", List.of("true"), false, "/", Map.of(), 0, false);
        return TaskDesk.warrant(orders, incarnation, new TaskFiles.Asked(sender, task));
    }
}
