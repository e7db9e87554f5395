package symq.model.site;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import symq.model.Position;

/**
 * A host whose handler has been heard from.
 *
 * @param incarnation names one boot of one machine and its handler's local directory
 * @param enrolled where that incarnation entered the ledger
 * @param beat the handler's counter when {@code contact} was last judged
 * @param offline the reason that it takes no new jobs, perhaps empty; null if it takes them
 * @param strikes launches that failed here in a row
 * @param revised the last entry that changed its orders
 * @param residence that of the incarnation
 * @param silentSince about when it was last heard, if it is silent
 */
public record Host(
        String name,
        String incarnation,
        Hardware hardware,
        Position enrolled,
        Contact contact,
        long beat,
        @Nullable String offline,
        int strikes,
        Position revised,
        @Nullable Residence residence,
        @Nullable Instant silentSince) {

    public enum Contact {
        UP,
        /** Stopped cleanly. Its jobs run on, and it never times out. */
        STOPPED,
        /** Unheard for {@code manager_timeout}: it gets no new work. */
        SILENT,
        /** Unheard for {@code host_timeout}: its jobs' owners are told, and the site's fence program is run. */
        LOST
    }

    public boolean takesJobs() {
        return contact == Contact.UP && offline == null;
    }

    public boolean isSilent() {
        return contact == Contact.SILENT || contact == Contact.LOST;
    }

    public Host withContact(Contact now, long atBeat, @Nullable Instant since) {
        return new Host(
                name, incarnation, hardware, enrolled, now, atBeat, offline, strikes, revised, residence, since);
    }

    public Host withOffline(@Nullable String reason) {
        return new Host(
                name, incarnation, hardware, enrolled, contact, beat, reason, 0, revised, residence, silentSince);
    }

    public Host withStrikes(int count) {
        return new Host(
                name, incarnation, hardware, enrolled, contact, beat, offline, count, revised, residence, silentSince);
    }

    public Host revisedAt(Position position) {
        return new Host(
                name,
                incarnation,
                hardware,
                enrolled,
                contact,
                beat,
                offline,
                strikes,
                position,
                residence,
                silentSince);
    }
}
