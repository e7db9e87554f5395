package symq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import symq.accounting.Accounts;
import symq.accounting.Progress;
import symq.accounting.gpus.GpuStatus;
import symq.accounting.gpus.GpuSurvey;
import symq.accounting.metrics.Metrics;
import symq.cli.status.gpus.GpuJson;
import symq.cli.status.gpus.GpuTable;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.User;
import symq.model.event.Event;
import symq.model.event.Learning;
import symq.model.host.GpuReading;
import symq.model.host.Pulse;
import symq.model.host.Report;
import symq.model.job.JobSpec;
import symq.model.job.PayloadRef;
import symq.model.outcome.Ending;
import symq.model.outcome.GpuUse;
import symq.model.outcome.Outcome;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Usage;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.GpuNeeds;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Hardware;
import symq.model.site.Host;
import symq.model.state.Decision;
import symq.spool.Spool;
import symq.spool.disk.RealDisk;
import symq.spool.ledger.Founding;
import symq.spool.store.SpoolPlace;
import symq.spool.store.Ticker;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One host's cards, in every state, as every command shows them. The jobs began an hour ago. */
class GpuViewsTest extends CommandFixture {
    private static final long GB = 1L << 30;
    private static final Duration HOUR = Duration.ofHours(1);
    private static final Hardware.Outsider BOB = new Hardware.Outsider("bob", "python");
    private static final Hardware HARDWARE = Hardware.withoutLayout(
            8,
            16 * GB,
            List.of(
                    card(0),
                    card(1),
                    card(2),
                    card(3).withOutsider(BOB),
                    card(4).withFault("it is lost"),
                    card(5),
                    card(6)));
    private static final GpuUse WORKING = new GpuUse(HOUR, Duration.ofMinutes(45), Duration.ZERO, 5 * GB);
    private static final GpuUse IDLING =
            new GpuUse(HOUR.multipliedBy(2), Duration.ofMinutes(12), Duration.ofMinutes(108), GB / 2);

    @TempDir
    Path root;

    private Spool spool;

    private static Hardware.Gpu card(int number) {
        return new Hardware.Gpu("GPU-" + number, "NVIDIA GeForce RTX 3090").withMemory(24 * GB);
    }

    /** Ann has two shares of card 0, and cy leaves cards 1 and 2 idle. */
    @BeforeEach
    void runJobs() {
        Ticker ticker = () -> FakeCluster.NOW.minus(HOUR);
        var place =
                new SpoolPlace(root.resolve("spool"), "g1", new RealDisk(root.resolve("spool")), ticker, new Random(1));
        assertThat(new Founding(
                                new Event.Founded(FakeCaller.ANN, false, Learning.NONE),
                                cluster.state().site())
                        .create(place))
                .isTrue();
        spool = Spool.open(place).orElseThrow();
        cluster.accounts = () ->
                Optional.of(Accounts.open(spool, root.resolve("local"), new Progress() {}, Object::toString, false));
        cluster.apply(new Event.HostRemoved("n1", "ann"), new Event.HostRemoved("n2", "ann"));
        commit(new Event.HostEnrolled("g1", "boot", HARDWARE, null));
        commit(new Event.GpuDrainChanged("g1", 5, true, "olga"));
        start(1, FakeCaller.ANN, "train", new Slice.GpuSlot(0, 0, 6 * GB, 24 * GB));
        start(2, FakeCaller.ANN, "a\033b", new Slice.GpuSlot(0, 1, 6 * GB, 24 * GB));
        start(3, new User(1003, "cy"), "notebook", new Slice.GpuSlot(1, 0), new Slice.GpuSlot(2, 0));
        report("boot", false);
    }

    @Test
    void theTableSaysOfEachCardWhoHasItOrWhyNobodyCan() {
        assertThat(table()).isEqualTo("""
                HOST  GPU  MODEL     STATE      MEMORY  UTIL  WHO, OR WHY NOT
                g1      0  RTX 3090  shared     9G/24G   80%  1 ann, 5G of 6G (train)
                                                              2 ann, 4G of 6G (a\\x1bb)
                g1      1  RTX 3090  held     0.5G/24G    0%  3 cy, idle 54m (notebook)
                g1      2  RTX 3090  held       0G/24G    0%  3 cy, idle 1h00m (notebook)
                g1      3  RTX 3090  foreign    3G/24G   99%  outside the queue: bob's python, pid 77, 3G
                g1      4  RTX 3090  failed     --/24G    --  it is lost
                g1      5  RTX 3090  drained    --/24G    --  drained by olga
                g1      6  RTX 3090  free       0G/24G    --
                """);
        assertThat(GpuTable.summary(cards()))
                .isEqualTo("7 GPUs: 1 free, 1 shared, 2 held, 1 foreign, 1 drained, 1 failed; 2 held idle");
    }

    @Test
    void jsonHasEveryKeyAndNullForWhatIsNotKnown() {
        JsonNode gpus = new JsonMapper().readTree(GpuJson.of(cards(), "lab")).get("gpus");

        assertThat(gpus.get(0).toString()).startsWith("""
                {"host":"g1","index":0,"uuid":"GPU-0","model":"NVIDIA GeForce RTX 3090","memory_bytes":25769803776,\
                "state":"shared","jobs":["1.lab","2.lab"],"utilization":80,""");
        assertThat(gpus.at("/1/holders/0/idle_seconds").asInt()).isEqualTo(54 * 60);
        assertThat(gpus.at("/3/outsiders/0/pid").asInt()).isEqualTo(77);
        assertThat(gpus.at("/5/drained_by").asString()).isEqualTo("olga");
        assertThat(gpus.at("/6/utilization").isNull()).isTrue();
        assertThat(new JsonMapper().readTree(GpuJson.of(List.of(), "lab")).toString())
                .isEqualTo("{\"gpus\":[]}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"silent", "stopping", "rebooted"})
    void whatAHostReadBeforeItWentIsNotLive(String how) {
        switch (how) {
            case "silent" -> cluster.apply(new Event.ContactChanged("g1", Host.Contact.SILENT, 1, null));
            case "stopping" -> report("boot", true);
            default -> report("earlier", false);
        }

        assertThat(cards()).allMatch(card -> card.reading() == null);
        assertThat(table()).contains("1 ann, share of 6G", "3 cy (notebook)").doesNotContain("%", "idle", "pid");
    }

    @Test
    void aCardIsNotFreeWhileItsHostTakesNoJobs() {
        cluster.apply(new Event.ContactChanged("g1", Host.Contact.LOST, 1, null));
        assertThat(table()).containsPattern("6  RTX 3090  failed .* its host is not answering");
        cluster.apply(new Event.ContactChanged("g1", Host.Contact.STOPPED, 2, null));
        assertThat(table()).containsPattern("6  RTX 3090  drained .* its host was stopped");
        cluster.apply(
                new Event.ContactChanged("g1", Host.Contact.UP, 3, null), new Event.OfflineChanged("g1", "fan", "ann"));
        assertThat(table()).containsPattern("6  RTX 3090  drained .* its host is offline: fan");
    }

    @ParameterizedTest(name = "ended: {0}")
    @ValueSource(booleans = {false, true})
    void qacctCountsAShareAsItsPartAndNamesWhoIdles(boolean ended) {
        if (ended) {
            // The index reads its rows of the running jobs back.
            assertThat(type("qacct --index").err()).isEmpty();
            finishAll();
        }

        assertThat(squeezed("qacct"))
                .contains("GPU-UTIL GPU-IDLE IDLE-H", "Held GPUs idle most of the time: cy. ")
                .containsPattern("ann 2 0 2.00 0.50 .* 75% 0% 0.00\n")
                .containsPattern("cy 1 0 1.00 2.00 .* 10% 90% 1.80\n")
                .containsPattern("all. 3 0 3.00 2.50 .* 23% 72% 1.80\n");
        assertThat(squeezed("qacct --since 30m --user cy --by queue")).containsPattern(" 0.50 1.00 .* 10% 90% 0.90\n");
        assertThat(squeezed("qacct --jobs"))
                .contains("END GPUS UTIL IDLE GPU-MEM NAME", " 0.25 75% 0% 5G train", " 2 10% 90% 0.5G notebook");
        assertThat(type("qacct --json").out())
                .contains(
                        "\"gpu_seconds\": 1800,",
                        "\"gpu_utilization\": 0.1, \"gpu_idle\": 0.9, \"gpu_idle_seconds\": 6480}");
        assertThat(type("qacct --jobs --json").out())
                .contains(
                        "\"gpus\": 0.25,",
                        "\"gpu_utilization\": 0.75, \"gpu_idle\": 0, \"peak_gpu_memory_bytes\": " + 5 * GB);
    }

    @Test
    void aJobThatWasNeverReadIsNotCalledIdle() {
        cluster.reports.clear();

        assertThat(squeezed("qacct")).doesNotContain("IDLE", "idle");
        assertThat(squeezed("qacct --jobs")).contains(" 2 -- -- -- notebook");
        assertThat(attributes(3)).doesNotContainKeys("resources_used.gpupercent", "resources_used.gpu_mem");
    }

    @Test
    void pbsShowsAJobsUseAndCountsASharedCardOnce() {
        assertThat(attributes(3))
                .containsEntry("resources_used.gpupercent", "10")
                .containsEntry("resources_used.gpu_idle", "01:48:00")
                .containsEntry("resources_used.gpu_mem", "524288kb");
        assertThat(type("pbsnodes g1").out())
                .contains(
                        "resources_assigned.ngpus = 3\n",
                        "resources_assigned.gpu_share = 12582912kb\n",
                        "comment = GPU 3 in use outside the queue: bob's python; GPU 4 out of service: it is lost; GPU 5 drained by olga\n");
        assertThat(squeezed("pbsnodes -aSj")).contains(" 0/0 1/7 1,2,3");
        finishAll();
        assertThat(type("qacct --pbs-log").out()).contains(" resources_used.gpupercent=75 ");
    }

    @Test
    void slurmShowsSharesAsShardsAndAddsUpUtilisationOverCards() {
        String model = "gpu:nvidia_geforce_rtx_3090:";
        assertThat(type("scontrol -d show node g1").out())
                .contains(
                        "Gres=" + model + "7,shard:168\n",
                        "GresUsed=" + model + "3(IDX:0-2),shard:12(12/24,0/24,0/24,0/24,0/24,0/24,0/24)\n",
                        "gres/gpu=7,gres/shard=168\n",
                        "AllocTRES=cpu=3,gres/gpu=3,gres/shard=12\n");
        assertThat(type("scontrol -d show job 1").out()).contains("JOB_GRES=shard:6\n", "billing=1,gres/shard=6\n");
        assertThat(type("sstat -nP -j 3.batch -o TRESUsageInAve").out())
                .contains(",gres/gpumem=512M,gres/gpuutil=20,mem=");

        finishAll();

        assertThat(type("sacct -nP -j 1 -o ReqTRES,AllocTRES,TRESUsageInMax").out())
                .isEqualTo("""
                billing=1,cpu=1,gres/shard=6,node=1|billing=1,cpu=1,gres/shard=6,node=1|
                |cpu=1,gres/shard=6,mem=0,node=1|cpu=01:00:00,gres/gpumem=5G,gres/gpuutil=75,mem=0,vmem=0
                """);
        assertThat(type("scontrol show node g1").out()).contains("Gres=" + model + "7\n");
    }

    @Test
    void metricsHaveEachCardAndLeaveOutWhatWasNotRead() {
        String text = Metrics.text(
                cluster.state(), new Metrics.Surroundings(FakeCluster.NOW, "default", List.of(), cluster::report));

        assertThat(text.replace("\"", "").lines())
                .contains(
                        "symq_gpus 7",
                        "symq_gpu_slots{state=busy} 3",
                        "symq_gpu_slots{state=free} 1",
                        "symq_gpu_slots{state=unavailable} 3",
                        "symq_gpu_cards{state=held} 2",
                        "symq_gpu_cards_idle 2",
                        "symq_gpu_state{host=g1,gpu=3,state=foreign} 1",
                        "symq_gpu_utilization_ratio{host=g1,gpu=0} 0.8",
                        "symq_gpu_memory_shared_bytes{host=g1,gpu=0} " + 12 * GB,
                        "symq_gpu_idle_seconds{host=g1,gpu=2} 3600")
                .noneMatch(line -> line.startsWith("symq_gpu_utilization_ratio{host=g1,gpu=6"));
    }

    private void start(long number, User owner, String name, Slice.GpuSlot... slots) {
        Chunk chunk = Chunk.of(1, 1)
                .withAmounts(Amounts.of(1, 0, slots.length))
                .withNeeds(Chunk.Needs.NONE.withGpu(new GpuNeeds(List.of(), 0, slots[0].shareBytes())));
        JobSpec like = LicensedSite.spec(Resources.DEFAULT.withChunks(List.of(chunk)), "short");
        commit(new Event.Submitted(
                JobId.of(number),
                owner,
                JobSpec.of(name, like.demand(), like.output(), like.origin()),
                new PayloadRef(1, "a", "b"),
                false));
        commit(new Event.Started(
                attempt(number),
                List.of(new Slice(0, "g1", "g1", List.of((int) number), Amounts.NONE, List.of(slots), false)),
                "g1"));
    }

    private void report(String incarnation, boolean stopped) {
        List<GpuReading> readings = List.of(
                new GpuReading(
                        0,
                        80,
                        9 * GB,
                        List.of(holder(1, 5 * GB, Duration.ZERO), holder(2, 4 * GB, Duration.ofSeconds(3))),
                        List.of()),
                new GpuReading(1, 0, GB / 2, List.of(holder(3, GB / 2, Duration.ofMinutes(54))), List.of()),
                new GpuReading(2, 0, 0L, List.of(holder(3, 0, HOUR)), List.of()),
                new GpuReading(3, 99, 3 * GB, List.of(), List.of(new GpuReading.OutsideProcess(77, BOB, 3 * GB))),
                new GpuReading(6, null, 0L, List.of(), List.of()));
        List<Report.Item> items = Stream.of(1, 2, 3)
                .map(number -> new Report.Item(attempt(number), new Report.Running(7, usage(number))))
                .toList();
        var pulse = new Pulse(1, new Pulse.DaemonId("g1", "boot", 1, 0), FakeCluster.NOW, stopped);
        cluster.reports.put(
                "g1",
                new Report(
                        pulse, incarnation, cluster.state().position(), HARDWARE, items, null, null, null, readings));
    }

    private void finishAll() {
        for (int number = 1; number <= 3; number++) {
            commit(new Event.PartEnded(attempt(number), "g1", new PartEnd.Exited(0, usage(number), 7, null)));
            commit(new Event.Finished(JobId.of(number), new Outcome(new Ending.Exited(0), usage(number), List.of())));
        }
        cluster.reports.clear();
    }

    private static Usage usage(int number) {
        return new Usage(HOUR, HOUR, 0, 0, number == 3 ? IDLING : WORKING);
    }

    private static GpuReading.Holder holder(long number, long bytes, Duration idle) {
        return new GpuReading.Holder(attempt(number), null, bytes, idle);
    }

    private static AttemptId attempt(long number) {
        return new AttemptId(JobId.of(number), 1);
    }

    private List<GpuStatus> cards() {
        return GpuSurvey.of(cluster.state(), cluster::report);
    }

    private String table() {
        return GpuTable.rows(cards()).stream().map(row -> row.text() + "\n").collect(Collectors.joining());
    }

    private void commit(Event event) {
        spool.ledger().commit(_ -> Decision.of(List.of(event)));
        cluster.apply(event);
    }

    private String squeezed(String command) {
        return type(command).out().replaceAll(" +", " ");
    }
}
