package symq.cli.slurm.accounting;

import java.util.List;
import java.util.function.Function;
import symq.cli.Caller;
import symq.cli.command.Arguments;
import symq.cli.slurm.command.SlurmSyntax;
import symq.cli.status.layout.Page;
import symq.model.text.OsText;

/** Prints rows, in columns or with a delimiter between the values. */
final class Table {
    private enum Form {
        ALIGNED,
        DELIMITER_AFTER_EACH,
        DELIMITER_BETWEEN
    }

    private final Page page;
    private final List<Column> columns;
    private final Form form;
    private final String delimiter;

    /** Begins with the heading, unless the options say otherwise. */
    Table(Caller caller, Arguments arguments, List<Column> columns) {
        this.columns = columns;
        page = new Page(caller);
        form = formOf(arguments);
        delimiter = arguments.value("--delimiter").orElse("|");
        if (!arguments.has("--noheader")) {
            line(form == Form.ALIGNED ? Column::headingCell : Column::heading);
            if (form == Form.ALIGNED) {
                line(Column::rule);
            }
        }
    }

    static void declareOptions(SlurmSyntax.Builder syntax) {
        syntax.flag("n:noheader", "print no heading")
                .flag("p:parsable", "put | after each value, and cut none")
                .flag("P:parsable2", "put | between the values, and cut none");
    }

    /** @param value by the name of a column */
    void add(Function<String, String> value) {
        line(column -> form == Form.ALIGNED
                ? column.cell(value.apply(column.name()))
                : OsText.printable(value.apply(column.name())));
    }

    /** Prints what has been added so far. */
    void send() {
        page.send();
    }

    private void line(Function<Column, String> cell) {
        for (int at = 0; at < columns.size(); at++) {
            page.add(cell.apply(columns.get(at)));
            if (form != Form.DELIMITER_BETWEEN || at < columns.size() - 1) {
                page.add(form == Form.ALIGNED ? " " : delimiter);
            }
        }
        page.endLine();
    }

    private static Form formOf(Arguments arguments) {
        Form last = Form.ALIGNED;
        for (Arguments.Option option : arguments.options()) {
            last = switch (option.name()) {
                case "--parsable" -> Form.DELIMITER_AFTER_EACH;
                case "--parsable2" -> Form.DELIMITER_BETWEEN;
                default -> last;
            };
        }
        return last;
    }
}
