package symq.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.cli.LicensedSite.REQUEST;
import static symq.cli.LicensedSite.spec;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.model.agenda.Reservation;
import symq.model.event.Event;
import symq.model.job.JobSpec;
import symq.model.job.Label;
import symq.model.job.Labels;
import symq.model.resource.Confinement;
import symq.model.resource.Features;
import symq.model.resource.Resources;
import tools.jackson.databind.json.JsonMapper;

/** What the listings say of a site's own resources, features and queues. */
class ResourceListingsTest extends CommandFixture {
    /** Job 1 runs in the second of its queues, 2 waits in both, and 3 is plain. */
    @BeforeEach
    void submitThree() {
        var either = new Features.OneOf(List.of(new Features.Has("avx2"), new Features.Has("avx512")));
        var foreign = List.of(
                new Labels.Foreign(Labels.Foreign.Kind.QUEUE, "gpu"),
                new Labels.Foreign(Labels.Foreign.Kind.RESOURCE, "jobfs=<9gb>"));
        JobSpec choosy = spec(
                        REQUEST.confinedTo(Confinement.ANYWHERE
                                .withFeatures(either)
                                .withHosts(List.of("n1", "n3"))
                                .withExcludedHosts(List.of("n2"))),
                        "short",
                        "long")
                .withLabels(Labels.NONE
                        .with(Label.QOS, "fast")
                        .with(Label.GROUP, "lab")
                        .withForeign(foreign));
        cluster.apply(
                Event.SiteApplied.fromFile(LicensedSite.SITE, "ann"),
                LicensedSite.submitted(1, spec(REQUEST, "long", "short")),
                LicensedSite.submitted(2, choosy),
                LicensedSite.submitted(3, spec(Resources.DEFAULT, "long")),
                LicensedSite.started(1, "short"));
    }

    @Test
    void aJobShowsWhatItAskedForAndHolds() {
        assertThat(attributes(1))
                .containsEntry("queue", "short")
                .containsEntry("matlab", "2")
                .containsEntry("scratch", "100gb")
                .containsEntry("select", "1:ncpus=1:scratch=100gb:ib=True")
                .containsEntry("exec_vnode", "(n1:ncpus=1:scratch=100gb)");
        assertThat(attributes(2))
                .containsEntry("queue", "short,long")
                .containsEntry("feature", "avx2|avx512")
                .containsEntry("hostlist", "n1+n3")
                .containsEntry("exclude", "n2")
                .containsEntry("qos", "fast")
                .containsEntry("group_list", "lab")
                .containsEntry("Submit_ignored", "queue gpu, resource jobfs=<9gb>");
        assertThat(attributes(3))
                .doesNotContainKeys("matlab", "scratch", "feature", "hostlist", "qos", "Submit_ignored");
    }

    @Test
    void jsonAndXmlNestThemInTheResourceList() {
        var request =
                new JsonMapper().readTree(type("qstat -f -F json 2").out()).at("/Jobs/2.lab/Resource_List");

        assertThat(request.get("matlab").isNumber()).isTrue();
        assertThat(request.get("scratch").asString()).isEqualTo("100gb");
        assertThat(request.has("ncpus") && request.has("qos")).isTrue();
        assertThat(type("qstat --xml 2").out())
                .containsOnlyOnce("<Resource_List>")
                .contains("<matlab>2</matlab>", "<qos>fast</qos></Resource_List>", "jobfs=&lt;9gb&gt;");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -q short              | 1 2
            -q debug@lab          | 1 2
            -q long               | 2 3
            -q 1h,long            | 1 2 3
            -q gpu                | 2
            -l matlab.ge.2        | 1 2
            -l MATLAB=0           | 3
            -l scratch.lt.1tb     | 1 2
            -l scratch.gt.100gb   | ''
            -l feature=avx2       | 2
            -l feature.ne.ib      | 3
            -l qos=fast           | 2
            """)
    void qselectPicksByQueueAndResource(String options, String numbers) {
        assertThat(type("qselect " + options).out().replace(".lab\n", " ").strip())
                .isEqualTo(numbers);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            qselect -l matlib=1       | 2   | and the site's matlab, scratch
            qselect -l matlab=1gb     | 2   | no value of matlab
            qselect -l feature.gt.ib  | 2   | only by eq or ne
            qstat short,nosuch        | 170 | Unknown queue
            qstat -Q gpu              | 170 | Unknown queue
            """)
    void aBadNameOrValueIsRefused(String command, int status, String words) {
        FakeCaller.Result result = type(command);

        assertThat(result.status()).isEqualTo(status);
        assertThat(result.err()).contains(words);
    }

    @Test
    void anAliasThatLooksLikeAnIdListsItsQueue() {
        assertThat(type("qstat 1h")
                        .out()
                        .lines()
                        .skip(2)
                        .map(line -> line.strip().replaceAll(" .* ", " ")))
                .containsExactly("1.lab short", "2.lab short,long");
    }

    @Test
    void aJobCountsInEachQueueThatItWaitsInAndOnceInTotals() {
        assertThat(type("qstat -Q debug long").out()).endsWith("""
                short               20     2 yes yes     1     1     0     0     0     0 Exe*
                long                 0     2 yes yes     2     0     0     0     0     0 Exe*
                """);
        assertThat(type("qstat -q").out()).endsWith("""
                short               4gb    --       --     --      1     1   20   E R
                long               --      --       --     --      0     2   --   E R
                                                               ----- -----
                                                                   1     2
                """);
        assertThat(type("qstat -B").out()).contains("lab                  0     3     2     1 ");
    }

    @Test
    void queuesAndTheSiteShowTheirLimitsAndWhatIsHeld() {
        assertThat(lines("qstat -Qfw debug"))
                .contains(
                        "Queue: short",
                        "aliases = debug,1h",
                        "resources_max.mem = 4gb",
                        "resources_max.matlab = 2",
                        "resources_assigned.matlab = 2",
                        "resources_assigned.scratch = 100gb",
                        "max_run = [o:PBS_ALL=20],[u:PBS_GENERIC=3]",
                        "max_run_res.matlab = [o:PBS_ALL=4]",
                        "max_run_res.scratch = [o:PBS_ALL=1tb],[u:PBS_GENERIC=500gb]");
        assertThat(lines("qstat -Qf long")).contains("resources_assigned.matlab = 0");
        assertThat(lines("qstat -Bf"))
                .contains(
                        "resources_available.matlab = 5",
                        "resources_available.scratch = 2tb",
                        "resources_assigned.matlab = 2");
    }

    @Test
    void aHostShowsItsFeaturesToBothKindsOfClient() {
        assertThat(lines("pbsnodes n1"))
                .contains(
                        "properties = ib,avx512",
                        "resources_available.ib = True",
                        "resources_available.scratch = 2tb",
                        "resources_assigned.scratch = 100gb");
        assertThat(type("pbsnodes n2").out()).doesNotContain("properties", "scratch", "matlab");
        assertThat(type("pbsnodes -F json n1").out()).containsOnlyOnce("\"resources_available\"");
        assertThat(type("pbsnodes :ib")).isEqualTo(type("pbsnodes n1"));
        assertThat(type("pbsnodes :fast").status())
                .isEqualTo(type("pbsnodes n9").status())
                .isNotZero();
    }

    @Test
    void aTraceNamesTheQueueChosenAndWhatWasIgnored() {
        assertThat(type("tracejob 1").out())
                .contains("queue = long,short", "matlab = 2", "(n1:ncpus=1:scratch=100gb) in queue short");
        assertThat(type("tracejob 2").out()).contains("exclude = n2", "Ignored on this site: queue gpu");
    }

    @Test
    void aReservationShowsItsResources() {
        cluster.apply(new Event.Booked(new Reservation(
                4,
                null,
                FakeCaller.ANN,
                FakeCluster.NOW.plusSeconds(7200),
                FakeCluster.NOW.plusSeconds(9000),
                new Reservation.ForJobs(List.of(), REQUEST, LicensedSite.PLACE))));

        assertThat(lines("pbs_rstat -f R4"))
                .contains(
                        "Resource_List.matlab = 2",
                        "Resource_List.scratch = 100gb",
                        "resv_nodes = (n1:ncpus=1:scratch=100gb)");
    }

    private List<String> lines(String command) {
        return type(command).out().lines().map(String::strip).toList();
    }
}
