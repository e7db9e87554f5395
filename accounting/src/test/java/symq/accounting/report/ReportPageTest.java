package symq.accounting.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringReader;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Document;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;
import symq.accounting.Preemptions;
import symq.accounting.RunGpus;
import symq.model.outcome.GpuUse;
import symq.model.resource.Amounts;
import symq.model.site.Catalog;
import symq.model.site.Field;
import symq.model.site.FieldSpec;
import symq.model.site.ResourceSpec;

/** The page is also well-formed XML, which lets the JDK's parser say what is markup and what is text. */
class ReportPageTest {
    private static final long HOUR = PageText.HOUR;
    private static final Span TEN_HOURS = new Span(10 * HOUR, 20 * HOUR);

    @Test
    void onlyTimeWithinThePeriodCounts() throws Exception {
        Document page = parse(html(
                TEN_HOURS,
                fields(1, 4),
                List.of(),
                run("ann", 0, 8 * HOUR, 15 * HOUR, 0, 2),
                run("bob", 11 * HOUR, 14 * HOUR, 30 * HOUR, 2, 1),
                run("cy", 0, 0, 10 * HOUR, 3, 1)));

        assertThat(texts(page, "//dd[1]")).containsExactly("2", "40.0%", "16.0", "3.0 h", "3.0 h");
        assertThat(texts(page, "//section[h2='Usage by user']//td"))
                .containsExactly("ann", "", "10.0", "62.5%", "1", "–", "bob", "", "6.0", "37.5%", "1", "3.0 h");
        assertThat(texts(page, "//path[starts-with(@class, 'job')]/@d"))
                .containsExactlyInAnyOrder("M0 0h600v48h-600z", "M480 48h720v24h-720z");
    }

    @Test
    void aSuspensionIsNoLoadAndLostWorkIsKeptApartFromWhatMayBeSaved() throws Exception {
        Document page = parse(html(
                TEN_HOURS,
                fields(1, 4),
                List.of(),
                gaveWay(
                        run("ann", 0, 10 * HOUR, 20 * HOUR, 0, 1),
                        null,
                        new Preemptions.Suspension("job 9", 12 * HOUR, 17 * HOUR)),
                gaveWay(run("bob", 0, 10 * HOUR, 12 * HOUR, 1, 2), new Preemptions.Requeue("job 9", 2 * HOUR, false)),
                gaveWay(
                        run("cy", 0, 10 * HOUR, 11 * HOUR, 3, 1),
                        new Preemptions.Requeue("drain of h0 by <i>", HOUR, true))));

        assertThat(texts(page, "//dd[1]")).contains("25.0%", "10.0");
        assertThat(texts(page, "//path[starts-with(@class, 'job')]/@d"))
                .contains("M0 0h240v24h-240zM840 0h360v24h-360z");
        assertThat(texts(page, "//path[contains(@class, 'preempted')]")).hasSize(2);
        assertThat(texts(page, "//section[h2='Preemptions']/p"))
                .containsExactly(
                        "1 run ended with no warning signal, and lost 4.0 processor-hours (40.0% of the period's)."
                                + " 1 run ended after a warning signal, and may have saved 1.0 processor-hours (10.0% of the period's)."
                                + " 1 suspension lost no work.");
        assertThat(texts(page, "//section[h2='Preemptions']//td[3]"))
                .containsExactly("job 9", "drain of h0 by <i>", "job 9");
    }

    private static ChartedRun gaveWay(
            ChartedRun run, Preemptions.Requeue requeue, Preemptions.Suspension... suspensions) {
        return with(run, new Preemptions(requeue, List.of(suspensions), List.of()), run.gpus());
    }

    @Test
    void aShareIsItsPartOfACardAndIdleHoldersAreListed() throws Exception {
        Document page = parse(html(
                TEN_HOURS,
                fields(1, 4),
                List.of(),
                withGpus(run("ann", 0, 10 * HOUR, 18 * HOUR, 0, 1), 0.25, 1, 8, 6, 0),
                withGpus(run("<b>", 0, 5 * HOUR, 15 * HOUR, 1, 1), 2, 2, 20, 2, 16),
                withGpus(run("cy", 0, 10 * HOUR, 11 * HOUR, 2, 1), 1, 1, 0, 0, 0)));

        assertThat(texts(page, "//div[starts-with(dt, 'GPU')]/dd[1]")).containsExactly("13.0", "20.8%");
        assertThat(texts(page, "//section[h2='GPUs']//table[@class='bars usage']//td"))
                .containsExactly(
                        "<b>", "", "10.0", "10.0%", "8.0", "3.0 GB", "ann", "", "2.0", "75.0%", "0", "3.0 GB", "cy", "",
                        "1.0", "–", "–", "3.0 GB");
        assertThat(texts(page, "//section[h2='GPUs']//table[@class='jobs']//td"))
                .containsExactly("<b>", "job", "<b>", "8.0", "80.0%", "2", "3.0 GB", "10.0 h");
        assertThat(texts(page, "//section[h2='GPUs']//path/title")).containsExactlyInAnyOrder("ann", "<b>", "cy");
    }

    /** The times are in hours. */
    private static ChartedRun withGpus(ChartedRun run, double count, int cards, int watched, int busy, int idle) {
        var use = new GpuUse(Duration.ofHours(watched), Duration.ofHours(busy), Duration.ofHours(idle), 3L << 30);
        return with(run, run.preemptions(), new RunGpus(count, cards, use));
    }

    private static ChartedRun with(ChartedRun run, Preemptions preemptions, RunGpus gpus) {
        return new ChartedRun(
                run.job(),
                run.name(),
                run.payer(),
                run.ready(),
                run.start(),
                run.end(),
                run.amounts(),
                run.how(),
                run.blocks(),
                preemptions,
                gpus);
    }

    @Test
    void modesLieBehindTheJobs() throws Exception {
        var modePeriods = List.of(
                new ReportInput.ModePeriod("day", new Span(10 * HOUR, 18 * HOUR)),
                new ReportInput.ModePeriod("night", new Span(18 * HOUR, 20 * HOUR)));
        Document page = parse(html(TEN_HOURS, fields(1, 4), modePeriods, run("ann", 0, 0, 15 * HOUR, 0, 2)));

        assertThat(texts(page, "//p[b='Modes']/span")).containsExactly("day 80.0%", "night 20.0%");
        assertThat(texts(
                        page,
                        "//path[starts-with(@class, 'job')]/preceding-sibling::path[starts-with(@class, 'tint')]/@d"))
                .containsExactly("M0 0h960v96h-960z", "M960 0h240v96h-240z");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            <script>alert(1)</script>       | <script>alert(1)</script>
            "><img src=x onerror='a()'/>    | "><img src=x onerror='a()'/>
            =1+1 &amp; %s %1$s              | =1+1 &amp; %s %1$s
            a\033[31mred                    | a\\x1b[31mred
            a\u202eb                        | a\\u202eb
            Иван 数                         | Иван 数
            """)
    void namesStayText(String name, String shown) throws Exception {
        var run = new ChartedRun(
                "1",
                name,
                new ChartedRun.Payer(name, name, name),
                0,
                0,
                HOUR,
                Amounts.of(1, 0, 1),
                ChartedRun.End.FAILED,
                List.of(new ChartedRun.Block("h0", 0, 1)),
                Preemptions.NONE);
        var period = new Span(0, HOUR);
        Document page = parse(ReportPage.html(new ReportInput(
                name,
                List.of(name),
                period,
                ZoneOffset.UTC,
                List.of(field(name, "h0", 1)),
                Catalog.EMPTY,
                part -> List.of(new ReportInput.ModePeriod(name, part)),
                (_, action) -> action.accept(run))));

        assertThat(texts(page, "//h1 | //header/p[2] | //td/bdi[. != '1'] | //td/bdi[. != '1']/@title"))
                .hasSize(12)
                .containsOnly(shown);
        assertThat(texts(page, "//path[starts-with(@class, 'job')]/title").getFirst())
                .startsWith("1 " + shown + "\n" + shown);
        assertThat(texts(page, "//div[@class='area']/span")).containsExactly("1 " + shown);
        assertThat(texts(page, "//script | //img | //@src | //@onerror | //@href[. != 'data:,']"))
                .isEmpty();
        assertThat(texts(page, "//style").getFirst()).doesNotContain("url(", "@import");
    }

    @Test
    void aMillionJobsOnAThousandHostsMakeASmallPage() throws Exception {
        var year = new Span(0, 365 * PageText.DAY);
        String html = ReportPage.html(new ReportInput(
                "big",
                List.of(),
                year,
                ZoneOffset.UTC,
                fields(1000, 64),
                Catalog.EMPTY,
                _ -> List.of(),
                (_, action) -> {
                    var random = new Random(1);
                    for (int i = 0; i < 1_000_000; i++) {
                        long start = random.nextLong(year.to());
                        String user = "u" + random.nextInt(2000);
                        action.accept(new ChartedRun(
                                Integer.toString(i),
                                "job",
                                new ChartedRun.Payer(user, user, "q"),
                                start - 5000,
                                start,
                                start + random.nextLong(8 * HOUR),
                                Amounts.of(32, 0, 0),
                                ChartedRun.End.SUCCEEDED,
                                List.of(new ChartedRun.Block("h" + random.nextInt(1000), 32 * random.nextInt(2), 32)),
                                Preemptions.NONE));
                    }
                }));

        assertThat(html.length()).isLessThan(1_000_000);
        Document page = parse(html);
        assertThat(texts(page, "//dd[1]").getFirst()).isEqualTo("1,000,000");
        assertThat(texts(page, "//h3").getFirst()).startsWith("A busy six hours");
        assertThat(texts(page, "//section[h2='Usage by user']//td[1]"))
                .hasSize(16)
                .endsWith("1,985 others");
    }

    @Test
    void saysWhatItCannotDraw() throws Exception {
        assertThat(texts(parse(html(TEN_HOURS, List.of(), List.of())), "//h2"))
                .containsExactly("No job ran in this period");
        assertThat(html(TEN_HOURS, fields(1, 4), List.of(), run("ann", 0, 0, 15 * HOUR, 8, 2)))
                .contains("Left out: 1 job on processors that the site no longer has");
    }

    @Test
    void levelsAreTheMeansOfTheirSteps() {
        var random = new Random(2);
        var period = new Span(100, 1100);
        var levels = new LoadSeries(period, 10);
        double[] expected = new double[10];
        for (int i = 0; i < 200; i++) {
            long start = random.nextInt(1200);
            long end = start + random.nextInt(1 << random.nextInt(11));
            levels.add(start, end, 3);
            LongStream.range(start, end).filter(period::has).forEach(time -> expected[(int) (time / 100 - 1)] += 0.03);
        }
        assertThat(levels.means()).containsExactly(expected, org.assertj.core.api.Assertions.within(1e-6));
    }

    @Test
    void ticksAreFewAndInOrderForAnyPeriod() {
        var random = new Random(3);
        ZoneId zone = ZoneId.of("Europe/Stockholm");
        long clocksGoForward = Instant.parse("2027-03-28T01:00:00Z").toEpochMilli();
        for (int i = 0; i < 500; i++) {
            long length = (long) Math.pow(10, random.nextDouble(3.5, 12));
            long from = clocksGoForward - random.nextLong(length);
            assertThat(TimeAxis.ticks(new Span(from, from + length), zone).stream()
                            .map(TimeAxis.Tick::place)
                            .toList())
                    .as("%d for %d", from, length)
                    .hasSizeBetween(2, 9)
                    .isSorted()
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void eachResourceThatWasUsedAndIsStillDeclaredHasAChart() throws Exception {
        String odd = "<b>&";
        var catalog = new Catalog(
                List.of(
                        new ResourceSpec(odd, ResourceSpec.Unit.PIECES, 4L),
                        new ResourceSpec("disk", ResourceSpec.Unit.BYTES, 100L << 30),
                        new ResourceSpec("idle", ResourceSpec.Unit.PIECES, 1L)),
                List.of(),
                List.of());
        Amounts held = Amounts.of(Map.of(Amounts.PROCESSORS, 1L, odd, 4L, "disk", 20L << 30, "gone", 1L));
        var run = new ChartedRun(
                "1",
                "job",
                new ChartedRun.Payer("ann", "", "q"),
                0,
                0,
                5 * HOUR,
                held,
                ChartedRun.End.SUCCEEDED,
                List.of(),
                Preemptions.NONE);
        var period = new Span(0, 10 * HOUR);

        Document page = parse(ReportPage.html(new ReportInput(
                "lab",
                List.of(),
                period,
                ZoneOffset.UTC,
                fields(1, 4),
                catalog,
                _ -> List.of(),
                (_, action) -> action.accept(run))));

        assertThat(texts(page, "//section[h2='Resources']/*[self::h3 or self::p]"))
                .containsExactly(
                        odd + " in use",
                        "A mean of 2.0, which is 50.0% of the site's 4.",
                        "disk (GB) in use",
                        "A mean of 10.0, which is 10.0% of the site's 100.");
    }

    private static ChartedRun run(String user, long ready, long start, long end, int first, int count) {
        return new ChartedRun(
                user,
                "job",
                new ChartedRun.Payer(user, "lab", "batch"),
                ready,
                start,
                end,
                Amounts.of(count, 0, 0),
                ChartedRun.End.SUCCEEDED,
                List.of(new ChartedRun.Block("h0", first, count)),
                Preemptions.NONE);
    }

    private static List<Field> fields(int hosts, int processors) {
        return IntStream.range(0, hosts)
                .mapToObj(i -> field("f" + i, "h" + i, processors))
                .toList();
    }

    private static Field field(String name, String host, int processors) {
        return new Field(FieldSpec.wholeHost(name, host), processors, 0, 0, 0, 0, List.of(), Map.of(), true);
    }

    private static String html(
            Span period, List<Field> fields, List<ReportInput.ModePeriod> modePeriods, ChartedRun... runs) {
        return ReportPage.html(new ReportInput(
                "lab",
                List.of(),
                period,
                ZoneOffset.UTC,
                fields,
                Catalog.EMPTY,
                _ -> modePeriods,
                (_, action) -> List.of(runs).forEach(action)));
    }

    private static Document parse(String html) throws Exception {
        return DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(new InputSource(new StringReader(html)));
    }

    private static List<String> texts(Document page, String path) throws Exception {
        var nodes = (NodeList) XPathFactory.newInstance().newXPath().evaluate(path, page, XPathConstants.NODESET);
        return IntStream.range(0, nodes.getLength())
                .mapToObj(i -> nodes.item(i).getTextContent())
                .toList();
    }
}
