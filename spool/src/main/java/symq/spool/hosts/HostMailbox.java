package symq.spool.hosts;

import java.util.Optional;
import symq.model.Position;
import symq.model.host.Report;
import symq.model.job.PayloadRef;
import symq.model.orders.Orders;
import symq.model.payload.Payload;

/** One handler's side of the spool. Any method may stall, or throw {@link SpoolException}. */
public interface HostMailbox {
    /** The highest readable orders, if they are later than {@code obeyed}. */
    Optional<Orders> ordersAfter(Position obeyed);

    /** The report that stands under this host's name, whoever wrote it. */
    Optional<Report> report();

    void publish(Report report);

    /** As {@link Permits#find}. */
    Optional<Permit> findPermit(String incarnation);

    /** As {@link Permits#issue}. */
    void issuePermit(String incarnation, boolean withdrawn);

    /** As {@link Permits#renew}. */
    Optional<Permit> renewPermit(String incarnation, Permit permit);

    /** Empty if the file is gone or not yet visible from this host. Throws if it is damaged. */
    Optional<Payload> payload(PayloadRef ref);

    /** How often a host of this site should poll and beat. Never throws. */
    default HostIntervals intervals() {
        return HostIntervals.SMALL;
    }
}
