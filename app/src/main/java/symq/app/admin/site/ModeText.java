package symq.app.admin.site;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import symq.calendar.Timeline;
import symq.cli.wording.ViolationWords;
import symq.model.site.Catalog;
import symq.model.site.Mode;
import symq.model.text.Times;

/** Modes in words. */
final class ModeText {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("EEE uuuu-MM-dd HH:mm:ss xxx", Locale.ENGLISH);

    private static final String VACATES = "jobs vacate for it";

    private ModeText() {}

    /** The mode's name alone, then what it allows and what follows it. */
    static List<String> lines(Timeline timeline, Instant at, ZoneId zone, Catalog catalog) {
        Timeline.Stretch stretch = timeline.at(at);
        Mode mode = stretch.mode();
        Instant limit = at.plus(Timeline.HORIZON);
        Instant until = stretch.until();
        while (until.isBefore(limit) && timeline.at(until).mode().equals(mode)) {
            until = timeline.at(until).until();
        }
        return List.of(
                mode.name(),
                "  " + terms(mode, catalog),
                until.isBefore(limit)
                        ? "  until %s, then %s"
                                .formatted(
                                        time(until, zone),
                                        timeline.at(until).mode().name())
                        : "  for the whole of the coming year");
    }

    static String time(Instant instant, ZoneId zone) {
        return TIME.format(instant.atZone(zone));
    }

    static String terms(Mode mode, Catalog catalog) {
        if (mode.closed()) {
            return mode.vacate() ? "closed, " + VACATES : "closed";
        }
        var terms = new StringJoiner(", ").setEmptyValue("no limits");
        add(
                terms,
                "",
                Optional.ofNullable(mode.perJob().walltime()).map(Times::format).orElse(null),
                " per job");
        mode.perJob().amounts().byName().forEach((name, most) -> terms.add(amount(name, most, catalog) + " per job"));
        add(terms, "", mode.perUser().jobs(), " job(s) per user");
        mode.perUser().amounts().byName().forEach((name, most) -> terms.add(amount(name, most, catalog) + " per user"));
        add(terms, "only field(s) ", mode.fields().isEmpty() ? null : String.join(" ", mode.fields()), "");
        add(terms, "priority ", mode.priority() == 0 ? null : mode.priority(), "");
        add(
                terms,
                "policy ",
                Optional.ofNullable(mode.policy())
                        .map(policy -> policy.name().toLowerCase(Locale.ROOT))
                        .orElse(null),
                "");
        add(terms, "", mode.overrun() ? "jobs may overrun" : null, "");
        add(terms, "", mode.vacate() ? VACATES : null, "");
        return terms.toString();
    }

    private static String amount(String resource, long amount, Catalog catalog) {
        return ViolationWords.quantity(catalog.quantity(resource, amount));
    }

    private static void add(StringJoiner terms, String before, @Nullable Object value, String after) {
        if (value != null) {
            terms.add(before + value + after);
        }
    }
}
