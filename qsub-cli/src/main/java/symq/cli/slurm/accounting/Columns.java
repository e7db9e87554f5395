package symq.cli.slurm.accounting;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import symq.cli.command.Failure;
import symq.model.text.Names;

/** The columns that a command has, and the reading of a format such as {@code jobid,state%-20}. */
final class Columns {
    private static final int MOST_WIDTH = 10_000;
    private static final int MOST_COLUMNS = 1000;

    private static final int NAMES_PER_LINE = 4;
    private static final Pattern DECLARED = Pattern.compile("(\\w+)(?:=([\\w+]+))?%(-?\\d+)([#@]?)");
    private static final Pattern WIDTH = Pattern.compile("\\s*([+-]?\\d+).*", Pattern.DOTALL);

    private final List<Column> all;

    private Columns(List<Column> all) {
        this.all = all;
    }

    /**
     * Each word is {@code Name%WIDTH}, or {@code Name=Heading%WIDTH} with a plus for a blank in the heading. A number or
     * a length of time ends in {@code #}, and an instant in {@code @}. An abbreviation means the first that it fits.
     */
    static Columns declared(String words) {
        return new Columns(
                Stream.of(words.strip().split("\\s+", -1)).map(Columns::column).toList());
    }

    Columns followedBy(Columns more) {
        return new Columns(Stream.concat(all.stream(), more.all.stream()).toList());
    }

    List<String> names() {
        return all.stream().map(Column::name).toList();
    }

    /** For {@code --helpformat}. */
    String listing(int width) {
        var text = new StringBuilder();
        for (int at = 0; at < all.size(); at++) {
            String name = all.get(at).name();
            text.append(name).repeat(' ', Math.max(0, width - name.length()));
            text.append(at % NAMES_PER_LINE == NAMES_PER_LINE - 1 || at == all.size() - 1 ? '\n' : ' ');
        }
        return text.toString();
    }

    /** @param items each a name, perhaps with a width */
    List<Column> chosen(List<String> items, Function<String, RuntimeException> ifUnknown) {
        if (items.size() > MOST_COLUMNS) {
            throw new Failure(Failure.GENERAL, "a format may have " + MOST_COLUMNS + " fields at most");
        }
        var chosen = new ArrayList<Column>();
        for (String item : items) {
            String[] parts = item.split("%", 2);
            Column column = named(parts[0]).orElseThrow(() -> ifUnknown.apply(parts[0]));
            chosen.add(parts.length == 1 ? column : column.withWidth(width(parts[1])));
        }
        return chosen;
    }

    static Failure unknown(String name) {
        return new Failure(
                Failure.GENERAL,
                "Invalid field requested: \"%s\"; --helpformat lists the fields".formatted(Names.brief(name)));
    }

    private Optional<Column> named(String name) {
        return all.stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .findFirst()
                .or(() -> all.stream()
                        .filter(column -> Lists.abbreviates(name, column.name()))
                        .findFirst());
    }

    /** As {@code atoi} reads it. */
    private static int width(String text) {
        Matcher number = WIDTH.matcher(text);
        if (!number.matches()) {
            return 0;
        }
        if (number.group(1).length() > 9 || Math.abs(Integer.parseInt(number.group(1))) > MOST_WIDTH) {
            throw new Failure(Failure.GENERAL, "a field may be " + MOST_WIDTH + " characters wide at most");
        }
        return Integer.parseInt(number.group(1));
    }

    private static Column column(String word) {
        Matcher parts = DECLARED.matcher(word);
        if (!parts.matches()) {
            throw new IllegalArgumentException("not a column: " + word);
        }
        Column.Overflow overflow = switch (parts.group(4)) {
            case "#" -> Column.Overflow.KEPT;
            case "@" -> Column.Overflow.CUT;
            default -> Column.Overflow.MARKED;
        };
        String heading =
                parts.group(2) == null ? parts.group(1) : parts.group(2).replace('+', ' ');
        return new Column(parts.group(1), heading, Integer.parseInt(parts.group(3)), overflow);
    }
}
