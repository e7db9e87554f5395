package symq.qmgr.listing;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import symq.cli.Caller;
import symq.model.text.OsText;
import symq.qmgr.terminal.Capabilities;

/** Prints lines, blocks and tables. Text is made printable before any colour is added, so users' escape codes stay text. */
public final class Display {
    private static final String BOLD = "1";
    private static final Map<String, String> BY_WORD =
            Map.of("True", "32", "active", "32", "alive", "32", "False", "31", "silent", "31", "stopped", "33");

    private final Caller caller;
    private final boolean colour;

    public Display(Caller caller) {
        this.caller = caller;
        colour = Capabilities.of(caller).colour();
    }

    public void line(String text) {
        caller.print(OsText.printable(text) + "\n");
    }

    public void heading(String text) {
        caller.print(paint(BOLD, text) + "\n");
    }

    /** In PBS's layout. */
    void block(String title, Map<String, String> attributes) {
        heading(title);
        attributes.forEach((name, value) ->
                caller.print("    " + paint("36", name) + " = " + paint(BY_WORD.get(value), value) + "\n"));
        line("");
    }

    /** @param rows the first has the headings */
    public void table(List<List<String>> rows) {
        int[] widths = new int[rows.getFirst().size()];
        for (List<String> row : rows) {
            Arrays.setAll(
                    widths,
                    column -> Math.max(
                            widths[column], OsText.printable(row.get(column)).length()));
        }
        boolean headings = true;
        for (List<String> row : rows) {
            var text = new StringBuilder();
            for (int column = 0; column < widths.length; column++) {
                String cell = OsText.printable(row.get(column));
                text.append(paint(headings ? BOLD : BY_WORD.get(cell), cell))
                        .repeat(' ', widths[column] - cell.length() + 2);
            }
            caller.print(text.toString().stripTrailing() + "\n");
            headings = false;
        }
    }

    private String paint(@Nullable String code, String text) {
        String plain = OsText.printable(text);
        return colour && code != null ? "\033[" + code + "m" + plain + "\033[0m" : plain;
    }
}
