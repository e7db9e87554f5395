package symq.app.roles;

import java.util.Optional;
import symq.model.host.Report;
import symq.model.site.Host;
import symq.planner.attempts.ReportedEnds;
import symq.spool.Spool;
import symq.spool.migration.Format1Spool;

/** What a handler left in the spool before it was switched off or replaced. */
public final class LastReport {
    private LastReport() {}

    /** Also from a handler of the spool's former format. */
    public static Optional<Report> of(Spool spool, String host) {
        return spool.hostFiles()
                .report(host)
                .or(() -> spool.hostFiles(Format1Spool.envelope(spool.id())).report(host));
    }

    /** Commits the ends in it. Call this before the host's attempts are written off. */
    public static void enter(Spool spool, Host host) {
        of(spool, host.name()).ifPresent(report -> {
            var _ = spool.ledger().commit(ReportedEnds.of(host, report)::decide);
        });
    }
}
