package symq.cli.dialect;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import symq.cli.command.Setting;
import symq.model.text.Names;
import symq.model.text.Sizes;
import symq.model.text.Times;

/** Slurm's ways of writing times, sizes, file names and mail events. */
final class SlurmValues {
    private static final Pattern LIKE_HOST_AND_PATH = Pattern.compile("[\\w.-]+:.*");
    private static final Pattern BARE_NUMBER = Pattern.compile("[\\d.]+");
    private static final Pattern NO_LIMIT = Pattern.compile("(?i)unlimited|infinite|-1");
    private static final Pattern TIME = Pattern.compile("(?:(\\d{1,9})-)?(\\d{1,9}(?::\\d{1,9}){0,2})");
    private static final Pattern FROM_NOW =
            Pattern.compile("now(?:\\+(\\d{1,9})(?:(second|minute|hour|day|week)s?)?)?");
    private static final Pattern IN_PATH = Pattern.compile("%\\d*.?");
    private static final long[] SECONDS = {3600, 60, 1};
    private static final Map<String, String> NAMED_HOURS =
            Map.of("midnight", "00:00", "noon", "12:00", "fika", "15:00", "teatime", "16:00");

    private SlurmValues() {}

    /** Empty for no limit. */
    static Optional<Duration> time(Setting option) {
        if (NO_LIMIT.matcher(option.value()).matches()) {
            return Optional.empty();
        }
        Matcher time = TIME.matcher(option.value());
        if (!time.matches()) {
            throw option.illegal("expected M, M:S, H:M:S, D-H, D-H:M or D-H:M:S");
        }
        String days = time.group(1);
        String[] parts = time.group(2).split(":", -1);
        int firstUnit = days == null && parts.length < 3 ? 1 : 0;
        Duration length = Duration.ofDays(days == null ? 0 : Long.parseLong(days));
        for (int part = 0; part < parts.length; part++) {
            length = length.plusSeconds(Long.parseLong(parts[part]) * SECONDS[firstUnit + part]);
        }
        if (length.compareTo(Times.MAX) > 0) {
            throw option.illegal("the limit is " + Times.MAX.toDays() + " days");
        }
        return Optional.of(length).filter(Duration::isPositive);
    }

    /** As a value of {@code -a}. */
    static String begin(Setting option, ZonedDateTime now) {
        try {
            ZonedDateTime start = start(option.value().toLowerCase(Locale.ROOT), now);
            return DateTimeFormatter.ofPattern("uuuuMMddHHmm.ss", Locale.ROOT).format(start);
        } catch (DateTimeException malformed) {
            throw option.illegal("expected a time such as 16:00, 2030-01-20T12:34, now+2hours, noon or tomorrow");
        }
    }

    private static ZonedDateTime start(String text, ZonedDateTime now) {
        Matcher fromNow = FROM_NOW.matcher(text);
        if (fromNow.matches()) {
            String unit = requireNonNullElse(fromNow.group(2), "second").toUpperCase(Locale.ROOT) + "S";
            return now.plus(Long.parseLong(requireNonNullElse(fromNow.group(1), "0")), ChronoUnit.valueOf(unit));
        }
        if (text.equals("today") || text.equals("tomorrow")) {
            return now.toLocalDate().plusDays(text.equals("today") ? 0 : 1).atStartOfDay(now.getZone());
        }
        if (text.contains("-")) {
            return LocalDateTime.parse(text.contains("t") ? text : text + "t00:00")
                    .atZone(now.getZone());
        }
        ZonedDateTime today =
                now.with(LocalTime.parse(NAMED_HOURS.getOrDefault(text, text.replaceFirst("^\\d:", "0$0"))));
        return today.isBefore(now) ? today.plusDays(1) : today;
    }

    /** A bare number is megabytes. */
    static String size(Setting option) {
        long bytes = Sizes.parse(BARE_NUMBER.matcher(option.value()).matches() ? option.value() + "m" : option.value())
                .orElseThrow(() -> option.illegal("expected a size such as 500M or 4G"));
        if (bytes == 0) {
            throw option.illegal("all of a node's memory cannot be asked for so; give a size, or --exclusive");
        }
        return Sizes.format(bytes);
    }

    static String priority(Setting nice) {
        if (!nice.value().matches("[+-]?\\d{1,10}")) {
            throw nice.illegal("expected a whole number");
        }
        return Integer.toString(Math.clamp(-Long.parseLong(nice.value()), -1024, 1023));
    }

    /** As a value of {@code -o}. */
    static String path(Setting option, boolean array) {
        String path = IN_PATH.matcher(option.value())
                .replaceAll(found -> Matcher.quoteReplacement(
                        switch (found.group()) {
                            case "%j", "%J" -> array ? "${JOB_ID}_${TASK_ID}" : "${JOB_ID}";
                            case "%A" -> "${JOB_ID}";
                            case "%a" -> array ? "${TASK_ID}" : "4294967294";
                            case "%x" -> "${JOB_NAME}";
                            case "%u" -> "${USER}";
                            case "%n", "%t" -> "0";
                            case "%s" -> "batch";
                            case "%%" -> "%";
                            default ->
                                throw option.illegal(Names.brief(found.group())
                                        + " is not supported in a file's name; there are %j, %A, %a, %x, %u and %%");
                        }));
        // PBS would take what stands before a colon for a host.
        return LIKE_HOST_AND_PATH.matcher(path).matches() ? "./" + path : path;
    }

    /** As a value of {@code -m}. */
    static String mailPoints(Setting option) {
        String letters = option.parts(',').stream()
                .map(event -> switch (event.toUpperCase(Locale.ROOT)) {
                    case "NONE" -> "";
                    case "BEGIN" -> "b";
                    case "END" -> "e";
                    case "FAIL" -> "af";
                    case "REQUEUE", "TIME_LIMIT", "INVALID_DEPEND" -> "a";
                    case "ALL" -> "abe";
                    case "ARRAY_TASKS" -> "j";
                    default -> throw option.illegal("mail on " + Names.brief(event) + " is not supported");
                })
                .flatMapToInt(String::chars)
                .distinct()
                .sorted()
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
        return letters.isEmpty() || letters.equals("j") ? "n" : letters;
    }
}
