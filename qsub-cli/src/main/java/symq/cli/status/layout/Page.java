package symq.cli.status.layout;

import symq.cli.Caller;
import symq.model.text.OsText;

/** Output, gathered into writes of a useful size. */
public final class Page {
    private static final int WRITE_CHARS = 32 << 10;

    private final Caller caller;
    private final StringBuilder text = new StringBuilder();

    public Page(Caller caller) {
        this.caller = caller;
    }

    public Page add(String plain) {
        text.append(plain);
        return this;
    }

    public Page blanks(int count) {
        text.repeat(' ', count);
        sendIfFull();
        return this;
    }

    /** A cell aligned left, and a blank. */
    public Page left(String cell, int width) {
        String shown = fit(cell, width);
        text.append(shown).repeat(' ', width - length(shown) + 1);
        return this;
    }

    /** A cell aligned right, and a blank. */
    public Page right(String cell, int width) {
        String shown = fit(cell, width);
        text.repeat(' ', width - length(shown)).append(shown).append(' ');
        return this;
    }

    /** As {@link #right}, for a figure, which pushes the line along rather than be cut. */
    public Page whole(String figure, int width) {
        return right(figure, Math.max(width, figure.length()));
    }

    /** Ends a line of cells, without the blank after the last. */
    public void endRow() {
        text.setLength(text.length() - 1);
        endLine();
    }

    public void endLine() {
        text.append('\n');
        sendIfFull();
    }

    void sendIfFull() {
        if (text.length() >= WRITE_CHARS) {
            send();
        }
    }

    public void send() {
        if (!text.isEmpty()) {
            caller.print(text.toString());
            text.setLength(0);
        }
    }

    private static String fit(String cell, int width) {
        String shown = OsText.printable(cell);
        return length(shown) <= width ? shown : shown.substring(0, shown.offsetByCodePoints(0, width - 1)) + "*";
    }

    private static int length(String shown) {
        return shown.codePointCount(0, shown.length());
    }
}
