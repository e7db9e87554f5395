package symq.cli.usage;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.cli.Caller;
import symq.model.text.OsText;

/** A table for people: names to the left, figures to the right. */
final class Grid {
    private final int names;
    private final List<List<String>> rows = new ArrayList<>();

    /** @param names how many of the first columns hold names */
    Grid(int names) {
        this.names = names;
    }

    static String decimal(double value) {
        return BigDecimal.valueOf(value).setScale(2, RoundingMode.HALF_UP).toPlainString();
    }

    static String percent(@Nullable Double fraction) {
        return fraction == null ? "--" : Math.round(100 * fraction) + "%";
    }

    void add(List<String> first, List<String> rest) {
        rows.add(Stream.concat(first.stream(), rest.stream())
                .map(cell -> cell.isEmpty() ? "--" : OsText.printable(cell))
                .toList());
    }

    void print(Caller caller) {
        int[] widths = new int[rows.getFirst().size()];
        Arrays.setAll(
                widths,
                column -> rows.stream()
                        .mapToInt(row -> width(row.get(column)))
                        .max()
                        .orElseThrow());
        for (List<String> row : rows) {
            var line = new StringJoiner("  ", "", "\n");
            for (int column = 0; column < widths.length; column++) {
                String gap = " ".repeat(widths[column] - width(row.get(column)));
                line.add(column < names ? row.get(column) + gap : gap + row.get(column));
            }
            caller.print(line.toString());
        }
    }

    private static int width(String cell) {
        return cell.codePointCount(0, cell.length());
    }
}
