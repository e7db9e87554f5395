package symq.app.simulate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.accounting.Preemptions;
import symq.accounting.report.ChartedRun;
import symq.model.resource.Amounts;
import symq.model.site.FieldSpec;
import symq.model.site.Policy;
import symq.model.site.Site;
import symq.planner.scheduling.PolicyPlanner;
import symq.sitefile.SiteFile;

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
                new FieldSpec.Stated(4, null, null, null, null),
                1,
                false,
                Amounts.NONE,
                List.of(),
                FieldSpec.Traits.NONE,
                List.of());
        return new TraceReplay(
                        parse(TRACE),
                        Assumptions.NONE,
                        Site.unconfigured().withFields(List.of(field)),
                        new PolicyPlanner(policy))
                .run(_ -> {});
    }

    @Test
    void theScheduleAndItsFiguresAreThoseWorkedOutOnPaper() {
        assertThat(run(Policy.FIFO).csv(false)).endsWith("2,10,100,150,4\n3,20,150,180,1\n");
        Schedule easy = run(Policy.EASY);

        assertThat(easy.csv(false))
                .isEqualTo("job,submit,start,end,processors\n1,0,0,100,3\n2,10,100,150,4\n3,20,20,50,1\n");
        assertThat(easy.figures())
                .containsEntry("jobs", 3)
                .containsEntry("refused", 1)
                .containsEntry("max_bounded_slowdown", 2.8)
                .containsEntry("mean_wait_s", 30.0)
                .containsEntry("max_wait_s", 90L)
                .containsEntry("utilization", 530.0 / 4 / 150);
    }

    /** A job of 1,000 s fills the machine, and after 100 s one of 50 s arrives, in the trace's queue 7. */
    private static final String URGENT = """
            1 0 -1 1000 4 -1 -1 4 2000 -1 1 1 1 -1 -1 -1 -1 -1
            2 100 -1 50 2 -1 -1 2 60 -1 1 2 1 -1 7 -1 -1 -1
            """;

    private static final String ONE_HOST = "[[field]]\nhost = 'a'\nprocessors = 4\n";
    private static final String TWO_HOSTS =
            "[[field]]\nhost = 'a'\nprocessors = 2\n[[field]]\nhost = 'b'\nprocessors = 2\n";

    private static Schedule replay(String trace, String site, Assumptions assumptions, List<ChartedRun> runs) {
        var replay = new TraceReplay(
                parse(trace), assumptions, SiteFile.parse("site", site.getBytes(UTF_8)), new PolicyPlanner());
        replay.watchedBy(runs::add);
        return replay.run(_ -> {});
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "1 | 'requeue', grace = '20s'  | false | 1,0,0,1150,4,150,1,0,100 | 2,100,100,150,2,0,0,0,0",
                "2 | 'requeue', grace = '20s'  | false | 1,0,0,1150,4,150,1,0,100 | 2,100,100,150,2,0,0,0,0",
                "2 | 'requeue', grace = '20s'  | true  | 1,0,0,1050,4,50,1,0,0    | 2,100,120,170,2,20,0,0,0",
                "1 | 'requeue', grace = '950s' | true  | 1,0,0,1000,4,0,0,0,0     | 2,100,1000,1050,2,900,0,0,0",
                "1 | 'suspend'                 | false | 1,0,0,1050,4,50,0,1,0    | 2,100,100,150,2,0,0,0,0",
                "2 | 'suspend'                 | false | 1,0,0,1050,4,50,0,1,0    | 2,100,100,150,2,0,0,0,0"
            },
            quoteCharacter = '"')
    void aJobGivesWayAsItsQueueSays(int hosts, String manner, boolean checkpoints, String low, String urgent) {
        String site = "queue.low = { priority = -1, preempt = " + manner + " }\n" + (hosts == 1 ? ONE_HOST : TWO_HOSTS);
        var assumptions = new Assumptions(null, new TreeMap<>(Map.of(Duration.ofSeconds(60), "low")), checkpoints);

        assertThat(replay(URGENT, site, assumptions, new ArrayList<>())
                        .csv(true)
                        .lines())
                .containsExactly("job,submit,start,end,processors,wait,preemptions,suspensions,lost_s", low, urgent);
    }

    @Test
    void aTracesQueueNumberNamesAQueueAndLostWorkIsCountedAndCharted() {
        String site = """
                queue.low = { default = true, preempt = 'requeue', grace = '20s' }
                queue.high = { priority = 1, aliases = ['7'] }
                """ + ONE_HOST;
        var runs = new ArrayList<ChartedRun>();

        assertThat(replay(URGENT, site, Assumptions.NONE, runs).figures())
                .containsEntry("preemptions", 1L)
                .containsEntry("lost_processor_hours", 400.0 / 3600)
                .containsEntry("lost_work_percent", 100 * 400.0 / (400 + 4100))
                .containsEntry("yielding_mean_wait_s", 150.0)
                .containsEntry("others_mean_wait_s", 0.0)
                .containsEntry("utilization", 4100.0 / 4 / 1150);
        assertThat(runs)
                .extracting(ChartedRun::job, ChartedRun::ready, ChartedRun::preemptions)
                .containsExactly(
                        tuple(
                                "1",
                                0L,
                                new Preemptions(
                                        new Preemptions.Requeue("job 2", 100_000, false), List.of(), List.of())),
                        tuple("2", 100_000L, new Preemptions(null, List.of(), List.of("1"))),
                        tuple("1", 100_000L, Preemptions.NONE));
    }

    @Test
    void aJobLongerThanANightFinishesFromItsCheckpointsAndIsGoneEachMorning() {
        String site = """
                timezone = 'UTC'
                mode.day = { closed = true, vacate = true }
                calendar = [{ hours = '09:00-18:00', mode = 'day' }]
                """ + ONE_HOST;
        String thirtyHours = "1 0 -1 108000 4 -1 -1 4 108000 -1 1 1 1 -1 -1 -1 -1 -1";
        var runs = new ArrayList<ChartedRun>();

        replay(thirtyHours, site, new Assumptions(Duration.ZERO, new TreeMap<>(), true), runs);

        assertThat(runs)
                .extracting(run -> Math.round(run.start() / 3.6e6) + "-" + Math.round(run.end() / 3.6e6))
                .containsExactly("0-9", "18-33", "42-48");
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
