package symq.app.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import symq.spool.store.Envelope;

/** A file with a right checksum and an unknown name in it is a newer symq's, and is left alone. */
class NewerFilesIT {
    private static final String NEWER = "written by a newer symq";
    private static final String CONTENTS = "cd $SYMQ_SPOOL; find . -type f | sort | xargs cksum";
    private static final String BODY = "\"body\":";

    @RegisterExtension
    final Lab lab = new Lab();

    @BeforeEach
    void makeASpoolAtRest() {
        lab.init("");
        lab.ok("echo true | qsub -h; qrls -h u 1; qwait 1; echo true | qsub -h; qhold -h o 2; symq stop");
    }

    @Test
    void anEntryWithAnUnknownFieldTypeOrConstant() throws IOException {
        Path entry = Path.of(lab.ok("grep -l OPERATOR $SYMQ_SPOOL/entries/*"));
        byte[] original = Files.readAllBytes(entry);
        for (String[] change : new String[][] {
            {"\"holds\":", "\"until\":1,\"holds\":"}, {"HoldsChanged", "JobFrozen"}, {"OPERATOR", "LICENCE"}
        }) {
            rewrite(entry, change[0], change[1]);

            assertRefused("SYMQ_RESIDENT=no qstat", entry);
            assertRefused("symq repair --yes", entry);

            Files.write(entry, original);
        }
        lab.ok("symq verify");
    }

    @Test
    void aPayloadOrAHostsFile() throws IOException {
        for (String pattern : new String[] {"payloads/*/*", "orders/alpha/*", "reports/alpha", "managers/alpha"}) {
            Path file = Path.of(lab.ok("ls -t $SYMQ_SPOOL/" + pattern + " | sed -n 1p"));
            byte[] original = Files.readAllBytes(file);
            rewrite(file, "{", "{\"later\":1,");

            assertRefused("symq verify", file);
            assertRefused("symq repair --yes", file);

            Files.write(file, original);
        }
    }

    @Test
    void oneHostsNewerReportDoesNotStopTheOthers() throws IOException {
        Path report = Path.of(lab.ok("cd $SYMQ_SPOOL/reports; cp alpha beta; echo $PWD/beta"));
        rewrite(report, "{", "{\"later\":1,");

        lab.ok("symq start");

        assertThat(lab.awaitExit(lab.ok("echo true | qsub"))).isZero();
    }

    private void assertRefused(String command, Path file) {
        String before = lab.ok(CONTENTS);
        Lab.Result result = lab.sh(command);
        assertThat(result.status()).as(command).isOne();
        assertThat(result.out() + result.err()).contains(file + " was " + NEWER).doesNotContain("damaged");
        assertThat(lab.ok(CONTENTS)).isEqualTo(before);
    }

    /** Changes the first such text in the body, and seals it again. */
    private static void rewrite(Path file, String from, String to) throws IOException {
        String text = Files.readString(file);
        String body = text.substring(text.indexOf(BODY) + BODY.length(), text.lastIndexOf('}'));
        int at = body.indexOf(from);
        String changed = body.substring(0, at) + to + body.substring(at + from.length());
        Files.write(file, new Envelope(text.split("\"", -1)[3]).wrap(changed.getBytes(UTF_8)));
    }
}
