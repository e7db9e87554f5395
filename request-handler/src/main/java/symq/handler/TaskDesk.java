package symq.handler;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.model.AttemptId;
import symq.model.User;
import symq.model.host.Task;
import symq.model.job.JobKind;
import symq.model.orders.Orders;
import symq.model.orders.Orders.Order;
import symq.model.payload.Payload;
import symq.model.payload.ProcessLimits;
import symq.spool.hosts.HostMailbox;
import symq.spool.requests.TaskFiles;
import symq.spool.store.DamagedFileException;
import symq.spool.store.NewerFileException;

/** Starts the tasks that running jobs, or their owners from outside, ask of one host, and passes on what concerns their steps. The handler's thread calls it, after the handler. */
public final class TaskDesk {
    private static final Logger LOG = LoggerFactory.getLogger(TaskDesk.class);

    /** For a request made where none is expected, as from a shell on a host that is not the job's. */
    private static final int MOST_STEPS_UNLISTED = 8;

    private final TaskFiles files;
    private final HostMailbox mailbox;
    private final String host;
    private final Workplace workplace;
    private final TaskRunner runner;
    private final StepDesk steps;
    private final BooleanSupplier askedHere;
    private int mayPassOver;

    /** @param askedHere whether this host itself may have made a request since the last call */
    public TaskDesk(
            TaskFiles files,
            HostMailbox mailbox,
            String host,
            Workplace workplace,
            TaskRunner runner,
            StepDesk steps,
            BooleanSupplier askedHere) {
        this.askedHere = askedHere;
        this.files = files;
        this.mailbox = mailbox;
        this.host = host;
        this.workplace = workplace;
        this.runner = runner;
        this.steps = steps;
    }

    /**
     * Serves or drops some waiting requests, and says whether there were any. The orders cannot be behind a rightful
     * one, since a script starts only after each of its hosts has obeyed orders that list it.
     */
    public boolean step(Orders orders) {
        if (orders.orders().isEmpty() && !steps.expectsNotes()) {
            return false;
        }
        orders.orders().forEach(order -> keepGrace(orders, order));
        if (!askedHere.getAsBoolean() && mayPassOver > 0 && !spansHosts(orders) && !steps.expectsNotes()) {
            mayPassOver--;
            return false;
        }
        // Whatever is found, or if the listing fails, the next step looks again.
        mayPassOver = 0;
        List<String> waiting = files.waiting(host);
        mayPassOver = waiting.isEmpty() ? MOST_STEPS_UNLISTED : 0;
        var ofSteps = new ArrayList<String>();
        boolean settled = false;
        for (String name : waiting) {
            TaskFiles.Message message = files.read(host, name).orElse(null);
            if (message instanceof TaskFiles.Asked asked && settle(orders, asked)) {
                files.remove(host, name);
                settled = true;
            } else if (message instanceof TaskFiles.AskedStep(var sender, var request)) {
                warrant(orders, workplace.incarnation(), sender, request.attempt())
                        .ifPresent(order -> steps.open(order, request));
                ofSteps.add(name);
            } else if (message instanceof TaskFiles.Noted(var sender, var attempt, var note)) {
                steps.note(attempt, sender, note);
                ofSteps.add(name);
            }
        }
        // A sender that finds its note gone counts on the book having it.
        steps.settle(orders);
        ofSteps.forEach(name -> files.remove(host, name));
        return settled || !ofSteps.isEmpty();
    }

    /** The order under which the request may run, if there is one. */
    static Optional<Order> warrant(Orders orders, String incarnation, TaskFiles.Asked asked) {
        return warrant(orders, incarnation, asked.sender(), asked.task().attempt());
    }

    private static Optional<Order> warrant(Orders orders, String incarnation, User sender, AttemptId attempt) {
        return orders.orders().stream()
                .filter(order -> order.attempt().equals(attempt)
                        && order.owner().uid() == sender.uid()
                        && order.incarnation().equals(incarnation)
                        && order.intent() != Orders.Intent.KILL)
                .findFirst();
    }

    /** Only then does another host have a reason to ask. */
    private boolean spansHosts(Orders orders) {
        return orders.orders().stream()
                .anyMatch(order ->
                        order.slices().stream().anyMatch(slice -> !slice.host().equals(host))
                                || (order.spec().kind() instanceof JobKind.Interactive
                                        && !order.spec().origin().host().equals(host)));
    }

    /** False if the request must wait. */
    private boolean settle(Orders orders, TaskFiles.Asked asked) {
        Order order = warrant(orders, workplace.incarnation(), asked).orElse(null);
        if (order == null) {
            LOG.info(
                    "dropped task {}: uid {} has no such attempt running here",
                    asked.task().name(),
                    asked.sender().uid());
            return true;
        }
        Map<AttemptId, Workplace.Status> local = workplace.attempts();
        if (local.get(order.attempt()) instanceof Workplace.Over) {
            return true;
        }
        Task task = asked.task();
        if (Attachment.is(task)) {
            Payload payload = payload(order).orElse(null);
            if (payload == null) {
                LOG.warn("dropped task {}: this host cannot read its job's variables", task.name());
                return true;
            }
            task = Attachment.inJob(task, order, payload);
        }
        if (needsShepherd(orders, order, local)) {
            runner.standBy(orders, order, submittersLimits(order));
        }
        return runner.startTask(orders, order, task, files.stream(task));
    }

    /** A job's first task here may come late in its grace, and only a shepherd keeps time whatever befalls the handler. */
    private void keepGrace(Orders orders, Order order) {
        Duration grace = order.grace();
        if (grace != null
                && order.intent() == Orders.Intent.RESERVE
                && order.incarnation().equals(workplace.incarnation())
                && needsShepherd(orders, order, workplace.attempts())) {
            runner.standBy(orders, order, submittersLimits(order));
            workplace.beginGrace(order.attempt(), grace);
        }
    }

    /** Whether the attempt has none here yet, its script is elsewhere, and its tasks may run. */
    private boolean needsShepherd(Orders orders, Order order, Map<AttemptId, Workplace.Status> local) {
        return !local.containsKey(order.attempt())
                && !order.slices().getFirst().host().equals(host)
                && !order.lendsProcessors()
                && new Occupancy(orders.orders(), local).hasRoom(order.attempt(), workplace.claimOf(order));
    }

    /** A task needs nothing else of the payload, so one that this host cannot read does not stop it. */
    private @Nullable ProcessLimits submittersLimits(Order order) {
        return payload(order).map(Payload::limits).orElse(null);
    }

    private Optional<Payload> payload(Order order) {
        try {
            return mailbox.payload(order.payload());
        } catch (DamagedFileException | NewerFileException unreadable) {
            LOG.warn("the tasks of {} get this host's limits: {}", order.attempt(), unreadable.getMessage());
            return Optional.empty();
        }
    }
}
