package symq.handler;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import symq.model.Position;
import symq.model.orders.Orders;
import symq.spool.hosts.HostMailbox;
import symq.spool.hosts.Permit;

/** The handler's side of {@link symq.spool.hosts.Permits}. */
final class PermitHolder {
    private final HostMailbox mailbox;
    private final String incarnation;

    /** Once one that was in use has vanished, nobody knows whether it had been withdrawn. */
    private boolean mayHaveHadOne;

    private @Nullable Permit known;
    private @Nullable Position lookedFor;
    private boolean renewedSinceReport;

    PermitHolder(HostMailbox mailbox, Workplace workplace) {
        this.mailbox = mailbox;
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

    /** Whether scripts may be started, until the next report. */
    boolean claim(Orders orders, Runnable giveUp) {
        if (renewedSinceReport || renew(orders, giveUp)) {
            return true;
        }
        look();
        return renew(orders, giveUp);
    }

    /** The name for a report that tells of every start so far. */
    @Nullable
    String forReport() {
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
