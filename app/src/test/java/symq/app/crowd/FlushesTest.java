package symq.app.crowd;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.handler.Handler;
import symq.handler.Workplace;
import symq.manager.Manager;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.User;
import symq.model.event.Event;
import symq.model.host.Pulse;
import symq.model.request.Request;
import symq.model.site.Hardware;
import symq.model.site.Hooks;
import symq.model.site.Safeguards;
import symq.model.site.Site;
import symq.planner.admission.Admission;
import symq.planner.scheduling.PolicyPlanner;
import symq.spool.Spool;
import symq.spool.disk.Disk;
import symq.spool.disk.RealDisk;
import symq.spool.disk.Underway;
import symq.spool.ledger.Founding;
import symq.spool.requests.Letter;
import symq.spool.store.SpoolPlace;
import symq.spool.store.Ticker;

/** How many flushes each path waits for, one after another, with a real manager and handler in one daemon. */
class FlushesTest {
    private static final User ANN = new User(1000, "ann");
    private static final User BOB = new User(1001, "bob");
    private static final Duration JOB = Duration.ofMillis(4);

    @TempDir
    Path root;

    /** The flushes in series so far. Work that is begun counts from where it was begun, and only for whoever awaits it. */
    private int flushes;

    private Duration elapsed = Duration.ZERO;
    private Runnable whileWaiting = () -> {};
    private boolean local;
    private Spool daemon;
    private Manager manager;
    private Handler handler;
    private Sleepers workplace;

    private final Ticker ticker = new Ticker() {
        @Override
        public Instant now() {
            return Instant.ofEpochSecond(1_800_000_000).plus(elapsed);
        }

        @Override
        public Duration elapsed() {
            return elapsed;
        }

        @Override
        public void pause(Duration length) {
            elapsed = elapsed.plus(length);
            if (length.isPositive()) {
                whileWaiting.run();
            }
        }
    };

    @ParameterizedTest
    @CsvSource({"true, 1", "false, 3"})
    void aSubmit(boolean local, int expected) {
        start(local);
        assertThat(flushesOf(() -> submit(daemon, ANN, true))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"true, 2", "false, 5"})
    void aSubmitThroughTheInbox(boolean local, int expected) {
        start(local);
        Spool resident = open();
        resident.ledger().refresh();
        whileWaiting = manager::step;
        assertThat(flushesOf(() -> submit(resident, BOB, true))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"true, 2", "false, 4"})
    void aSubmitAndItsStartAreOneEntryAndThePermit(boolean local, int expected) {
        start(local);
        long before = entries();

        assertThat(flushesOf(this::submitAndLaunch)).isEqualTo(expected);
        assertThat(entries()).isEqualTo(before + 1);
    }

    @ParameterizedTest
    @CsvSource({"true, 1", "false, 3"})
    void aDeleteAndAnEnd(boolean local, int expected) {
        start(local);
        JobId job = submitAndLaunch();
        var delete = new Letter.Change(new Request.Delete(List.of(job), false));

        assertThat(flushesOf(() -> daemon.requester(ANN, Admission::decide).send(delete)))
                .isEqualTo(expected);
        assertThat(flushesOf(this::settle)).isEqualTo(expected);
        assertThat(daemon.ledger().refresh().hasFinished(job)).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"true, 1", "false, 3"})
    void inALoopAJobFromSubmitToEnd(boolean local, int expected) {
        start(local);
        Runnable turn = () -> {
            submitAndLaunch();
            ticker.pause(JOB);
            handler.step();
            manager.step();
        };
        turn.run();
        long before = entries();

        assertThat(flushesOf(() -> IntStream.range(0, 20).forEach(_ -> turn.run())))
                .isEqualTo(20 * expected);
        assertThat(entries()).isEqualTo(before + 20);
        settle();
        assertThat(daemon.ledger().refresh().jobs())
                .as("the last end needs no command")
                .isEmpty();
    }

    private void start(boolean onLocalDisk) {
        local = onLocalDisk;
        var site = Site.unconfigured().with(it -> it.settings = autoJoining());
        new Founding(new Event.Founded(ANN, true, PolicyPlanner.LEARNING), site).create(place());
        daemon = open();
        var id = new Pulse.DaemonId("node", "boot", 1, 0);
        workplace = new Sleepers("node", ticker, JOB);
        handler = new Handler(
                daemon.mailbox("node"), workplace, ticker, id, Hardware.withoutLayout(4, 1L << 36, List.of()));
        manager = new Manager(daemon, "node", id, new PolicyPlanner(), ticker);
        settle();
        submitAndLaunch();
        settle();
    }

    private static Site.Settings autoJoining() {
        Site.Settings usual = Site.Settings.DEFAULT;
        return new Site.Settings(
                usual.managerTimeout(),
                usual.hostTimeout(),
                usual.killDelay(),
                false,
                true,
                1,
                usual.maxReruns(),
                Hooks.NONE,
                Safeguards.NONE);
    }

    private void settle() {
        for (int step = 0; step < 5; step++) {
            ticker.pause(Duration.ofMillis(60));
            handler.step();
            manager.step();
        }
    }

    private JobId submitAndLaunch() {
        JobId job = submit(daemon, ANN, false);
        handler.step();
        assertThat(workplace.attempts().get(new AttemptId(job, 1))).isInstanceOf(Workplace.Live.class);
        return job;
    }

    private static JobId submit(Spool spool, User user, boolean held) {
        var any = (Letter.Submission) Crowd.jobOn(null);
        JobId job = spool.requester(user, Admission::decide)
                .send(new Letter.Submission(any.spec(), held, any.payload()))
                .job();
        assertThat(job).isNotNull();
        return job;
    }

    private long entries() {
        return daemon.ledger().refresh().position().number();
    }

    private int flushesOf(Runnable path) {
        int before = flushes;
        path.run();
        return flushes - before;
    }

    private Spool open() {
        return Spool.open(place()).orElseThrow();
    }

    private SpoolPlace place() {
        var real = new RealDisk(root);
        var disk = (Disk) Proxy.newProxyInstance(
                Disk.class.getClassLoader(), new Class<?>[] {Disk.class}, (_, method, arguments) -> {
                    String call = method.getName();
                    if (call.equals("isLocal")) {
                        return local;
                    }
                    if (call.equals("begin")) {
                        return begin((Runnable) arguments[0]);
                    }
                    flushes += call.equals("force") || (call.equals("create") && arguments[3].equals(true)) ? 1 : 0;
                    try {
                        Object result = method.invoke(real, arguments);
                        return result instanceof Disk.Genuine file ? new Disk.Genuine(BOB, file.content()) : result;
                    } catch (InvocationTargetException failure) {
                        throw failure.getCause();
                    }
                });
        return new SpoolPlace(root, "node", disk, ticker, new Random());
    }

    private Underway begin(Runnable work) {
        int begun = flushes;
        work.run();
        int over = flushes;
        flushes = begun;
        return () -> flushes = Math.max(flushes, over);
    }
}
