package symq.qmgr.top;

import java.util.List;
import symq.qmgr.terminal.Look;

/** The size of the screen, and what it can show. */
record Canvas(int columns, int rows, Look look) {
    Line line() {
        return new Line(look, columns);
    }

    List<String> wrap(String text, int width) {
        return Glyphs.wrap(Glyphs.plain(text, look.unicode()), width);
    }
}
