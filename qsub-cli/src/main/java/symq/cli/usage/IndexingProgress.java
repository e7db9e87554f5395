package symq.cli.usage;

import java.util.Locale;
import symq.accounting.Progress;
import symq.cli.Caller;
import symq.model.text.OsText;

/** Shows on a terminal's stderr how indexing goes, in one line that it erases afterwards. */
public final class IndexingProgress implements Progress {
    private static final long REDRAW_NANOS = 200_000_000;

    private final Caller caller;
    private long drawnAt = System.nanoTime();
    private int width;

    public IndexingProgress(Caller caller) {
        this.caller = caller;
    }

    @Override
    public void waiting() {
        draw("waiting for another command, which is indexing the ledger");
    }

    @Override
    public void indexed(long entries, long of) {
        // The usual few new entries come in one lot, and need no word.
        if (entries < of) {
            draw(String.format(Locale.ROOT, "indexing the ledger: %d%% of %,d entries", 100 * entries / of, of));
        }
    }

    @Override
    public void discarded(String reason) {
        caller.complain("making the index again from the ledger: " + reason);
        caller.flush();
    }

    @Override
    public void done() {
        if (width > 0) {
            send("\r" + " ".repeat(width) + "\r");
            width = 0;
        }
    }

    private void draw(String text) {
        long now = System.nanoTime();
        if (caller.isTerminal(Caller.Channel.STDERR) && (width == 0 || now - drawnAt >= REDRAW_NANOS)) {
            String line = caller.command() + ": " + text;
            width = Math.max(width, line.length());
            send("\r" + line + " ".repeat(width - line.length()));
            drawnAt = now;
        }
    }

    private void send(String text) {
        caller.write(Caller.Channel.STDERR, OsText.encode(text));
        caller.flush();
    }
}
