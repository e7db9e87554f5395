package symq.qmgr.top;

import java.io.IOError;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jline.terminal.Terminal;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.model.request.Request;
import symq.qmgr.terminal.Capabilities;
import symq.qmgr.terminal.Terminals;

/** Runs the map. Both entry points throw {@code SpoolException} if the spool cannot be read at the start. */
public final class Top {
    private static final Duration TICK = Duration.ofMillis(250);
    private static final Duration NOTE_LASTS = Duration.ofSeconds(5);
    private static final int TERMINAL_COLUMNS = 80;
    private static final int PIPE_COLUMNS = 132;

    private Top() {}

    /** Returns when the user leaves, with the terminal as it was. A terminal without a screen gets one frame. */
    public static void run(Terminal terminal, Caller caller, Cluster cluster) {
        if (!Terminals.hasScreen(caller)) {
            print(caller, cluster);
            return;
        }
        var updater = new SceneUpdater(caller, cluster);
        try (var screen = new FullScreen(terminal, Capabilities.of(caller))) {
            follow(screen, updater, cluster);
        } catch (IOException | IOError hungUp) {
            // The terminal has gone, and the user with it.
        }
    }

    /** Prints one frame with every job, as wide as {@code COLUMNS} says. */
    public static void print(Caller caller, Cluster cluster) {
        int columns = caller.variable("COLUMNS")
                .filter(text -> text.matches("[0-9]{1,4}"))
                .map(text -> Math.max(40, Integer.parseInt(text)))
                .orElse(caller.isTerminal(Caller.Channel.STDOUT) ? TERMINAL_COLUMNS : PIPE_COLUMNS);
        Capabilities capabilities = Capabilities.of(caller);
        for (Line line : Screen.printed(
                new SceneUpdater(caller, cluster).scene(), new Canvas(columns, 0, capabilities), cluster.now())) {
            caller.print((capabilities.colour() ? line.ansi() : line.text()) + "\n");
        }
        caller.flush();
    }

    private static void follow(FullScreen terminal, SceneUpdater updater, Cluster cluster) throws IOException {
        View view = View.START;
        Instant noted = cluster.now();
        while (true) {
            Instant now = cluster.now();
            Canvas canvas = terminal.canvas();
            // A note gives way to the list of keys, or to word that the spool cannot be read.
            boolean noteIsFresh = !view.note().isEmpty() && now.isBefore(noted.plus(NOTE_LASTS));
            Screen screen =
                    Screen.draw(updater.scene(), noteIsFresh ? view : view.noting(updater.trouble()), canvas, now);
            terminal.show(screen.lines(), canvas);
            if (!screen.view().note().equals(view.note())) {
                noted = now;
            }
            view = screen.view();
            String key = awaitKey(terminal, updater, cluster, now).orElse("");
            switch (key) {
                case "" -> {}
                case "\032" -> terminal.suspend();
                case "\f" -> terminal.forget();
                default -> {
                    switch (Keys.press(key, screen)) {
                        case Keys.Quit _ -> {
                            return;
                        }
                        case Keys.Show(View next) -> view = next;
                        case Keys.Ask(Request request, View next) ->
                            view = updater.ask(request).map(next::noting).orElse(next);
                    }
                    noted = cluster.now();
                    var _ = updater.refresh();
                }
            }
        }
    }

    /** Empty once the frame drawn at that instant is out of date. */
    private static Optional<String> awaitKey(FullScreen terminal, SceneUpdater updater, Cluster cluster, Instant drawn)
            throws IOException {
        Optional<String> key;
        do {
            key = terminal.key(TICK);
        } while (key.isEmpty()
                && !updater.refresh()
                && !terminal.needsDrawing()
                && cluster.now().getEpochSecond() == drawn.getEpochSecond());
        return key;
    }
}
