package symq.app.admin.recovery;

import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import symq.app.admin.subcommand.Subcommand;
import symq.spool.recovery.Audit;
import symq.spool.recovery.Migration;
import symq.spool.recovery.Recovery;
import symq.spool.store.NewerFileException;
import symq.spool.store.SpoolException;

@Command(
        name = "repair",
        description = "Make a damaged spool sound again, in a new epoch, keeping all that can still be read. Without"
                + " --yes it only says what it would do, and exits 1 if there is anything to do.",
        footer = {"  symq repair", "  symq repair --yes"})
public final class Repair extends Subcommand {
    @Option(
            names = {"-y", "--yes"},
            description = "Do it. The old files are set aside.")
    boolean confirmed;

    @Override
    public int run(Desk desk) {
        Recovery recovery = Recovering.recovery(desk, Recovering.founding(desk));
        if (recovery.isUnfinished()) {
            if (!confirmed) {
                desk.say("a repair or restore was cut short at its last step; symq repair --yes finishes it");
                return 1;
            }
            recovery.finish().ifPresent(aside -> desk.say("finished; the old files are in " + aside));
            return 0;
        }
        if (new Migration(desk.spools().place(desk.address())).isDue()) {
            return repairOlder(desk, recovery);
        }
        Audit.Findings findings = examine(desk);
        List<String> damage = findings.problems();
        if (!findings.callsForRepair()) {
            damage.forEach(desk.session()::complain);
            desk.say("nothing to repair");
            return 0;
        }
        // Before anything is printed: this refuses a newer format, and a directory that is not mounted.
        Recovery.Result plan = recovery.planRepair();
        damage.forEach(problem -> desk.say("found: " + problem.replaceFirst(";.*", "")));
        return carryOut(desk, recovery, plan);
    }

    /** Nothing else reads that format, so only the plan can tell whether there is any damage. */
    private int repairOlder(Desk desk, Recovery recovery) {
        Recovery.Result plan = recovery.planRepair();
        desk.say("%s has an older format, which a repair changes too; symq upgrade does that without a repair"
                .formatted(desk.address().root()));
        return carryOut(desk, recovery, plan);
    }

    private int carryOut(Desk desk, Recovery recovery, Recovery.Result plan) {
        Recovering.report(desk, confirmed ? recovery.repair() : plan);
        if (!confirmed) {
            desk.say("symq repair --yes does it");
        }
        return confirmed ? 0 : 1;
    }

    private static Audit.Findings examine(Desk desk) {
        try {
            return desk.spool().verify();
        } catch (NewerFileException newer) {
            throw newer;
        } catch (SpoolException unopenable) {
            return new Audit.Findings(0, 0, 0, List.of(String.valueOf(unopenable.getMessage())));
        }
    }
}
