package symq.spool;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import symq.model.JobId;
import symq.model.User;
import symq.model.event.Event;
import symq.model.event.Learning;
import symq.model.job.Demand;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.outcome.ExitStatus;
import symq.model.outcome.Outcome;
import symq.model.outcome.Usage;
import symq.model.payload.Payload;
import symq.model.request.Answer;
import symq.model.request.Request;
import symq.model.resource.Resources;
import symq.model.site.Safeguards;
import symq.model.site.Site;
import symq.model.state.Decision;
import symq.model.state.State;
import symq.model.text.OsText;
import symq.spool.disk.Disk;
import symq.spool.disk.RealDisk;
import symq.spool.ledger.Founding;
import symq.spool.requests.Letter;
import symq.spool.store.SpoolPlace;
import symq.spool.store.Ticker;

/** Spools and events for tests. */
public final class Samples {
    public static final User ANN = new User(1000, "ann");
    public static final JobSpec SPEC = JobSpec.of(
            "sim",
            new Demand(List.of("workq"), Resources.DEFAULT, null, 0, null, true, false),
            new Output("/o." + Output.JOB_NUMBER, "/e", Output.Join.NONE, 077),
            new JobSpec.Origin("alpha", "/home/ann"));
    public static final Payload PAYLOAD = new Payload(
            new Payload.Script("echo secret\n", null, List.of(), List.of()),
            null,
            Map.of("RAW", OsText.decode(new byte[] {(byte) 0xff, '\n'})),
            List.of(),
            null);

    /** Waits take no time, so retries cost a test nothing. */
    public static final class Impatient implements Ticker {
        private final AtomicLong nanos = new AtomicLong();

        @Override
        public Instant now() {
            return SYSTEM.now();
        }

        @Override
        public Duration elapsed() {
            return Duration.ofNanos(nanos.get());
        }

        @Override
        public void pause(Duration length) {
            nanos.addAndGet(length.toNanos());
        }
    }

    private Samples() {}

    public static SpoolPlace place(Path root, Disk disk) {
        return new SpoolPlace(root, "alpha", disk, new Impatient(), new Random());
    }

    public static Site keepingFailedFor(Duration length) {
        Site.Settings usual = Site.Settings.DEFAULT;
        var settings = new Site.Settings(
                usual.managerTimeout(),
                usual.hostTimeout(),
                usual.killDelay(),
                usual.loginShell(),
                usual.autoJoin(),
                usual.activeManagers(),
                usual.maxReruns(),
                usual.hooks(),
                Safeguards.NONE.with(it -> it.keepFailed = length));
        return Site.unconfigured().with(it -> it.settings = settings);
    }

    public static Spool create(Path root, int segmentEntries) {
        return create(root, segmentEntries, Site.unconfigured());
    }

    public static Spool create(Path root, int segmentEntries, Site site) {
        assertThat(new Founding(new Event.Founded(ANN, false, Learning.NONE), site, segmentEntries)
                        .create(place(root, new RealDisk(root))))
                .isTrue();
        return open(root);
    }

    public static Spool open(Path root) {
        return open(root, new RealDisk(root));
    }

    public static Spool open(Path root, Disk disk) {
        return Spool.open(place(root, disk)).orElseThrow();
    }

    public static Decision accept(State state, User sender, Request request) {
        var submit = (Request.Submit) request;
        JobId id = submit.spec().id(state.nextJobNumber());
        return new Decision(
                List.of(new Event.Submitted(id, sender, submit.spec(), submit.payload(), submit.held())),
                Answer.accepted(id));
    }

    public static JobId submit(Spool spool) {
        return spool.requester(ANN, Samples::accept)
                .send(new Letter.Submission(SPEC, false, PAYLOAD))
                .job();
    }

    public static void commit(Spool spool, Event... events) {
        spool.ledger().commit(_ -> Decision.of(List.of(events)));
    }

    public static void finish(Spool spool, JobId id) {
        commit(spool, new Event.Finished(id, new Outcome(ExitStatus.ending((int) id.number()), Usage.NONE, List.of())));
    }

    public static List<Path> files(Path directory) throws IOException {
        try (Stream<Path> tree = Files.walk(directory)) {
            return tree.filter(Files::isRegularFile).sorted().toList();
        }
    }

    public static void flipByte(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[bytes.length * 2 / 3] ^= 1;
        Files.write(file, bytes);
    }
}
