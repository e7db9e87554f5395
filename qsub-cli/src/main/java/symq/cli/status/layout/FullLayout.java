package symq.cli.status.layout;

import symq.model.text.OsText;

/** {@code qstat -f} as text. */
final class FullLayout {
    private static final int WIDTH = 79;
    private static final int TAB_WIDTH = 8;

    private FullLayout() {}

    static void print(Page page, String heading, Attributes attributes, boolean wrap) {
        page.add(heading).endLine();
        attributes.forEach((name, value) -> {
            String lead = "    " + name + " = ";
            String text = OsText.printable(value.text());
            page.add(lead)
                    .add(wrap ? wrapped(text, WIDTH - lead.length()) : text)
                    .endLine();
        });
        page.endLine();
    }

    /** Taking out each newline and the tab after it gives the value back. */
    private static String wrapped(String value, int firstRoom) {
        var text = new StringBuilder();
        int start = 0;
        for (int room = firstRoom; value.length() - start > room; room = WIDTH - TAB_WIDTH) {
            int end = breakAt(value, start, start + room);
            text.append(value, start, end).append("\n\t");
            start = end;
        }
        return text.append(value, start, value.length()).toString();
    }

    /** After a comma, or else mid-word, since some readers strip the blanks from each line. */
    private static int breakAt(String value, int start, int limit) {
        int midWord = -1;
        for (int end = limit; end > start; end--) {
            char before = value.charAt(end - 1);
            if (before == ' ' || value.charAt(end) == ' ' || Character.isHighSurrogate(before)) {
                continue;
            }
            if (before == ',') {
                return end;
            }
            midWord = Math.max(midWord, end);
        }
        if (midWord > 0) {
            return midWord;
        }
        return Character.isHighSurrogate(value.charAt(limit - 1)) ? limit - 1 : limit;
    }
}
