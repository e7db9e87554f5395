package symq.runfile;

import java.util.Arrays;

/** Characters picked out of a file, without continuations and comments, that still know where they stood. */
final class LogicalLine {
    private final SourceText source;
    private final StringBuilder text = new StringBuilder();
    private int[] offsets = new int[16];

    LogicalLine(SourceText source) {
        this.source = source;
    }

    void add(char character, int offset) {
        if (text.length() == offsets.length) {
            offsets = Arrays.copyOf(offsets, 2 * offsets.length);
        }
        offsets[text.length()] = offset;
        text.append(character);
    }

    /** Every kind of blank becomes a space. */
    void addRange(int from, int end) {
        for (int at = from; at < end; at = source.text().offsetByCodePoints(at, 1)) {
            int point = source.text().codePointAt(at);
            for (char unit : Character.toChars(SourceText.isBlank(point) ? ' ' : point)) {
                add(unit, at);
            }
        }
    }

    String text() {
        return text.toString();
    }

    SourceException fault(int index, String problem) {
        return source.fault(index < text.length() ? offsets[index] : offsets[text.length() - 1] + 1, problem);
    }
}
