package symq.sitefile;

import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.tomlj.TomlArray;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;
import symq.model.Limits;
import symq.model.text.Sizes;
import symq.model.text.TextFile;
import symq.model.text.Times;

/** One TOML table, read by type. A getter gives null for a key that is absent, or wrong and now reported. */
final class Table {
    private static final Pattern PRINTABLE = Pattern.compile("[^\\p{Cc}\\x{FFFD}]+");
    private static final Pattern UMASK = Pattern.compile("0?[0-7]{1,3}");
    private static final Pattern FEW_BYTES = Pattern.compile("[1-9]\\d{0,5}");

    private static final long MOST_HOURS = 1_000_000_000_000L;

    private final TomlTable toml;
    private final CompactToml source;
    private final int line;
    private final Problems problems;

    Table(TomlTable toml, CompactToml source, int line, Problems problems) {
        this.toml = toml;
        this.source = source;
        this.line = line;
        this.problems = problems;
    }

    Set<String> keys() {
        return toml.keySet();
    }

    boolean has(String key) {
        return value(key) != null;
    }

    /** The key's line, or the table's if it lacks the key. */
    int lineOf(String key) {
        return lineOr(toml.inputPositionOf(List.of(key)), line);
    }

    void refuse(String key, String what, String fix) {
        problems.add(lineOf(key), what, fix);
    }

    void refuse(String key, String whatAndFix) {
        problems.add(lineOf(key), whatAndFix);
    }

    /** Reports a fault at the table's heading. */
    void refuseWhole(String what, String fix) {
        problems.add(line, what, fix);
    }

    /** False once more are known than will be shown, so that costly checks can stop. */
    boolean takesMoreProblems() {
        return problems.hasRoom();
    }

    /** How many keys the table under this one has; 0 if it is no table. */
    int sizeOf(String key) {
        return value(key) instanceof TomlTable table ? table.size() : 0;
    }

    boolean isEmptyList(String key) {
        return value(key) instanceof TomlArray array && array.isEmpty();
    }

    /** How the file spells a constant. */
    static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    <T extends Enum<T>> @Nullable T choice(String key, Class<T> type) {
        List<T> all = List.of(type.getEnumConstants());
        return read(
                key,
                all.stream().map(each -> Problems.quote(word(each))).collect(Collectors.joining(", ", "one of ", "")),
                value -> all.stream()
                        .filter(each -> each.name().equalsIgnoreCase(spelling(value)))
                        .findFirst()
                        .orElse(null));
    }

    @Nullable
    Double hours(String key) {
        return read(
                key,
                "a number of hours from 0 to " + MOST_HOURS + ", without quotes",
                value -> value instanceof Number number
                                && number.doubleValue() >= 0
                                && number.doubleValue() <= MOST_HOURS
                        ? Double.valueOf(number.doubleValue())
                        : null);
    }

    /** As text, though TOML reads an unquoted 2027-01-04 as a date. Empty if absent. */
    List<String> dates(String key) {
        List<String> dates = read(
                key,
                "a list such as [\"2027-01-04\", \"01-07\"]",
                value -> value instanceof TomlArray array
                                && array.toList().stream()
                                        .allMatch(item -> item instanceof LocalDate
                                                || (item instanceof String text && isLabel(text)))
                        ? array.toList().stream().map(Object::toString).toList()
                        : null);
        return dates == null ? List.of() : dates;
    }

    @Nullable
    String text(String key) {
        if (value(key) instanceof String text && text.indexOf(TextFile.UNREADABLE) >= 0) {
            refuse(key, key + " holds bytes that are not UTF-8", "save the file as UTF-8");
            return null;
        }
        return read(
                key, "a line of text in quotes", value -> value instanceof String text && isLabel(text) ? text : null);
    }

    /** Only text will do, since TOML reads 22 as decimal. */
    @Nullable
    Integer umask(String key) {
        return read(
                key,
                "octal digits in quotes, such as \"022\"",
                value -> value instanceof String text && UMASK.matcher(text).matches()
                        ? Integer.valueOf(text, 8)
                        : null);
    }

    boolean holdsText(String key) {
        return value(key) instanceof String;
    }

    /** Any text, or a whole number or flag as text. */
    @Nullable
    String scalar(String key) {
        return read(
                key,
                "text in quotes",
                value -> value instanceof String || value instanceof Long || value instanceof Boolean
                        ? value.toString()
                        : null);
    }

    @Nullable
    String name(String key) {
        return read(
                key,
                "a name in quotes: " + Limits.NAME_RULE,
                value -> value instanceof String text && Limits.isName(text) ? text : null);
    }

    @Nullable
    Boolean flag(String key) {
        return read(key, "true or false, without quotes", value -> value instanceof Boolean flag ? flag : null);
    }

    @Nullable
    Integer count(String key, int least, int most) {
        Long number = number(key, least, most);
        return number == null ? null : Integer.valueOf(number.intValue());
    }

    @Nullable
    Long number(String key, long least, long most) {
        return read(
                key,
                "a whole number from %d to %d, without quotes".formatted(least, most),
                value -> value instanceof Long number && number >= least && number <= most ? number : null);
    }

    @Nullable
    Double factor(String key) {
        return read(
                key,
                "a number above 0, without quotes",
                value -> value instanceof Number number
                                && number.doubleValue() > 0
                                && Double.isFinite(number.doubleValue())
                        ? Double.valueOf(number.doubleValue())
                        : null);
    }

    @Nullable
    Long size(String key) {
        // Other queue managers count memory in megabytes, and nobody means so few bytes.
        if (FEW_BYTES.matcher(spelling(value(key))).matches()) {
            String number = spelling(value(key));
            refuse(key, key + " would be only " + number + " bytes", "give a unit, as in \"" + number + "mb\"");
            return null;
        }
        return read(key, "a size above 0, such as \"512mb\" or \"4gb\"", value -> {
            long bytes = Sizes.parse(spelling(value)).orElse(0);
            return bytes > 0 ? Long.valueOf(bytes) : null;
        });
    }

    @Nullable
    Long sizeOrZero(String key) {
        return Sizes.parse(spelling(value(key))).orElse(-1) == 0 ? Long.valueOf(0) : size(key);
    }

    /** Whether the value is a size with its unit. */
    boolean holdsSize(String key) {
        return value(key) instanceof String text
                && !text.matches("[\\d.]*")
                && Sizes.parse(text).isPresent();
    }

    @Nullable
    Duration time(String key) {
        return read(
                key,
                "a time above 0, such as \"90s\", \"30m\" or \"02:00:00\"",
                value -> Times.parse(spelling(value))
                        .filter(Duration::isPositive)
                        .orElse(null));
    }

    @Nullable
    Duration timeOrZero(String key) {
        return read(
                key,
                "a time, such as \"10s\" or \"7d\"",
                value -> Times.parse(spelling(value)).orElse(null));
    }

    <T> @Nullable List<T> list(String key, Class<T> type, String example) {
        return read(
                key,
                "a list such as " + example,
                value -> value instanceof TomlArray array
                                && array.toList().stream().allMatch(type::isInstance)
                        ? array.toList().stream().map(type::cast).toList()
                        : null);
    }

    /** The tables headed {@code [[key]]}. */
    List<Table> tables(String key) {
        if (value(key) instanceof TomlArray array && array.toList().stream().allMatch(TomlTable.class::isInstance)) {
            return IntStream.range(0, array.size())
                    .mapToObj(i -> new Table(
                            array.getTable(i), source, lineOr(array.inputPositionOf(i), lineOf(key)), problems))
                    .toList();
        }
        if (has(key)) {
            refuse(key, key + " is not a list of tables", "start each one with [[" + key + "]], in double brackets");
        }
        return List.of();
    }

    List<Table> tables(String key, int most) {
        List<Table> all = tables(key);
        if (all.size() > most) {
            all.get(most).refuse(key, "there are " + all.size() + " [[" + key + "]] tables", "keep to " + most);
            return List.of();
        }
        return all;
    }

    /** The table under a key, whose right heading is {@code heading}. */
    Optional<Table> table(String key, String heading) {
        if (value(key) instanceof TomlTable table) {
            return Optional.of(new Table(table, source, lineOf(key), problems));
        }
        if (has(key)) {
            refuse(key, Problems.quote(key) + " is not a table", "start one with " + heading + ", in single brackets");
        }
        return Optional.empty();
    }

    /** The table under a key, which is usually written on one line. */
    Optional<Table> inline(String key, String example) {
        return Optional.ofNullable(read(
                key,
                "a table such as " + example,
                value -> value instanceof TomlTable table ? new Table(table, source, lineOf(key), problems) : null));
    }

    /**
     * Reads each of the tables headed as {@code [queue.NAME]} is, in order.
     *
     * @param what as a message calls one: {@code a queue}
     */
    <T> List<T> named(String key, String heading, String what, BiFunction<String, Table, T> reader) {
        List<T> read = new ArrayList<>();
        table(key, heading).ifPresent(all -> {
            for (String name : all.keys()) {
                if (!Limits.isName(name)) {
                    all.refuse(name, what + " cannot be named " + Problems.quote(name), "use " + Limits.NAME_RULE);
                }
                all.table(name, heading).ifPresent(table -> read.add(reader.apply(name, table)));
            }
        });
        return List.copyOf(read);
    }

    static boolean isLabel(String text) {
        return text.length() <= Limits.LABEL_CHARS
                && !text.isBlank()
                && PRINTABLE.matcher(text).matches();
    }

    private <T> @Nullable T read(String key, String expected, Function<Object, @Nullable T> convert) {
        Object value = value(key);
        T converted = value == null ? null : convert.apply(value);
        if (value != null && converted == null) {
            refuse(key, key + " cannot be " + shown(value), "give " + expected);
        }
        return converted;
    }

    private @Nullable Object value(String key) {
        return toml.get(List.of(key));
    }

    /** A bare integer is seconds or bytes, and TOML reads an unquoted 02:00:00 as a time of day. */
    private static String spelling(@Nullable Object value) {
        return switch (value) {
            case String text -> text;
            case Long number -> number.toString();
            case LocalTime time -> DateTimeFormatter.ISO_LOCAL_TIME.format(time);
            case null, default -> "";
        };
    }

    private static String shown(Object value) {
        return switch (value) {
            case String text -> Problems.quote(text);
            case TomlArray _ -> "this list";
            case TomlTable _ -> "a table";
            default -> value.toString();
        };
    }

    private int lineOr(@Nullable TomlPosition position, int otherwise) {
        return position == null ? otherwise : source.fileLine(position.line());
    }
}
