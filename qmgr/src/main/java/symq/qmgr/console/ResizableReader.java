package symq.qmgr.console;

import java.util.HashMap;
import org.jline.reader.impl.LineReaderImpl;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.utils.AttributedString;
import org.jline.utils.InfoCmp.Capability;

/** After a resize JLine draws the line again from the cursor's row, which would leave a wrapped line's upper rows behind. */
final class ResizableReader extends LineReaderImpl {
    ResizableReader(Terminal terminal) {
        super(terminal, "qmgr", new HashMap<>());
    }

    @Override
    protected synchronized void handleSignal(Terminal.Signal signal) {
        Size now = terminal.getBufferSize();
        if (signal == Terminal.Signal.WINCH && now.getColumns() > 0 && !now.equals(size)) {
            eraseLine(now.getColumns());
        }
        super.handleSignal(signal);
    }

    /** Nearly all terminals have by now wrapped the line anew, and none says whether it has. */
    private void eraseLine(int columns) {
        int before = prompt.columnLength() + new AttributedString(buf.upToCursor()).columnLength();
        // After a last character that fills its row, the cursor stays in that row.
        int rowsAbove = (buf.cursor() == buf.length() ? before - 1 : before) / columns;
        for (int row = 0; row < rowsAbove; row++) {
            terminal.puts(Capability.cursor_up);
        }
        terminal.puts(Capability.carriage_return);
        terminal.puts(Capability.clr_eos);
    }
}
