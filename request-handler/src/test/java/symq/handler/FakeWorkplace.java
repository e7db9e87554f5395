package symq.handler;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import symq.model.AttemptId;
import symq.model.Position;
import symq.model.job.Attempt;
import symq.model.orders.Orders;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Usage;
import symq.model.payload.Payload;
import symq.model.site.HostIdentity;

/** Keeps the contract of {@link Workplace} in memory. A test ends the attempts. */
final class FakeWorkplace implements Workplace {
    static final String INCARNATION = "boot.1";

    final Map<AttemptId, Status> known = new LinkedHashMap<>();
    final List<AttemptId> started = new ArrayList<>();
    final Map<AttemptId, Duration> killed = new HashMap<>();
    final Map<AttemptId, Duration> graces = new HashMap<>();
    final Map<AttemptId, Terms.Pause> pauses = new HashMap<>();
    final Set<AttemptId> disowned = new HashSet<>();
    final List<Integer> delivered = new ArrayList<>();
    long run;
    Position obeyed = Position.NONE;
    boolean full;
    String trouble;

    @Override
    public String incarnation() {
        return INCARNATION;
    }

    @Override
    public HostIdentity residence() {
        return new HostIdentity("machine", List.of(), "boot", "", "/local");
    }

    @Override
    public Optional<String> trouble() {
        return Optional.ofNullable(trouble);
    }

    @Override
    public long run() {
        return run;
    }

    @Override
    public Position obeyed() {
        return obeyed;
    }

    @Override
    public void recordObeyed(Position position) {
        if (full) {
            throw new WorkplaceException("full");
        }
        obeyed = position;
    }

    @Override
    public Claim claimOf(Orders.Order order) {
        return Claim.of(order, HandlerFixtures.HOST);
    }

    @Override
    public Map<AttemptId, Status> attempts() {
        return new LinkedHashMap<>(known);
    }

    @Override
    public void launch(Orders orders, Orders.Order order, Payload payload) {
        assertThat(obeyed).as("recorded before acting").isEqualTo(orders.asOf());
        if (known.putIfAbsent(order.attempt(), new Live(claimOf(order), 7, Usage.NONE, false)) == null) {
            started.add(order.attempt());
        }
    }

    @Override
    public void fence(AttemptId attempt, PartEnd end) {
        known.putIfAbsent(attempt, new Over(end));
    }

    @Override
    public void signal(AttemptId attempt, List<Integer> signals) {
        signals.stream().skip(delivered.size()).forEach(delivered::add);
    }

    @Override
    public void kill(AttemptId attempt, Duration delay, Attempt.Cause cause) {
        killed.putIfAbsent(attempt, delay);
    }

    @Override
    public void disown(AttemptId attempt) {
        disowned.add(attempt);
    }

    @Override
    public void forget(AttemptId attempt) {
        assertThat(known.remove(attempt)).isInstanceOf(Over.class);
    }

    @Override
    public void holdTo(AttemptId attempt, Terms terms) {
        pauses.put(attempt, terms.pause());
        if (terms.pause() != Terms.Pause.LENDING) {
            setLending(attempt, false);
        }
    }

    @Override
    public void beginGrace(AttemptId attempt, Duration grace) {
        graces.putIfAbsent(attempt, grace);
    }

    void setLending(AttemptId attempt, boolean lending) {
        if (known.get(attempt) instanceof Live live) {
            known.put(attempt, new Live(live.claim(), live.sessionId(), live.usage(), lending));
        }
    }
}
