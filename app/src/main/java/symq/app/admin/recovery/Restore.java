package symq.app.admin.recovery;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import symq.app.admin.subcommand.Subcommand;
import symq.app.locate.OpenSpools;
import symq.cli.command.Failure;
import symq.model.User;
import symq.model.event.Event;
import symq.spool.recovery.Backup;
import symq.spool.recovery.Recovery;

@Command(
        name = "restore",
        description = "Put a backup in place of the spool, in a new epoch, with its waiting jobs held. What it replaces"
                + " is set aside. Jobs that have started since the backup are killed.",
        footer = {"  symq restore --dry-run /var/backups/symq.zip", "  symq restore /var/backups/symq.zip"})
public final class Restore extends Subcommand {
    private static final long HIGHEST_ID = 999_999_999_999L;

    @Parameters(paramLabel = "FILE", description = "What symq backup wrote.")
    String name = "";

    @Option(
            names = {"-n", "--dry-run"},
            description = "Only say what would be done.")
    boolean dryRun;

    @Option(names = "--yes", description = "Go on even if the backup is of another spool than the one in place.")
    boolean yes;

    @Option(names = "--next-id", paramLabel = "N", description = "Resume job ids at N or above.")
    long nextId = 1;

    @Override
    public int run(Desk desk) {
        if (nextId < 1 || nextId > HIGHEST_ID) {
            throw new Failure(Failure.USAGE, "--next-id takes 1 to " + HIGHEST_ID);
        }
        Event.Founded directory = Recovering.founding(desk);
        Recovery recovery = Recovering.recovery(desk, directory);
        if (recovery.isUnfinished()) {
            throw new Failure(
                    Failure.GENERAL, "an earlier repair or restore was cut short; run symq repair --yes first");
        }
        try (Backup backup = Backup.open(Recovering.file(desk.session(), name))) {
            Recovery.Result plan = recovery.planRestore(backup, nextId);
            User owner = plan.founding().owner();
            if (owner.uid() != directory.owner().uid()) {
                throw new Failure(
                        Failure.GENERAL,
                        "the backup is of a spool of %s (uid %d); make %s a directory of that user's first"
                                .formatted(
                                        owner.name(),
                                        owner.uid(),
                                        desk.address().root()));
            }
            if (!dryRun && !yes && recovery.replacesAnotherSpool(backup)) {
                Recovering.report(desk, plan);
                throw new Failure(
                        Failure.GENERAL,
                        "%s is a backup of another spool than the one at %s; check SYMQ_SPOOL, or give --yes to replace that one"
                                .formatted(name, desk.address().root()));
            }
            if (!dryRun) {
                OpenSpools.refuseUnfitFilesystem(desk.address().root());
                OpenSpools.makeParent(desk.address().root());
            }
            Recovering.report(desk, dryRun ? plan : recovery.restore(backup, plan));
        }
        return 0;
    }
}
