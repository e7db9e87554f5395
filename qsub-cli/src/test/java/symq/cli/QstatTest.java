package symq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import symq.cli.FakeCaller.Result;
import symq.model.AttemptId;
import symq.model.event.Event;
import symq.model.host.Report;
import symq.model.outcome.Cause;
import symq.model.outcome.Setback;
import symq.model.outcome.Usage;
import symq.model.text.OsText;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class QstatTest extends CommandFixture {
    /** Job 1 has finished, 2 runs on two hosts, and 3 is held. */
    @BeforeEach
    void submitThree() {
        type("qsub -N done -- date");
        type("qsub -N solve -l select=2:ncpus=4:mem=2gb,walltime=1:30:00 -- date");
        type("qsub -N a_name_that_is_far_too_long -q short -h -- date");
        cluster.start(1, "n1");
        cluster.finish(1, 5, "");
        AttemptId attempt = cluster.start(2, "n1", "n2");
        var usage = new Usage(Duration.ofMinutes(3), Duration.ofSeconds(40), 1 << 20, 2 << 20);
        cluster.setReport("n1", new Report.Item(attempt, new Report.Running(977, usage)));
        cluster.setReport("n2", new Report.Item(attempt, new Report.Holding(usage)));
    }

    private List<String> ids(String line) {
        return type(line)
                .out()
                .lines()
                .filter(row -> row.matches("\\d.*"))
                .map(row -> row.split(" ", 2)[0])
                .toList();
    }

    @Test
    void theDefaultLayout() {
        assertThat(run("qstat").out()).isEqualTo("""
                Job id            Name             User              Time Use S Queue
                ----------------  ---------------- ----------------  -------- - -----
                2.lab             solve            ann               00:01:20 R workq          \s
                3.lab             a_name_that_is_* ann                      0 H short          \s
                """);
    }

    @Test
    void theAlternateLayout() {
        assertThat(type("qstat -ns").out()).isEqualTo("""

                lab:\s
                                                                            Req'd  Req'd   Elap
                Job ID          Username Queue    Jobname    SessID NDS TSK Memory Time  S Time
                --------------- -------- -------- ---------- ------ --- --- ------ ----- - -----
                2.lab           ann      workq    solve         977   2   8    4gb 01:30 R 00:03
                   n1/0*4+n2/0*4
                   Job run at Tue Mar 02 at 09:05 on (n1:ncpus=4)+(n2:ncpus=4)
                3.lab           ann      short    a_name_th*     --   1   1     -- 01:00 H    --
                   --
                   Job held by user, until qrls
                """);
        assertThat(cluster.reportsRead).containsExactly("n1", "n2");
        assertThat(type("qstat -n1w").out()).contains(" R 00:03 n1/0*4+n2/0*4\n", " a_name_that_is* ");
    }

    @ParameterizedTest
    @CsvSource({
        "-x, 1.lab 2.lab 3.lab",
        "-H, 1.lab",
        "-r, 2.lab",
        "-i, 3.lab",
        "-uann, 2.lab 3.lab",
        "-u bob, ''",
        "-u *, 2.lab 3.lab",
        "short, 3.lab",
        "workq@lab -x, 1.lab 2.lab",
        "@lab -t, 2.lab 3.lab",
        "3.lab@lab -a 2@lab 3, 3.lab 2.lab"
    })
    void optionsAndOperandsChooseTheJobs(String arguments, String expected) {
        assertThat(String.join(" ", ids("qstat " + arguments))).isEqualTo(expected);
    }

    @Test
    void badOperandsGetALineEachAndTheLastSetsTheStatus() {
        Result result = type("qstat 9 2 2.far 2x week 1");
        assertThat(result.out()).contains("2.lab");
        assertThat(result.status()).isEqualTo(35);
        assertThat(result.err()).isEqualTo("""
                qstat: Unknown Job Id 9.lab
                qstat: Unknown Job Id 2.far
                qstat: illegally formed job identifier: 2x
                qstat: Unknown queue week
                qstat: 1.lab Job has finished, use -x or -H to obtain historical job information
                """);
        assertThat(type("qstat -x 9").status()).isEqualTo(153);
    }

    @Test
    void looksAgainBeforeCallingAnIdUnknown() {
        cluster.onSecondLook = () -> new FakeCaller().run(cluster, "qsub", "--", "date");
        assertThat(ids("qstat 4")).containsExactly("4.lab");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-F json",
                "-f -F json -w",
                "-f -F yaml",
                "-f -D ;",
                "-fa",
                "-1",
                "-QB",
                "-Qx",
                "-qf",
                "-pa",
                "-u",
                "-xZ"
            })
    void refusesWhatItCannotDo(String arguments) {
        Result result = type("qstat " + arguments);
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.out()).isEmpty();
    }

    @Test
    void aFinishedJobShowsWhatItUsed() {
        caller.environment.put("TZ", "Asia/Tokyo");
        assertThat(attributes(1))
                .containsAllEntriesOf(
                        Map.of("job_state", "F", "Exit_status", "5", "session_id", "4242", "exec_host", "n1/0"))
                .containsEntry("resources_used.cput", "00:02:30")
                .containsEntry("resources_used.cpupercent", "150")
                .containsEntry("resources_used.mem", "3072kb")
                .containsEntry("stime", "Tue Mar  2 18:05:00 2027")
                .containsEntry("comment", "Job run at Tue Mar 02 at 18:05 on (n1:ncpus=1) and failed")
                .containsEntry("Variable_List", "PBS_O_HOST=login,PBS_O_WORKDIR=/work/proj,PBS_O_QUEUE=workq");
    }

    @Test
    void theCommentSaysWhyAJobIsQueuedAgain() {
        cluster.apply(new Event.Requeued(
                cluster.job(2).attempt().id(), new Setback(new Cause.Reported("n1 restarted"), true)));
        assertThat(attributes(2))
                .containsEntry("job_state", "Q")
                .containsEntry(
                        "comment",
                        "Not Running: it can start now, and only waits for a manager; Job requeued: n1 restarted");
    }

    @Test
    void longValuesWrapUnlessAskedNotTo() {
        run("qsub", "-v", "LONG=" + "word ".repeat(60) + "\033[2J", "--", "date");
        String wrapped = type("qstat -f -u ann 4").out();
        assertThat(wrapped)
                .startsWith("Job Id: 4.lab\n    Job_Name = date\n")
                .endsWith("\n\n")
                .contains("\n\t");
        assertThat(wrapped.replace("\t", " ".repeat(8)).lines())
                .allMatch(line -> line.length() < 80 && !line.endsWith(" "));
        assertThat(wrapped.replace("\n\t", ""))
                .isEqualTo(type("qstat -f1 4").out())
                .contains("\\x1b[2J")
                .doesNotContain("\033");
    }

    @Test
    void jsonKeepsTextAsTextAndStaysValidBesideErrors() {
        caller.environment.putAll(
                Map.of("ODD", "a\"\\\n,b", "RAW", OsText.decode(new byte[] {(byte) 0xE9}), "N", "005"));
        type("qsub -N 005 -- date");
        Result result = type("qstat -f 4 -f 1 9 4 -F json -x");
        JsonNode jobs = JsonMapper.shared().readTree(result.out()).get("Jobs");
        assertThat(result.status()).isEqualTo(153);
        assertThat(jobs.propertyNames()).containsExactly("4.lab", "1.lab");
        assertThat(jobs.at("/4.lab/Job_Name").stringValue()).isEqualTo("005");
        assertThat(jobs.at("/4.lab/Variable_List/N").stringValue()).isEqualTo("005");
        assertThat(jobs.at("/4.lab/Variable_List/ODD").stringValue()).isEqualTo("a\"\\\n,b");
        assertThat(jobs.at("/4.lab/Variable_List/RAW").stringValue()).isEqualTo("\\xe9");
        assertThat(jobs.at("/1.lab/Exit_status").intValue()).isEqualTo(5);
        assertThat(jobs.at("/1.lab/Resource_List/ncpus").intValue()).isEqualTo(1);
        assertThat(JsonMapper.shared().readTree(type("qstat -fF json 9").out()).propertyNames())
                .containsExactly("timestamp", "pbs_version", "pbs_server");
    }

    @Test
    void aLongIdIsNeverCutAndIsAcceptedBack() {
        var far = new FakeCluster("a.long.name." + "x".repeat(48));
        assertThat(caller.run(far, "qstat")).isEqualTo(new Result(0, "", ""));
        String id = caller.run(far, "qsub", "--", "date").out().strip();
        for (String layout : List.of("-t", "-w", "-a", "-aw")) {
            assertThat(caller.run(far, "qstat", layout, id).out()).contains("\n" + id + " ");
        }
    }
}
