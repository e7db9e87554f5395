package symq.sitefile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static symq.sitefile.SiteFiles.parse;
import static symq.sitefile.SiteFiles.printedAndRead;
import static symq.sitefile.SiteFiles.stateOf;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import symq.model.Limits;
import symq.model.event.Event;
import symq.model.resource.Amounts;
import symq.model.resource.Caps;
import symq.model.site.Catalog;
import symq.model.site.FieldSpec;
import symq.model.site.Hardware;
import symq.model.site.Hooks;
import symq.model.site.JobLimits;
import symq.model.site.QueueSpec;
import symq.model.site.Safeguards;
import symq.model.site.Site;
import symq.model.state.Replay;
import symq.model.state.State;

class SiteFileTest {
    private static final String EVERY_KEY = """
            name = "lab"   # лаборатория
            timezone = "Europe/Berlin"
            operators = ["ops", "DOMAIN\\\\ops"]
            manager_timeout = "1500ms"
            host_timeout = 90
            kill_delay = 0
            login_shell = false
            auto_join = true
            active_managers = 2
            max_reruns = 0
            [[field]]
            name = "a"
            host = "alpha"
            processors = 4
            memory = 1000000
            gpus = 1
            gpu_model = "A \\"100\\""
            gpu_slots = 3
            exclusive = true
            class = "smp"
            cluster = "east"
            speed = 2
            links = "mesh:2x2"
            [[field]]
            name = "beta"
            [[link]]
            between = [0, 3]
            [queue."long.q"]
            default = true
            fields = ["a"]
            default_walltime = 02:00:00
            default_memory = "1.5G"
            max_processors = 4
            max_walltime = "7d"
            [queue.bare]
            """;

    private static String example() throws IOException {
        return Files.readString(Path.of(System.getProperty("symq.checkout"), "etc", "lab.toml"));
    }

    @Test
    void readsEveryKey() {
        assertThat(parse(EVERY_KEY))
                .isEqualTo(new Site(
                        "lab",
                        "Europe/Berlin",
                        List.of("ops", "DOMAIN\\ops"),
                        new Site.Settings(
                                Duration.ofMillis(1500),
                                Duration.ofSeconds(90),
                                Duration.ZERO,
                                false,
                                true,
                                2,
                                0,
                                Hooks.NONE,
                                Safeguards.NONE),
                        List.of(
                                new FieldSpec(
                                        "a",
                                        "alpha",
                                        new FieldSpec.Stated(4, 1_000_000L, 1, "A \"100\"", null),
                                        3,
                                        true,
                                        Amounts.NONE,
                                        List.of(),
                                        new FieldSpec.Traits("smp", "east", 2.0, "mesh:2x2"),
                                        List.of()),
                                FieldSpec.wholeHost("beta", "beta")),
                        List.of(new Site.Link(0, 3)),
                        List.of(
                                QueueSpec.unlimited("long.q").with(it -> {
                                    it.isDefault = true;
                                    it.fields = List.of("a");
                                    it.defaults = new QueueSpec.Defaults(Duration.ofHours(2), 1536L << 20);
                                    it.perJob =
                                            new JobLimits(new Caps(Map.of(Amounts.PROCESSORS, 4L)), Duration.ofDays(7));
                                }),
                                QueueSpec.unlimited("bare")),
                        Map.of(),
                        List.of(),
                        List.of(),
                        List.of(),
                        List.of(),
                        null,
                        Catalog.EMPTY));
        assertThat(parse("")).isEqualTo(Site.unconfigured());
    }

    @Test
    void theShippedExampleParses() throws IOException {
        Site site = parse(example());
        assertThat(site.fields())
                .extracting(FieldSpec::name)
                .containsExactly("node1", "node2-shared", "node2-timing", "gpu1");
        assertThat(site.defaultQueue().name()).isEqualTo("batch");
    }

    @Test
    void whatIsPrintedParsesBack() throws IOException {
        for (Site site : List.of(parse(EVERY_KEY), parse(example()), Site.unconfigured())) {
            assertThat(printedAndRead(site)).isEqualTo(site);
        }
    }

    @Test
    void hostsThatJoinedArePrintedAsFields() {
        State state = Replay.replay(
                stateOf(parse(EVERY_KEY)),
                new Event.HostEnrolled("gamma", "boot", Hardware.withoutLayout(3, 7L << 30, List.of()), null));
        String text = SiteText.render(state);
        assertThat(text).contains("joined by themselves");
        assertThat(parse(text).fields())
                .hasSize(3)
                .last()
                .isEqualTo(new FieldSpec(
                        "gamma",
                        "gamma",
                        new FieldSpec.Stated(3, 2389L << 20, null, null, null),
                        1,
                        false,
                        Amounts.NONE,
                        List.of(),
                        FieldSpec.Traits.NONE,
                        List.of()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16", "x-UTF-16LE-BOM", "windows-1251", "KOI8-R"})
    void readsAlikeHoweverItWasSaved(String charset) {
        byte[] saved = EVERY_KEY.replace(" = ", "\t=\t").replace("\n", " \r\n").getBytes(Charset.forName(charset));
        assertThat(SiteFile.parse("site.toml", saved)).isEqualTo(parse(EVERY_KEY));
    }

    @Test
    void skipsAByteOrderMark() {
        assertThat(parse(Character.toString(0xFEFF) + EVERY_KEY)).isEqualTo(parse(EVERY_KEY));
    }

    /** A slash after a space stands for a line end. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            [[field]] / host="h" / procesors=2 | 3 | unknown key "procesors" in a [[field]]; did you mean processors?
            [queue.q] / host_timeout=5 | 2 | it belongs at the top
            Name="lab" | 1 | letter case; write name
            name=“lab” | 1 | curly quotes
            name=lab | 1 | write name = "lab"
            [[field]] / host="h" / memory=4gb | 3 | write memory = "4gb"
            [[field]] / host="h" / memory=4096 | 3 | only 4096 bytes; give a unit, as in "4096mb"
            [queue.q] / default_memory="2" | 2 | only 2 bytes
            login_shell=True | 1 | in lower case
            operators=[ops] | 1 | not quoted
            name="a" / name="b" | 2 | once
            name="a.b" | 1 | has a dot
            name="a\\u001bb" | 1 | a<U+001B>b
            timezone="Europe/Berln" | 1 | did you mean Europe/Berlin?
            host_timeout="0s" | 1 | above 0
            [field] / host="h" | 1 | double brackets
            [[queue]] | 1 | single brackets
            name="x" / [[field]] / processors=2 | 2 | neither a name nor a host
            [[field]] / host="h" / processors="2" | 3 | without quotes
            [[field]] / host="h" / processors=65537 | 3 | from 1 to 65536
            [[field]] / host="h" / [[field]] / name="h" | 4 | already declared
            [[field]] / host="h" / processors=1 / [[field]] / name="b" / host="h" | 5 | add processors
            [[field]] / host="h" / processors=8 / links="mesh:4x4" | 4 | joins 16 processors, but the field has 8
            [[field]] / host="h" / processors=8 / [[link]] / between=[0,8] | 5 | processors 0 to 7
            [[field]] / host="node" / [queue.q] / fields=["nod"] | 4 | did you mean node?
            [queue.p] / default=true / [queue.q] / default=true | 4 | queue p is already the default
            [queue.q] / default_walltime="2h" / max_walltime="1h" | 2 | above max_walltime
            """)
    void refusalsNameTheLineAndTheCause(String text, int line, String cause) {
        assertThatThrownBy(() -> parse(text.replace(" / ", "\n")))
                .isInstanceOf(SiteFileException.class)
                .hasMessageStartingWith("site.toml:" + line + ": ")
                .hasMessageContaining(cause)
                .hasMessageNotContaining("\n");
    }

    @Test
    void hugeOrDeepFilesAreRefused() {
        assertThatThrownBy(() -> parse("#".repeat(Limits.SITE_FILE_BYTES + 1))).hasMessageContaining("limit of 4mb");
        assertThatThrownBy(() -> parse("name = " + "[".repeat(20_000))).isInstanceOf(SiteFileException.class);
    }

    @Property(seed = "1", tries = 500)
    void aDamagedFileIsRefusedByLineOrReadsAsItPrints(@ForAll long seed) {
        var random = new SplittableRandom(seed);
        byte[] content = EVERY_KEY.getBytes(UTF_8);
        for (int i = random.nextInt(3); i >= 0; i--) {
            content[random.nextInt(content.length)] =
                    random.nextBoolean() ? (byte) random.nextInt() : content[random.nextInt(content.length)];
        }
        Throwable refusal = catchThrowable(() -> SiteFile.parse("site.toml", content));
        if (refusal == null) {
            Site site = SiteFile.parse("site.toml", content);
            assertThat(printedAndRead(site)).isEqualTo(site);
        } else {
            assertThat(refusal).isInstanceOf(SiteFileException.class);
            assertThat(refusal.getMessage().lines().limit(20)).allMatch(line -> line.matches("site.toml:\\d+: .+; .+"));
        }
    }
}
