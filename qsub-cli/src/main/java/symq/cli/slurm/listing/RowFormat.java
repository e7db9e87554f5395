package symq.cli.slurm.listing;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import symq.cli.command.Digits;
import symq.cli.command.Failure;
import symq.cli.status.layout.Page;
import symq.model.text.Names;
import symq.model.text.OsText;

/**
 * The columns that {@code -o} or {@code -O} asks for. What the user typed between them is printed as it is, and control
 * characters in their values are made visible.
 */
public final class RowFormat<T> {
    private static final int WIDEST = 10_000;
    private static final String NAMED_WIDTH = "20";
    private static final Pattern SIZE = Pattern.compile("(\\.?)(\\d*)(.*)", Pattern.DOTALL);

    /** @param width 0 for as much as the value needs */
    private record Column<T>(Field<T> field, int width, boolean right, Overflow overflow, String suffix) {}

    private final Fields<T> fields;
    private final String prefix;
    private final List<Column<T>> columns = new ArrayList<>();

    private RowFormat(Fields<T> fields, String prefix) {
        this.fields = fields;
        this.prefix = prefix;
    }

    /**
     * Reads {@code %.18i %9P|%j}.
     *
     * @param unknown told of a letter that names no field; its item is printed as it was typed
     */
    public static <T> RowFormat<T> ofLetters(String text, Fields<T> fields, Consumer<String> unknown) {
        String[] items = text.split("%", -1);
        var format = new RowFormat<>(fields, items[0]);
        for (String item : List.of(items).subList(1, items.length)) {
            Matcher size = size(item);
            String rest = size.group(3);
            Optional<Field<T>> field = rest.isEmpty() ? Optional.empty() : fields.byLetter(rest.charAt(0));
            if (field.isPresent()) {
                format.add(field.get(), size, rest.substring(1));
            } else if (!item.isEmpty()) {
                unknown.accept(rest.isEmpty() ? "" : Character.toString(rest.codePointAt(0)));
                format.columns.add(
                        new Column<>(new Field<>("", _ -> "", (_, _) -> 0), 0, false, Overflow.CUT, "%" + item));
            }
        }
        return format;
    }

    /**
     * Reads {@code JobID:.18,Partition:9|,Name}.
     *
     * @param unknown told of a name that is no field's; its item is left out
     */
    public static <T> RowFormat<T> ofNames(String text, Fields<T> fields, Consumer<String> unknown) {
        var format = new RowFormat<>(fields, "");
        for (String item : Listing.items(text)) {
            String[] parts = item.split(":", 2);
            Matcher size = size(parts.length == 1 ? NAMED_WIDTH : parts[1]);
            fields.named(parts[0])
                    .ifPresentOrElse(
                            field -> format.add(field, size, size.group(3)),
                            () -> unknown.accept(Names.brief(parts[0])));
        }
        return format;
    }

    private static Matcher size(String text) {
        Matcher size = SIZE.matcher(text);
        if (!size.matches()) {
            throw new IllegalStateException("every text has a size, if an empty one");
        }
        return size;
    }

    private void add(Field<T> field, Matcher size, String suffix) {
        int width = Digits.between("0" + size.group(2), 0, WIDEST)
                .orElseThrow(() -> new Failure(
                        Failure.GENERAL,
                        "Invalid field width " + Names.brief(size.group(2)) + ": the limit is " + WIDEST));
        columns.add(new Column<>(field, width, !size.group(1).isEmpty(), fields.overflowOf(field), suffix));
    }

    public List<Field<T>> shown() {
        return columns.stream().map(Column::field).toList();
    }

    void printHeading(Page page) {
        print(page, Field::heading);
    }

    void printRow(Page page, T row) {
        print(page, field -> OsText.printable(field.text().apply(row)));
    }

    private void print(Page page, Function<Field<T>, String> cell) {
        page.add(prefix);
        for (Column<T> column : columns) {
            String text = cell.apply(column.field());
            int spare = column.width() == 0 ? 0 : column.width() - text.codePointCount(0, text.length());
            if (spare < 0) {
                page.add(column.overflow().fit(text, column.width(), column.right()));
            } else if (column.right()) {
                page.blanks(spare).add(text);
            } else {
                page.add(text).blanks(spare);
            }
            page.add(column.suffix());
        }
        page.endLine();
    }
}
