package symq.qmgr.top;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import symq.accounting.Accounts;
import symq.accounting.Progress;
import symq.cli.Cluster;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.Position;
import symq.model.User;
import symq.model.event.Event;
import symq.model.event.Happening;
import symq.model.event.Learning;
import symq.model.host.Report;
import symq.model.job.Demand;
import symq.model.job.Job;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.job.PayloadRef;
import symq.model.payload.Payload;
import symq.model.request.Answer;
import symq.model.request.Request;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Hardware;
import symq.model.state.Decision;
import symq.model.state.Replay;
import symq.model.state.State;
import symq.planner.admission.Admission;
import symq.sitefile.SiteFile;

/** A cluster in memory, with the real admission and planner, and no daemons. */
final class FakeCluster implements Cluster {
    static final User ANN = new User(1000, "ann");
    static final Instant NOW = Instant.parse("2027-03-01T12:00:00Z");

    final Map<String, Report> reports = new HashMap<>();
    private State state = State.EMPTY;

    FakeCluster(String site) {
        commit(List.of(
                new Event.Founded(ANN, false, Learning.NONE),
                Event.SiteApplied.fromFile(
                        SiteFile.parse(
                                "site.toml",
                                ("name = 'lab'\ntimezone = 'UTC'\n" + site).getBytes(StandardCharsets.UTF_8)),
                        "ann")));
    }

    /** Hosts of 32 processors, filled by jobs of 24, with more jobs waiting. */
    static FakeCluster large(int hosts, int waiting) {
        var model = new FakeCluster("");
        for (int number = 0; number < hosts; number++) {
            String host = "node%04d".formatted(number);
            model.enrol(host, 32, 0);
            model.start(
                    model.submit("run", 24),
                    new Slice(0, host, host, IntStream.range(0, 24).boxed().toList(), Amounts.NONE, List.of(), false));
        }
        for (int number = 0; number < waiting; number++) {
            model.submit("wait" + number, 16);
        }
        return model;
    }

    void enrol(String host, int processors, int gpus) {
        commit(List.of(new Event.HostEnrolled(
                host,
                "boot",
                Hardware.withoutLayout(processors, 1L << 34, Collections.nCopies(gpus, new Hardware.Gpu(null, null))),
                null)));
    }

    JobId submit(String name, int processors) {
        return submit(name, Resources.DEFAULT.withChunks(List.of(Chunk.of(1, processors))));
    }

    JobId submit(String name, Resources resources) {
        var spec = JobSpec.of(
                name,
                new Demand(List.of(), resources.withWalltime(null), null, 0, null, true, false),
                new Output("/o", "/e", Output.Join.NONE, 077),
                new JobSpec.Origin("login", "/"));
        Answer answer = ask(new Request.Submit(spec, false, new PayloadRef(1, "a", "b"), List.of()));
        return Objects.requireNonNull(answer.job(), answer::toString);
    }

    void start(JobId job, Slice slice) {
        commit(List.of(new Event.Started(new AttemptId(job, 1), List.of(slice), slice.host())));
    }

    void commit(List<Event> events) {
        state = Replay.replay(entering(), events);
    }

    Scene scene() {
        return Scene.of(this, state, NOW, ANN, ZoneOffset.UTC);
    }

    private State entering() {
        return state.entering(new Position(1, state.position().number() + 1), NOW);
    }

    @Override
    public Answer ask(Request request) {
        Decision decision = Admission.decide(entering(), ANN, request);
        commit(decision.events());
        return decision.answer();
    }

    @Override
    public State state() {
        return state;
    }

    @Override
    public State freshState() {
        return state;
    }

    @Override
    public Instant now() {
        return NOW;
    }

    @Override
    public String host() {
        return "login";
    }

    @Override
    public List<Happening> stories(Set<Long> numbers) {
        return List.of();
    }

    @Override
    public Optional<Payload> payload(Job job) {
        return Optional.empty();
    }

    @Override
    public Optional<Report> report(String host) {
        return Optional.ofNullable(reports.get(host));
    }

    @Override
    public Optional<String> prepareToSubmit() {
        throw new UnsupportedOperationException();
    }

    @Override
    public Answer submit(JobSpec spec, boolean held, Payload payload) {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<JobId> killLocally(List<JobId> jobs) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Optional<Job> finished(JobId id) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void forEachFinished(Consumer<Job> action) {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<Happening> story(JobId id) {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<Job> finishedTasks(JobId array) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void awaitChange(State seen, Duration atMost) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Optional<Accounts> accounts(Progress progress, boolean afresh) {
        throw new UnsupportedOperationException();
    }
}
