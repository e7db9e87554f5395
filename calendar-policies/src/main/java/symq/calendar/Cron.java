package symq.calendar;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Five crontab fields, a word such as {@code @daily}, or Quartz's six or seven fields. It runs to the end of 2099. */
public final class Cron {
    private static final int MOST_CHARS = 1024;
    private static final Map<String, String> WORDS = Map.of(
            "@hourly", "0 * * * *",
            "@daily", "0 0 * * *",
            "@midnight", "0 0 * * *",
            "@weekly", "0 0 * * 0",
            "@monthly", "0 0 1 * *",
            "@yearly", "0 0 1 1 *",
            "@annually", "0 0 1 1 *");

    private final BitSet secondsOfDay = new BitSet();
    private final CronDays days;
    private final boolean byMinute;
    private final boolean everyHour;

    private Cron(List<String> fields) {
        byMinute = fields.size() == 5;
        int first = byMinute ? 0 : 1;
        BitSet seconds = CronField.SECOND.parse(byMinute ? "0" : fields.getFirst());
        BitSet minutes = CronField.MINUTE.parse(fields.get(first));
        BitSet hours = CronField.HOUR.parse(fields.get(first + 1));
        days = byMinute
                ? CronDays.ofCrontab(fields.get(2), fields.get(3), fields.get(4))
                : CronDays.ofQuartz(
                        fields.get(3), fields.get(4), fields.get(5), fields.size() == 7 ? fields.get(6) : "*");
        everyHour = hours.cardinality() == 24;
        for (int hour : hours.stream().toArray()) {
            for (int minute : minutes.stream().toArray()) {
                seconds.stream().forEach(second -> secondsOfDay.set(3600 * hour + 60 * minute + second));
            }
        }
    }

    /** @throws IllegalArgumentException if it is malformed, or names no day that exists */
    public static Cron parse(String text) {
        if (text.length() > MOST_CHARS) {
            throw new IllegalArgumentException(
                    "the cron expression is too long; keep it to " + MOST_CHARS + " characters");
        }
        String tidy = text.strip().toLowerCase(Locale.ROOT);
        List<String> fields = List.of(WORDS.getOrDefault(tidy, tidy).split("\\s+"));
        if (fields.size() < 5 || fields.size() > 7) {
            throw new IllegalArgumentException(("the cron expression has %d field(s); give minute, hour, day, month and"
                            + " weekday, as in \"30 2 * * mon-fri\", or Quartz's six or seven with the second first")
                    .formatted(tidy.isEmpty() ? 0 : fields.size()));
        }
        var cron = new Cron(fields);
        if (cron.days.from(LocalDate.EPOCH).isEmpty()) {
            throw new IllegalArgumentException("the cron expression can never match; name a day that its months have");
        }
        return cron;
    }

    /**
     * The first firing later than {@code after}; empty if none is left.
     *
     * <p>When the clocks change, an expression that covers every hour keeps its rhythm: it fires by whatever the clock
     * shows. Any other fires once for each time that it names: at the moment of the change for times that are skipped,
     * and only the first time for those that come twice.
     */
    public Optional<Instant> next(Instant after, ZoneId zone) {
        ZoneRules rules = zone.getRules();
        Instant from = after.truncatedTo(ChronoUnit.SECONDS).plusSeconds(1);
        while (true) {
            ZoneOffset offset = rules.getOffset(from);
            Optional<Instant> found = firstFrom(wallClock(from, rules)).map(local -> local.toInstant(offset));
            ZoneOffsetTransition change = rules.nextTransition(from);
            if (found.isEmpty() || change == null || found.get().isBefore(change.getInstant())) {
                return found.isPresent() && found.get().isBefore(from) ? Optional.of(from) : found;
            }
            from = change.getInstant();
        }
    }

    /** The earliest time on the clock that has not had its turn by this instant. */
    private LocalDateTime wallClock(Instant at, ZoneRules rules) {
        LocalDateTime shown = LocalDateTime.ofInstant(at, rules.getOffset(at));
        ZoneOffsetTransition change = rules.previousTransition(at.plusSeconds(1));
        if (everyHour || change == null) {
            return shown;
        }
        boolean disturbed =
                change.isGap() ? change.getInstant().equals(at) : shown.isBefore(change.getDateTimeBefore());
        return disturbed ? change.getDateTimeBefore() : shown;
    }

    private Optional<LocalDateTime> firstFrom(LocalDateTime from) {
        LocalDate day = from.toLocalDate();
        int second = secondsOfDay.nextSetBit(from.toLocalTime().toSecondOfDay());
        return days.from(second < 0 ? day.plusDays(1) : day)
                .map(found ->
                        found.atStartOfDay().plusSeconds(found.equals(day) ? second : secondsOfDay.nextSetBit(0)));
    }

    CronDays days() {
        return days;
    }

    /** The seconds that it covers on each of its days. Five fields cover whole minutes. */
    BitSet coverage() {
        var covered = new BitSet();
        secondsOfDay.stream().forEach(second -> covered.set(second, second + (byMinute ? 60 : 1)));
        return covered;
    }
}
