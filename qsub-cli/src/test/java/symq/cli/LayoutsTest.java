package symq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Document;
import symq.cli.FakeCaller.Result;
import symq.cli.wording.Refusals;
import symq.model.AttemptId;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.User;
import symq.model.agenda.Firing;
import symq.model.event.Event;
import symq.model.host.Report;
import symq.model.job.Demand;
import symq.model.job.JobKind;
import symq.model.job.JobSpec;
import symq.model.job.Label;
import symq.model.job.Labels;
import symq.model.outcome.Usage;
import symq.model.resource.Amounts;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.text.OsText;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class LayoutsTest extends CommandFixture {
    /** Job 1 has failed, 2 runs on n1, 3 is held in the queue short, and 4 is an array that waits. */
    @BeforeEach
    void submitFour() {
        type("qsub -N done -A acc -- date");
        type("qsub -N solve -P sky -p 5 -l select=1:ncpus=4:mem=2gb,walltime=10:00 -- date");
        type("qsub -q short -h -r n -- date");
        type("qsub -N sweep -J 1-2 -- date");
        cluster.start(1, "n1");
        cluster.finish(1, 5, "");
        var attempt = new AttemptId(JobId.of(2), 1);
        var slice = new Slice(0, "n1", "n1", List.of(0, 1, 2, 3), Amounts.of(0, 2L << 30, 0), List.of(), false);
        cluster.apply(new Event.Started(attempt, List.of(slice), "n1"));
        var usage = new Usage(Duration.ofMinutes(3), Duration.ofSeconds(40), 1 << 20, 2 << 20);
        cluster.setReport("n1", new Report.Item(attempt, new Report.Running(977, usage)));
    }

    private JsonNode json(String line) {
        return JsonMapper.shared().readTree(type(line).out());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -u ann                     | 2 3 4[]
            -u bob,eve                 | ''
            -s QW                      | 4[]
            -s EHRT                    | 2 3
            -s F                       | 1
            -x                         | 1 2 3 4[]
            -H                         | 1
            -x -A acc                  | 1
            -P sky                     | 2
            -N sweep                   | 4[]
            -q short@lab               | 3
            -q @lab -h n               | 2 4[]
            -h u                       | 3
            -r n                       | 3
            -p .gt.0                   | 2
            -p 0                       | 3 4[]
            -l ncpus.ge.4              | 2
            -l mem.lt.1tb              | 2
            -l walltime.le.1h,ncpus=1  | 3
            -l walltime.ne.600         | 3
            -J                         | 4[]
            -T                         | 2 3 4[1] 4[2]
            -J -T                      | 4[1] 4[2]
            """)
    void qselectPicks(String options, String ids) {
        String expected = ids.isEmpty() ? "" : ids.replace(" ", ".lab\n") + ".lab\n";
        assertThat(type("qselect " + options)).isEqualTo(new Result(0, expected, ""));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-s Z",
                "-l ncpus",
                "-l ncpus.is.2",
                "-l mem.gt.lots",
                "-l colour.eq.red",
                "-p high",
                "-h x",
                "-r maybe",
                "12",
                "-t x"
            })
    void qselectRefusesAConditionThatItCannotRead(String options) {
        Result result = type("qselect " + options);
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.out()).isEmpty();
    }

    @Test
    void queuesAndTheServerAsTables() {
        assertThat(type("qstat -Q").out()).isEqualTo("""
                Queue              Max   Tot Ena Str   Que   Run   Hld   Wat   Trn   Ext Type
                ---------------- ----- ----- --- --- ----- ----- ----- ----- ----- ----- ----
                short                0     1 yes yes     0     0     1     0     0     0 Exe*
                workq                0     2 yes yes     1     1     0     0     0     0 Exe*
                """);
        assertThat(type("qstat -B").out()).isEqualTo("""
                Server             Max   Tot   Que   Run   Hld   Wat   Trn   Ext Status
                ---------------- ----- ----- ----- ----- ----- ----- ----- ----- -----------
                lab                  0     3     1     1     1     0     0     0 Active
                """);
        assertThat(type("qstat -q").out()).isEqualTo("""

                server: lab

                Queue            Memory CPU Time Walltime Node   Run   Que   Lm  State
                ---------------- ------ -------- -------- ---- ----- ----- ----  -----
                short              --      --    01:00:00  --      0     1   --   E R
                workq              --      --       --     --      1     1   --   E R
                                                               ----- -----
                                                                   1     2
                """);
        assertThat(type("qstat -Q week")).isEqualTo(new Result(170, "", "qstat: Unknown queue week\n"));
        assertThat(type("qstat -B far"))
                .isEqualTo(new Result(1, "", "qstat: unknown server far; this spool's is lab\n"));
        assertThat(type("qselect -q week").status()).isEqualTo(170);
    }

    @Test
    void queuesAndTheServerInFull() {
        assertThat(type("qstat -Qfw short").out()).isEqualTo("""
                Queue: short
                    queue_type = Execution
                    total_jobs = 1
                    state_count = Transit:0 Queued:0 Held:1 Waiting:0 Running:0 Exiting:0 Begun:0
                    resources_max.walltime = 01:00:00
                    resources_assigned.mem = 0b
                    resources_assigned.ncpus = 0
                    enabled = True
                    started = True

                """);
        assertThat(json("qstat -Qf -F json")
                        .at("/Queue/workq/resources_assigned/ncpus")
                        .intValue())
                .isEqualTo(4);
        assertThat(json("qstat -Bf -F json").at("/Server/lab/default_queue").stringValue())
                .isEqualTo("workq");
        assertThat(type("qstat -B -f").out()).startsWith("Server: lab\n    server_state = Active\n");
    }

    @Test
    void percentDone() {
        cluster.apply(new Event.TasksDropped(JobId.of(4).array(), Indices.of(1), "ann"));
        assertThat(type("qstat -px").out().lines().map(line -> line.substring(53, 63)))
                .containsExactly(" % done  S", "-------- -", "     100 F", "      30 R", "       0 H", "      50 Q");
    }

    @Test
    void theAlternateLayoutCutsNoFigure() {
        type("qsub -l mem=1234567kb,walltime=100:00:00 -- date");
        assertThat(type("qstat -a 5").out()).contains(" 1206mb 100:00 Q ");
    }

    @Test
    void dsvHasALineEachAndEscapesItsDelimiter() {
        run("qsub", "-v", "A=x|y;z", "--", "date");
        assertThat(type("qstat -f -F dsv 2 5").out())
                .hasLineCount(2)
                .startsWith("Job Id: 2.lab|Job_Name=solve|")
                .contains("A=x\\|y;z");
        assertThat(type("qstat -f -F dsv -D ; 5").out())
                .startsWith("Job Id: 5.lab;Job_Name=date;")
                .contains("A=x|y\\;z");
        assertThat(type("pbsnodes -F dsv n2").out()).startsWith("Name=n2|Mom=n2|");
    }

    @Test
    void xmlIsOnlyForThoseWhoAsk() throws Exception {
        assertThat(type("qstat -x 1").out()).startsWith("Job id");
        caller.environment.put("SYMQ_QSTAT", "torque");
        assertThat(inXml(
                        type("qstat -x 1").out(),
                        "concat(//Job_Id, //job_state, //exit_status, //resources_used/cput)"))
                .isEqualTo("1.labC500:02:30");
        assertThat(inXml(type("qstat -x").out(), "count(/Data/Job)")).isEqualTo("3");
        assertThat(json("qstat -x -f -F json 1").at("/Jobs/1.lab/job_state").stringValue())
                .isEqualTo("F");
    }

    private static String inXml(String text, String path) throws Exception {
        Document document = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new ByteArrayInputStream(OsText.encode(text)));
        return XPathFactory.newInstance().newXPath().evaluate(path, document);
    }

    @Test
    void hostsAsTables() {
        assertThat(type("pbsnodes -aSj").out()).isEqualTo("""
                                                                        mem       ncpus   nmics   ngpus
                vnode           state           njobs   run   susp      f/t        f/t     f/t     f/t   jobs
                --------------- --------------- ------ ----- ------ ------------ ------- ------- ------- -------
                n1              free                 1     1      0    14gb/16gb     4/8     0/0     2/2 2
                n2              free                 0     0      0    16gb/16gb     8/8     0/0     2/2 --
                """);
        assertThat(type("pbsnodes -S n1").out()).isEqualTo("""
                vnode           state           OS       hardware host            queue        mem     ncpus   nmics   ngpus  comment
                --------------- --------------- -------- -------- --------------- ---------- -------- ------- ------- ------- ---------
                n1              free            --       --       n1              --             16gb       8       0       2 --
                """);
        assertThat(json("pbsnodes -aSj -F json").at("/nodes/n1").toString().replace('"', '\''))
                .isEqualTo("{'State':'free','Total Jobs':1,'Running Jobs':1,'Suspended Jobs':0,'mem f/t':'14gb/16gb',"
                        + "'ncpus f/t':'4/8','nmics f/t':'0/0','ngpus f/t':'2/2','jobs':['2.lab']}");
    }

    @Test
    void tracejobTellsALife() {
        assertThat(type("tracejob 1")).isEqualTo(new Result(0, """

                Job: 1.lab

                03/02/2027 09:05:00  S    Job Queued at request of ann@login, job name = done, queue = workq, select = 1:ncpus=1
                03/02/2027 09:05:00  L    Run 1 placed by the manager on n1
                03/02/2027 09:05:00  S    Job Run on exec_vnode (n1:ncpus=1)
                03/02/2027 09:05:00  M    n1: the script ended with status 5, session 4242
                03/02/2027 09:05:00  S    Job finished, Exit_status=5
                03/02/2027 09:05:00  A    user=ann project=_pbs_project_default jobname=done queue=workq Exit_status=5 \
                resources_used.cput=00:02:30 resources_used.mem=3072kb resources_used.walltime=00:01:40
                """, ""));
        assertThat(type("tracejob -v -n 2 -sla 1").out())
                .endsWith("\n\n03/02/2027 09:05:00  M    n1: the script ended with status 5, session 4242 [n1]\n");
        type("qdel 4[2]");
        assertThat(type("tracejob 4[2]").out()).contains("Deleted unless started, at request of ann");
        assertThat(type("tracejob 4[1]").out()).contains("Job Queued").doesNotContain("Deleted");
        assertThat(type("tracejob 9")).isEqualTo(new Result(153, "", "tracejob: Unknown Job Id 9.lab\n"));
    }

    @Property(seed = "1", tries = 500)
    void jsonAndXmlStayValidWhateverTheText(@ForAll("texts") String name, @ForAll("texts") String value)
            throws Exception {
        var site = new FakeCluster();
        var user = new FakeCaller();
        user.environment.put("V" + name, value);
        assertThat(user.run(site, "qsub", "--", "date", value).status()).isZero();
        // A request file can hold labels that qsub would refuse.
        JobSpec plain = site.job(1).spec();
        var labels = Labels.NONE.with(Label.ACCOUNT, value).with(Label.MAIL_TO, value);
        var spec = JobSpec.of(
                        value,
                        new Demand(
                                Stream.ofNullable(plain.queue()).toList(),
                                plain.resources(),
                                null,
                                0,
                                null,
                                true,
                                false),
                        plain.output(),
                        new JobSpec.Origin(name, value))
                .with(it -> it.labels = labels)
                .withDemand(it -> it.project = name);
        site.apply(new Event.Submitted(
                JobId.of(2), new User(7, name), spec, site.job(1).payload(), false));

        String printed = user.run(site, "qstat", "-f", "-F", "json").out();
        JsonNode jobs = JsonMapper.builder()
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .build()
                .readTree(OsText.encode(printed))
                .get("Jobs");
        assertThat(OsText.hasEscapes(printed)).as("bytes that are not UTF-8").isFalse();
        List<String> faithful = value.contains("\u009b") || OsText.hasEscapes(value)
                ? List.of(OsText.printable(value))
                : List.of(value);
        assertThat(Stream.of("Job_Name", "Account_Name", "Variable_List/PBS_O_WORKDIR")
                        .map(key -> jobs.at("/2.lab/" + key).stringValue()))
                .isSubsetOf(faithful);
        assertThat(jobs.at("/1.lab/Variable_List").valueStream().map(JsonNode::stringValue))
                .containsAll(faithful);
        assertThat(inXml(user.run(site, "qstat", "--xml").out(), "count(/Data/Job)"))
                .isEqualTo("2");
        assertThat(user.run(site, "qstat", "-f", "-F", "dsv").out()).hasLineCount(2);
    }

    @Provide
    Arbitrary<String> texts() {
        return Arbitraries.of(
                        "005",
                        "1e5",
                        "-",
                        ".",
                        "true",
                        "null",
                        "\"",
                        "\\",
                        "\n",
                        "\t",
                        "\033",
                        "\u009b",
                        "\uffff",
                        "\u2028",
                        ",",
                        "{",
                        "<",
                        "&",
                        "]]>",
                        "|",
                        " ",
                        "é",
                        "😀",
                        OsText.decode(new byte[] {(byte) 0xff}))
                .list()
                .ofMinSize(1)
                .ofMaxSize(4)
                .map(pieces -> String.join("", pieces));
    }

    @Test
    void aSuspendedJobIsShownSoEverywhere() {
        assertThat(type("qsig -s suspend 2").status()).isZero();
        assertThat(attributes(2)).containsEntry("job_state", "S").containsEntry("substate", "43");
        assertThat(attributes(2).get("comment")).endsWith("; suspended by ann");
        assertThat(type("qselect -s S").out()).isEqualTo("2.lab\n");
        assertThat(type("qstat -r").out()).contains(" S 00:03");
        assertThat(json("pbsnodes -Sj -F json n1")
                        .at("/nodes/n1/Suspended Jobs")
                        .intValue())
                .isEqualTo(1);
        type("qalter -N other 3");
        assertThat(type("tracejob 2 3").out())
                .contains("Job suspended at request of ann", "Job Modified at request of ann, job name = other");
    }

    @Test
    void anErasedJobLeavesTheListingsButNotTheLedger() {
        assertThat(type("qdel -x 1").status()).isZero();
        assertThat(type("qstat -x 1")).isEqualTo(new Result(153, "", "qstat: Unknown Job Id 1.lab\n"));
        assertThat(type("qselect -H").out()).isEmpty();
        assertThat(type("tracejob 1").out()).contains("Exit_status=5");
    }

    @Test
    void qselectListsATorqueArrayAsItsTasks() {
        type("qsub -N torque -t 1-3 -- date");
        type("qdel 5[2]");
        assertThat(type("qselect -u ann -s QW").out()).isEqualTo("4[].lab\n5[1].lab\n5[3].lab\n");
        assertThat(type("qselect -N torque").out()).isEqualTo("5[1].lab\n5[3].lab\n");
        assertThat(type("qselect -J").out()).isEqualTo("4[].lab\n5[].lab\n");
    }

    @Test
    void aSkippedFiringSaysWhyInTheCommentAndTheTrace() {
        var site = new CommandFixture() {};
        site.cluster.apply(
                LicensedSite.submitted(
                        1, LicensedSite.spec(Resources.DEFAULT, "workq").withKind(new JobKind.Recurring("0 * * * *"))),
                new Event.FiringPlanned(JobId.of(1), FakeCluster.NOW));
        var why = new Firing.Held();
        site.cluster.apply(
                new Event.Fired(JobId.of(1), FakeCluster.NOW, why),
                new Event.FiringPlanned(JobId.of(1), FakeCluster.NOW.plusSeconds(3600)));

        String words = "was skipped: " + Refusals.clause(why, "lab");
        assertThat(site.attributes(1).get("comment")).endsWith(words);
        assertThat(site.type("tracejob 1").out()).contains(words);
    }
}
