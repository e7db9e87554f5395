package symq.model.site;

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
        Position revised) {

    public enum Contact {
        UP,
        /** Stopped cleanly. Its jobs run on, and it never times out. */
        STOPPED,
        /** Unheard for {@code manager_timeout}: it gets no new work. */
        SILENT,
        /** Unheard for {@code host_timeout}: its rerunnable jobs may run elsewhere. */
        LOST
    }

    public boolean takesJobs() {
        return contact == Contact.UP && offline == null;
    }

    public Host withContact(Contact now, long atBeat) {
        return new Host(name, incarnation, hardware, enrolled, now, atBeat, offline, strikes, revised);
    }

    public Host withOffline(@Nullable String reason) {
        return new Host(name, incarnation, hardware, enrolled, contact, beat, reason, 0, revised);
    }

    public Host withStrikes(int count) {
        return new Host(name, incarnation, hardware, enrolled, contact, beat, offline, count, revised);
    }

    public Host revisedAt(Position position) {
        return new Host(name, incarnation, hardware, enrolled, contact, beat, offline, strikes, position);
    }
}
