package symq.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import symq.manager.Manager;
import symq.model.JobId;
import symq.model.User;
import symq.model.dependency.Depend;
import symq.model.dependency.Dependency;
import symq.model.event.Event;
import symq.model.event.Learning;
import symq.model.host.Pulse;
import symq.model.job.Demand;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.job.PayloadRef;
import symq.model.outcome.Cause;
import symq.model.payload.Payload;
import symq.model.request.Answer;
import symq.model.request.Request;
import symq.model.resource.Resources;
import symq.model.site.FieldSpec;
import symq.model.site.Hardware;
import symq.model.site.Site;
import symq.model.state.Decision;
import symq.planner.admission.Admission;
import symq.planner.scheduling.Plan;
import symq.planner.scheduling.Planner;
import symq.spool.Spool;
import symq.spool.disk.Disk;
import symq.spool.disk.RealDisk;
import symq.spool.ledger.Founding;
import symq.spool.requests.Letter;
import symq.spool.store.SpoolPlace;
import symq.spool.store.Ticker;

/** A dependency's target finishes after the history was read for it, and before the submission is committed. */
class OvertakenTest {
    private static final User SERVICE = new User(900, "symq");
    private static final User ANN = new User(1000, "ann");
    private static final JobId TARGET = JobId.of(1);

    @TempDir
    Path root;

    private final AtomicBoolean raced = new AtomicBoolean();

    @Test
    void aCommandThatWritesTheLedgerLooksAgain() {
        Spool rival = foundWithTarget(ANN, false);
        Answer answer = open(Ticker.SYSTEM)
                .requester(ANN, (state, sender, request) -> {
                    deleteTargetOnce(rival);
                    return Admission.decide(state, sender, request);
                })
                .send(dependent());
        assertDecidedByTheHistory(rival, answer);
    }

    @Test
    void aManagerKeepsTheRequestForItsNextRound() {
        Spool rival = foundWithTarget(SERVICE, true);
        Planner racer = (state, _) -> {
            if (state.nextJobNumber() > 2) {
                deleteTargetOnce(rival);
            }
            return new Plan(List.of(), null);
        };
        var manager = new Manager(
                open(Ticker.SYSTEM), "alpha", new Pulse.DaemonId("alpha", "boot", 1, 0), racer, Ticker.SYSTEM);
        Answer answer = open(whileWaiting(manager::step))
                .requester(ANN, Admission::decide)
                .send(dependent());
        assertDecidedByTheHistory(rival, answer);
    }

    private void assertDecidedByTheHistory(Spool spool, Answer answer) {
        assertThat(answer).isEqualTo(Answer.accepted(JobId.of(2)));
        assertThat(spool.ledger().refresh().jobs()).isEmpty();
        assertThat(spool.ledger()
                        .finished()
                        .find(answer.job())
                        .orElseThrow()
                        .outcome()
                        .causes())
                .singleElement()
                .isInstanceOf(Cause.DependencyLost.class);
        assertThat(spool.inbox().take(Site.Settings.DEFAULT)).isEmpty();
    }

    private void deleteTargetOnce(Spool rival) {
        if (!raced.getAndSet(true)) {
            rival.ledger().commit(state -> Admission.decide(state, ANN, new Request.Delete(List.of(TARGET), false)));
        }
    }

    private Spool foundWithTarget(User owner, boolean shared) {
        new Founding(new Event.Founded(owner, shared, Learning.NONE), Site.unconfigured()).create(place(Ticker.SYSTEM));
        Spool spool = open(Ticker.SYSTEM);
        var site = Site.of("symq", Site.Settings.DEFAULT, List.of(FieldSpec.wholeHost("n1", "n1")), List.of());
        JobSpec spec = dependent()
                .spec()
                .with(it -> it.depend = Depend.NONE)
                .inQueue("workq")
                .withResources(Resources.DEFAULT);
        spool.ledger()
                .commit(_ -> Decision.of(List.of(
                        Event.SiteApplied.fromFile(site, "symq"),
                        new Event.HostEnrolled("n1", "boot", Hardware.withoutLayout(1, 1 << 30, List.of()), null),
                        new Event.Submitted(TARGET, ANN, spec, new PayloadRef(1, "a", "b"), true))));
        return spool;
    }

    private static Letter.Submission dependent() {
        var output = new Output("/o", "/e", Output.Join.NONE, 077);
        var origin = new JobSpec.Origin("alpha", "/");
        var spec =
                JobSpec.of("job", new Demand(List.of(), Resources.DEFAULT, null, 0, null, true, false), output, origin);
        var depend = new Depend(List.of(new Dependency(Dependency.Kind.AFTEROK, TARGET, 0)), 0);
        var payload = new Payload(new Payload.Command(List.of("true")), null, Map.of(), List.of(), null);
        return new Letter.Submission(spec.with(it -> it.depend = depend), false, payload);
    }

    private Spool open(Ticker ticker) {
        return Spool.open(place(ticker)).orElseThrow();
    }

    /** Request files read as Ann's, whoever runs the test. */
    private SpoolPlace place(Ticker ticker) {
        var real = new RealDisk(root);
        var disk = (Disk) Proxy.newProxyInstance(
                Disk.class.getClassLoader(), new Class<?>[] {Disk.class}, (_, method, arguments) -> {
                    try {
                        Object result = method.invoke(real, arguments);
                        return result instanceof Disk.Genuine file ? new Disk.Genuine(ANN, file.content()) : result;
                    } catch (InvocationTargetException failure) {
                        throw failure.getCause();
                    }
                });
        return new SpoolPlace(root, "alpha", disk, ticker, new Random());
    }

    private static Ticker whileWaiting(Runnable action) {
        return new Ticker() {
            @Override
            public Instant now() {
                return SYSTEM.now();
            }

            @Override
            public void pause(Duration length) {
                action.run();
            }
        };
    }
}
