package symq.cli.slurm;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import symq.cli.command.Setting;
import symq.cli.option.OptionValues;
import symq.cli.option.PathPattern;
import symq.model.job.Labels.MailOccasion;
import symq.model.job.Output;
import symq.model.text.Names;
import symq.model.text.Sizes;
import symq.model.text.Times;

/** Slurm's ways of writing times, sizes, file names and mail events. */
public final class SlurmValues {
    static final PathPattern USUAL_OUTPUT = new PathPattern(
            null,
            List.of(
                    new PathPattern.Text("slurm-" + Output.JOB_NUMBER),
                    new PathPattern.InArray("_" + Output.INDEX, ""),
                    new PathPattern.Text(".out")));

    /** Slurm's index of a job that is no array's task. */
    private static final String NO_INDEX = "4294967294";

    private static final long MEGABYTE = 1 << 20;
    private static final int WIDEST_NUMBER = 10;
    private static final int USUAL_NICENESS = 100;
    private static final Pattern BARE_NUMBER = Pattern.compile("[\\d.]+");
    private static final Pattern NO_LIMIT = Pattern.compile("(?i)unlimited|infinite|-1");
    private static final Pattern TIME = Pattern.compile("(?:(\\d{1,9})-)?(\\d{1,9}(?::\\d{1,9}){0,2})");
    private static final Pattern FROM_NOW =
            Pattern.compile("now(?:\\+(\\d{1,9})(?:(second|minute|hour|day|week)s?)?)?");
    private static final Pattern IN_PATH = Pattern.compile("%(\\d{0,9})([%AajJNnstux])");
    private static final long[] SECONDS = {3600, 60, 1};
    private static final Map<String, String> NAMED_HOURS =
            Map.of("midnight", "00:00", "noon", "12:00", "fika", "15:00", "teatime", "16:00");

    private SlurmValues() {}

    /** In whole minutes, rounded up. Empty for no limit. */
    public static Optional<Duration> time(Setting option) {
        if (NO_LIMIT.matcher(option.value()).matches()) {
            return Optional.empty();
        }
        Matcher time = TIME.matcher(option.value().replaceFirst("^(\\d+)-$", "$1-0"));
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
        return Optional.of(Duration.ofMinutes(Math.ceilDiv(length.toSeconds(), 60)))
                .filter(Duration::isPositive);
    }

    static Instant begin(Setting option, ZonedDateTime now) {
        try {
            return start(option.value().toLowerCase(Locale.ROOT), now).toInstant();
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
    public static long bytes(Setting option) {
        long bytes = Sizes.parse(BARE_NUMBER.matcher(option.value()).matches() ? option.value() + "m" : option.value())
                .orElseThrow(() -> option.illegal("expected a size such as 500M or 4G"));
        // Slurm counts whole megabytes, and none would mean all.
        return Math.ceilDiv(bytes, MEGABYTE) * MEGABYTE;
    }

    static int priority(Setting nice) {
        return clamped(nice.value().isEmpty() ? -USUAL_NICENESS : -wholeNumber(nice));
    }

    static int rank(Setting priority) {
        return priority.value().equalsIgnoreCase("top")
                ? OptionValues.HIGHEST_PRIORITY
                : clamped(wholeNumber(priority));
    }

    private static long wholeNumber(Setting option) {
        if (!option.value().matches("[+-]?\\d{1,10}")) {
            throw option.illegal("expected a whole number");
        }
        return Long.parseLong(option.value());
    }

    private static int clamped(long priority) {
        return Math.clamp(priority, OptionValues.LOWEST_PRIORITY, OptionValues.HIGHEST_PRIORITY);
    }

    static boolean yesOrNo(Setting option) {
        return switch (option.value().toLowerCase(Locale.ROOT)) {
            case "yes" -> true;
            case "no" -> false;
            default -> throw option.illegal("expected yes or no");
        };
    }

    /** Slurm looks only at the first letter. */
    public static boolean appends(Setting option) {
        String mode = option.value().toLowerCase(Locale.ROOT);
        if (!mode.startsWith("a") && !mode.startsWith("t")) {
            throw option.illegal("expected append or truncate");
        }
        return mode.startsWith("a");
    }

    /** A backslash anywhere turns the patterns off. An unknown one stays as it is. */
    static PathPattern path(Setting option) {
        String text = PathPattern.checked(option);
        if (text.contains("\\")) {
            return PathPattern.literal(text.replace("\\", ""));
        }
        List<PathPattern.Part> parts = new ArrayList<>();
        int end = 0;
        for (Matcher found = IN_PATH.matcher(text); found.find(); end = found.end()) {
            parts.addAll(between(text.substring(end, found.start()), option));
            int width = found.group(1).isEmpty() ? 0 : Math.min(Integer.parseInt(found.group(1)), WIDEST_NUMBER);
            parts.add(replacement(found.group(2).charAt(0), width));
        }
        parts.addAll(between(text.substring(end), option));
        return new PathPattern(null, parts);
    }

    /** No shell has seen a directive, so {@code $HOME} there is filled in as its writer meant. */
    private static List<PathPattern.Part> between(String text, Setting option) {
        return option.source().isDirective() ? PathPattern.partsOf(text) : List.of(new PathPattern.Text(text));
    }

    private static PathPattern.Part replacement(char symbol, int width) {
        String number = Output.padded(Output.JOB_NUMBER, width);
        return switch (symbol) {
            case 'j', 'J' -> new PathPattern.InArray(Output.padded(Output.OWN_NUMBER, width), number);
            case 'A' -> new PathPattern.Text(number);
            case 'a' -> new PathPattern.InArray(Output.padded(Output.INDEX, width), NO_INDEX);
            case 'x' -> new PathPattern.Variable("JOB_NAME", "");
            case 'u' -> new PathPattern.Variable("USER", "");
            case 'N' -> new PathPattern.Text(Output.HOST);
            case 'n', 't' -> new PathPattern.Text("0".repeat(Math.max(1, width)));
            case 's' -> new PathPattern.Text("batch");
            default -> new PathPattern.Text("%");
        };
    }

    static List<MailOccasion> mailOccasions(Setting option) {
        List<MailOccasion> asked = option.parts(',').stream()
                .<MailOccasion>flatMap(event -> switch (event.toUpperCase(Locale.ROOT)) {
                    case "NONE" -> Stream.of();
                    case "BEGIN" -> Stream.of(MailOccasion.BEGIN);
                    case "END" -> Stream.of(MailOccasion.END);
                    case "FAIL" -> Stream.of(MailOccasion.ABORT, MailOccasion.FAILURE);
                    case "REQUEUE", "TIME_LIMIT", "INVALID_DEPEND" -> Stream.of(MailOccasion.ABORT);
                    // Mail changes no result, so one that is never sent is no reason to refuse the job.
                    case "TIME_LIMIT_50", "TIME_LIMIT_80", "TIME_LIMIT_90", "STAGE_OUT" -> Stream.of();
                    case "ALL" -> Stream.of(MailOccasion.ABORT, MailOccasion.BEGIN, MailOccasion.END);
                    case "ARRAY_TASKS" -> Stream.of(MailOccasion.EACH_TASK);
                    default -> throw option.illegal("mail on " + Names.brief(event) + " is not supported");
                })
                .toList();
        if (asked.stream().allMatch(occasion -> occasion == MailOccasion.EACH_TASK)) {
            return List.of(MailOccasion.NEVER);
        }
        return Stream.of(
                        MailOccasion.ABORT,
                        MailOccasion.BEGIN,
                        MailOccasion.END,
                        MailOccasion.FAILURE,
                        MailOccasion.EACH_TASK)
                .filter(asked::contains)
                .toList();
    }
}
