package symq.app.startstop;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import symq.app.locate.Address;
import symq.app.locate.OpenSpools;
import symq.app.session.Session;
import symq.model.text.Names;
import symq.spool.Spool;
import symq.spool.hosts.Startups.Role;

/** What the command that happened to migrate a personal spool owes its user. */
public record MigrationFollowUp(Session session, Address address, OpenSpools spools) {
    private static final int MOST_NAMED = 20;

    /** Says that the spool has been migrated, and starts the daemon that this host had, in place of the old one. */
    public void finish() {
        if (tell()) {
            revive();
        }
    }

    /** Returns whether there was anything to tell. */
    public boolean tell() {
        boolean migrated = spools.takeMigration(address);
        if (migrated) {
            session.complain("upgraded the spool; symq status shows which hosts still need this symq");
        }
        return migrated;
    }

    /** On a shared spool this does nothing, as only root starts its daemons, and only when asked. */
    public void revive() {
        Spool spool = spools.require(address);
        if (!spool.ledger().refresh().shared()
                && Stream.of(Role.values())
                        .anyMatch(role ->
                                spool.startups().recall(address.host(), role).isPresent())) {
            new Starter(session, address, spool).reviveIfDue().ifPresent(session::complain);
        }
    }

    /** @param hosts those whose last daemon ran the former format */
    public static Optional<String> adviceFor(List<String> hosts) {
        return hosts.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "%s last ran the old symq: install this one there and run symq start. Until then no job starts there, and those that run there go on"
                                .formatted(Names.some(hosts, MOST_NAMED)));
    }
}
