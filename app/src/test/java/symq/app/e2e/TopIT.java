package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.regex.Pattern;
import org.awaitility.core.ConditionTimeoutException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code symq top} in a real terminal. */
class TopIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @BeforeEach
    void openTerminal() {
        lab.need("command -v tmux", "tmux is not installed");
        lab.init("name = 'lab'\n[[field]]\nname = 'a'\nhost = 'alpha'\nprocessors = 1\n");
        lab.write("tmux.conf", "set -g status off\nset -g default-terminal screen-256color\n");
        tmux("-u -f tmux.conf new-session -d -x 80 -y 24 env 'PS1=ready>' bash --norc --noprofile");
        awaitScreen("ready>");
    }

    @Test
    void followsAJobAndActsOnKeys() {
        lab.ok("""
                symq start
                for name in one two three; do
                  echo "until [ -e $HOME/$name.go ]; do sleep 0.1; done" | qsub -N $name
                done""");
        keys("'symq top' Enter");
        awaitScreen("(?s)alpha/a +A.*1 R one.*2 Q two .* the processors are busy.*3 Q three");
        assertThat(tmux("capture-pane -p -e")).contains("48;5;75m");

        keys("End h");
        awaitScreen("3 H three");
        assertThat(lab.job("3.lab").path("Hold_Types").asString()).isEqualTo("u");
        lab.write("one.go", "");
        awaitScreen("(?s)alpha/a +B.*2 R two");

        tmux("resize-window -x 120 -y 30");
        awaitScreen("(?s)^[^\n]{111}\\d\\d:\\d\\d:\\d\\d\n.*QUEUE");
        assertThat(tmux("capture-pane -p").lines()).hasSize(30);

        keys("d");
        awaitScreen("delete job 3\\? y/n");
        keys("y");
        lab.awaitState("3.lab", "F");
        lab.write("two.go", "");
        awaitScreen("(?s)alpha/a +·.*no jobs");
    }

    @Test
    void leavesTheTerminalAsItWasHoweverItEnds() {
        keys("'stty -g >before; clear' Enter");
        lab.awaitLines("before", 1);
        assertSaneAfter(() -> keys("q"), "symq top", 0);
        assertSaneAfter(() -> keys("C-c"), "symq top", 0);
        assertSaneAfter(() -> keys("C-z"), "symq top", 148);
        assertSaneAfter(() -> keys("q"), "fg", 0);
        assertSaneAfter(() -> lab.kill(terminalJvm().pid()), "symq top", 137);
        assertSaneAfter(() -> terminalJvm().parent().orElseThrow().destroy(), "symq top", 143);

        assertThat(lab.ok("symq top")).contains("alpha/a  !  down").doesNotContain("\033");
    }

    private void assertSaneAfter(Runnable ending, String command, int status) {
        lab.ok("rm -f after");
        keys("'" + command + "; echo status $?; stty -g >after' Enter");
        awaitScreen("\\? help");
        ending.run();
        lab.awaitLines("after", 1);
        awaitScreen("status " + status + "\nready>$");
        assertThat(lab.lines("after")).isEqualTo(lab.lines("before"));
        assertThat(tmux("display -p '#{alternate_on} #{cursor_flag} #{wrap_flag}'"))
                .isEqualTo("0 1 1");
    }

    private ProcessHandle terminalJvm() {
        return lab.processes().stream()
                .filter(process -> Lab.procText(process.pid(), "cmdline").contains("-Dsymq.terminal=true"))
                .findFirst()
                .orElseThrow();
    }

    private String tmux(String arguments) {
        return lab.ok("tmux -S \"$HOME/tmux.socket\" " + arguments);
    }

    private void keys(String keys) {
        tmux("send-keys " + keys);
    }

    private void awaitScreen(String regex) {
        Pattern pattern = Pattern.compile(regex);
        try {
            Lab.await(() -> pattern.matcher(tmux("capture-pane -p")).find());
        } catch (ConditionTimeoutException _) {
            throw new AssertionError("no " + regex + " on the screen:\n" + tmux("capture-pane -p"));
        }
    }
}
