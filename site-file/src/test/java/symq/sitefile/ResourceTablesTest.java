package symq.sitefile;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static symq.sitefile.SiteFiles.parse;
import static symq.sitefile.SiteFiles.printedAndRead;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.model.resource.Amounts;
import symq.model.resource.Caps;
import symq.model.site.Catalog;
import symq.model.site.FieldSpec;
import symq.model.site.QueueSpec;
import symq.model.site.ResourceSpec;
import symq.model.site.RunLimits;
import symq.model.site.Site;

class ResourceTablesTest {
    private static final String DECLARED = """
            [resource.matlab]
            count = 5
            [resource.scratch]
            kind = "size"
            """;

    private static final Site SITE = parse("""
            ignore = ["jobfs", "wd"]
            qos = ["short"]
            """ + DECLARED + """
            [[field]]
            host = "n1"
            features = ["ib", "A100"]
            resources = { scratch = "2tb" }
            [queue.short]
            aliases = ["debug", "normal"]
            max_total_running = 20
            max_resources = { matlab = 2, memory = "4gb", processors = 4 }
            max_user_gpus = 1
            max_user_resources.matlab = 0
            [queue.short.max_total_resources]
            scratch = "1tb"
            [[budget]]
            user = "ann"
            per = "day"
            resource_hours = { matlab = 100 }
            """);

    @Test
    void readsResourcesAndLabels() {
        assertEquals(
                new Catalog(
                        List.of(
                                new ResourceSpec("matlab", ResourceSpec.Unit.PIECES, 5L),
                                new ResourceSpec("scratch", ResourceSpec.Unit.BYTES, null)),
                        List.of("jobfs", "wd"),
                        List.of("short")),
                SITE.catalog());
        assertEquals(
                Amounts.NONE.with("scratch", 2L << 40), SITE.fields().getFirst().resources());
        assertEquals(List.of("A100", "ib"), List.copyOf(SITE.features()));
        assertEquals(Map.of("matlab", 100.0), SITE.budgets().getFirst().hours());
    }

    @Test
    void readsAQueuesAliasesAndLimits() {
        QueueSpec queue = SITE.queueOrAlias("debug").orElseThrow();
        assertEquals("short", queue.name());
        assertEquals(Optional.empty(), SITE.queue("debug"));
        assertEquals(
                Map.of("processors", 4L, "memory", 4L << 30, "matlab", 2L),
                queue.perJob().amounts().byName());
        assertEquals(Map.of("gpus", 1L, "matlab", 0L), queue.perUser().amounts().byName());
        assertEquals(new RunLimits(20, new Caps(Map.of("scratch", 1L << 40))), queue.total());
    }

    @Test
    void printsThemAsTheyAreUsuallyWritten() {
        String text = SiteText.render(SiteFiles.stateOf(SITE));
        assertTrue(text.contains("\nresources = { scratch = \"2tb\" }\n"), text);
        assertTrue(text.contains("\nmax_processors = 4\nmax_resources = { memory = \"4gb\", matlab = 2 }\n"), text);
        assertEquals(SITE, printedAndRead(SITE));
    }

    @Test
    void aLicenceNeedsNothingElse() {
        Site site = parse("[resource.matlab]\ncount = 5");
        assertEquals(Amounts.NONE.with("matlab", 5), site.catalog().siteWide());
        assertFalse(site.declaresQueues());
        assertEquals(Optional.empty(), SiteFile.problemWith(site));
    }

    /** Each file is followed by the two resources, and {@code /} ends a line. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            [[field]]/host='a'/resources={fpga=1}       | 3: unknown resource "fpga" in resources; declare it with [resource.fpga]
            [[field]]/host='a'/resources={matlab=1}     | 3: matlab is counted over the whole site
            [[field]]/host='a'/resources={gpus=1}       | 3: gpus cannot be among a field's resources; give it with the field's own key
            [[field]]/host='a'/resources={scratch=500}  | 3: scratch would be only 500 bytes; give a unit
            [[field]]/host='a'/resources={Scratch='1g'} | 3: unknown resource "Scratch" in resources; did you mean scratch?
            [[field]]/host='a'/resources=['scratch']    | 3: resources cannot be this list; give a table such as
            [[field]]/host='a'/resource={scratch='1g'}  | 3: unknown key "resource" in a [[field]]; did you mean resources?
            [[field]]/host='a'/features=['ib,fast']     | 3: "ib,fast" cannot be in features; quote each name by itself
            [[field]]/host='a'/features=['ib','IB']     | 3: "IB" is in features twice
            [[field]]/host='a'/features=['ib']/[[field]]/host='b'/features=['IB'] | 6: feature IB is spelt ib in an earlier field
            [resources.fpga]                            | 1: unknown key "resources" at the top of the file, before any table; did you mean resource?
            [resource.ncpus]                            | 1: a resource cannot be named "ncpus", which already has a meaning
            [resource.memory]/count=1                   | 1: a resource cannot be named "memory", which already has a meaning
            [resource.Walltime]                         | 1: a resource cannot be named "Walltime", which already has a meaning
            [resource.3d]                               | 1: a resource cannot be named "3d"; use letters
            [resource.Ansys]                            | 1: "Ansys" is in the wrong letter case; write ansys
            [resource.disk]/count='2tb'                 | 2: count is a size, but the resource is counted in pieces
            [resource.disk]/count=-1                    | 2: count cannot be -1; give a whole number from 0 to 1000000000000
            [resource.disk]/kind='float'/count='1tb'/[queue.a]/max_resources={disk='1gb'} | 2: kind cannot be "float"; give one of "count", "size"
            [[field]]/host='a'/features=['MATLAB']      | 3: feature MATLAB is also a resource
            ignore=['matlab']                           | 1: matlab is both declared and ignored
            ignore=['walltime']                         | 1: walltime has a meaning in symq, so it cannot be ignored
            ignore=['JobFS']                            | 1: "JobFS" is in the wrong letter case; write jobfs
            [queue.a]/max_resources={matlb=1}           | 2: unknown resource "matlb" in max_resources; did you mean matlab?
            [mode.a]/max_user_resources={ncpus=1}       | 2: unknown resource "ncpus" in max_user_resources; write processors
            [queue.a]/max_total_resources={memory=4}    | 2: memory would be only 4 bytes; give a unit
            [queue.a]/max_processors=2/max_resources={processors=4} | 3: processors is in max_resources, and max_processors gives it too
            [queue.a]/aliases=['b']/[queue.b]           | 2: alias "b" is the name of a queue
            [queue.a]/aliases=['workq']                 | 2: alias "workq" is the name of the built-in queue, until
            [queue.a]/aliases=['R12']                   | 2: alias "R12" is how reservations are named
            [queue.a]/aliases=['x']/[queue.b]/aliases=['x'] | 4: alias "x" is already an alias of queue a
            [queue.a]/aliases=['x']/[launch.k]/queue='x'    | 4: unknown queue "x"; that is an alias, so write a
            [[budget]]/user='a'/per='day'/resource_hours={fpga=1} | 4: unknown resource "fpga" in resource_hours
            [[budget]]/user='a'/per='day'/resource_hours={}       | 1: this budget limits nothing
            """)
    void refusesWithTheLineAndARemedy(String file, String problem) {
        String message = assertThrows(SiteFileException.class, () -> parse(file.replace('/', '\n') + "\n" + DECLARED))
                .getMessage();
        assertTrue(message.startsWith("site.toml:" + problem) && message.lines().count() == 1, message);
    }

    @Test
    void refusesMoreThanTheStatedLimits() {
        String resources = IntStream.rangeClosed(0, 1000)
                .mapToObj(i -> "[resource.r" + i + "]\n")
                .collect(Collectors.joining());
        String features =
                IntStream.rangeClosed(0, 100).mapToObj(i -> "'f" + i + "'").collect(Collectors.joining(","));
        assertEquals(
                "site.toml:1: there are 1001 resources; keep to 1000",
                assertThrows(SiteFileException.class, () -> parse(resources)).getMessage());
        assertEquals(
                "site.toml:3: features has 101 names; keep to 100",
                assertThrows(SiteFileException.class, () -> parse("[[field]]\nhost='a'\nfeatures=[" + features + "]"))
                        .getMessage());
    }

    @Test
    void findsTheSameInASiteThatNoFileGave() {
        ResourceSpec matlab = SITE.catalog().resources().getFirst();
        List<Site> forged = List.of(
                SITE.with(site -> site.catalog = Catalog.EMPTY),
                withResource(matlab),
                withResource(new ResourceSpec("mem", ResourceSpec.Unit.BYTES, null)),
                withResource(new ResourceSpec("a]\n[resource.b", ResourceSpec.Unit.PIECES, 1L)),
                withResource(new ResourceSpec("fpga", ResourceSpec.Unit.PIECES, -1L)),
                withField(field -> field.resources = Amounts.NONE.with("matlab", 1)),
                withField(field -> field.resources = Amounts.NONE.with("scratch", -1)),
                withField(field -> field.resources = Amounts.of(4, 0, 0)),
                withField(field -> field.resources = Amounts.NONE.with("a = 1, b", 1)),
                withField(field -> field.features = List.of("\u001b[2J")),
                SITE.with(site ->
                        site.queues = List.of(QueueSpec.unlimited("a").with(queue -> queue.aliases = List.of("R1")))));
        forged.forEach(site -> assertTrue(SiteFile.problemWith(site).isPresent(), site::toString));
    }

    private static Site withResource(ResourceSpec added) {
        return SITE.with(site -> site.catalog = new Catalog(
                Stream.concat(site.catalog.resources().stream(), Stream.of(added))
                        .toList(),
                List.of(),
                List.of()));
    }

    private static Site withField(Consumer<FieldSpec.Builder> change) {
        return SITE.withFields(List.of(SITE.fields().getFirst().with(change)));
    }
}
