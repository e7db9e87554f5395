package symq.app.admin.recovery;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import symq.app.admin.subcommand.NamedFiles;
import symq.app.admin.subcommand.Subcommand;
import symq.app.locate.OpenSpools;
import symq.app.session.Session;
import symq.cli.command.Failure;
import symq.model.User;
import symq.model.event.Event;
import symq.model.text.OsText;
import symq.planner.scheduling.PolicyPlanner;
import symq.spool.disk.Failures;
import symq.spool.recovery.Recovery;

/** What backup, restore and repair have in common. They cannot count on the ledger to say who may use them. */
final class Recovering {
    private Recovering() {}

    static Path file(Session session, String name) {
        String whole = NamedFiles.absolute(session, name);
        if (name.isEmpty() || name.equals("-") || OsText.hasEscapes(whole)) {
            throw new Failure(Failure.USAGE, "a backup needs a regular file with a UTF-8 name, not '" + name + "'");
        }
        return Path.of(whole);
    }

    /** Whose the spool is by its directory, or will be once the caller makes that. Refuses anyone else but root. */
    static Event.Founded founding(Subcommand.Desk desk) {
        Path root = desk.address().root();
        User caller = desk.session().user();
        try {
            int uid = (int) Files.getAttribute(root, "unix:uid");
            String owner = Files.getOwner(root).getName();
            if (caller.uid() != 0 && caller.uid() != uid) {
                throw new Failure(Failure.GENERAL, "only %s and root may do this".formatted(owner));
            }
            boolean shared = OpenSpools.isShared(root);
            return new Event.Founded(
                    uid == caller.uid() ? caller : new User(uid, owner), shared, PolicyPlanner.LEARNING);
        } catch (NoSuchFileException absent) {
            return new Event.Founded(caller, false, PolicyPlanner.LEARNING);
        } catch (IOException failure) {
            throw new Failure(Failure.GENERAL, "cannot look at " + root + ": " + Failures.reason(failure));
        }
    }

    static Recovery recovery(Subcommand.Desk desk, Event.Founded founding) {
        return new Recovery(
                desk.spools().place(desk.address()), desk.session().user().name(), founding);
    }

    static void report(Subcommand.Desk desk, Recovery.Result result) {
        result.notes().forEach(desk::say);
        Path aside = result.aside();
        desk.say("epoch %d %s from the ledger as of %s, and job ids resume at %d"
                .formatted(
                        result.epoch(),
                        aside == null ? "would go on" : "goes on",
                        result.asOf().truncatedTo(ChronoUnit.SECONDS),
                        result.nextJobNumber()));
        if (aside == null) {
            desk.say("nothing has been changed");
        } else {
            desk.say("the files that were replaced are in " + aside);
            desk.say("qrls -h s releases a held job; symq status shows whether any host needs symq start");
        }
    }
}
