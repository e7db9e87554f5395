package symq.qmgr.edit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.cli.command.Failure;
import symq.model.event.Event;
import symq.model.job.Demand;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.job.PayloadRef;
import symq.model.request.Request;
import symq.model.resource.Amounts;
import symq.model.resource.Caps;
import symq.model.resource.Resources;
import symq.model.site.Field;
import symq.model.site.FieldSpec;
import symq.model.site.Hardware;
import symq.model.site.QueueSpec;
import symq.model.site.RunLimits;
import symq.model.site.Site;
import symq.model.state.Replay;
import symq.planner.admission.Admission;
import symq.qmgr.help.Completion;
import symq.qmgr.syntax.Noun;
import symq.sitefile.SiteText;
import symq.sitefile.UndoneChanges;

class ResourceCommandsTest extends ConsoleFixture {
    private static final String FILE = """
            resource = { matlab.count = 5, scratch.kind = "size" }
            field = [
              { host = "n1", features = ["ib"], resources.scratch = "2tb" },
              { name = "a", host = "n2", processors = 1 },
              { name = "b", host = "n2", processors = 1 }]
            [queue.short]
            aliases = ["debug"]
            max_total_running = 20
            max_running = 2
            [mode.night]
            """;

    @Test
    void theKeysForGivingWayAreSetAsInTheFile() {
        file("field = [{ host = 'n1' }]\n[queue.sweep]\n[mode.day]");

        assertThat(
                        type(
                                "set queue sweep preempt = suspend, grace = 2m; set mode day vacate = t; set field n1 owners += ann"))
                .isEqualTo(parse("""
                        field = [{ host = "n1", owners = ["ann"] }]
                        queue.sweep = { preempt = "suspend", grace = "2m" }
                        mode.day.vacate = true
                        """));
        assertThat(type("unset queue sweep preempt, grace")
                        .queue("sweep")
                        .orElseThrow()
                        .givingWay())
                .isEqualTo(QueueSpec.GivingWay.NONE);
    }

    @Test
    void pbsFormsMakeTheSiteThatAFileWould() {
        assertThat(type("""
                create resource matlab type=long, flag=q
                c r scratch; s r scratch type = size; s r scratch flag = hn
                set server resources_available.MATLAB = 3, resources_available.matlab += 2
                create field n1; create field a host = n2, processors = 1; create field b host = n2, processors = 1
                set node n1 resources_available.scratch = 2tb, properties = ib,old
                set node n1 features -= old
                create queue short aliases = debug, enabled = t, started = t
                set queue short max_run = "[o:PBS_ALL=10], [u:PBS_GENERIC=2]"
                set queue short max_run += [o:PBS_ALL=20], resources_available.matlab = 4
                set queue short max_run_res.matlab -= [o:PBS_ALL]
                create mode night
                """)).isEqualTo(parse(FILE));
    }

    @Test
    void limitsTakeAnyResource() {
        file(FILE);
        QueueSpec queue = type("""
                set queue short resources_max.mem = 4gb, resources_max.ngpus = 0, resources_max.scratch = 1tb
                set queue short max_run_res.matlab = [o:PBS_ALL=4],[u:PBS_GENERIC=1], max_running = 7
                """).queues().getFirst();
        assertThat(queue.perJob().amounts().byName())
                .isEqualTo(Map.of("memory", 4L << 30, "gpus", 0L, "scratch", 1L << 40));
        assertThat(queue.total()).isEqualTo(new RunLimits(7, new Caps(Map.of("matlab", 4L))));
        assertThat(queue.perUser()).isEqualTo(new RunLimits(2, new Caps(Map.of("matlab", 1L))));

        queue = type("unset queue short max_run, max_run_res.matlab").queues().getFirst();
        assertThat(List.of(queue.total(), queue.perUser())).containsOnly(RunLimits.NONE);
    }

    @Test
    void printsThemAsPbsDoes() {
        file(FILE);
        assertThat(Printout.of(state, Noun.SERVER, List.of()))
                .containsSubsequence(
                        "create resource matlab",
                        "set resource matlab type = long",
                        "set resource matlab flag = q",
                        "set server resources_available.matlab = 5",
                        "create field n1 host = n1, features = ib, resources_available.scratch = 2tb",
                        "set queue short max_run = [o:PBS_ALL=20]",
                        "set queue short aliases = debug");
    }

    @Test
    void aHostThatJoinedGainsFeaturesAndStillFollowsItsHardware() {
        file("auto_join = true");
        enrol(4);
        type("create resource fpga; set node lab features += ib, resources_available.fpga += 1");
        enrol(8);
        Field field = state.machine().fields().getFirst();
        assertThat(field.features()).containsExactly("ib");
        assertThat(field.capacity()).isEqualTo(Amounts.of(8, 1L << 34, 0).with("fpga", 1));
        assertThat(Printout.of(state, Noun.NODE, List.of()))
                .containsExactly("set node lab state = free, features = ib, resources_available.fpga = 1");
    }

    @Test
    void aNodesFeaturesGoToEachOfItsFields() {
        file(FILE);
        assertThat(type("set node n2 features = x").fields())
                .extracting(FieldSpec::features)
                .containsExactly(List.of("ib"), List.of("x"), List.of("x"));
    }

    @Test
    void aResourceThatAJobAsksForIsNotDeleted() {
        file("auto_join = true\n[resource.matlab]\ncount = 5");
        enrol(4);
        var demand = new Demand(
                List.of(), Resources.DEFAULT.withSiteWide(Amounts.NONE.with("matlab", 1)), null, 0, null, true, false);
        var spec = JobSpec.of(
                "fit", demand, new Output("/o", "/e", Output.Join.NONE, 077), new JobSpec.Origin("lab", "/"));
        var submit = new Request.Submit(spec, false, new PayloadRef(1, "a", "b"), List.of());
        state = Replay.replay(state, Admission.decide(state, OWNER, submit).events());
        assertThatThrownBy(() -> type("delete resource matlab")).hasMessageContaining("asked for by job(s) 1;");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            set server resources_available.ansys = 5 | first: create resource ansys
            set queue short resources_max.ansys = 5 | first: create resource ansys
            set server resources_available.matlb = 5 | did you mean resources_available.matlab?
            set server resources_available.matlab = many | give a whole number
            set server resources_available.scratch = 1tb | so a field cannot have some
            set server count = 1 | no server attribute 'count'
            set node n1 resources_available.matlab = 5 | set it on the server
            set node n1 resources_available.ncpus = 5 | those of its fields
            set node n1 resources_available.scratch = 500 | give a unit
            set node n2 resources_available.scratch = 1tb | has the fields a, b
            set resource matlab count = 1 | set server resources_available.NAME
            create resource ib type = boolean | features += ib
            create resource x type = float | give long or size
            create resource x flag = r | give q if
            create resource ncpus | already has a meaning
            create resource matlab | already exists
            delete resource scratch | still needs that resource
            set server ignore += matlab | both declared and ignored
            set queue debug priority = 1 | debug is an alias of queue short
            create queue debug | debug is an alias
            set queue short aliases += R7 | how reservations are named
            set queue short max_run = [u:ann=1] | only a limit for each user
            set mode night max_run = [o:PBS_ALL=1] | a mode limits each user
            """)
    void mistakesAreNamed(String command, String message) {
        file(FILE);
        assertThatThrownBy(() -> type(command)).isInstanceOf(Failure.class).hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            create | resource
            delete resource | matlab
            create resource x type = | size
            set server | resources_available.matlab
            set node n1 | resources_available.scratch
            set node n2 features += | ib
            set queue short | max_run_res.scratch
            set mode night | resources_max.mem
            """)
    void completionOffers(String before, String word) {
        file(FILE);
        assertThat(Completion.after(before, state)).contains(word);
    }

    @Test
    void aStaleFileWouldUndoEachOfThem() {
        file(FILE);
        Site now = type("""
                set server resources_available.matlab = 6, ignore = wd; create resource fpga
                set node n1 resources_available.scratch = 1tb, features += x
                set queue short aliases += d, max_run = [o:PBS_ALL=1], resources_max.matlab = 1
                """);
        assertThat(UndoneChanges.of(parse(FILE), now, parse(FILE)))
                .containsExactlyInAnyOrder(
                        "server: ignore is [\"wd\"], and would be unset",
                        "resource matlab: count is 6, and would be 5",
                        "resource fpga was created, and the file lacks it",
                        "field n1: features is [\"ib\", \"x\"], and would be [\"ib\"]",
                        "field n1: resources.scratch is \"1tb\", and would be \"2tb\"",
                        "queue short: aliases is [\"debug\", \"d\"], and would be [\"debug\"]",
                        "queue short: max_resources.matlab is 1, and would be unset",
                        "queue short: max_total_running is 1, and would be 20");
    }

    @Test
    void anySiteComesBackThroughItsTextAndThroughTheConsole() {
        for (int seed = 0; seed < 40; seed++) {
            state = founded();
            String text = new RandomSite(new Random(seed)).text();
            file(text);
            Site site = state.site();
            assertThat(site).as("seed %d", seed).isEqualTo(parse(text)).isEqualTo(parse(SiteText.render(state)));
            String printed = String.join("\n", Printout.of(state, Noun.SERVER, List.of()));
            state = founded();
            assertThat(type(printed)).as("seed %d", seed).isEqualTo(site);
        }
    }

    private void enrol(int processors) {
        state = Replay.replay(
                state,
                new Event.HostEnrolled(
                        "lab", "boot" + processors, Hardware.withoutLayout(processors, 1L << 34, List.of()), null));
    }

    private record RandomSite(Random random) {
        private static final List<String> ALL =
                List.of("processors", "memory", "gpus", "count", "type-2", "size_a", "size-b");

        String text() {
            var lines = new StringJoiner("\n").add("timezone = 'UTC'");
            lines.add("ignore = " + words("jobfs", "x.y", "wd-")).add("qos = " + words("Long", "7"));
            lines.add("[resource.count]\ncount = " + amount("count")).add("[resource.type-2]");
            lines.add("[resource.size_a]\nkind = 'size'\ncount = " + amount("size"))
                    .add("[resource.size-b]\nkind = 'size'");
            for (int i = random.nextInt(3); i > 0; i--) {
                lines.add("[[field]]\nhost = 'n" + i + "'\nfeatures = " + words("ib", "A100", "el9.2", "x-"));
                lines.add("resources = " + table(List.of("type-2", "size-b"), this::amount));
            }
            lines.add("[queue.a]\ndefault = true\naliases = " + words("workq", "R", "de.bug"));
            lines.add("max_total_running = " + random.nextInt(1, 99));
            lines.add("max_total_resources = " + table(ALL, this::amount));
            for (String heading : List.of("", "[mode.m]")) {
                lines.add(heading).add("max_resources = " + table(ALL, this::amount));
                lines.add("max_user_resources = " + table(ALL, this::amount));
            }
            lines.add("[[budget]]\nuser = 'ann'\nper = 'day'\ngpu_hours = 1");
            return lines.add("resource_hours = "
                            + table(
                                    List.of("processors", "memory", "count", "size-b"),
                                    _ -> "" + random.nextInt(999) / 4.0))
                    .toString();
        }

        private String words(String... all) {
            return Stream.of(all)
                    .filter(_ -> random.nextBoolean())
                    .map(word -> "'" + word + "'")
                    .toList()
                    .toString();
        }

        private String table(List<String> names, UnaryOperator<String> value) {
            return names.stream()
                    .filter(_ -> random.nextInt(3) == 0)
                    .map(name -> name + " = " + value.apply(name))
                    .collect(Collectors.joining(", ", "{", "}"));
        }

        private String amount(String name) {
            int number = List.of("processors", "memory").contains(name) || random.nextBoolean()
                    ? random.nextInt(1, 1025)
                    : 0;
            return name.equals("memory") || name.startsWith("size")
                    ? "'" + number + "bkmgt".charAt(random.nextInt(5)) + "'"
                    : "" + number;
        }
    }
}
