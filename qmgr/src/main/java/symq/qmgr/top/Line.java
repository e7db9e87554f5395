package symq.qmgr.top;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import symq.qmgr.terminal.Capabilities;

/** One row of the screen. Whatever is added is made plain and cut at the edge, so no text can escape its row. */
final class Line {
    private record Span(StringBuilder text, Style style) {}

    private final Capabilities capabilities;
    private final int limit;
    private final List<Span> spans = new ArrayList<>();
    private int width;

    Line(Capabilities capabilities, int limit) {
        this.capabilities = capabilities;
        this.limit = limit;
    }

    Line add(String text) {
        return add(text, Style.PLAIN);
    }

    Line add(String text, Style style) {
        return put(cut(text, room()), style);
    }

    /** Text in exactly so many columns, aligned left. */
    Line cell(String text, int columns, Style style) {
        int end = width + columns;
        return put(cut(text, Math.min(columns, room())), style).padTo(end, style);
    }

    Line right(String text, int columns, Style style) {
        String shown = cut(text, columns);
        return padTo(width + columns - Glyphs.width(shown), style).add(shown, style);
    }

    Line padTo(int column, Style style) {
        return put(" ".repeat(Math.max(0, Math.min(column, limit) - width)), style);
    }

    int width() {
        return width;
    }

    int room() {
        return limit - width;
    }

    String text() {
        return spans.stream().map(Span::text).collect(Collectors.joining()).stripTrailing();
    }

    String ansi() {
        var all = new StringBuilder();
        for (Span span : spans) {
            String parameters = span.style().parameters(capabilities);
            all.append(parameters.isEmpty() ? span.text() : "\033[" + parameters + "m" + span.text() + "\033[m");
        }
        return all.toString();
    }

    private String cut(String text, int columns) {
        String plain = Glyphs.plain(text, capabilities.unicode());
        if (Glyphs.width(plain) <= columns) {
            return plain;
        }
        return columns <= 0 ? "" : Glyphs.head(plain, columns - 1) + (capabilities.unicode() ? "…" : "*");
    }

    private Line put(String plain, Style style) {
        if (spans.isEmpty() || !spans.getLast().style().equals(style)) {
            spans.add(new Span(new StringBuilder(), style));
        }
        spans.getLast().text().append(plain);
        width += Glyphs.width(plain);
        return this;
    }
}
