package symq.app.crowd;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import symq.model.User;
import symq.model.event.Event;
import symq.model.job.Demand;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.payload.Payload;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.site.Host;
import symq.model.site.Site;
import symq.model.state.State;
import symq.planner.admission.Admission;
import symq.planner.scheduling.PolicyPlanner;
import symq.spool.Requester;
import symq.spool.Spool;
import symq.spool.disk.Disk;
import symq.spool.disk.RealDisk;
import symq.spool.ledger.Founding;
import symq.spool.requests.Letter;
import symq.spool.store.SpoolPlace;

/** A site of many hosts in one process, with the default settings, and a login host whose owner submits jobs. */
final class Crowd {
    /** Shared out among the hosts, so that any number of them is about equally busy. */
    private static final int PROCESSORS = 1000;

    private static final Duration JOB_LENGTH = Duration.ofSeconds(4);
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final int PATIENCE_SECONDS = 120;
    private static final int SUBMITTERS = 40;
    private static final User OWNER = new User(1000, "ann");
    private static final Letter JOB = jobOn(null);

    /** Held here, since the logging system would forget the level of a logger that nobody refers to. */
    private static final java.util.logging.Logger PRODUCT_LOG = java.util.logging.Logger.getLogger("symq");

    static {
        PRODUCT_LOG.setLevel(java.util.logging.Level.WARNING);
    }

    /** @param calls for each job, beyond those of the same site when idle */
    record Flow(double jobsPerSecond, int waiting, Tally.Counts calls) {}

    final List<Member> members = new ArrayList<>();
    final Spool login;
    private final Clockwork clockwork;
    private final Tally tally = new Tally();
    private final Random random = new Random(1);
    private final AtomicBoolean submitting = new AtomicBoolean();

    /** Returns once all hosts are up and have settled down. */
    Crowd(Path root, int hosts, Clockwork clockwork) {
        this.clockwork = clockwork;
        Disk disk = tally.over(new RealDisk(root), root, clockwork instanceof Clockwork.Real);
        Function<String, SpoolPlace> place =
                host -> new SpoolPlace(root, host, disk, clockwork, new Random(random.nextLong()));
        var _ = new Founding(new Event.Founded(OWNER, false, PolicyPlanner.LEARNING), Site.unconfigured())
                .create(place.apply("login"));
        login = Spool.open(place.apply("login")).orElseThrow();
        for (int host = 1; host <= hosts; host++) {
            String name = "node%04d".formatted(host);
            Spool spool = Spool.open(place.apply(name)).orElseThrow();
            members.add(new Member(spool, name, Math.ceilDiv(PROCESSORS, hosts), clockwork, JOB_LENGTH));
        }
        members.forEach(Member::arrive);
        members.forEach(member -> member.start(clockwork, Duration.ofMillis(random.nextInt(5000))));
        runUntil("all hosts are up", () -> hostsUp() == hosts);
        clockwork.runFor(Duration.ofSeconds(5));
    }

    long hostsUp() {
        return login.ledger().refresh().hosts().stream().filter(Host::takesJobs).count();
    }

    /** The calls for each host and second. */
    Tally.Counts idleFor(Duration length) {
        return callsPerSecond(length).times(1.0 / members.size());
    }

    /** Submits single jobs at a steady rate, and measures once the first of them have ended. */
    Flow flow(int jobsPerSecond, Duration length, Tally.Counts idle) {
        submit(jobsPerSecond);
        clockwork.runFor(JOB_LENGTH.multipliedBy(2));
        long before = finished();
        Duration began = clockwork.elapsed();
        Tally.Counts calls = callsPerSecond(length);
        double rate = (finished() - before) / secondsSince(began);
        State state = login.ledger().refresh();
        submitting.set(false);
        return new Flow(
                rate,
                state.jobs().size() - state.jobsUnderWay().size(),
                calls.minus(idle.times(members.size())).times(1 / rate));
    }

    /** Returns how many seconds it took. */
    int runUntil(String what, BooleanSupplier condition) {
        for (int seconds = 0; seconds < PATIENCE_SECONDS; seconds++) {
            if (condition.getAsBoolean()) {
                return seconds;
            }
            clockwork.runFor(SECOND);
        }
        throw new IllegalStateException("not within %d s: %s".formatted(PATIENCE_SECONDS, what));
    }

    void submitTo(Member member) {
        requireNonNull(
                login.requester(OWNER, Admission::decide)
                        .send(jobOn(member.name))
                        .job(),
                "a job was refused");
    }

    static Letter jobOn(@Nullable String host) {
        var chunk = new Chunk(1, Amounts.of(1, 0, 0), Chunk.Needs.NONE.withHost(host), 1, 1);
        return new Letter.Submission(
                JobSpec.of(
                        "job",
                        new Demand(
                                List.of(),
                                Resources.of(List.of(chunk), Resources.Arrangement.SCATTER),
                                null,
                                0,
                                null,
                                true,
                                false),
                        new Output("/o", "/e", Output.Join.NONE, 077),
                        new JobSpec.Origin("login", "/")),
                false,
                new Payload(new Payload.Command(List.of("sleep", "4")), null, Map.of(), List.of(), null));
    }

    private void submit(int jobsPerSecond) {
        submitting.set(true);
        Requester requester = login.requester(OWNER, Admission::decide);
        Duration period = SECOND.multipliedBy(SUBMITTERS).dividedBy(jobsPerSecond);
        for (int submitter = 0; submitter < SUBMITTERS; submitter++) {
            Duration delay = period.multipliedBy(submitter).dividedBy(SUBMITTERS);
            var due = new AtomicReference<>(clockwork.elapsed().plus(delay));
            clockwork.repeat(delay, () -> {
                if (!submitting.get()) {
                    return Optional.empty();
                }
                requireNonNull(requester.send(JOB).job(), "a job was refused");
                return Optional.of(due.updateAndGet(period::plus).minus(clockwork.elapsed()));
            });
        }
    }

    private long finished() {
        State state = login.ledger().refresh();
        return state.nextJobNumber() - 1 - state.jobs().size();
    }

    private Tally.Counts callsPerSecond(Duration length) {
        Duration began = clockwork.elapsed();
        Tally.Counts before = tally.counts();
        clockwork.runFor(length);
        return tally.counts().minus(before).times(1 / secondsSince(began));
    }

    private double secondsSince(Duration began) {
        return clockwork.elapsed().minus(began).toNanos() / 1e9;
    }
}
