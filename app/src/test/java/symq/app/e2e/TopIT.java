package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code symq top} in a real terminal. */
class TopIT {
    @RegisterExtension
    final Lab lab = new Lab();

    private final Tmux tmux = new Tmux(lab);

    @BeforeEach
    void openTerminal() {
        lab.init("name = 'lab'\n[[field]]\nname = 'a'\nhost = 'alpha'\nprocessors = 1\n");
        tmux.open(80, 24, "env 'PS1=ready>' bash --norc --noprofile");
        tmux.awaitText("ready>");
    }

    @Test
    void followsAJobAndActsOnKeys() {
        lab.ok("""
                symq start
                for name in one two three; do
                  echo "until [ -e $HOME/$name.go ]; do sleep 0.1; done" | qsub -N $name
                done""");
        tmux.keys("'symq top' Enter");
        tmux.awaitMatch("(?s)alpha/a +A.*1 R one.*2 Q two .* the processors are busy.*3 Q three");
        assertThat(tmux.run("capture-pane -p -e")).contains("48;5;75m");

        tmux.keys("End h");
        tmux.awaitMatch("3 H three");
        assertThat(lab.job("3.lab").path("Hold_Types").asString()).isEqualTo("u");
        lab.write("one.go", "");
        tmux.awaitMatch("(?s)alpha/a +B.*2 R two");

        tmux.resize(120, 30);
        tmux.awaitMatch("(?s)^[^\n]{111}\\d\\d:\\d\\d:\\d\\d\n.*QUEUE");
        assertThat(tmux.screen().lines()).hasSize(30);

        tmux.keys("d");
        tmux.awaitMatch("delete job 3\\? y/n");
        tmux.keys("y");
        lab.awaitState("3.lab", "F");
        lab.write("two.go", "");
        tmux.awaitMatch("(?s)alpha/a +·.*no jobs");
    }

    @Test
    void leavesTheTerminalAsItWasHoweverItEnds() {
        tmux.keys("'stty -g >before' Enter");
        tmux.awaitMatch("before\nready>$");
        assertSaneAfter(() -> tmux.keys("q"), "symq top", 0);
        assertSaneAfter(() -> tmux.keys("C-c"), "symq top", 0);
        assertSaneAfter(() -> tmux.keys("C-z"), "symq top", 148);
        assertSaneAfter(() -> tmux.keys("q"), "fg", 0);
        assertSaneAfter(() -> lab.kill(terminalJvm().pid()), "symq top", 137);
        assertSaneAfter(() -> terminalJvm().parent().orElseThrow().destroy(), "symq top", 143);

        assertThat(lab.ok("symq top")).contains("alpha/a  !  down").doesNotContain("\033");
    }

    private void assertSaneAfter(Runnable ending, String command, int status) {
        lab.ok("rm -f after");
        tmux.keys("'" + command + "; echo status $?; stty -g >after' Enter");
        tmux.awaitMatch("\\? help");
        ending.run();
        lab.awaitLines("after", 1);
        tmux.awaitMatch("status " + status + "\nready>$");
        assertThat(lab.lines("after")).isEqualTo(lab.lines("before"));
        assertThat(tmux.run("display -p '#{alternate_on} #{cursor_flag} #{wrap_flag}'"))
                .isEqualTo("0 1 1");
    }

    private ProcessHandle terminalJvm() {
        return lab.processes().stream()
                .filter(process -> Lab.procText(process.pid(), "cmdline").contains("-Dsymq.terminal=true"))
                .findFirst()
                .orElseThrow();
    }
}
