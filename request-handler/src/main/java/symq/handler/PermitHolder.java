package symq.handler;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import symq.model.Position;
import symq.model.orders.Orders;
import symq.spool.hosts.HostMailbox;
import symq.spool.hosts.Permit;
import symq.spool.store.Ticker;

/** The handler's side of {@link symq.spool.hosts.Permits}. */
final class PermitHolder {
    /**
     * For this long after a start, reports leave out the permit's name. No manager can withdraw it then, so further starts need
     * no rename and no flush. The price is that a host which dies just then keeps what it is sent, as it keeps its running jobs.
     */
    static final Duration KEPT_BACK = Duration.ofMillis(50);

    private final HostMailbox mailbox;
    private final Ticker ticker;
    private final String incarnation;

    /** Once one that was in use has vanished, nobody knows whether it had been withdrawn. */
    private boolean mayHaveHadOne;

    private @Nullable Permit known;
    private @Nullable Position lookedFor;
    /** Whether no report has had its present name. */
    private boolean renewedSinceReport;

    private Duration keptBackUntil;

    PermitHolder(HostMailbox mailbox, Workplace workplace, Ticker ticker) {
        this.mailbox = mailbox;
        this.ticker = ticker;
        keptBackUntil = ticker.elapsed();
        incarnation = workplace.incarnation();
        mayHaveHadOne = !workplace.obeyed().equals(Position.NONE);
    }

    /**
     * Makes sure of a permit, and takes back one that was withdrawn. Doing that before the host is heard again spares
     * the jobs that it is sent next.
     *
     * @param giveUp ends, as never started, all that the orders want started
     */
    void keep(@Nullable Orders orders, Runnable giveUp) {
        if (known == null
                || (orders != null && orders.knownSilent() && !orders.asOf().equals(lookedFor))) {
            look();
            lookedFor = orders == null ? null : orders.asOf();
        }
        if (orders != null && known != null && known.withdrawal() != null) {
            var _ = renew(orders, giveUp);
        }
    }

    /** Whether scripts may be started, until a report names the permit. */
    boolean claim(Orders orders, Runnable giveUp) {
        if (!renewedSinceReport && !renew(orders, giveUp)) {
            look();
            var _ = renew(orders, giveUp);
        }
        keptBackUntil = ticker.elapsed().plus(KEPT_BACK);
        return renewedSinceReport;
    }

    /** Empty unless a report is owed the name. May be negative. */
    Optional<Duration> untilNamed() {
        return renewedSinceReport ? Optional.of(keptBackUntil.minus(ticker.elapsed())) : Optional.empty();
    }

    /** The name for a report that tells of every start so far. */
    @Nullable
    String forReport(boolean lastWord) {
        if (!lastWord && untilNamed().filter(Duration::isPositive).isPresent()) {
            return null;
        }
        renewedSinceReport = false;
        return known == null ? null : known.name();
    }

    private void look() {
        Optional<Permit> found = mailbox.findPermit(incarnation);
        if (found.isEmpty()) {
            mailbox.issuePermit(incarnation, mayHaveHadOne);
            found = mailbox.findPermit(incarnation);
        }
        known = found.orElse(null);
        mayHaveHadOne |= known != null;
    }

    private boolean renew(Orders orders, Runnable giveUp) {
        Permit permit = known;
        if (permit == null) {
            return false;
        }
        Permit.Withdrawal withdrawal = permit.withdrawal();
        if (withdrawal != null) {
            if (withdrawal.orders().isAfter(orders.asOf())) {
                return false;
            }
            giveUp.run();
        }
        known = null; // A rename that fails may have landed or not.
        known = mailbox.renewPermit(incarnation, permit).orElse(null);
        renewedSinceReport = known != null;
        return renewedSinceReport;
    }
}
