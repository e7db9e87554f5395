package symq.app.admin.recovery;

import picocli.CommandLine.Command;
import symq.app.admin.subcommand.Subcommand;
import symq.spool.recovery.Audit;

@Command(
        name = "verify",
        description = "Replay the whole ledger and check the promises. Exits 0 if they hold. Safe on a busy spool.",
        footer = {"  symq verify"})
public final class Verify extends Subcommand {
    @Override
    public int run(Desk desk) {
        Audit.Findings findings = desk.spool().verify();
        findings.problems().forEach(desk.session()::complain);
        desk.say("%s: %d entries, %d jobs, %d attempts"
                .formatted(
                        findings.problems().isEmpty()
                                ? "ok"
                                : findings.problems().size() + " problem(s)",
                        findings.entries(),
                        findings.jobs(),
                        findings.attempts()));
        return findings.problems().isEmpty() ? 0 : 1;
    }
}
