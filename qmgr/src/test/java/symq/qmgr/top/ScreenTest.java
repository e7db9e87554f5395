package symq.qmgr.top;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.agenda.Reservation;
import symq.model.event.Event;
import symq.model.host.GpuReading;
import symq.model.host.Pulse;
import symq.model.host.Report;
import symq.model.job.Demand;
import symq.model.job.JobSpec;
import symq.model.job.PayloadRef;
import symq.model.request.Request;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Hardware;
import symq.model.site.Host;
import symq.qmgr.terminal.Capabilities;

class ScreenTest {
    private static final Capabilities ASCII = new Capabilities(Capabilities.Colours.NONE, false);
    private static final Capabilities RICH = new Capabilities(Capabilities.Colours.MANY, true);

    private FakeCluster model = small();
    private Canvas canvas = new Canvas(80, 24, ASCII);
    private View view = View.START;

    private static FakeCluster small() {
        var model = new FakeCluster("""
                [mode.day]
                [mode.night]
                [[calendar]]
                mode = "day"
                hours = "09:00-18:00"
                [[calendar]]
                mode = "night"
                """);
        Stream.of("alpha", "beta", "gamma", "omega", "zeta")
                .forEach(host -> model.enrol(host, 4, host.equals("alpha") ? 2 : 0));
        model.start(
                model.submit("first", 2),
                new Slice(0, "alpha", "alpha", List.of(1, 2), Amounts.NONE, List.of(new Slice.GpuSlot(1, 0)), false));
        model.start(model.submit("whole", 1), new Slice(0, "beta", "beta", List.of(0), Amounts.NONE, List.of(), true));
        model.submit("third", 4);
        model.submit("fourth", 4);
        model.commit(List.of(
                new Event.ContactChanged("gamma", Host.Contact.SILENT, 1, null),
                new Event.OfflineChanged("omega", "new disk", "ann"),
                new Event.Booked(new Reservation(
                        1,
                        null,
                        FakeCluster.ANN,
                        FakeCluster.NOW,
                        FakeCluster.NOW.plusSeconds(600),
                        new Reservation.ForMaintenance(List.of("zeta"))))));
        return model;
    }

    private Screen screen() {
        return Screen.draw(model.scene(), view, canvas, FakeCluster.NOW.plusSeconds(65));
    }

    private List<String> rows() {
        return screen().lines().stream().map(Line::text).toList();
    }

    private String text() {
        return String.join("\n", rows());
    }

    private void press(String... keys) {
        for (String key : keys) {
            switch (Keys.press(key, screen())) {
                case Keys.Show(View next) -> view = next;
                case Keys.Ask(Request request, View next) -> {
                    assertThat(model.ask(request).refusals()).isEmpty();
                    view = next;
                }
                case Keys.Quit _ -> view = View.START;
            }
        }
    }

    @Test
    void everyConditionReadsWithoutColourOrUnicode() {
        assertThat(text()).startsWith("""
                 lab  mode day until Mon 18:00, then night                             12:01:05
                 2 running, 2 waiting   CPUs 6/20   GPUs 1/2   hosts 3 up, 1 down, 1 offline

                alpha  .  A  A  .  gpu  .  A
                beta   B  -  -  -
                gamma  !  !  !  !  down
                omega  /  /  /  /  offline: new disk
                zeta   =  =  =  =  M1 maintenance

                   JOB S NAME   USER CPUS GPUS    TIME WHERE, OR WHY NOT
                >A   1 R first  ann     2    1 0:01:05 on alpha
                 B   2 R whole  ann     1      0:01:05 on beta
                     3 Q third  ann     4      0:01:05 what is free is set aside for a reservat*""");
    }

    @Test
    void aJobHasOneColourOnTheMapAndInTheList() {
        canvas = new Canvas(80, 24, RICH);
        String ansi = screen().lines().stream().map(Line::ansi).collect(Collectors.joining());

        assertThat(ansi).contains("48;5;214m B  -  -  - \033[m", "48;5;214mB\033[m", "48;5;75;1;4m A  A ");
    }

    @Test
    void namesStayPlainAndAligned() {
        canvas = new Canvas(80, 24, RICH);
        Stream.of("\033[2Jx", "計算計算計算計算", "e\u0301⚡", "a\u202Eb")
                .forEach(name -> model.commit(List.of(new Event.Submitted(
                        JobId.of(model.state().nextJobNumber()),
                        FakeCluster.ANN,
                        named(name),
                        new PayloadRef(1, "a", "b"),
                        false))));

        assertThat(text())
                .contains("Q \\x1b[2Jx     ann", "Q 計算計算計…  ann", "Q e\u0301⚡          ann", "Q a\\u202eb     ann");
    }

    private JobSpec named(String name) {
        JobSpec like = model.state().job(JobId.of(3)).orElseThrow().spec();
        return JobSpec.of(
                        name,
                        new Demand(like.demand().queues(), like.resources(), null, 0, null, true, false),
                        like.output(),
                        like.origin())
                .with(it -> it.labels = like.labels());
    }

    @Test
    void keysHoldReleaseAndDeleteOnlyWhenConfirmed() {
        press("j", Keys.DOWN, "h");
        assertThat(text()).contains("3 H third", "held job 3");
        press("r", "d");
        assertThat(text()).contains("3 Q third", "delete job 3? y/n");
        press("\r");
        assertThat(text()).contains("3 Q third", "job 3 was not deleted");
        press("d", "y");
        assertThat(text()).doesNotContain("third").contains(">    4 Q fourth");
    }

    @Test
    void aConfirmationDoesNotPassToTheNextJob() {
        press("j", "j", "d");
        var _ = model.ask(new Request.Delete(List.of(JobId.of(3)), false));
        assertThat(text()).contains("job 3 has left the list");

        press("y");
        assertThat(text()).contains("4 Q fourth");
    }

    @Test
    void theCursorFollowsItsJob() {
        press(Keys.END);
        model.start(JobId.of(4), new Slice(0, "alpha", "alpha", List.of(0), Amounts.NONE, List.of(), false));

        assertThat(text()).contains(">D   4 R fourth");
    }

    @Test
    void inspectsAndFilters() {
        press("/", "T", "h", "i", "x", "\177", "\r");
        assertThat(text()).contains("third").doesNotContain("fourth");
        press("\r");
        assertThat(text()).contains("Job 3.lab", "what is free is set aside", "about Mon Mar 01 at 12:10", "Job_Owner");
        press(Keys.ESCAPE, Keys.ESCAPE, "w");
        assertThat(text()).contains("third", "fourth").doesNotContain("first");
    }

    @Test
    void aThousandHostsFitAndEachCanBeReached() {
        model = FakeCluster.large(1000, 100);
        model.commit(List.of(new Event.ContactChanged("node0999", Host.Contact.LOST, 1, null)));
        assertThat(text()).contains("node0000 @777777777 ", "7!\n", "the load of 3 fields", "1/1100");

        press("/", "7", "7", "7", "\r", "\t");
        assertThat(text()).contains("node0776").doesNotContain("node0000");
        press(Keys.END);
        assertThat(text()).containsPattern("node0999 [A-Za-z]{24}!{8} down");
    }

    @Test
    void anyKeysAtAnySizeStayWithinTheScreen() {
        var random = new Random(1);
        List<String> keys = List.of(
                "j",
                "k",
                " ",
                "G",
                "g",
                "\t",
                "\r",
                "?",
                "c",
                "/",
                "w",
                "d",
                "h",
                "r",
                "n",
                "計",
                Keys.ESCAPE,
                Keys.PAGE_UP,
                Keys.UNKNOWN);
        var lopsided = new FakeCluster("");
        lopsided.enrol("a-host-with-a-very-long-name-indeed", 700, 20);
        lopsided.enrol("b", 1, 0);
        for (FakeCluster each :
                List.of(small(), FakeCluster.large(70, 70), new FakeCluster(""), lopsided, withGpus())) {
            model = each;
            view = View.START;
            for (int step = 0; step < 300; step++) {
                canvas = new Canvas(
                        1 + random.nextInt(150), 1 + random.nextInt(50), random.nextBoolean() ? RICH : ASCII);
                press(keys.get(random.nextInt(keys.size())));
                List<String> rows = rows();
                assertThat(rows.size()).as("%s", canvas).isIn(1, canvas.rows());
                assertThat(rows).allMatch(row -> Glyphs.width(row) <= canvas.columns());
                assertThat(rows).allMatch(row -> canvas.capabilities().unicode() || row.matches("[ -~]*"));
            }
        }
    }

    /** Two jobs share card 0, the third uses card 1 and not card 2, and the other cards are not to be had. */
    private static FakeCluster withGpus() {
        var model = new FakeCluster("");
        long gb = 1L << 30;
        var card = new Hardware.Gpu(null, "T4").withMemory(16 * gb);
        var hardware = Hardware.withoutLayout(
                3,
                gb,
                List.of(
                        card,
                        card,
                        card,
                        card.withOutsider(new Hardware.Outsider("bob", "python")),
                        card,
                        card.withFault("lost")));
        model.commit(List.of(
                new Event.HostEnrolled("g1", "boot", hardware, null), new Event.GpuDrainChanged("g1", 4, true, "ann")));
        List<List<Slice.GpuSlot>> slots = List.of(
                List.of(new Slice.GpuSlot(0, 0, 4 * gb, 16 * gb)),
                List.of(new Slice.GpuSlot(0, 1, 8 * gb, 16 * gb)),
                List.of(new Slice.GpuSlot(1, 0), new Slice.GpuSlot(2, 0)));
        for (int at = 0; at < slots.size(); at++) {
            model.start(
                    model.submit("job" + (at + 1), 1),
                    new Slice(0, "g1", "g1", List.of(at), Amounts.NONE, slots.get(at), false));
        }
        List<GpuReading> readings = List.of(
                new GpuReading(0, 70, 2 * gb, List.of(holder(1, 0), holder(2, 90)), List.of()),
                new GpuReading(1, 100, gb, List.of(holder(3, 0)), List.of()),
                new GpuReading(2, 0, gb, List.of(holder(3, 720)), List.of()));
        var pulse = new Pulse(1, new Pulse.DaemonId("g1", "boot", 1, 0), FakeCluster.NOW, false);
        model.reports.put(
                "g1",
                new Report(pulse, "boot", model.state().position(), hardware, List.of(), null, null, null, readings));
        return model;
    }

    private static GpuReading.Holder holder(long job, long idleSeconds) {
        return new GpuReading.Holder(
                new AttemptId(JobId.of(job), 1), idleSeconds > 0 ? 0 : 45, 1L << 30, Duration.ofSeconds(idleSeconds));
    }

    @Test
    void idleHoldersAndCardsOutOfUseReadWithoutColour() {
        model = withGpus();

        assertThat(text())
                .contains(
                        "GPUs 3/6 (1 idle, 1 foreign, 1 drained, 1 failed)",
                        "g1  A  B  C  gpu  A+ C  C~ ?  /  !\n",
                        "CPUS GPUS UTIL    TIME",
                        "job1 ann     1 0.25  45% 0:01:05 on g1\n",
                        "job2 ann     1  0.5   0% 0:01:05 GPU idle 1m, on g1\n",
                        "job3 ann     1    2  23% 0:01:05 1 of 2 GPUs idle 12m, on g1\n");
        assertThat(Screen.printed(model.scene(), canvas, FakeCluster.NOW))
                .anyMatch(line -> line.text().endsWith("3 ann, idle 12m (job3)"));
        press("c");
        assertThat(text()).contains("outside the queue: bob's python", "drained by ann");
        press("c");
        canvas = new Canvas(30, 10, ASCII);
        assertThat(text()).contains("A+C C~? / !", "GPU idle");
    }

    @Test
    void showsLicencesInUseAndWhatEachFieldHas() {
        model = new FakeCluster("""
                resource = { abaqus.count = 9, matlab.count = 5, scratch.kind = "size" }
                field = [
                  { host = "n1", features = ["ib", "avx512"], resources.scratch = "2tb" },
                  { host = "n2", features = ["ib"] },
                  { host = "n3" }]
                """);
        Stream.of("n1", "n2", "n3").forEach(host -> model.enrol(host, 4, 0));
        Amounts scratch = Amounts.NONE.with("scratch", 100L << 30);
        model.start(
                model.submit(
                        "fit",
                        Resources.DEFAULT
                                .withChunks(List.of(
                                        new Chunk(1, scratch.with(Amounts.PROCESSORS, 1), Chunk.Needs.NONE, 1, 1)))
                                .withSiteWide(Amounts.NONE.with("matlab", 3))),
                new Slice(0, "n1", "n1", List.of(0), scratch, List.of(), false));
        model.commit(List.of(new Event.OfflineChanged("n2", "", "ann")));
        assertThat(rows().subList(2, 7))
                .containsExactly(
                        " matlab 3/5   abaqus 0/9",
                        "",
                        "n1  A  .  .  .   scratch 100gb/2tb  ib,avx512",
                        "n2  /  /  /  /  offline  ib",
                        "n3  .  .  .  .");
    }

    @Test
    void manyLicencesAreCountedOnTheScreenAndListedInAPipe() {
        model = new FakeCluster(IntStream.range(10, 50)
                .mapToObj(i -> "resource.tool" + i + ".count = 1\n")
                .collect(Collectors.joining()));
        model.enrol("n1", 4, 0);
        assertThat(rows().get(3)).endsWith("tool20 0/1   +29 more");
        assertThat(Screen.printed(model.scene(), canvas, FakeCluster.NOW))
                .anyMatch(line -> line.text().endsWith("tool49 0/1"));
        for (int rows = 10; rows < 40; rows++) {
            canvas = new Canvas(rows + 20, rows, ASCII);
            assertThat(rows()).hasSize(rows).allMatch(row -> row.length() <= canvas.columns());
        }
    }
}
