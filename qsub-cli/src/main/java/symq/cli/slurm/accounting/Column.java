package symq.cli.slurm.accounting;

import symq.model.text.OsText;

/**
 * One column of a table.
 *
 * @param name by which it is asked for
 * @param width below 0 if it is aligned left
 */
record Column(String name, String heading, int width, Overflow overflow) {
    /** What becomes of a value that is too wide. */
    enum Overflow {
        /** It is cut, and ends in a plus. */
        MARKED,
        CUT,
        /** It pushes the line along, since a part of a number would be another number. */
        KEPT
    }

    Column withWidth(int other) {
        return new Column(name, heading, other, overflow);
    }

    String headingCell() {
        return fitted(heading, Overflow.CUT);
    }

    String rule() {
        return "-".repeat(Math.abs(width));
    }

    String cell(String value) {
        return fitted(OsText.printable(value), overflow);
    }

    private String fitted(String text, Overflow ifLong) {
        int room = Math.abs(width);
        int length = text.codePointCount(0, text.length());
        if (length <= room) {
            return width < 0 ? text + " ".repeat(room - length) : " ".repeat(room - length) + text;
        }
        return switch (ifLong) {
            case MARKED -> room == 0 ? "" : text.substring(0, text.offsetByCodePoints(0, room - 1)) + "+";
            case CUT -> text.substring(0, text.offsetByCodePoints(0, room));
            case KEPT -> text;
        };
    }
}
