package symq.app.sim;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static symq.app.sim.Scheduler.MILLISECOND;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import symq.handler.Claim;
import symq.handler.Terms;
import symq.handler.Workplace;
import symq.handler.Workplace.Live;
import symq.handler.Workplace.Over;
import symq.handler.Workplace.Status;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.Position;
import symq.model.job.Attempt;
import symq.model.orders.Orders;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Usage;
import symq.model.payload.Payload;
import symq.model.site.HostIdentity;

/**
 * One boot of a host. A job is a timer, and outlives handlers. Its command is its length in microseconds, of which an array's
 * tasks take from half to all, so that they do not end together.
 */
final class FakeWorkplace implements Workplace {
    static final int KILLED = 271;

    private final World world;
    private final String host;
    private final String machine;
    private final String incarnation;
    private final Map<AttemptId, Status> attempts = new LinkedHashMap<>();
    private final Set<AttemptId> dying = new HashSet<>();
    private final Map<AttemptId, Terms.Pause> pauses = new HashMap<>();
    private final Set<AttemptId> inGrace = new HashSet<>();
    private final Set<AttemptId> warned = new HashSet<>();
    private final Set<AttemptId> due = new HashSet<>();
    private final Set<AttemptId> tasks = new HashSet<>();
    private Position obeyed = Position.NONE;
    long runs;

    FakeWorkplace(World world, String host, String machine) {
        this.world = world;
        this.host = host;
        this.machine = machine;
        incarnation = Long.toHexString(world.random.nextLong());
    }

    /** The status with which an attempt ends if it is left alone: 0 for half, so that {@code afterok} goes both ways. */
    static int statusOf(AttemptId attempt) {
        JobId job = attempt.job();
        int mixed = Math.floorMod(job.number() * 7 + job.index() * 31L + attempt.number(), 200);
        return mixed % 8 < 4 ? 0 : mixed;
    }

    boolean isBusy() {
        return attempts.values().stream().anyMatch(Live.class::isInstance);
    }

    /** It runs until it is killed. */
    void startTask(Orders.Order order) {
        if (!attempts.containsKey(order.attempt())) {
            attempts.put(order.attempt(), new Live(claimOf(order), 1, Usage.NONE, false));
            tasks.add(order.attempt());
            world.processes.started(host, order);
        }
    }

    void powerOff() {
        List.copyOf(attempts.keySet()).forEach(attempt -> end(attempt, null));
    }

    @Override
    public String incarnation() {
        return incarnation;
    }

    @Override
    public HostIdentity residence() {
        return new HostIdentity(machine, List.of(), incarnation, "", "/local");
    }

    @Override
    public Optional<String> trouble() {
        return Optional.empty();
    }

    @Override
    public long run() {
        return runs;
    }

    @Override
    public Position obeyed() {
        return obeyed;
    }

    @Override
    public void recordObeyed(Position position) {
        obeyed = position;
        world.mayPause();
    }

    @Override
    public Claim claimOf(Orders.Order order) {
        return Claim.of(order, host);
    }

    @Override
    public Map<AttemptId, Status> attempts() {
        return new LinkedHashMap<>(attempts);
    }

    @Override
    public void launch(Orders orders, Orders.Order order, Payload payload) {
        AttemptId attempt = order.attempt();
        if (attempts.containsKey(attempt)) {
            return;
        }
        if (world.strikes(Trouble.FAILED_LAUNCH, 0.1)) {
            fence(
                    attempt,
                    new PartEnd.LaunchFailed(
                            "simulated", world.random.nextBoolean() ? PartEnd.Fault.HOST : PartEnd.Fault.JOB));
            return;
        }
        attempts.put(attempt, new Live(claimOf(order), 1, Usage.NONE, false));
        world.referee.launched(host, order);
        world.mayPause();
        long length =
                Long.parseLong(((Payload.Command) payload.program()).words().getFirst());
        long spared = attempt.job().isTask() ? world.random.nextLong(length / 2 + 1) : 0;
        world.node(host).after(length - spared, () -> {
            due.add(attempt);
            endIfDue(attempt);
        });
        String other = order.slices().getLast().host();
        if (!other.equals(host)) {
            world.node(host).after(world.upTo(500 * MILLISECOND), () -> {
                if (attempts.get(attempt) instanceof Live) {
                    world.node(other).startTask(attempt);
                }
            });
        }
    }

    @Override
    public void fence(AttemptId attempt, PartEnd end) {
        attempts.putIfAbsent(attempt, new Over(end));
    }

    @Override
    public void signal(AttemptId attempt, List<Integer> signals) {}

    @Override
    public void holdTo(AttemptId attempt, Terms terms) {
        if (!(attempts.get(attempt) instanceof Live live) || inGrace.contains(attempt)) {
            return;
        }
        Terms.Pause before = pauses.put(attempt, terms.pause());
        if (terms.pause() == Terms.Pause.LENDING) {
            if (before != Terms.Pause.LENDING) {
                world.node(host).after(world.upTo(50 * MILLISECOND), () -> standStill(attempt));
            }
            return;
        }
        if (live.lending()) {
            setLending(attempt, false);
            world.processes.tookBack(host, attempt);
        }
        if (before != null && before != Terms.Pause.NONE) {
            endIfDue(attempt);
        }
    }

    private void standStill(AttemptId attempt) {
        if (attempts.get(attempt) instanceof Live
                && pauses.get(attempt) == Terms.Pause.LENDING
                && !dying.contains(attempt)) {
            setLending(attempt, true);
            world.processes.lent(host, attempt);
        }
    }

    private void setLending(AttemptId attempt, boolean lending) {
        attempts.computeIfPresent(
                attempt,
                (_, status) -> status instanceof Live live ? new Live(live.claim(), 1, Usage.NONE, lending) : status);
    }

    /** Half of the scripts save their work and exit with 0. Tasks wait to be killed, so that their host does not look lost. */
    @Override
    public void beginGrace(AttemptId attempt, Duration grace) {
        if (!(attempts.get(attempt) instanceof Live) || !inGrace.add(attempt)) {
            return;
        }
        pauses.remove(attempt);
        setLending(attempt, false);
        long length = grace.toMillis() * MILLISECOND;
        if (!dying.contains(attempt) && !tasks.contains(attempt)) {
            warned.add(attempt);
            if (world.random.nextBoolean()) {
                world.node(host).after(world.upTo(length + 1), () -> end(attempt, 0));
            }
        }
        world.node(host).after(length, () -> {
            if (dying.contains(attempt) || !tasks.contains(attempt)) {
                end(attempt, KILLED);
            }
        });
    }

    /** Nothing is staged here, and the referee judges the kill that follows. */
    @Override
    public void disown(AttemptId attempt) {}

    @Override
    public void kill(AttemptId attempt, Duration delay, Attempt.Cause cause) {
        if (attempts.get(attempt) instanceof Live && dying.add(attempt)) {
            world.referee.killed(host, attempt);
            setLending(attempt, false);
            // Half of them ignore SIGTERM.
            long resistance =
                    world.random.nextBoolean() ? delay.toMillis() * MILLISECOND : world.upTo(50 * MILLISECOND);
            world.node(host).after(resistance, () -> end(attempt, KILLED));
        }
    }

    @Override
    public void forget(AttemptId attempt) {
        assertThat(attempts.remove(attempt)).as("forgot a live attempt").isInstanceOf(Over.class);
    }

    /** A suspended job never ends by itself, so a resumption that got lost leaves work unfinished. */
    private void endIfDue(AttemptId attempt) {
        if (due.contains(attempt) && pauses.getOrDefault(attempt, Terms.Pause.NONE) == Terms.Pause.NONE) {
            end(attempt, statusOf(attempt));
        }
    }

    private void end(AttemptId attempt, Integer status) {
        if (attempts.get(attempt) instanceof Live) {
            PartEnd end = tasks.contains(attempt)
                    ? new PartEnd.Released(Usage.NONE)
                    : new PartEnd.Exited(requireNonNullElse(status, -1), Usage.NONE, 1, null, warned.contains(attempt));
            attempts.put(attempt, new Over(end));
            // A script that was warned has not done its work, whatever its status.
            world.processes.ended(
                    host, attempt, warned.contains(attempt) && status != null ? (Integer) KILLED : status);
        }
    }
}
