package symq.cli.slurm.show;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import symq.cli.status.layout.Page;
import symq.model.text.OsText;

/** One record of {@code scontrol show}: lines of {@code Key=value}, or all of them on one. */
final class Entry {
    private final List<String> lines = new ArrayList<>();

    /** Adds a line. Each {@code %s} takes a value. */
    @SuppressWarnings("AnnotateFormatMethod")
    Entry line(String format, Object... values) {
        lines.add(OsText.printable(String.format(Locale.ROOT, format, values)));
        return this;
    }

    Entry lineIf(String key, String value) {
        return value.isEmpty() ? this : line("%s=%s", key, value);
    }

    void print(Page page, boolean oneLine) {
        page.add(String.join(oneLine ? " " : "\n   ", lines)).endLine();
        if (!oneLine) {
            page.endLine();
        }
    }
}
