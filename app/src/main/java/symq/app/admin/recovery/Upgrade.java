package symq.app.admin.recovery;

import picocli.CommandLine.Command;
import symq.app.admin.subcommand.Subcommand;
import symq.spool.Spool;

@Command(
        name = "upgrade",
        description = "Bring the spool to the newest format that this symq writes. Nothing else changes its format.",
        footer = {"  symq upgrade"})
public final class Upgrade extends Subcommand {
    @Override
    public int run(Desk desk) {
        var _ = Recovering.founding(desk);
        // A spool opens only in a format that is known here, and there is just one.
        desk.say("%s has format %d, the newest that this symq knows; nothing to do"
                .formatted(desk.spool().root(), Spool.FORMAT));
        return 0;
    }
}
