package symq.app.admin.site;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import symq.app.admin.subcommand.Subcommand;
import symq.calendar.Timeline;
import symq.calendar.Timetable;
import symq.cli.command.Failure;
import symq.model.request.Request;
import symq.model.state.State;
import symq.model.text.Names;
import symq.model.text.Times;
import symq.spool.disk.SystemGroups;
import symq.spool.store.Ticker;

@Command(
        name = "mode",
        description = "Show the mode that holds for you, or force one on everyone for a time. Running jobs run on.",
        footer = {"  symq mode service --for 2h", "  symq mode --clear"})
public final class ForceMode extends Subcommand {
    @Parameters(paramLabel = "NAME", arity = "0..1", description = "The mode to force.")
    @Nullable
    String name;

    @Option(names = "--for", paramLabel = "TIME", description = "For how long: 90s, 2h, 7d.")
    @Nullable
    String length;

    @Option(names = "--clear", description = "Go back to the calendar now.")
    boolean clear;

    @Override
    public int run(Desk desk) {
        if ((name == null) != (length == null) || (clear && name != null)) {
            throw new Failure(Failure.USAGE, "give NAME with --for TIME, or --clear alone; see symq mode --help");
        }
        if (clear || name != null) {
            desk.ask(new Request.ForceMode(name, length == null ? Duration.ZERO : parse(length)));
        }
        State state = desk.spool().ledger().refresh();
        Instant now = Ticker.SYSTEM.now();
        ZoneId zone = state.site().zone();
        Timeline timeline = Timetable.of(state.site())
                .forUser(SystemGroups.addedTo(desk.session().user()));
        ModeText.lines(timeline.asForced(state), now, zone, state.site().catalog())
                .forEach(desk::say);
        state.forcedMode()
                .filter(forced -> forced.until().isAfter(now))
                .ifPresent(forced ->
                        desk.say("  forced by " + forced.by() + " until " + ModeText.time(forced.until(), zone)));
        return 0;
    }

    private static Duration parse(String text) {
        return Times.parse(text)
                .orElseThrow(() -> new Failure(
                        Failure.USAGE, "--for cannot be \"" + Names.brief(text) + "\"; give a time such as 2h"));
    }
}
