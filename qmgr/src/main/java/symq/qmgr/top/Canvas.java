package symq.qmgr.top;

import java.util.List;
import symq.qmgr.terminal.Capabilities;

/** The size of the screen, and what it can show. */
record Canvas(int columns, int rows, Capabilities capabilities) {
    Line line() {
        return new Line(capabilities, columns);
    }

    List<String> wrap(String text, int width) {
        return Glyphs.wrap(Glyphs.plain(text, capabilities.unicode()), width);
    }
}
