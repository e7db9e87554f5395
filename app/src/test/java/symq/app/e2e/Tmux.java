package symq.app.e2e;

import java.util.function.Predicate;
import java.util.regex.Pattern;

/** A real terminal on a tmux server of the lab's own, which the lab ends. */
record Tmux(Lab lab) {
    /** @param command shell words */
    void open(int columns, int rows, String command) {
        lab.need("command -v tmux", "tmux is not installed");
        // Not the user's own shell: dash would die of a Ctrl-C that was meant for its command.
        lab.write(
                "tmux.conf",
                "set -g status off\nset -g default-terminal screen-256color\nset -g default-shell /bin/bash\n");
        run("-u -f tmux.conf new-session -d -x " + columns + " -y " + rows + " " + command);
    }

    String run(String arguments) {
        return lab.ok("tmux -S \"$HOME/tmux.socket\" " + arguments);
    }

    /** @param keys shell words, each text or the name of a key */
    void keys(String keys) {
        run("send-keys " + keys);
    }

    void resize(int columns, int rows) {
        run("resize-window -x " + columns + " -y " + rows);
    }

    /** Without the blank rows at its end. */
    String screen() {
        return run("capture-pane -p");
    }

    void awaitText(String text) {
        await(text, screen -> screen.contains(text));
    }

    void awaitMatch(String regex) {
        await(regex, Pattern.compile(regex).asPredicate());
    }

    void await(String what, Predicate<String> shown) {
        try {
            Lab.await(() -> shown.test(screen()));
        } catch (org.awaitility.core.ConditionTimeoutException late) {
            throw new AssertionError("waited for " + what + ", and the screen shows:\n" + screen(), late);
        }
    }
}
