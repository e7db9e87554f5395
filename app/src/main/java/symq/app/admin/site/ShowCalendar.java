package symq.app.admin.site;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import symq.app.admin.subcommand.SiteArgument;
import symq.app.admin.subcommand.Subcommand;
import symq.calendar.Timeline;
import symq.calendar.Timetable;
import symq.cli.command.Failure;
import symq.model.User;
import symq.model.event.Event;
import symq.model.state.Replay;
import symq.model.state.State;
import symq.model.text.Names;
import symq.spool.disk.SystemGroups;
import symq.spool.disk.UserDatabase;
import symq.spool.store.Ticker;

@Command(
        name = "calendar",
        description = "Draw the modes of the coming week, or name the mode at one time.",
        footer = {
            "  symq calendar --user ann",
            "  symq calendar --config site.toml --at 2027-01-12T10:30 --group students"
        })
public final class ShowCalendar extends Subcommand {
    @Option(names = "--config", paramLabel = "FILE", description = "A site file, instead of the site in force.")
    @Nullable
    String config;

    @Option(names = "--at", paramLabel = "TIME", description = "ISO 8601, in the site's zone unless it has an offset.")
    @Nullable
    String at;

    @Option(names = "--user", paramLabel = "USER", description = "For this user, with the user's groups.")
    @Nullable
    String user;

    @Option(names = "--group", paramLabel = "GROUP", description = "For a member of this group. May be repeated.")
    List<String> groups = new ArrayList<>();

    @Override
    public int run(Desk desk) {
        State state = config == null
                ? desk.spool().ledger().refresh()
                : Replay.replay(State.EMPTY, Event.SiteApplied.fromFile(SiteArgument.read(desk.session(), config), ""));
        ZoneId zone = state.site().zone();
        Instant now = Ticker.SYSTEM.now();
        Timeline planned = Timetable.of(state.site()).forUser(viewer());
        Timeline timeline = instant -> (instant.isBefore(now) ? planned : planned.asForced(state)).at(instant);
        if (at == null) {
            WeekDrawing.lines(
                            timeline,
                            LocalDate.ofInstant(now, zone),
                            zone,
                            state.site().catalog())
                    .forEach(desk::say);
        } else {
            ModeText.lines(timeline, instant(at, zone), zone, state.site().catalog())
                    .forEach(desk::say);
        }
        return 0;
    }

    private User viewer() {
        var all = new ArrayList<>(groups);
        Optional.ofNullable(user)
                .flatMap(UserDatabase::named)
                .ifPresent(account ->
                        all.addAll(SystemGroups.addedTo(account.user()).groups()));
        return new User(-1, requireNonNullElse(user, ""), all);
    }

    private static Instant instant(String text, ZoneId zone) {
        String iso = text.strip().replace(' ', 'T');
        try {
            if (iso.matches("\\d{4}-.*")) {
                var time = DateTimeFormatter.ISO_DATE_TIME.parseBest(
                        iso.length() == "2027-01-04".length() ? iso + "T00:00" : iso,
                        ZonedDateTime::from,
                        LocalDateTime::from);
                return Instant.from(time instanceof LocalDateTime local ? local.atZone(zone) : time);
            }
        } catch (DateTimeException malformed) {
            throw notATime(text);
        }
        throw notATime(text);
    }

    private static Failure notATime(String text) {
        return new Failure(
                Failure.USAGE,
                "--at cannot be \"%s\"; write it as in 2027-01-12T10:30 or 2027-01-12T10:30:00+05:00"
                        .formatted(Names.brief(text)));
    }
}
