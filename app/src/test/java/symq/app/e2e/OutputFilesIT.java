package symq.app.e2e;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A job's output never costs another job its own. */
class OutputFilesIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @BeforeEach
    void writeScript() {
        lab.write("gated.sh", """
                echo "$WHO begins"
                until [ -e "$HOME/$WHO.gate" ]; do sleep 0.05; done
                echo "$WHO ends"
                """);
    }

    @Test
    void liveJobsShareAFileWhichALaterOneEmpties() {
        lab.init(Lab.TWO_HOSTS);
        lab.ok("symq start; echo stale >log; ln -s log link");
        lab.on("beta", "symq start");
        String first = lab.ok("qsub -l host=alpha -o log -v WHO=a gated.sh");
        Lab.await(() -> lab.lines("log").contains("a begins"));
        String second = lab.ok("qsub -l host=beta -o link -v WHO=b gated.sh");
        Lab.await(() -> lab.lines("log").contains("b begins"));
        lab.ok("touch a.gate; qwait " + first + "; qsub -W block=true -o log -- echo c; touch b.gate; qwait " + second);
        assertThat(lab.lines("log")).containsExactly("a begins", "b begins", "a ends", "c", "b ends");

        assertThat(lab.ok("qsub --follow -o log -- echo alone")).isEqualTo("alone");
        assertThat(lab.lines("log")).containsExactly("alone");
        assertThat(lab.ok("ls -A")).doesNotContain(".symq-");
    }

    @Test
    void aJobThatHasClosedItsOutputIsStillLiveAndMayLockIt() {
        lab.init(Lab.TWO_HOSTS);
        lab.ok("symq start");
        lab.write("quiet.sh", "flock -n log echo a; exec sh gated.sh >elsewhere 2>&1\n");
        lab.ok("qsub -j oe -o log -v WHO=a quiet.sh");
        lab.awaitLines("elsewhere", 1);
        lab.ok("qsub -W block=true -o log -- echo b");
        assertThat(lab.lines("log")).containsExactly("a", "b");
    }

    @Test
    void aJobKeepsTheLinesOfOneThatEndedWhileItWaited() {
        lab.init("");
        lab.write("first.sh", "echo a; until [ -e gate ]; do sleep 0.05; done\n");
        String first = lab.ok("echo stale >log; qsub -o log first.sh");
        Lab.await(() -> lab.lines("log").contains("a"));
        String second = lab.ok("qsub -o log -W depend=afterok:" + first + " -- echo b");
        lab.ok("touch gate; qwait " + second);
        assertThat(lab.lines("log")).containsExactly("a", "b");
    }

    @Test
    void tasksThatAreLinkedToOneFileShareIt() {
        lab.init(Lab.TWO_HOSTS);
        lab.write("task.sh", "WHO=$PBS_ARRAY_INDEX sh gated.sh\n");
        String array =
                lab.ok("symq start >/dev/null; ln -s all log.1; ln -s all log.2; ln -s all log.3; touch 2.gate 3.gate;"
                        + " qsub -J 1-3 -o log task.sh");
        Lab.await(() -> lab.lines("all").contains("3 ends"));
        lab.ok("touch 1.gate; qwait '" + array + "'");
        assertThat(lab.lines("all"))
                .containsExactlyInAnyOrder("1 begins", "1 ends", "2 begins", "2 ends", "3 begins", "3 ends");
    }

    @Test
    void gridEngineAppends() {
        lab.init("");
        lab.write("s.sh", "#$ -cwd -o log\necho $JOB_ID\n");
        lab.ok("qsub -sync y s.sh");
        assertThat(lab.ok("qsub --follow s.sh")).isEqualTo("2");
        assertThat(lab.lines("log")).containsExactly("1", "2");
    }

    @Test
    void aRerunKeepsWhatALinkLeadsToAndWhatOthersKept() {
        lab.init("");
        lab.ok("mkdir far; ln -s far/log link; echo theirs >err.attempt1");
        lab.write(
                "s.sh",
                "echo out $SYMQ_ATTEMPT; echo err $SYMQ_ATTEMPT >&2; [ $SYMQ_ATTEMPT = 2 ] || exec sleep 600\n");
        String id = lab.ok("qsub -o link -e err s.sh");
        lab.awaitLines("err", 1);
        lab.ok("qrerun " + id + "; qwait " + id + "; test -L link");
        assertThat(lab.lines("far/log")).containsExactly("out 2");
        assertThat(lab.lines("link.attempt1")).containsExactly("out 1");
        assertThat(lab.lines("err")).containsExactly("err 2");
        assertThat(lab.lines("err.attempt1")).containsExactly("theirs");
        assertThat(lab.lines("err.attempt1.2")).containsExactly("err 1");
    }

    @Test
    void aRerunLeavesInPlaceAFileThatAnotherJobWrites() {
        lab.init(Lab.TWO_HOSTS);
        lab.ok("symq start");
        String first = lab.ok("qsub -o log -v WHO=a gated.sh");
        lab.awaitLines("log", 1);
        String second = lab.ok("qsub -o log -v WHO=b gated.sh");
        lab.awaitLines("log", 2);
        lab.ok("qrerun " + first);
        lab.awaitLines("log", 3);
        lab.ok("touch a.gate; qwait %s; touch b.gate; qwait %s".formatted(first, second));
        assertThat(lab.lines("log")).containsExactly("a begins", "b begins", "a begins", "a ends", "b ends");
    }

    @Test
    void locksThatAreNeverReleasedStopNoJob() throws IOException {
        lab.init("");
        Path log = Path.of(lab.ok("echo theirs >log; realpath log"));
        try (var output = FileChannel.open(log, WRITE);
                var turns = FileChannel.open(log.resolveSibling(".symq-" + lab.ok("stat -c %i log")), WRITE, CREATE);
                var _ = output.lock();
                var _ = turns.lock()) {
            lab.ok("qsub -W block=true -o log -- echo ours");
        }
        assertThat(lab.lines("log")).containsExactly("ours");
        assertThat(lab.lines("log.old")).containsExactly("theirs");
    }

    @Test
    void aJobSparesTheOutputOfAnotherSpoolsJobWithItsId() {
        lab.init("");
        String old = lab.ok("qsub -v WHO=old gated.sh");
        lab.awaitLines("gated.sh.o1", 1);
        lab.ok("export SYMQ_SPOOL=$HOME/other; symq init --config site.toml; touch new.gate;"
                + " qsub -W block=true -v WHO=new gated.sh");
        lab.ok("touch old.gate; qwait " + old);
        assertThat(lab.lines("gated.sh.o1")).containsExactly("new begins", "new ends");
        assertThat(lab.lines("gated.sh.o1.old")).containsExactly("old begins", "old ends");
    }
}
