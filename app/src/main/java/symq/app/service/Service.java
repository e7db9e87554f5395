package symq.app.service;

import java.util.List;
import symq.app.locate.Address;
import symq.app.session.Session;

/** The systemd unit that runs one host's daemon, or would if it were enabled. Failures are {@link SpoolException}s. */
public sealed interface Service permits SiteService, PersonalService {
    static Service of(Session session, Address address, boolean shared) {
        return shared ? new SiteService(session, address) : new PersonalService(session, address);
    }

    String name();

    /** Whether it starts on this machine at boot. Asks no other program. */
    boolean isEnabled();

    /**
     * Starts nothing, and leaves no unit behind if it fails.
     *
     * @param options for {@code symq start}
     */
    void enable(List<String> options);

    /** The daemon must have stopped. Says whether there was anything to undo. */
    boolean disable();

    /** Returns when the daemon is ready. */
    void start();

    /** Also calls off a restart that systemd has in mind. */
    void stop();

    /** Says how to give the daemon other options. */
    String howToChange();
}
