package symq.cli.waiting;

import java.time.Duration;
import symq.cli.Caller;
import symq.model.text.OsText;
import symq.model.text.Times;

/** One line on stderr, redrawn in place. It is plain ASCII within 80 columns, so any terminal can show it. */
final class ProgressBar {
    private static final int COLUMNS = 79;
    private static final int LONGEST_BAR = 24;

    private final Caller caller;
    private final boolean shown;
    private String drawn = "";

    ProgressBar(Caller caller, boolean shown) {
        this.caller = caller;
        this.shown = shown;
    }

    void draw(AwaitedJobs.Count count, Duration waited) {
        String words = "] " + count.ended() + "/" + count.all() + " ended"
                + (count.failed() == 0 ? "" : ", " + count.failed() + " failed")
                + ", " + count.running() + " running, " + Times.format(waited.isNegative() ? Duration.ZERO : waited);
        int room = Math.clamp(COLUMNS - 1L - words.length(), 0, LONGEST_BAR);
        int full = (int) (room * count.ended() / Math.max(1, count.all()));
        replaceWith("[" + "#".repeat(full) + ".".repeat(room - full) + words, "");
    }

    void erase() {
        replaceWith("", "\r");
    }

    private void replaceWith(String line, String after) {
        if (shown && !line.equals(drawn)) {
            String rubOut = " ".repeat(Math.max(0, drawn.length() - line.length()));
            caller.write(Caller.Channel.STDERR, OsText.encode("\r" + line + rubOut + after));
            drawn = line;
        }
    }
}
