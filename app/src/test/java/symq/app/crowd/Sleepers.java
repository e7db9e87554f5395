package symq.app.crowd;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import symq.handler.Claim;
import symq.handler.Terms;
import symq.handler.Workplace;
import symq.handler.Workplace.Live;
import symq.handler.Workplace.Over;
import symq.handler.Workplace.Status;
import symq.model.AttemptId;
import symq.model.Position;
import symq.model.job.Attempt;
import symq.model.orders.Orders;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Usage;
import symq.model.payload.Payload;
import symq.model.site.HostIdentity;
import symq.spool.store.Ticker;

/** A workplace where each job does nothing for a fixed time, and succeeds. */
final class Sleepers implements Workplace {
    private final String host;
    private final Ticker ticker;
    private final Duration length;
    private final Map<AttemptId, Status> known = new LinkedHashMap<>();
    private final Map<AttemptId, Duration> ends = new HashMap<>();
    private Position obeyed = Position.NONE;

    Sleepers(String host, Ticker ticker, Duration length) {
        this.host = host;
        this.ticker = ticker;
        this.length = length;
    }

    /** When a real workplace would ring its handler's bell. */
    Optional<Duration> untilNextEnd() {
        return ends.values().stream().min(Comparator.naturalOrder()).map(end -> end.minus(ticker.elapsed()));
    }

    @Override
    public Map<AttemptId, Status> attempts() {
        for (AttemptId attempt : List.copyOf(ends.keySet())) {
            if (ends.get(attempt).compareTo(ticker.elapsed()) <= 0) {
                ends.remove(attempt);
                known.put(attempt, new Over(new PartEnd.Exited(0, Usage.NONE, 1, null)));
            }
        }
        return new LinkedHashMap<>(known);
    }

    @Override
    public void launch(Orders orders, Orders.Order order, Payload payload) {
        if (known.putIfAbsent(order.attempt(), new Live(claimOf(order), 1, Usage.NONE, false)) == null) {
            ends.put(order.attempt(), ticker.elapsed().plus(length));
        }
    }

    @Override
    public void kill(AttemptId attempt, Duration delay, Attempt.Cause cause) {
        ends.replace(attempt, ticker.elapsed());
    }

    @Override
    public void beginGrace(AttemptId attempt, Duration grace) {
        ends.replace(attempt, ticker.elapsed());
    }

    @Override
    public void fence(AttemptId attempt, PartEnd end) {
        known.putIfAbsent(attempt, new Over(end));
    }

    @Override
    public void forget(AttemptId attempt) {
        known.remove(attempt);
    }

    @Override
    public String incarnation() {
        return host;
    }

    @Override
    public HostIdentity residence() {
        return new HostIdentity(host, List.of(), "boot", "", "/local");
    }

    @Override
    public Optional<String> trouble() {
        return Optional.empty();
    }

    @Override
    public long run() {
        return 1;
    }

    @Override
    public Position obeyed() {
        return obeyed;
    }

    @Override
    public void recordObeyed(Position position) {
        obeyed = position;
    }

    @Override
    public Claim claimOf(Orders.Order order) {
        return Claim.of(order, host);
    }

    @Override
    public void signal(AttemptId attempt, List<Integer> signals) {}

    @Override
    public void holdTo(AttemptId attempt, Terms terms) {}

    @Override
    public void disown(AttemptId attempt) {}
}
