package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ConsoleIT {
    @RegisterExtension
    final Lab lab = new Lab();

    private final Tmux tmux = new Tmux(lab);

    @Test
    void scriptsAndFilesEditOneSite() {
        Lab.Result slip = lab.sh("qmgr -c 'craete queue q'; qmgr -c 'set queue workq enabeld = t'");
        assertThat(slip.status()).isEqualTo(1);
        assertThat(slip.err()).contains("did you mean create?", "did you mean enabled?");
        assertThat(lab.spool()).doesNotExist();

        lab.init("");
        lab.ok(
                "for i in 1 2 3 4 5 6; do qmgr -c 'set queue workq priority += 1' & all+=($!); done; for p in ${all[@]}; do wait $p; done");
        assertThat(lab.ok("qmgr -c 'l q workq priority'")).isEqualTo("Queue workq\n    Priority = 6");

        Lab.Result script =
                lab.sh("printf '\\xef\\xbb\\xbfcreate queue a\\r\\nset queue a nope = 1\\r\\nc q b\\r\\n' | qmgr");
        assertThat(script.status()).isEqualTo(1);
        assertThat(script.err()).startsWith("qmgr: line 2: symq has no queue attribute 'nope'");
        assertThat(lab.sh("qmgr -a -c 'c q b; c q c'").status()).isEqualTo(1);
        assertThat(lab.ok("symq config")).contains("[queue.a]", "[queue.b]").doesNotContain("[queue.c]");

        String config = lab.ok("symq config");
        Lab.Result stale = lab.sh("symq apply site.toml");
        assertThat(stale.status()).isEqualTo(1);
        assertThat(stale.err()).contains("would undo 3 change(s)", "queue a was created", "--force");
        assertThat(lab.ok("symq config")).isEqualTo(config);
        lab.ok("qmgr -c 'p s' > saved; symq apply --force --yes site.toml");
        assertThat(lab.ok("symq config")).doesNotContain("[queue.a]");
        assertThat(lab.ok("qmgr < saved; symq config")).isEqualTo(config);
        lab.ok("symq config > next.toml; echo '[queue.z]' >> next.toml; symq apply next.toml; symq verify");

        assertThat(lab.sh("qmgr -c 'c q brief'; symq config > old.toml; qmgr -c 'd q brief'; symq apply old.toml")
                        .err())
                .contains("queue brief was deleted, and the file has it");
        assertThat(lab.sh("qmgr -c 'set server operators += ann@node1'").err()).contains("as one whole name");
    }

    @Test
    void anOperatorWorksAtATerminal() {
        lab.init("[[field]]\nhost = \"beta\"\nprocessors = 1\n");
        lab.on("beta", "symq start");
        tmux.open(200, 40, "'qmgr; echo left with $?; exec cat'");
        awaitPrompt("");

        tmux.keys("cre Tab");
        awaitPrompt("create");
        tmux.keys("'queue express' Enter");
        tmux.awaitText("open it with");
        Lab.Result closed = lab.sh("SYMQ_HOST=beta qsub -q express -- true");
        assertThat(closed.status()).isEqualTo(173);
        assertThat(closed.err()).contains("Queue is not enabled");

        awaitPrompt("");
        tmux.keys("'set q ex' Tab ena Tab = Space T Tab");
        awaitPrompt("set q express enabled = True");
        tmux.keys("Enter");
        awaitPrompt("");
        lab.write("job.sh", "until [ -e \"$HOME/go\" ]; do sleep 0.1; done\n");
        String id = lab.on("beta", "qsub -q express -N followed job.sh");
        tmux.keys("'why ' Tab");
        awaitPrompt("why 1");
        tmux.keys("Enter");
        tmux.awaitText("queue express is not started");
        enter("delete queue express");
        tmux.awaitText("still has jobs");

        enter("set queue express started = True");
        assertThat(lab.awaitState(id, "R").path("exec_host").asString()).startsWith("beta");
        // On a slow machine a heartbeat may be late at any one look.
        Lab.await(() -> lab.ok("qmgr -c 'list daemon'").contains("stewards beta"));

        enter("top");
        tmux.awaitMatch("(?s)1 R followed.*\\? help");
        tmux.resize(90, 30);
        tmux.awaitMatch("^[^\n]{81}\\d\\d:\\d\\d:\\d\\d\n");
        lab.write("go", "");
        assertThat(lab.awaitExit(id)).isZero();
        tmux.awaitText("no jobs");
        tmux.keys("q");

        // The prompt must learn of the new width: going back to the start of this line means going up a row.
        awaitPrompt("");
        tmux.keys("x".repeat(100) + " C-a '#'");
        tmux.awaitMatch("\nQmgr: #x{83}\nx{17}$");
        // A resize leaves one copy of a wrapped line, whichever way it goes.
        tmux.keys("C-e y");
        tmux.awaitText("xy");
        resizeAndAwaitRedrawing(40);
        tmux.awaitMatch("Qmgr: top\\nQmgr: #x{33}\\nx{40}\\nx{27}y$");
        resizeAndAwaitRedrawing(90);
        tmux.awaitMatch("Qmgr: top\\nQmgr: #x{83}\\nx{17}y$");
        tmux.keys("Enter");

        enter("ledger -f");
        tmux.awaitText("job 1 finished with status 0");
        lab.ok("qmgr -c $'set node beta state = offline, comment = \"\\e[31mred\"'");
        tmux.awaitText("\\x1b[31mred");
        tmux.keys("C-c");
        awaitPrompt("");
        tmux.keys("Up");
        awaitPrompt("ledger -f");
        tmux.keys("C-c");
        awaitPrompt("");
        tmux.keys("C-d");
        tmux.awaitText("left with 0");
        assertThat(lab.lines(".qmgr_history")).anyMatch(line -> line.endsWith("delete queue express"));
        assertThat(lab.ok("qmgr -c 'list node beta; list server; ledger'"))
                .contains("state = offline")
                .doesNotContain("\033");
    }

    /** tmux wraps the line anew by itself, so only what the console writes shows that it has heard. */
    private void resizeAndAwaitRedrawing(int columns) {
        String written = "written" + columns;
        lab.write(written, "");
        tmux.run("pipe-pane \"cat >> '$HOME/" + written + "'\"");
        tmux.resize(columns, 30);
        Lab.await(() -> String.join("", lab.lines(written)).contains("xy"));
    }

    private void enter(String text) {
        awaitPrompt("");
        tmux.keys("'" + text + "' Enter");
    }

    private void awaitPrompt(String typed) {
        String line = ("Qmgr: " + typed).strip();
        tmux.await(line, screen -> screen.endsWith(line));
    }
}
