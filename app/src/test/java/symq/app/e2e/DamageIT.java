package symq.app.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import symq.spool.store.Checksum;

/** Files that only real processes read. {@code DamageTest} has the others. */
class DamageIT {
    private static final List<String> HARMS = List.of("emptied", "halved", "flipped");
    private static final String FUNCTIONS = """
            await() { until "$@"; do sleep 0.05; done; }
            emptied() { truncate -s 0 "$1"; }
            halved() { truncate -s $(($(stat -c %s "$1") / 2)) "$1"; }
            flipped() { printf '~' | dd of="$1" bs=1 seek=$(($(stat -c %s "$1") - 3)) conv=notrunc status=none; }
            """;

    @RegisterExtension
    final Lab lab = new Lab();

    @Test
    void aTaskWhoseRequestOrStreamIsDamagedFailsAndNamesTheFile() {
        lab.init("kill_delay = '1s'\n");
        // Each reader is frozen until the file that it is to read has been harmed.
        lab.write("job.sh", "#!/bin/bash\n" + FUNCTIONS + """
                holding() { grep -lsF -- "$@"; }
                stream() {
                  mkdir "$1.$2"; cd "$1.$2"; mkfifo pipe; exec 3<>pipe
                  pbs_tmrsh alpha "cd $PWD; echo \\$PPID >new; mv new relay; until [ -e go ]; do sleep 0.05; done; echo out.$2; cat" <pipe >said 2>&1 &
                  await test -e relay
                  reader=$!; [[ $1 == out ]] || reader=$(<relay)
                  kill -STOP $reader; await grep -q '^State:.T' /proc/$reader/status
                  if [[ $1 == out ]]; then touch go; else echo "in.$2" >&3; fi
                  until file=$(holding "$1.$2" "$SYMQ_SPOOL"/streams/*/$1.0); [[ $file ]]; do sleep 0.05; done
                  $2 "$file"; kill -CONT $reader
                  wait $!; echo "status $?" >>said
                }
                request() {
                  mkdir "request.$1"; cd "request.$1"
                  # The second task's request waits, as a draft, for the first to end.
                  pbsdsh -s -c 2 sh -c 'echo ran; touch up; until [ -e go ]; do sleep 0.05; done' "request.$1" >said 2>&1 &
                  await test -e up
                  $1 "$(holding "request.$1" "$SYMQ_SPOOL"/tasks/alpha/.1-1*)"; touch go
                  wait $!; echo "status $?" >>said
                }
                for harm in emptied halved flipped; do stream out $harm & stream in $harm & request $harm & done
                wait
                """);

        assertThat(lab.awaitExit(lab.ok("qsub job.sh"))).isZero();

        for (String harm : HARMS) {
            assertSaid("out." + harm, "/streams/1-1\\.\\w+/out\\.0", "");
            assertSaid("in." + harm, "/streams/1-1\\.\\w+/in\\.0", "");
            assertSaid("request." + harm, "/tasks/alpha/1-1\\.\\w+", "ran\n");
        }
        assertThat(lab.ok("cd $SYMQ_SPOOL; find tasks/* -mindepth 1")).isEmpty();
    }

    @Test
    void aDamagedPlanStartsNothing() throws IOException {
        Path plan =
                Files.createDirectories(lab.spool().resolve("streams/shared")).resolve("plan");
        for (String harm : HARMS) {
            Files.write(
                    plan,
                    Checksum.seal(
                            String.join("\0", "section", "6", "rank 0", "").getBytes(UTF_8)));

            Lab.Result result = lab.sh(FUNCTIONS
                    + "%s %s; '%s' --ranks shared"
                            .formatted(harm, plan, Lab.INSTALLATION.resolve("libexec/symq-relay")));

            assertThat(result)
                    .isEqualTo(new Lab.Result(127, "", "symq: " + plan + " is damaged; submit the job again\n"));
        }
    }

    @Test
    void verifyReadsTheFormatFileThatADaemonReadLongAgo() {
        lab.ok("symq start; qstat; echo junk >$SYMQ_SPOOL/format");

        Lab.Result verdict = lab.sh("symq verify");

        assertThat(verdict.status()).isNotZero();
        assertThat(verdict.out() + verdict.err()).contains("format is damaged");
    }

    @Test
    void aHostsFilesAreWrittenAgainAndADamagedScriptIsNamed() {
        lab.init("keep_failed = 0\n");
        String doomed = lab.ok("symq start --processors 2 >/dev/null; qsub -h -- true");
        String payload = lab.ok("echo $SYMQ_SPOOL/payloads/*/*");
        String steady = lab.ok("qsub -- sh -c 'echo >>starts; until [ -e go ]; do sleep 0.05; done; exit 7'");
        lab.awaitLines("starts", 1);
        lab.kill(lab.daemonPid("alpha", "handler"));
        lab.ok(FUNCTIONS
                + "cd $SYMQ_SPOOL; for file in orders/*/* reports/* managers/* startups/* %s; do halved $file; done"
                        .formatted(payload));

        // qsub warns only on a terminal.
        assertThat(lab.ok("script -qec 'qsub -- true' /dev/null"))
                .contains(lab.spool() + "/startups/alpha.", "is damaged", "run symq start");
        lab.ok("symq start --processors 2; touch go; qrls " + doomed);

        assertThat(lab.awaitExit(steady)).isEqualTo(7);
        assertThat(lab.awaitExit("3.symq")).isZero();
        assertThat(lab.awaitState(doomed, "F").path("comment").asString())
                .contains(payload + " is damaged", "submit the job again");
        assertThat(lab.lines("starts")).hasSize(1);
        lab.ok("symq verify");
    }

    private void assertSaid(String directory, String file, String before) {
        assertThat(String.join("\n", lab.lines(directory + "/said")))
                .as(directory)
                .matches("%s\\w+: lost .*%s: the file is damaged; run the task again\n(.*\n)?status 255"
                        .formatted(before, file));
    }
}
