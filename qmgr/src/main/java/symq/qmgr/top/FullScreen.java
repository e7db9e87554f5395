package symq.qmgr.top;

import java.io.EOFException;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.jline.terminal.Attributes;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.utils.NonBlockingReader;
import org.jline.utils.Signals;
import org.jspecify.annotations.Nullable;
import symq.qmgr.terminal.Capabilities;
import symq.qmgr.terminal.Terminals;

/**
 * A terminal in raw mode, on its alternate screen. Rows are sent whole and placed one by one, with wrapping off, so a
 * character whose width the terminal sees differently spoils no other row.
 */
final class FullScreen implements AutoCloseable {
    /** {@code native/client/terminal.c} undoes the same, should this JVM be killed. */
    private static final String ENTER = "\033[?1049h\033[?25l\033[?7l";

    private static final String LEAVE = "\033[m\033[?7h\033[?25h\033[?1049l";

    /** How long the rest of a key's sequence may lag behind its Esc. */
    private static final int SEQUENCE_MILLIS = 100;

    private static final int LONGEST_SEQUENCE = 32;

    private static final Map<String, Integer> FATAL_SIGNALS = Map.of("HUP", 1, "INT", 2, "TERM", 15);

    private final Terminal terminal;
    private final Capabilities capabilities;
    private final Attributes before;
    private final Terminal.SignalHandler onContinue;
    private final Map<String, Object> formerHandlers = new HashMap<>();
    private final ReentrantLock drawing = new ReentrantLock();
    private volatile boolean disturbed = true;
    private boolean entered;
    private List<String> shown = List.of();
    private @Nullable Canvas shownOn;

    FullScreen(Terminal terminal, Capabilities capabilities) {
        this.terminal = terminal;
        this.capabilities = capabilities;
        before = terminal.getAttributes();
        onContinue = terminal.handle(Terminal.Signal.CONT, _ -> disturbed = true);
        // A shutdown hook would race with JLine's, which closes the terminal.
        FATAL_SIGNALS.forEach((name, number) -> formerHandlers.put(name, Signals.register(name, () -> die(number))));
    }

    Canvas canvas() {
        Size size = terminal.getSize();
        return size.getColumns() > 0 && size.getRows() > 0
                ? new Canvas(size.getColumns(), size.getRows(), capabilities)
                : new Canvas(80, 24, capabilities);
    }

    boolean needsDrawing() {
        return disturbed || !canvas().equals(shownOn);
    }

    void forget() {
        shownOn = null;
    }

    /** Sends the rows that have changed. */
    void show(List<Line> lines, Canvas canvas) {
        exclusively(() -> paint(lines, canvas));
    }

    private void paint(List<Line> lines, Canvas canvas) {
        var out = new StringBuilder();
        if (disturbed) {
            disturbed = false;
            enterRawMode();
            entered = true;
            out.append(ENTER);
            forget();
        }
        if (!canvas.equals(shownOn)) {
            out.append("\033[H\033[2J");
            shown = List.of();
            shownOn = canvas;
        }
        List<String> rows = lines.stream()
                .map(line -> line.ansi() + (line.room() > 0 ? "\033[K" : ""))
                .toList();
        for (int row = 0; row < rows.size(); row++) {
            if (row >= shown.size() || !rows.get(row).equals(shown.get(row))) {
                out.append("\033[").append(row + 1).append(";1H").append(rows.get(row));
            }
        }
        shown = rows;
        send(out.toString());
    }

    /** Empty if none comes in time. */
    Optional<String> key(Duration patience) throws IOException {
        NonBlockingReader reader = terminal.reader();
        int first = reader.read(patience.toMillis());
        if (first == NonBlockingReader.READ_EXPIRED) {
            return Optional.empty();
        }
        if (first < 0) {
            throw new EOFException();
        }
        if (first == '\033') {
            int second = reader.peek(SEQUENCE_MILLIS);
            return Optional.of(second == '[' || second == 'O' ? sequence(reader) : Keys.ESCAPE);
        }
        String key = String.valueOf((char) first);
        return Optional.of(Character.isHighSurrogate((char) first) ? key + (char) reader.read(SEQUENCE_MILLIS) : key);
    }

    /** Reads a sequence to its end even if it is unknown, or its letters would pass for commands. */
    private static String sequence(NonBlockingReader reader) throws IOException {
        var _ = reader.read();
        var body = new StringBuilder();
        int next;
        do {
            next = reader.read(SEQUENCE_MILLIS);
            body.append((char) next);
        } while (next >= ' ' && (next < '@' || next == '[') && body.length() < LONGEST_SEQUENCE);
        return switch (body.toString()) {
            case "A" -> Keys.UP;
            case "B" -> Keys.DOWN;
            case "5~" -> Keys.PAGE_UP;
            case "6~" -> Keys.PAGE_DOWN;
            case "H", "1~", "7~" -> Keys.HOME;
            case "F", "4~", "8~" -> Keys.END;
            default -> Keys.UNKNOWN;
        };
    }

    void suspend() {
        exclusively(this::leave);
        Terminals.suspend();
    }

    @Override
    public void close() {
        exclusively(this::leave);
        formerHandlers.forEach(Signals::unregister);
        terminal.handle(Terminal.Signal.CONT, onContinue);
    }

    /** Exits with the lock held, so that nothing more is drawn. */
    private void die(int signal) {
        exclusively(() -> {
            try {
                leave();
            } finally {
                System.exit(128 + signal);
            }
        });
    }

    private void exclusively(Runnable work) {
        drawing.lock();
        try {
            work.run();
        } finally {
            drawing.unlock();
        }
    }

    /** Ctrl-C and Ctrl-Z come as keys, so that the screen is put back before they take effect. */
    private void enterRawMode() {
        var raw = new Attributes(before);
        raw.setLocalFlags(
                EnumSet.of(
                        Attributes.LocalFlag.ICANON,
                        Attributes.LocalFlag.ECHO,
                        Attributes.LocalFlag.IEXTEN,
                        Attributes.LocalFlag.ISIG),
                false);
        raw.setInputFlags(EnumSet.of(Attributes.InputFlag.IXON, Attributes.InputFlag.ICRNL), false);
        raw.setControlChar(Attributes.ControlChar.VMIN, 1);
        raw.setControlChar(Attributes.ControlChar.VTIME, 0);
        terminal.setAttributes(raw);
    }

    private void leave() {
        if (entered) {
            entered = false;
            send(LEAVE);
        }
        terminal.setAttributes(before);
        disturbed = true;
    }

    private void send(String text) {
        terminal.writer().print(text);
        terminal.flush();
    }
}
