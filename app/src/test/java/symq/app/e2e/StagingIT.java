package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class StagingIT {
    @RegisterExtension
    final Lab lab = new Lab();

    private String comment(String id) {
        return lab.job(id).path("comment").asString();
    }

    @Test
    void sftpGoesBothWaysOnceTheHostsKeyIsKnown() throws IOException {
        try (Sshd sshd = Sshd.start(lab, Map.of())) {
            lab.init("");
            lab.ok("""
                    mkdir -p .ssh 'store/in/sub [%%41] *?'
                    cp '%s' .ssh/id_ed25519
                    echo deep > 'store/in/sub [%%41] *?/100%% a%%41 #é? '
                    echo 1 > 'store/in/a*'; echo 2 > store/in/ab; echo 3 > 'store/in/b\\c'
                    printf '#!/bin/sh\\necho ran\\n' > store/in/tool; chmod +x store/in/tool
                    ln -s 'sub [%%41] *?' store/in/link
                    tar -C store/in -cJf store/in.txz tool""".formatted(sshd.identity()));
            lab.write("job.sh", """
                    #PBS -o out -e err
                    #PBS -W stagein=$TMPDIR/in@URL/in,$TMPDIR/@tar:URL/in.txz!/tool
                    #PBS -W stageout=$TMPDIR/in@URL/new/back,$TMPDIR/result@URL/result
                    cd "$TMPDIR" && in/tool > result && ./tool >> result
                    """.replace("URL", "sftp://127.0.0.1:" + sshd.port() + lab.home() + "/store"));

            String unknown = lab.ok("qsub job.sh");
            assertThat(lab.awaitExit(unknown)).isEqualTo(-1);
            assertThat(comment(unknown)).contains("stage-in failed", "key is not in ~/.ssh/known_hosts");
            assertThat(lab.lines("err")).singleElement().asString().startsWith("symq: stage-in failed: sftp://");

            lab.ok("echo \"[127.0.0.1]:%d $(ssh-keygen -y -f .ssh/id_ed25519)\" > .ssh/known_hosts"
                    .formatted(sshd.port()));
            String changed = lab.ok("qsub job.sh");
            assertThat(lab.awaitExit(changed)).isEqualTo(-1);
            assertThat(comment(changed)).contains("key is not the one in");

            lab.ok("cp '%s' .ssh/known_hosts; ssh-keygen -q -H -f .ssh/known_hosts; echo old > store/result"
                    .formatted(sshd.knownHosts()));
            String id = lab.ok("qsub job.sh");
            assertThat(lab.awaitExit(id)).isZero();
            assertThat(lab.lines("err")).isEmpty();
            assertThat(lab.lines("store/result")).containsExactly("ran", "ran");
            lab.ok("diff -r store/in store/new/back; test -x store/new/back/tool");
        }
    }

    @Test
    void stagingOutlivesTheDaemonHidesItsPasswordAndKeepsWhatItCannotDeliver() throws Exception {
        var asked = new CountDownLatch(1);
        var answer = new CompletableFuture<Void>();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            asked.countDown();
            answer.join();
            String login = exchange.getRequestHeaders().getFirst("Authorization");
            byte[] body = Base64.getDecoder().decode(login.substring("Basic ".length()));
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
        try {
            lab.init("");
            lab.write("wall", "");
            String url = "http://ann:s3%2Ccret@127.0.0.1:" + server.getAddress().getPort() + "/x";
            String id = lab.ok("echo 'cp in $TMPDIR/result' | qsub -e err -W 'stagein=in@" + url
                    + ",stageout=$TMPDIR/result@alpha:wall/result'");
            Lab.await(() -> asked.getCount() == 0);
            assertThat(lab.processes())
                    .map(process -> Lab.procText(process.pid(), "cmdline") + Lab.procText(process.pid(), "environ"))
                    .anyMatch(text -> text.contains("Stager"))
                    .noneMatch(text -> text.contains("cret@"));
            assertThat(lab.job(id).toString()).contains("ann:***@").doesNotContain("cret@");

            lab.kill(lab.daemonPid("alpha", "handler"));
            answer.complete(null);
            lab.awaitLines("err", 1);
            lab.ok("symq start");
            assertThat(lab.awaitExit(id)).isEqualTo(-41);
            assertThat(comment(id)).contains("stage-out failed: $TMPDIR/result to ", "kept on host alpha, in /");
            String kept = lab.lines("err").getFirst().replaceFirst(".*, in ", "");
            assertThat(Path.of(kept, "result")).hasContent("ann:s3,cret");
            assertThat(lab.sh("grep -rl cret@ \"$SYMQ_SPOOL\" \"$SYMQ_LOCAL_DIR\" err | grep -v /payloads/")
                            .out())
                    .isEmpty();

            Lab.Result refused = lab.sh("echo '#PBS -W stagein=in@sftp://ann:s3,cret@host/x' | qsub");
            assertThat(refused.status()).isEqualTo(2);
            assertThat(refused.err())
                    .contains("illegal stagein value", "%2C", "line 1")
                    .doesNotContain("s3", "cret");
        } finally {
            answer.complete(null);
            server.stop(0);
        }
    }

    @Test
    void tasksThatStageOutToOneNameKeepEveryResult() {
        lab.init("");
        lab.write("job", "echo $PBS_ARRAY_INDEX >$TMPDIR/r.csv");
        String id = lab.ok("qsub -J 1-3 -W 'stageout=$TMPDIR/r.csv@out/' job");

        assertThat(lab.sh("qwait '" + id + "'").status()).isZero();
        assertThat(lab.ok("sort out/*")).isEqualTo("1\n2\n3");
        assertThat(lab.ok("cat job.e*")).contains("is kept as " + lab.home() + "/out/r.csv.before-1_");
    }

    @Test
    void tasksMayNotStageTheirOwnInputsInToOneName() {
        lab.init("");
        Lab.Result shared = lab.sh("qsub -h -J 1-3 -W 'stagein=in.dat@run^array_index^.dat' -- true");

        assertThat(shared.status()).isEqualTo(2);
        assertThat(shared.err()).contains("same place", "$TMPDIR");
        lab.ok("""
                touch run1.dat common.dat
                qsub -h -J 1-3 -W 'stagein=$TMPDIR/in.dat@run^array_index^.dat,inputs/@run^array_index^.dat' -- true
                qsub -h -J 1-3 -W 'stagein=in.dat@common.dat' -- true""");
    }

    @Test
    void aFailedOrDeletedJobReplacesNoFile() {
        lab.init("");
        lab.write("r", "good\n");
        lab.write("fails", "echo failed >$TMPDIR/r; exit 1");
        lab.write("waits", "trap 'exit 0' TERM; echo deleted >$TMPDIR/r; echo >up; sleep 600 & wait");
        lab.ok("for job in fails waits; do qsub -W 'stageout=$TMPDIR/r@r' $job; done");
        lab.awaitLines("up", 1);
        lab.ok("qdel 2");
        lab.awaitEmptyQueue();

        assertThat(lab.sh("cat r r.failed-1 r.failed-2").out()).isEqualTo("good\nfailed\ndeleted\n");
        assertThat(lab.lines("fails.e1")).singleElement().asString().endsWith("/r.failed-1");
    }

    /** The words are those of symq 1.0.0, whose shepherds run whatever has been installed over it. */
    @Test
    void aJobThatBeganBeforeAnUpgradeInPlaceIsDeliveredAndReplacesNothing() {
        lab.write("r", "earlier\n");
        lab.ok("""
                mkdir scratch; echo result >scratch/r
                lib=$(dirname "$(readlink -f "$(command -v qsub)")")/../lib
                printf '%s\\0' OUT "$PWD" "$PWD/scratch" "$USER" "$HOME" "$PWD" alpha '$TMPDIR/r@r' |
                    "$lib/java" -cp "$lib/*" symq.handler.staging.Stager""");

        assertThat(lab.ok("cat r r.before-0")).isEqualTo("result\nearlier");
    }

    @Test
    void aFailedStageOutIsNoSuccess() {
        lab.init("");
        lab.ok("""
                qsub -h -W stageout=absent@out/ -- true
                qsub -W depend=afterok:1 -- touch ok
                qsub -W depend=afternotok:1 -- touch notok
                qrls 1""");

        Lab.Result waited = lab.sh("qwait 1");
        assertThat(waited.status()).isEqualTo(215);
        assertThat(waited.err()).contains("stage-out failed");
        lab.awaitEmptyQueue();
        assertThat(lab.ok("ls *ok")).isEqualTo("notok");
    }
}
