package symq.qmgr.edit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.cli.command.Failure;
import symq.cli.wording.PbsError;
import symq.cli.wording.Refusals;
import symq.model.User;
import symq.model.event.Event;
import symq.model.request.Request;
import symq.model.site.Site;
import symq.model.state.State;
import symq.planner.admission.Admission;
import symq.qmgr.help.Completion;
import symq.qmgr.syntax.Noun;
import symq.qmgr.syntax.Script;
import symq.qmgr.syntax.Statement;
import symq.sitefile.SiteText;
import symq.sitefile.UndoneChanges;

class SiteEditTest extends ConsoleFixture {
    private static final String FILE = """
            timezone = "UTC"
            operators = ["ann"]
            [[field]]
            host = "n1"
            processors = 4
            memory = "1gb"
            speed = 1.5
            gpu_model = "a \\"b\\"; 'c' #, d"
            [queue.short]
            default = true
            started = false
            fields = ["n1"]
            max_walltime = "1h"
            default_memory = "1gb"
            users = ["ann", "bob"]
            priority = -3
            max_running = 2
            [mode.night]
            policy = "fifo"
            [[budget]]
            project = "a: b"
            per = "week"
            gpu_hours = 0.5
            """;

    @Test
    void hooksAreSetAndUnsetAndOutliveOtherEdits() {
        String kept = "timezone = 'UTC'\nprologue = '/etc/before job'\nstaging_timeout = '1h'\n";
        file(kept + "epilogue = '/etc/after'");
        assertThat(type("set server hook_timeout = 90s, sendmail = /bin/msmtp; unset server epilogue"))
                .isEqualTo(parse(kept + "hook_timeout = '90s'\nsendmail = '/bin/msmtp'"));
        assertThatThrownBy(() -> type("set server prologue = before")).hasMessageContaining("not a full path");
    }

    @Test
    void pbsFormsMakeTheSiteThatAFileWould() {
        assertThat(type("""
                c q short@default queue_type=e # a comment\r
                S\tQueue short Enabled=T,resources_max.walltime=1:00:00, \\\r
                  acl_users = ann,bob@*, max_run = [u:PBS_GENERIC=3]; s q short acl_users += "cy, di"

                set queue short acl_users-=bob, priority += 5, resources_default.mem = 2gb
                unset queue short resources_max.walltime
                set server symq default_queue = short
                """)).isEqualTo(parse("""
                [queue.short]
                default = true
                enabled = true
                started = false
                users = ["ann", "cy", "di"]
                max_running = 3
                priority = 5
                default_memory = "2gb"
                """));
    }

    @Test
    void whatIsPrintedMakesTheSameSite() {
        file(FILE);
        String printed = String.join("\n", Printout.of(state, Noun.SERVER, List.of()));
        state = founded();
        assertThat(type(printed)).isEqualTo(parse(FILE));
    }

    @Test
    void tablesThatTheConsoleCannotEditAreKept() {
        String more =
                "[groups]\n\"a.b\" = [\"ann\"]\n[[calendar]]\nmode = \"night\"\nhours = \"20:00-08:00\"\n[launch.k]\nenv.A = \"b\"\n";
        file(FILE + more);
        Site before = state.site();
        assertThat(type("create mode x; delete mode x")).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            craete queue x | did you mean create?
            set qeueu short enabled = t | did you mean queue?
            set queue shrot enabled = t | did you mean short?
            set queue short enabeld = t | did you mean enabled?
            set queue short resources_max.waltime = 1 | did you mean resources_max.walltime?
            set queue short resources_max.cput = 1 | no queue attribute 'resources_max.cput'; 'help queue'
            set mode night max_running = 3 | a mode limits each user
            set queue short max_run = 3 | only a limit for each user
            set queue short queue_type = Route | always Execution
            set queue short enabled = maybe | give True or False
            set queue short priority = 1, resources_max.walltime = soon | max_walltime cannot be "soon"
            set queue short resources_default.walltime = 2h | above max_walltime
            set queue short acl_users -= ann,bob | so allow all
            set queue short resources_max.ncpus += 4 | is not set
            set field n1 gpus += 1 | is not set
            set server managers += ann | its operators
            set queue short enabled | has no value
            set queue enabled = t | name the queue
            set server default_queue = nope | unknown queue 'nope'
            create queue short | already exists
            create queue ../x | cannot be named
            create budget ann gpu_hours = 1 | such as user:ann:month
            delete field n1 | still needs that field
            delete queue short x | with commas
            d r R1 | unknown resource 'R1'
            create hook x | no hook objects
            """)
    void mistakesAreNamed(String command, String message) {
        file(FILE);
        assertThatThrownBy(() -> type(command)).isInstanceOf(Failure.class).hasMessageContaining(message);
    }

    @Test
    void onlyAnOperatorWhoReadTheSiteInForceChangesIt() {
        file(FILE);
        Site read = state.site();
        type("create mode x");
        Site wanted = read.withTimezone("Asia/Tokyo");
        assertThat(Admission.decide(state, OWNER, new Request.ApplySite(wanted, read, "c"))
                        .answer()
                        .refusals())
                .extracting(Refusals::error)
                .containsExactly(PbsError.SITE_CHANGED);
        var current = new Request.ApplySite(wanted, state.site(), "c");
        assertThat(Admission.decide(state, new User(3, "bob"), current).answer().refusals())
                .extracting(Refusals::error)
                .containsExactly(PbsError.UNAUTHORIZED);
        assertThat(Admission.decide(state, new User(2, "ann"), current).events())
                .containsExactly(new Event.SiteApplied(wanted, "ann", "c"));
    }

    @Test
    void aFileUndoesOnlyWhatTheConsoleChangedAndItDoesNotRepeat() {
        file(FILE);
        Site now = type(
                "set queue short max_walltime = 2h; unset queue short priority; create queue x; delete mode night; set server kill_delay = 1");
        Site filed = new State(state.snapshot()).amendments().orElseThrow().filed();
        assertThat(UndoneChanges.of(
                        filed, now, parse("kill_delay = 1\n" + FILE.replace("processors = 4", "processors = 8"))))
                .containsExactly(
                        "queue short: max_walltime is \"02:00:00\", and would be \"01:00:00\"",
                        "queue short: priority is unset, and would be -3",
                        "queue x was created, and the file lacks it",
                        "mode night was deleted, and the file has it");
        assertThat(UndoneChanges.of(filed, now, now)).isEmpty();
        file(SiteText.render(state));
        assertThat(state.amendments()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            list server; | create
            set | queue
            set queue | short
            set queue workq, | short
            set queue short | resources_max.walltime
            set queue short enabled = | True
            set queue short enabled = t, | started
            set queue short fields += | n1
            set queue short acl_users = ann, | bob
            s s | default_queue
            s s default_queue= | short
            set node | n1
            force | night
            list user | ann
            """)
    void completionOffers(String before, String word) {
        file(FILE);
        assertThat(Completion.after(before, state)).contains(word);
    }

    @Test
    void anyWordIsReadBackAsQuotedAndAnyLineCanBeCompleted() {
        var random = new Random(6);
        List<String> pieces = List.of(
                "set ", "q ", "server ", "short", " ", "=", "+=", "-", ",", ";", "#", "\"", "'", "[", "]", "\\", "я",
                "enabled");
        for (int round = 0; round < 3000; round++) {
            String text = random.ints(random.nextInt(9), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining());
            assertThat(Script.parse("x " + Script.quote(text) + "\ny"))
                    .extracting(Statement::words)
                    .containsExactly(List.of("x", text), List.of("y"));
            assertThat(Completion.after(text, state)).doesNotContain("");
        }
    }

    @Test
    void anUnsetCountGrowsFromItsDefault() {
        file(FILE);
        assertThat(type("set field n1 gpus = 1, gpu_slots += 1")
                        .fields()
                        .getFirst()
                        .gpuSlots())
                .isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            create queue x | delete queue x | queue x was deleted
            create field n2 processors = 2 | delete field n2 | field n2 was deleted
            set field n1 processors = 8 | set field n1 processors = 4 | processors is 4, and would be 8
            set queue short max_processors = 2 | unset queue short max_processors | max_processors is unset
            """)
    void aFileCannotUndoAChangeThatTookAnotherBack(String first, String second, String complaint) {
        file(FILE);
        Site printed = type(first);
        Site now = type(second + "; create field n3 processors = 1; delete field n3");
        List<Site> earlier = new State(state.snapshot())
                .amendments()
                .orElseThrow()
                .earlier(now)
                .toList();
        assertThat(earlier.stream().flatMap(site -> UndoneChanges.of(site, now, printed).stream()))
                .anyMatch(line -> line.contains(complaint));
        Site other = parse(FILE.replace("speed = 1.5", "speed = 2"));
        assertThat(earlier).allMatch(site -> UndoneChanges.of(site, now, other).isEmpty());
    }
}
