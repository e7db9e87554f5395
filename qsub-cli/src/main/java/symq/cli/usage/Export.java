package symq.cli.usage;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import symq.cli.Caller;
import symq.cli.command.JsonText;
import symq.model.text.OsText;
import tools.jackson.core.io.JsonStringEncoder;

/** Rows of named values, streamed as JSON or CSV. A value is text, a {@code Long}, a {@code BigDecimal} or null. */
record Export<T>(List<Column<T>> columns) {
    private static final Pattern FORMULA = Pattern.compile("[\\s\\p{Z}\\p{Cf}]*[-+=@\\uFF0B\\uFF0D\\uFF1D\\uFF20]");
    /** Some spreadsheets split at semicolons. */
    private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",; ]");

    record Column<T>(String name, Function<T, @Nullable Object> value) {}

    static <T> Column<T> column(String name, Function<T, @Nullable Object> value) {
        return new Column<>(name, value);
    }

    static BigDecimal seconds(long millis) {
        return BigDecimal.valueOf(millis, 3).stripTrailingZeros();
    }

    static @Nullable BigDecimal rounded(@Nullable Double value) {
        return value == null
                ? null
                : BigDecimal.valueOf(value).setScale(4, RoundingMode.HALF_UP).stripTrailingZeros();
    }

    /** @param about members that come before {@code rows} in JSON */
    void print(Caller caller, ReportFormat format, Map<String, String> about, Consumer<Consumer<T>> rows) {
        if (format == ReportFormat.CSV) {
            caller.print(columns.stream().map(column -> csv(column.name())).collect(Collectors.joining(",", "", "\n")));
            rows.accept(row -> caller.print(columns.stream()
                    .map(column -> csv(column.value().apply(row)))
                    .collect(Collectors.joining(",", "", "\n"))));
            return;
        }
        caller.print("{");
        about.forEach((name, text) -> caller.print(json(name) + ": " + json(text) + ", "));
        caller.print("\"rows\": [");
        var any = new AtomicBoolean();
        rows.accept(row -> caller.print(columns.stream()
                .map(column -> json(column.name()) + ": " + json(column.value().apply(row)))
                .collect(Collectors.joining(", ", any.getAndSet(true) ? ",\n  {" : "\n  {", "}"))));
        caller.print(any.get() ? "\n]}\n" : "]}\n");
    }

    /** An apostrophe keeps a spreadsheet from running text as a formula. */
    static String csv(@Nullable Object value) {
        if (!(value instanceof String text)) {
            return value == null ? "" : plain(value);
        }
        String shown = OsText.printable(text);
        String inert = FORMULA.matcher(shown).lookingAt() ? "'" + shown : shown;
        return NEEDS_QUOTES.matcher(inert).find() ? '"' + inert.replace("\"", "\"\"") + '"' : inert;
    }

    private static String json(@Nullable Object value) {
        if (!(value instanceof String text)) {
            return value == null ? "null" : plain(value);
        }

        var quoted = new StringBuilder("\"");
        JsonStringEncoder.getInstance().quoteAsString(JsonText.of(text), quoted);
        return quoted.append('"').toString();
    }

    private static String plain(Object number) {
        return number instanceof BigDecimal decimal ? decimal.toPlainString() : number.toString();
    }
}
