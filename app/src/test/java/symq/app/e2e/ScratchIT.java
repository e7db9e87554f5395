package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where a job's {@code TMPDIR} is, how long it lasts, and what goes with it. */
class ScratchIT {
    @RegisterExtension
    final Lab lab = new Lab();

    /** The fork server clears up after a killed shepherd, by the same rules. */
    @ParameterizedTest
    @ValueSource(strings = {"true", "kill -KILL $PPID; sleep 600"})
    void cleanUpCrossesNoMountAndFollowsNoLink(String end) {
        lab.need("mkdir probe && mount --bind probe probe && umount probe", "mounting needs root");
        lab.finallyRun("umount $(cat scratch)/{deep/mounted,file}");
        lab.init("");
        lab.ok("mkdir -p data/sub; echo kept | tee data/a data/sub/b single");
        lab.write("job", """
                echo $TMPDIR >scratch; cd $TMPDIR
                mkdir -p deep/mounted other; touch file deep/junk other/junk; ln -s ~/data link
                mount --bind ~/data deep/mounted; mount --bind ~/single file
                """ + end);
        lab.awaitExit(lab.ok("qsub -r n job"));

        Path scratch = Path.of(lab.lines("scratch").getFirst());
        Lab.await(() -> Stream.of("other", "deep/junk").map(scratch::resolve).allMatch(Files::notExists));
        assertThat(lab.sh("cat data/a data/sub/b single").out()).isEqualTo("kept\n".repeat(3));
        assertThat(lab.awaitExit(lab.ok("qsub -- true"))).isZero();
    }

    /**
     * The rule names directories below those that are locked, as the versions that ignore locks would reach them. It
     * leaves out the time of a file's last change of status, which no test can set back.
     */
    @Test
    void anOldJobsFilesOutlastSystemdTmpfiles() {
        lab.need(
                "systemd-tmpfiles --clean - <<<\"e $HOME/none - - - aAmM:10d\"",
                "systemd-tmpfiles 249 is not installed");
        lab.init("");
        lab.write("job", """
                #!/bin/bash
                mkdir $TMPDIR/empty $TMPDIR/full; echo kept >$TMPDIR/full/result
                touch -d '11 days ago' $PBS_NODEFILE $TMPDIR/{empty,full,full/result} control/old
                printf '%s\\n' $PBS_NODEFILE $TMPDIR/{empty,full/result} >names; mv names aged
                until [ -e go ]; do sleep 0.05; done
                cat $PBS_NODEFILE $TMPDIR/full/result && test -d $TMPDIR/empty""");
        String id = lab.ok("mkdir control; qsub -o out job");
        lab.awaitLines("aged", 3);
        Instant recent = Instant.now().minus(Duration.ofDays(1));
        for (String file : lab.lines("aged")) {
            Lab.await(() -> Long.parseLong(lab.ok("stat -c %X " + file)) > recent.getEpochSecond());
        }
        lab.ok("""
                printf 'e %s - - - aAmM:10d\\n' $HOME/control $(dirname $(head -1 aged)) | systemd-tmpfiles --clean -
                touch go""");

        assertThat(lab.home().resolve("control/old")).doesNotExist();
        assertThat(lab.awaitExit(id)).isZero();
        assertThat(lab.lines("out")).containsExactly("alpha", "kept");
    }

    /** Runs it in a namespace with a {@code /tmp} in memory, and the directory {@code disk} as {@code /var/tmp}. */
    private void withTmpInMemory(String script) {
        lab.need("unshare --mount true", "mounting needs root");
        lab.need("[ $(stat -f -c %T .) != tmpfs ]", "the test's own directory is in memory");
        lab.write("inside", """
                mkdir -m 1777 disk memory
                mount -t tmpfs none memory
                for kept in "$@"; do
                  if [[ $kept == /tmp/* ]]; then mkdir -p "memory${kept#/tmp}"; mount --bind "$kept" "memory${kept#/tmp}"; fi
                done
                mount --bind disk /var/tmp
                mount --rbind memory /tmp
                export LAB_SYMQ_LOCAL_DIR=$SYMQ_LOCAL_DIR
                unset SYMQ_LOCAL_DIR
                trap 'symq stop --kill' EXIT
                """ + script);
        Path installed = Path.of(lab.ok("realpath \"$(dirname \"$(command -v qsub)\")/..\""));
        lab.ok("unshare --mount bash -e inside '%s' '%s' '%s'".formatted(lab.root(), Lab.CHECKOUT, installed));
    }

    @Test
    void scratchIsOnADiskWhenTmpIsInMemory() {
        lab.write("job", "echo $TMPDIR; head -c 200M /dev/zero >$TMPDIR/big");
        withTmpInMemory("""
                mkdir -p /var/tmp/symq-tmp.0bad0bad.7-1.0123456789abcdef/of-an-earlier-boot
                qsub -o out -l mem=64mb -W block=true job
                symq doctor >doctor || true
                mkdir /tmp/chosen
                SYMQ_LOCAL_DIR=/tmp/chosen symq doctor >chosen || true
                """);

        assertThat(lab.lines("out")).last().asString().startsWith("/var/tmp/symq-tmp.");
        Lab.await(() -> lab.ok("ls -A disk").isEmpty());
        assertThat(lab.lines("doctor")).anyMatch(line -> line.matches("ok .*scratch files are in /var/tmp.*"));
        assertThat(lab.lines("chosen")).anyMatch(line -> line.matches("(?i)warn.*are in memory.*"));
    }

    @Test
    void aTaskThatIsStartedFromScratchOnADiskRunsInItsOwnHosts() {
        lab.init(Lab.TWO_HOSTS);
        lab.write("job", "cd $TMPDIR; pbsdsh -s -- sh -c 'test $(pwd -P) = $TMPDIR && echo $TMPDIR'");
        withTmpInMemory("""
                trap 'symq stop --kill; SYMQ_HOST=beta symq stop --kill' EXIT
                symq start; SYMQ_HOST=beta symq start
                qsub -o out -l select=2,place=scatter -W block=true job
                """);

        assertThat(lab.lines("out"))
                .filteredOn(line -> line.startsWith("/var/tmp/symq-tmp."))
                .hasSize(2)
                .doesNotHaveDuplicates();
    }

    @Test
    void aHostWhoseScratchDiskTakesNoFilesIsOfflineUntilItDoes() {
        lab.init("");
        withTmpInMemory("""
                symq start --processors 5
                mount -o remount,bind,ro /var/tmp
                qsub -J 1-8 -r y -- true
                until pbsnodes -l | grep offline >offline; do sleep 0.1; done
                mount -o remount,bind,rw /var/tmp
                qwait --timeout %d '1[]'
                pbsnodes -l >later
                """.formatted(Lab.PATIENCE.toSeconds()));

        assertThat(lab.lines("offline")).singleElement().asString().contains("cannot write in /var/tmp");
        assertThat(lab.lines("later")).isEmpty();
    }
}
