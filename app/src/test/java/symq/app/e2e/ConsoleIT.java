package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ConsoleIT {
    private static final String TMUX = "tmux -u -f /dev/null -S tmux.socket ";

    @RegisterExtension
    final Lab lab = new Lab();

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
        lab.ok("qmgr -c 'p s' > saved; symq apply --force site.toml");
        assertThat(lab.ok("symq config")).doesNotContain("[queue.a]");
        assertThat(lab.ok("qmgr < saved; symq config")).isEqualTo(config);
        lab.ok("symq config > next.toml; echo '[queue.z]' >> next.toml; symq apply next.toml; symq verify");
    }

    @Test
    void anOperatorWorksAtATerminal() {
        lab.need("command -v tmux", "tmux is not installed");
        lab.init("[[field]]\nhost = \"beta\"\nprocessors = 1\n");
        lab.on("beta", "symq start");
        lab.ok(TMUX + "new-session -d -x 100 -y 40 'qmgr; echo left with $?; exec cat'");
        awaitPrompt("");

        keys("cre Tab");
        awaitPrompt("create");
        keys("'queue express' Enter");
        awaitScreen("open it with");
        Lab.Result closed = lab.sh("SYMQ_HOST=beta qsub -q express -- true");
        assertThat(closed.status()).isEqualTo(173);
        assertThat(closed.err()).contains("Queue is not enabled");

        awaitPrompt("");
        keys("'set q ex' Tab ena Tab = Space T Tab");
        awaitPrompt("set q express enabled = True");
        keys("Enter");
        awaitPrompt("");
        lab.write("job.sh", "until [ -e \"$HOME/go\" ]; do sleep 0.1; done\n");
        String id = lab.on("beta", "qsub -q express -N followed job.sh");
        keys("'why ' Tab");
        awaitPrompt("why 1");
        keys("Enter");
        awaitScreen("queue express is not started");
        enter("delete queue express");
        awaitScreen("still has jobs");

        enter("set queue express started = True");
        assertThat(lab.awaitState(id, "R").path("exec_host").asString()).startsWith("beta");
        enter("list daemon");
        awaitScreen("stewards beta");

        enter("top");
        await(screen -> screen.contains("followed") && !screen.contains("Qmgr:"));
        lab.write("go", "");
        assertThat(lab.awaitExit(id)).isZero();
        await(screen -> !screen.contains("followed"));
        keys("q");

        enter("ledger -f");
        awaitScreen("job 1 finished with status 0");
        lab.ok("qmgr -c $'set node beta state = offline, comment = \"\\e[31mred\"'");
        awaitScreen("\\x1b[31mred");
        keys("C-c");
        awaitPrompt("");
        keys("Up");
        awaitPrompt("ledger -f");
        keys("C-c");
        awaitPrompt("");
        keys("C-d");
        awaitScreen("left with 0");
        assertThat(lab.lines(".qmgr_history")).anyMatch(line -> line.endsWith("list daemon"));
        assertThat(lab.ok("qmgr -c 'list node beta; list server; ledger'"))
                .contains("state = offline")
                .doesNotContain("\033");
    }

    private void enter(String text) {
        awaitPrompt("");
        keys("'" + text + "' Enter");
    }

    private void keys(String keys) {
        lab.ok(TMUX + "send-keys " + keys);
    }

    private String screen() {
        return lab.ok(TMUX + "capture-pane -p -J");
    }

    private void awaitScreen(String text) {
        await(screen -> screen.contains(text));
    }

    private void awaitPrompt(String typed) {
        await(screen -> screen.endsWith(("Qmgr: " + typed).strip()));
    }

    private void await(Predicate<String> shown) {
        try {
            Lab.await(() -> shown.test(screen()));
        } catch (org.awaitility.core.ConditionTimeoutException late) {
            throw new AssertionError("the screen shows:\n" + screen(), late);
        }
    }
}
