package symq.qmgr.top;

import java.util.List;
import symq.qmgr.terminal.Capabilities;

/**
 * How a piece of text is set, as ANSI parameters for each kind of terminal. Bold and reverse are not colours, so they
 * survive {@code NO_COLOR}.
 */
record Style(String none, String eight, String many) {
    static final Style PLAIN = same("");
    static final Style BOLD = same("1");
    static final Style BAR = same("7");
    static final Style FAINT = new Style("", "2", "38;5;244");
    static final Style BAD = new Style("1", "1;31", "1;31");
    static final Style WARNING = new Style("", "33", "33");
    static final Style RESERVED = new Style("", "36", "36");

    /** Light enough for black text. Neighbours differ in hue, since jobs that start together sit together. */
    private static final List<Integer> PALETTE = List.of(75, 214, 114, 176, 185, 80, 210, 147, 149, 218, 180);

    private static final List<Integer> BASIC = List.of(6, 3, 2, 5, 7);

    /** The background of a job's processors. */
    static Style fill(int ink) {
        return new Style(
                "", "30;4" + BASIC.get(ink % BASIC.size()), "38;5;16;48;5;" + PALETTE.get(ink % PALETTE.size()));
    }

    /** The same colour, for the text. */
    static Style tint(int ink) {
        return new Style("", "3" + BASIC.get(ink % BASIC.size()), "38;5;" + PALETTE.get(ink % PALETTE.size()));
    }

    /** For the selected job's processors. */
    Style marked() {
        return new Style("7", eight + ";1;4", many + ";1;4");
    }

    String parameters(Capabilities capabilities) {
        return switch (capabilities.colours()) {
            case NONE -> none;
            case EIGHT -> eight;
            case MANY -> many;
        };
    }

    private static Style same(String parameters) {
        return new Style(parameters, parameters, parameters);
    }
}
