package symq.app.roles;

import symq.model.site.Host;
import symq.planner.admission.LastWord;
import symq.spool.Spool;

/** What a handler left in the spool before it was switched off or replaced. */
public final class LastReport {
    private LastReport() {}

    /** Commits the ends in it. Call this before the host's attempts are written off. */
    public static void enter(Spool spool, Host host) {
        spool.hostFiles().report(host.name()).ifPresent(report -> {
            var _ = spool.ledger().commit(LastWord.of(host, report)::decide);
        });
    }
}
