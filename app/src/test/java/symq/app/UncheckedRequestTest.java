package symq.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import symq.cli.wording.PbsError;
import symq.cli.wording.Refusals;
import symq.manager.Manager;
import symq.model.JobId;
import symq.model.Position;
import symq.model.User;
import symq.model.event.Event;
import symq.model.event.Learning;
import symq.model.host.Pulse;
import symq.model.job.Demand;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.payload.Payload;
import symq.model.request.Answer;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.site.FieldSpec;
import symq.model.site.Hardware;
import symq.model.site.Site;
import symq.model.state.Decision;
import symq.planner.admission.Admission;
import symq.planner.scheduling.Plan;
import symq.spool.Spool;
import symq.spool.Sweeper;
import symq.spool.disk.Disk;
import symq.spool.disk.RealDisk;
import symq.spool.ledger.Founding;
import symq.spool.requests.Letter;
import symq.spool.store.Envelope;
import symq.spool.store.OutcomeUnknownException;
import symq.spool.store.SpoolPlace;
import symq.spool.store.Ticker;

/** Well-formed requests that never passed through {@code qsub}, against a real manager. */
class UncheckedRequestTest {
    private static final User SERVICE = new User(900, "symq");
    private static final User ANN = new User(1000, "ann");
    private static final Payload TRUE =
            new Payload(new Payload.Command(List.of("true")), null, Map.of(), List.of(), null);
    private static final JobSpec SPEC = spec("job", "/o", null);

    @TempDir
    Path root;

    private Manager manager;
    private Spool sender;
    private boolean payloadsFail;
    private UnaryOperator<String> edit = UnaryOperator.identity();

    @BeforeEach
    void found() {
        var site = Site.of("symq", Site.Settings.DEFAULT, List.of(FieldSpec.wholeHost("n1", "n1")), List.of());
        new Founding(new Event.Founded(SERVICE, true, Learning.NONE), site).create(place(Ticker.SYSTEM));
        Spool spool = Spool.open(place(Ticker.SYSTEM)).orElseThrow();
        spool.ledger()
                .commit(_ -> Decision.of(List.of(
                        new Event.HostEnrolled("n1", "boot", Hardware.withoutLayout(1, 1 << 30, List.of()), null))));
        manager = new Manager(
                spool,
                "alpha",
                new Pulse.DaemonId("alpha", "boot", 1, 0),
                (_, _) -> new Plan(List.of(), null),
                Ticker.SYSTEM);
        sender = Spool.open(place(new Ticker() {
                    private Duration waited = Duration.ZERO;

                    @Override
                    public Instant now() {
                        return SYSTEM.now();
                    }

                    @Override
                    public Duration elapsed() {
                        return waited;
                    }

                    @Override
                    public void pause(Duration length) {
                        waited = waited.plusSeconds(5);
                        manager.step();
                    }
                }))
                .orElseThrow();
    }

    @Test
    void absurdValuesAreRefusedAndLeaveNothingBehind() {
        List<Payload> payloads = List.of(
                TRUE.with(new Payload.Command(List.of())),
                TRUE.with(new Payload.Command(List.of("a\0b"))),
                TRUE.with(new Payload.Components(List.of("true"))),
                TRUE.with(new Payload.Processes(List.of(), List.of(), false)),
                new Payload(TRUE.program(), "/".repeat(5000), Map.of(), List.of(), null),
                new Payload(TRUE.program(), null, Map.of("A", "\0"), List.of(), null));
        List<JobSpec> specs = List.of(
                spec("a\0b", "/o", null),
                spec("job", "/o\0", null),
                spec("job", "/o", Instant.MIN),
                SPEC.inQueue("workq")
                        .withResources(Resources.DEFAULT
                                .withChunks(List.of(Chunk.of(-1, 1)))
                                .withWalltime(null)));
        payloads.forEach(payload -> assertRefused(SPEC, payload, PbsError.ILLEGAL_VALUE));
        specs.forEach(spec -> assertRefused(spec, TRUE, PbsError.ILLEGAL_VALUE));
        assertRefused(
                SPEC.withResources(Resources.DEFAULT.withSiteWide(Amounts.NONE.with("matlab", 1))),
                TRUE,
                PbsError.UNKNOWN_RESOURCE);

        assertThat(root.resolve("payloads/0k")).isEmptyDirectory();
        assertThat(root.resolve("inbox")).isEmptyDirectory();
        assertThat(submit(SPEC, TRUE).job()).isEqualTo(JobId.of(1));
        assertThat(root.resolve("payloads/0k")).isNotEmptyDirectory();
    }

    @Test
    void aPayloadThatCannotBeStoredIsRefusedAndTheManagerGoesOn() {
        payloadsFail = true;
        assertRefused(SPEC, TRUE, PbsError.SYSTEM);
        payloadsFail = false;
        assertThat(submit(SPEC, TRUE).job()).isEqualTo(JobId.of(1));
    }

    @Test
    void aRequestFromTheFutureNeverEntersTheLedgerAndIsSweptUp() {
        Position before = sender.ledger().refresh().position();
        edit = json -> json.replace("\"number\":" + before.number(), "\"number\":" + Long.MAX_VALUE);
        assertThatThrownBy(() -> submit(SPEC, TRUE)).isInstanceOf(OutcomeUnknownException.class);
        assertThat(sender.ledger().refresh().position()).isEqualTo(before);
        assertThat(root.resolve("inbox")).isDirectoryContaining("glob:**.taken");

        Sweeper sweeper = sender.newSweeper();
        sweeper.sweep(sender.ledger().refresh());
        sweeper.sweep(sender.ledger().refresh());
        assertThat(root.resolve("inbox")).isEmptyDirectory();
    }

    private void assertRefused(JobSpec spec, Payload payload, PbsError error) {
        assertThat(submit(spec, payload).refusals()).extracting(Refusals::error).containsExactly(error);
    }

    private Answer submit(JobSpec spec, Payload payload) {
        return sender.requester(ANN, Admission::decide).send(new Letter.Submission(spec, false, payload));
    }

    private static JobSpec spec(String name, String stdout, Instant start) {
        var output = new Output(stdout, "/e", Output.Join.NONE, 077);
        var origin = new JobSpec.Origin("alpha", "/");
        return JobSpec.of(name, new Demand(List.of(), Resources.DEFAULT, null, 0, start, true, false), output, origin);
    }

    /** Request files read as Ann's, whoever runs the test. */
    private SpoolPlace place(Ticker ticker) {
        var real = new RealDisk(root);
        var disk = (Disk) Proxy.newProxyInstance(
                Disk.class.getClassLoader(), new Class<?>[] {Disk.class}, (_, method, arguments) -> {
                    if (payloadsFail
                            && arguments != null
                            && arguments[0] instanceof Path path
                            && path.startsWith(root.resolve("payloads"))) {
                        throw new IOException("No space left on device");
                    }
                    try {
                        Object result = method.invoke(real, arguments);
                        return result instanceof Disk.Genuine file
                                ? new Disk.Genuine(ANN, edited(file.content()))
                                : result;
                    } catch (InvocationTargetException failure) {
                        throw failure.getCause();
                    }
                });
        return new SpoolPlace(root, "alpha", disk, ticker, new Random());
    }

    private byte[] edited(byte[] sealed) {
        String text = new String(sealed, StandardCharsets.UTF_8);
        String body = edit.apply(text.substring(text.indexOf("\"body\":") + "\"body\":".length(), text.length() - 2));
        return new Envelope(sender.id()).wrap(body.getBytes(StandardCharsets.UTF_8));
    }
}
