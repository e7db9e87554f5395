package symq.app.admin.recovery;

import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import symq.app.admin.subcommand.Subcommand;
import symq.app.liveness.CommonLevel;
import symq.app.liveness.HostRole;
import symq.app.startstop.MigrationFollowUp;
import symq.model.event.Event;
import symq.model.site.Host;
import symq.model.state.Decision;
import symq.model.state.State;
import symq.model.text.Names;
import symq.spool.Spool;

@Command(
        name = "upgrade",
        description =
                "Bring the spool to this symq's format, and let it use the features that all its daemons can read. Jobs run on. An older symq cannot use the spool afterwards.",
        footer = {"  symq backup before.zip      with the old symq", "  symq upgrade"})
public final class Upgrade extends Subcommand {
    private static final int MOST_NAMED = 20;

    @Option(names = "--yes", description = "Go on although that hangs up an interactive job of the old symq.")
    boolean confirmed;

    @Override
    public int run(Desk desk) {
        var _ = Recovering.founding(desk);
        desk.spools().migrate(desk.address(), confirmed);
        Spool spool = desk.spool();
        boolean migrated = desk.spools().takeMigration(desk.address());
        if (migrated) {
            desk.say("upgraded %s to format %d; its old files are in aside/ there"
                    .formatted(spool.root(), Spool.FORMAT));
            new MigrationFollowUp(desk.session(), desk.address(), desk.spools()).revive();
        }
        if (!raiseLevel(desk, spool) && !migrated) {
            desk.say("%s has format %d and feature level %d; nothing to do"
                    .formatted(
                            spool.root(), Spool.FORMAT, spool.ledger().refresh().level()));
        }
        MigrationFollowUp.adviceFor(HostRole.olderPulses(spool).keySet().stream()
                        .map(HostRole::host)
                        .distinct()
                        .toList())
                .ifPresent(desk::say);
        return 0;
    }

    private static boolean raiseLevel(Desk desk, Spool spool) {
        State before = spool.ledger().refresh();
        CommonLevel common = CommonLevel.of(
                Spool.newestLevel(),
                before.hosts().stream().map(Host::name).toList(),
                HostRole.pulses(spool.hostFiles()));
        String by = desk.session().user().name();
        var _ = spool.ledger()
                .commit(state -> Decision.of(
                        common.level() > state.level()
                                ? List.of(new Event.LevelRaised(common.level(), by))
                                : List.of()));
        if (common.level() > before.level()) {
            desk.say("raised the feature level from %d to %d".formatted(before.level(), common.level()));
        }
        if (!common.behind().isEmpty()) {
            desk.say("level %d must wait for %s: upgrade or remove them, and run symq upgrade again"
                    .formatted(Spool.newestLevel(), Names.some(common.behind(), MOST_NAMED)));
        }
        return common.level() > before.level();
    }
}
