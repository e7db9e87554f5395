package symq.app.simulate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.model.resource.Amounts;
import symq.model.site.FieldSpec;
import symq.model.site.Policy;
import symq.model.site.Site;
import symq.planner.scheduling.PolicyPlanner;

class TraceReplayTest {
    /** On 4 processors: a wide job that must wait, a short one that fits the gap, and two that are dropped or cut. */
    private static final String TRACE = """
            ; UnixStartTime: 843480031
            1 0 -1 100 3 -1 -1 3 100 -1 1 1 1 -1 -1 -1 -1 -1
            2 10 -1 50 4 -1 -1 -1 60 -1 1 2 1 -1 -1 -1 -1 -1
            3 20 -1 999 1 -1 -1 1 30 -1 1 3 1 -1 -1 -1 -1 -1
            4 30 -1 0 1 -1 -1 1 30 -1 1 3 1 -1 -1 -1 -1 -1
            5 40 -1 10 9 -1 -1 9 30 -1 1 3 1 -1 -1 -1 -1 -1
            """;

    private static Trace parse(String text) {
        return Trace.parse("t.swf", text.getBytes(UTF_8));
    }

    private static Schedule run(Policy policy) {
        var field = new FieldSpec(
                "m",
                "m",
                new FieldSpec.Stated(4, null, null, null),
                1,
                false,
                Amounts.NONE,
                List.of(),
                FieldSpec.Traits.NONE,
                List.of());
        return new TraceReplay(parse(TRACE), Site.unconfigured().withFields(List.of(field)), new PolicyPlanner(policy))
                .run(_ -> {});
    }

    @Test
    void theScheduleAndItsFiguresAreThoseWorkedOutOnPaper() {
        assertThat(run(Policy.FIFO).csv()).endsWith("2,10,100,150,4\n3,20,150,180,1\n");
        Schedule easy = run(Policy.EASY);

        assertThat(easy.csv())
                .isEqualTo("job,submit,start,end,processors\n1,0,0,100,3\n2,10,100,150,4\n3,20,20,50,1\n");
        assertThat(easy.figures())
                .containsEntry("jobs", 3)
                .containsEntry("refused", 1)
                .containsEntry("max_bounded_slowdown", 2.8)
                .containsEntry("mean_wait_s", 30.0)
                .containsEntry("max_wait_s", 90L)
                .containsEntry("utilization", 530.0 / 4 / 150);
    }

    @Test
    void aTraceReadsAlikeHoweverItIsSaved() throws IOException {
        var zipped = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(zipped)) {
            gzip.write(TRACE.getBytes(UTF_8));
        }

        assertThat(Trace.parse("t", zipped.toByteArray())).isEqualTo(parse(TRACE));
        assertThat(parse("\uFEFF"
                        + TRACE.replace("\n", " \r\n\r\n")
                                .replace(" -1", "\t-1.00")
                                .strip()))
                .isEqualTo(parse(TRACE));
        assertThat(parse(TRACE.replace('\n', '\r'))).isEqualTo(parse(TRACE));
        assertThatThrownBy(() -> parse(";\r\n;\r;\n1 2")).hasMessageStartingWith("t.swf:4:");
        assertThatThrownBy(() -> Trace.parse("t", Arrays.copyOf(zipped.toByteArray(), 40)))
                .hasMessageContaining("cut short");
    }

    @ParameterizedTest
    @CsvSource({"'2 10 -1', '2 ten -1', field 2", "'2 10 -1', '2 10', has 17", "'2 10 -1', '2 -10 -1', negative"})
    void aDamagedLineIsNamed(String good, String bad, String cause) {
        assertThatThrownBy(() -> parse(TRACE.replace(good, bad)))
                .hasMessageStartingWith("t.swf:3: ")
                .hasMessageContaining(cause);
    }

    @Test
    void aTraceIsRefusedByItsUnpackedSizeAndByALongLine() throws IOException {
        var mebibyte = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(mebibyte)) {
            out.write((";".repeat(1023) + "\n").repeat(1024).getBytes(UTF_8));
        }
        var joined = new ByteArrayOutputStream();
        for (int member = 0; member <= Trace.MAX_FILE_BYTES >> 20; member++) {
            mebibyte.writeTo(joined);
        }

        assertThatThrownBy(() -> Trace.parse("t", joined.toByteArray()))
                .hasMessage("t: a trace may have 256 MiB, packed or unpacked");
        assertThatThrownBy(() -> parse("1".repeat(10_001)))
                .hasMessage("t.swf:1: a trace's line may have 10000 characters");
    }
}
