package symq.handler.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import symq.handler.HandlerFixtures;
import symq.handler.Terms;
import symq.handler.Workplace;
import symq.handler.hardware.GpuOrder;
import symq.handler.hardware.JobCgroups;
import symq.handler.launch.Installation;
import symq.handler.shepherd.ForkServer;
import symq.model.AttemptId;
import symq.model.Position;
import symq.model.User;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.orders.Orders;
import symq.model.outcome.PartEnd;
import symq.model.payload.Payload;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Site;
import symq.model.staging.Staging;
import symq.model.text.OsText;

/** Runs jobs under the real shepherd. A test sets the fields that it cares about, then starts one. */
abstract class RealJobs {
    static final AttemptId FIRST = HandlerFixtures.attempt(1);

    @TempDir
    Path home;

    Path local;
    Path shepherd = Path.of(System.getProperty("symq.checkout"), "native/target/symq-shepherd");
    LocalWorkplace workplace;
    final Map<String, String> variables = new HashMap<>();
    Resources resources = Resources.DEFAULT;
    Output output;
    String directory;
    Staging staging;
    User owner = HandlerFixtures.OWNER;
    boolean shared;
    boolean loginShell;
    boolean carriesOn;
    Duration killDelay = Duration.ofMillis(200);
    Consumer<JobSpec.Builder> more = _ -> {};

    @BeforeEach
    void open() {
        // Too long for a socket's address, and awkward for every shell.
        local = home.resolve("it's a !local\\ $dir " + "x".repeat(100));
        output = new Output(home + "/out", home + "/err", Output.Join.NONE, 027);
        directory = home.toString();
        variables.put("HOME", home.toString());
        reopen();
    }

    @AfterEach
    void endEverything() {
        workplace.attempts().keySet().forEach(attempt -> workplace.kill(attempt, Duration.ZERO, null));
        workplace.attempts().keySet().forEach(this::awaitEnd);
        workplace.close();
    }

    Installation installation() {
        return new Installation(
                shepherd,
                Path.of("/opt/symq"),
                home,
                HandlerFixtures.HOST,
                shared,
                Map.of(),
                JobCgroups::here,
                () -> GpuOrder.UNKNOWN);
    }

    void reopen() {
        if (workplace != null) {
            workplace.close();
        }
        workplace = openWorkplace();
    }

    LocalWorkplace openWorkplace() {
        return LocalWorkplace.open(local, installation(), ForkServer.of(shepherd), () -> {}, _ -> false);
    }

    void start(AttemptId attempt, Payload.Program program) {
        workplace.launch(orders(), order(attempt), new Payload(program, directory, variables, List.of(), staging));
    }

    Orders orders() {
        Site.Settings settings = HandlerFixtures.settings(loginShell, killDelay);
        return new Orders(Position.NONE, "any", "lab", settings, 1, List.of(), false, List.of(), false, 0);
    }

    Orders.Order order(AttemptId attempt) {
        List<Slice> slices = List.of(HandlerFixtures.slice(0, HandlerFixtures.HOST, List.of(0)));
        Orders.Order order = HandlerFixtures.run(
                attempt, owner, HandlerFixtures.spec(resources, output).with(more), slices);
        return carriesOn ? HandlerFixtures.carryingOn(order) : order;
    }

    static Payload.Script bash(String text) {
        return new Payload.Script(text + "\n", "/bin/bash", List.of(), List.of());
    }

    PartEnd run(Payload.Program program) {
        start(FIRST, program);
        return awaitEnd(FIRST);
    }

    PartEnd awaitEnd(AttemptId attempt) {
        await(() -> workplace.attempts().get(attempt) instanceof Workplace.Over);
        return ((Workplace.Over) workplace.attempts().get(attempt)).end();
    }

    boolean isLending() {
        return workplace.attempts().get(FIRST) instanceof Workplace.Live live && live.lending();
    }

    void pause(Terms.Pause pause) {
        workplace.holdTo(FIRST, new Terms(null, null, null, pause));
    }

    static int status(PartEnd end) {
        assertThat(end).isInstanceOf(PartEnd.Exited.class);
        return ((PartEnd.Exited) end).status();
    }

    static void await(Callable<Boolean> condition) {
        Awaitility.await()
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofMinutes(1))
                .until(condition);
    }

    void awaitLines(String file, int count) {
        await(() -> read(file).chars().filter(character -> character == '\n').count() >= count);
    }

    String read(String file) {
        try {
            return OsText.decode(Files.readAllBytes(home.resolve(file)));
        } catch (IOException notYet) {
            return "";
        }
    }

    /** Those of the pids in the file that still run. */
    List<String> survivors(String file) {
        assertThat(read(file)).isNotEmpty();
        return read(file)
                .lines()
                .filter(pid -> read("/proc/" + pid + "/stat").matches("(?s).*\\) [^Z] .*"))
                .toList();
    }

    static String installed(String program) {
        Path path = Path.of("/usr/bin", program);
        need(Files.exists(path), program + " is not installed");
        return path.toString();
    }

    /** Skips the test, except under CI, which must have everything. */
    static void need(boolean met, String otherwise) {
        assertThat(met || !"true".equals(System.getenv("CI"))).as(otherwise).isTrue();
        Assumptions.assumeTrue(met, otherwise);
    }
}
