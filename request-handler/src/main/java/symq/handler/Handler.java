package symq.handler;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import symq.handler.Workplace.Live;
import symq.handler.Workplace.Over;
import symq.handler.Workplace.Status;
import symq.model.AttemptId;
import symq.model.Position;
import symq.model.host.Pulse;
import symq.model.host.Report;
import symq.model.job.Dialect;
import symq.model.orders.Orders;
import symq.model.orders.Orders.Intent;
import symq.model.orders.Orders.Order;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Usage;
import symq.model.payload.Payload;
import symq.model.site.Hardware;
import symq.model.site.Site;
import symq.spool.hosts.HostMailbox;
import symq.spool.store.DamagedFileException;
import symq.spool.store.NewerFileException;
import symq.spool.store.SpoolException;
import symq.spool.store.Ticker;

/** Makes one host do what its latest orders say, and reports what came of it. One thread calls it. */
public final class Handler {
    private static final PartEnd NOT_OURS = new PartEnd.Lost("the host restarted, or lost its local directory");
    private static final PartEnd NEVER_STARTED = new PartEnd.Released(Usage.NONE);

    private final HostMailbox mailbox;
    private final Workplace workplace;
    private final Ticker ticker;
    private final Reporter reporter;
    private final PayloadReader payloads;
    private final PermitHolder permit;

    private @Nullable Orders orders;
    private @Nullable String trouble;
    private boolean superseded;
    private boolean stopping;
    private boolean killingAll;
    private @Nullable RuntimeException firstFailure;

    public Handler(HostMailbox mailbox, Workplace workplace, Ticker ticker, Pulse.DaemonId daemon, Hardware hardware) {
        this.mailbox = mailbox;
        this.workplace = workplace;
        this.ticker = ticker;
        this.payloads = new PayloadReader(mailbox);
        this.permit = new PermitHolder(mailbox, workplace, ticker);
        this.reporter = new Reporter(mailbox, workplace, ticker, daemon, hardware);
    }

    /**
     * Makes one pass, and says whether there were new orders or the report had news.
     *
     * @throws SpoolException after doing all that could be done without the spool; the next step tries again
     * @throws WorkplaceException likewise
     */
    public boolean step() {
        firstFailure = null;
        boolean changed = tolerating(this::takeOrders);
        endUnwanted();
        if (!superseded) {
            if (orders != null) {
                reporter.goOnFrom(orders.knownBeat());
            }
            tolerate(() -> permit.keep(orders, this::giveUpUnstarted));
            obeyOrders();
            changed |= tolerating(
                    () -> reporter.publish(content(), mailbox.intervals().beat(settings())));
        }
        forgetDropped();
        if (firstFailure != null) {
            throw firstFailure;
        }
        return changed;
    }

    /** Reports other hardware from the next step on. */
    public void offer(Hardware hardware) {
        reporter.offer(hardware);
    }

    /** Whether no job runs here, or is about to as far as the orders tell. */
    public boolean unused() {
        return orders != null && orders.orders().isEmpty() && idle();
    }

    /** The longest that the next step may be put off. */
    public Duration untilNextBeat() {
        if (superseded) {
            return settings().heartbeat();
        }
        Duration untilReport = reporter.untilDue(mailbox.intervals().beat(settings()));
        return permit.untilNamed()
                .filter(left -> left.compareTo(untilReport) < 0)
                .orElse(untilReport);
    }

    /** From now on reports say that the host is stopped. With {@code killJobs}, nothing runs or starts here any more. */
    public void beginStop(boolean killJobs) {
        stopping = true;
        killingAll |= killJobs;
    }

    /** Whether the ledger knows of the stop and, if jobs were to be killed, of all their ends. */
    public boolean stopAcknowledged() {
        return reporter.saidStopped()
                && orders != null
                // Stale orders may tell of a predecessor's stop.
                && enrolled()
                && orders.knownStopped()
                && (!killingAll || orders.orders().isEmpty());
    }

    /** Whether no process of any job is left on this host. */
    public boolean idle() {
        return workplace.attempts().values().stream().noneMatch(Live.class::isInstance);
    }

    /** Whether the ledger knows this handler as the host. */
    public boolean enrolled() {
        return orders != null && orders.incarnation().equals(workplace.incarnation());
    }

    /** Whether another handler has taken the host's name. This one then kills its attempts and says nothing more. */
    public boolean superseded() {
        return superseded;
    }

    /** Empty until orders come, and once nothing may start here any more. */
    public Optional<Orders> ordersInForce() {
        return superseded || killingAll ? Optional.empty() : Optional.ofNullable(orders);
    }

    private boolean takeOrders() {
        Position after = orders != null ? orders.asOf() : justBefore(workplace.obeyed());
        Orders later = mailbox.ordersAfter(after).orElse(null);
        if (later == null) {
            return false;
        }
        // Recorded first: a successor that obeyed older orders would start again what these let us forget.
        workplace.recordObeyed(later.asOf());
        superseded |= enrolled() && !later.incarnation().equals(workplace.incarnation());
        orders = later;
        return true;
    }

    private static Position justBefore(Position position) {
        return position.equals(Position.NONE) ? position : new Position(position.epoch(), position.number() - 1);
    }

    /** Comes before anything that reads the spool again, which may stall. */
    private void endUnwanted() {
        Map<AttemptId, Order> listed = listedByAttempt();
        payloads.retain(listed.keySet());
        Map<AttemptId, Status> local = workplace.attempts();
        local.forEach((attempt, status) -> {
            Order order = listed.get(attempt);
            if (status instanceof Over) {
                return;
            }
            if (order != null && isOurs(order)) {
                steer(order, mustGoOnLending(attempt, local));
            }
            boolean disowned = isDropped(order) || (order != null && !isOurs(order));
            if (disowned) {
                workplace.disown(attempt);
            }
            if (disowned || killingAll || (order != null && order.intent() == Intent.KILL)) {
                kill(attempt, disowned ? null : order);
            }
        });
    }

    /** Comes last, since removing files is slow and nobody waits for it. */
    private void forgetDropped() {
        Map<AttemptId, Order> listed = listedByAttempt();
        workplace.attempts().forEach((attempt, status) -> {
            if (status instanceof Over && isDropped(listed.get(attempt))) {
                tolerate(() -> workplace.forget(attempt));
            }
        });
    }

    private boolean isDropped(@Nullable Order order) {
        return superseded || (orders != null && order == null);
    }

    private Map<AttemptId, Order> listedByAttempt() {
        Map<AttemptId, Order> listed = new HashMap<>();
        listed().forEach(order -> listed.put(order.attempt(), order));
        return listed;
    }

    /** With no order of its own it is told nothing, since its files may be another attempt's by now. */
    private void kill(AttemptId attempt, @Nullable Order order) {
        if (order == null) {
            workplace.kill(attempt, settings().killDelayOf(Dialect.PBS), null);
        } else {
            workplace.kill(attempt, settings().killDelayOf(order.spec()), order.stoppedFor());
            beginGrace(order);
        }
    }

    private void steer(Order order, boolean goesOnLending) {
        if (order.intent() != Intent.KILL) {
            // First, so that an attempt that is held before its script does not start it.
            beginGrace(order);
            Terms terms = Terms.of(order);
            workplace.holdTo(order.attempt(), goesOnLending ? terms.with(Terms.Pause.LENDING) : terms);
        }
        workplace.signal(order.attempt(), order.signals());
    }

    private void beginGrace(Order order) {
        Duration grace = order.grace();
        if (grace != null) {
            workplace.beginGrace(order.attempt(), grace);
        }
    }

    /** The ledger may give processors back while a borrower that it has given up is still dying on them. */
    private boolean mustGoOnLending(AttemptId attempt, Map<AttemptId, Status> local) {
        return local.get(attempt) instanceof Live live
                && live.lending()
                && !new Occupancy(listed(), local).hasRoom(attempt, live.claim());
    }

    private void obeyOrders() {
        Orders current = orders;
        if (current == null) {
            return;
        }
        workplace.keepTimeOf(current.orders().stream()
                .filter(order -> order.intent() == Intent.RESERVE)
                .toList());
        Map<AttemptId, Status> local = workplace.attempts();
        for (Order order : current.orders()) {
            if (!isOurs(order) || local.containsKey(order.attempt())) {
                continue;
            }
            boolean runs = order.intent() == Intent.RUN;
            if (killingAll || order.intent() == Intent.KILL || (runs && order.grace() != null)) {
                tolerate(() -> workplace.fence(order.attempt(), NEVER_STARTED));
            } else if (runs && !order.lendsProcessors() && hasRoom(order, local)) {
                tolerate(() -> start(current, order));
            }
        }
    }

    private void start(Orders current, Order order) {
        Optional<Payload> payload;
        try {
            payload = payloads.read(order);
        } catch (DamagedFileException damage) {
            workplace.fence(
                    order.attempt(),
                    new PartEnd.LaunchFailed(damage.getMessage() + "; submit the job again", PartEnd.Fault.JOB));
            return;
        } catch (NewerFileException newer) {
            workplace.fence(
                    order.attempt(), new PartEnd.LaunchFailed(String.valueOf(newer.getMessage()), PartEnd.Fault.HOST));
            return;
        }
        if (payload.isPresent()) {
            if (permit.claim(current, this::giveUpUnstarted)) {
                workplace.launch(current, order, payload.get());
                steer(order, false);
            }
        } else if (payloads.missed(order.attempt(), ticker.elapsed(), settings().managerTimeout())) {
            String reason = "the job's script is missing from the spool, as this host sees it";
            workplace.fence(order.attempt(), new PartEnd.LaunchFailed(reason, PartEnd.Fault.HOST));
        }
    }

    /** A manager has withdrawn the permit, and may have sent these jobs elsewhere. */
    private void giveUpUnstarted() {
        listed().stream()
                .filter(order -> isOurs(order) && order.intent() == Intent.RUN)
                .forEach(order -> workplace.fence(order.attempt(), NEVER_STARTED));
    }

    private boolean hasRoom(Order order, Map<AttemptId, Status> local) {
        boolean needsMemory = order.slices().stream().anyMatch(slice -> slice.memoryBytes() > 0);
        var occupancy = new Occupancy(listed(), local);
        return occupancy.hasRoom(order.attempt(), workplace.claimOf(order)) && !(needsMemory && occupancy.hasStray());
    }

    /** Until orders come it names no position, so that a steward publishes them again, and tells of every attempt. */
    private Reporter.Content content() {
        Map<AttemptId, Status> local = workplace.attempts();
        var items = new ArrayList<Report.Item>();
        if (orders == null) {
            local.forEach((attempt, status) -> items.add(new Report.Item(attempt, progress(status))));
        }
        for (Order order : listed()) {
            progress(order, local).ifPresent(progress -> items.add(new Report.Item(order.attempt(), progress)));
        }
        if (trouble != null || orders == null || local.values().stream().anyMatch(Handler::blamesHost)) {
            trouble = workplace.trouble().orElse(null);
        }
        return new Reporter.Content(
                orders == null ? Position.NONE : orders.asOf(),
                stopping,
                List.copyOf(items),
                permit.forReport(stopping),
                trouble);
    }

    private static boolean blamesHost(Status status) {
        return status instanceof Over(PartEnd.LaunchFailed failure) && failure.fault() == PartEnd.Fault.HOST;
    }

    private Optional<Report.Progress> progress(Order order, Map<AttemptId, Status> local) {
        Status status = local.get(order.attempt());
        if (!isOurs(order)) {
            return status instanceof Live ? Optional.empty() : Optional.of(new Report.Ended(NOT_OURS));
        }
        if (status instanceof Live tasks && order.intent() == Intent.RESERVE) {
            return Optional.of(new Report.Holding(tasks.usage()));
        }
        if (status != null) {
            return Optional.of(progress(status));
        }
        boolean holding = order.intent() == Intent.RESERVE && !killingAll && hasRoom(order, local);
        return holding ? Optional.of(new Report.Holding(Usage.NONE)) : Optional.empty();
    }

    private static Report.Progress progress(Status status) {
        return switch (status) {
            case Live live -> new Report.Running(live.sessionId(), live.usage());
            case Over over -> new Report.Ended(over.end());
        };
    }

    private boolean isOurs(Order order) {
        return order.incarnation().equals(workplace.incarnation());
    }

    private List<Order> listed() {
        return orders == null ? List.of() : orders.orders();
    }

    private Site.Settings settings() {
        return orders == null ? Site.Settings.DEFAULT : orders.settings();
    }

    private void tolerate(Runnable action) {
        tolerating(() -> {
            action.run();
            return true;
        });
    }

    /** Keeps a failure for the end of the step. */
    private boolean tolerating(BooleanSupplier action) {
        try {
            return action.getAsBoolean();
        } catch (SpoolException | WorkplaceException failure) {
            if (failure instanceof SpoolException) {
                payloads.spoolFailed();
            }
            firstFailure = requireNonNullElse(firstFailure, failure);
            return false;
        }
    }
}
