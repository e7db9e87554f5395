package symq.cli;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import symq.accounting.Accounts;
import symq.accounting.Progress;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.User;
import symq.model.dependency.Dependency;
import symq.model.event.Event;
import symq.model.event.Happening;
import symq.model.event.Learning;
import symq.model.host.Report;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.JobSpec;
import symq.model.job.PayloadRef;
import symq.model.outcome.Cause;
import symq.model.outcome.ExitStatus;
import symq.model.outcome.Outcome;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Step;
import symq.model.outcome.Usage;
import symq.model.payload.Payload;
import symq.model.request.Answer;
import symq.model.request.Past;
import symq.model.request.Request;
import symq.model.resource.Amounts;
import symq.model.resource.Caps;
import symq.model.resource.Slice;
import symq.model.site.Hardware;
import symq.model.site.JobLimits;
import symq.model.site.QueueSpec;
import symq.model.site.Site;
import symq.model.state.Draft;
import symq.model.state.Replay;
import symq.model.state.State;
import symq.planner.admission.Admission;
import symq.spool.store.SpoolException;

/** The site "lab" in memory, with hosts n1 and n2 of 8 processors and 16 GB, and the queues workq and short. */
final class FakeCluster implements Cluster {
    static final Instant NOW = Instant.parse("2027-03-02T09:05:00Z");

    final List<Request> requests = new ArrayList<>();
    final Map<String, Report> reports = new HashMap<>();
    final Map<AttemptId, List<Step>> steps = new HashMap<>();
    final List<JobId> toldLocally = new ArrayList<>();
    final List<String> reportsRead = new ArrayList<>();
    /** What happens each time that a command waits. */
    final Deque<Runnable> whileWaiting = new ArrayDeque<>();

    Instant now = NOW;
    Runnable onSecondLook = () -> {};
    Supplier<Optional<Accounts>> accounts = Optional::empty;
    SpoolException readFailure;
    SpoolException writeFailure;
    String warning;
    User sender = FakeCaller.ANN;
    boolean prepared;
    Payload lastPayload;

    private final Map<JobId, Job> history = new LinkedHashMap<>();
    private final Map<JobId, Payload> payloads = new HashMap<>();
    private final List<Happening> ledger = new ArrayList<>();
    private State state = State.EMPTY;

    FakeCluster() {
        this("lab");
    }

    FakeCluster(String siteName) {
        var brief = QueueSpec.unlimited("short").with(it -> it.perJob = new JobLimits(Caps.NONE, Duration.ofHours(1)));
        var hardware = Hardware.withoutLayout(
                8, 16L << 30, List.of(new Hardware.Gpu(null, "a100"), new Hardware.Gpu(null, "a100")));
        apply(
                new Event.Founded(FakeCaller.ANN, false, Learning.NONE),
                Event.SiteApplied.fromFile(Site.of(siteName, Site.Settings.DEFAULT, List.of(), List.of(brief)), "ann"),
                new Event.HostEnrolled("n1", "boot1", hardware, null),
                new Event.HostEnrolled("n2", "boot2", hardware, null));
    }

    void apply(Event... events) {
        state = state.entering(state.position().next(), now);
        var draft = new Draft(state);
        draft.addAll(List.of(events));
        for (Event event : draft.events()) {
            if (event instanceof Event.Finished finished) {
                history.put(finished.job(), Replay.finishedJob(state, finished));
            }
            ledger.add(new Happening(now, "n1", event));
            state = Replay.replay(state, event);
        }
    }

    Job job(long number) {
        return state.job(JobId.of(number)).orElseThrow();
    }

    /** Starts a job with a chunk on each of the hosts. */
    AttemptId start(long number, String... hosts) {
        Job job = job(number);
        List<Integer> processors = IntStream.range(
                        0, job.spec().resources().chunks().getFirst().processors())
                .boxed()
                .toList();
        List<Slice> slices = IntStream.range(0, hosts.length)
                .mapToObj(chunk ->
                        new Slice(chunk, hosts[chunk], hosts[chunk], processors, Amounts.NONE, List.of(), false))
                .toList();
        var attempt = new AttemptId(job.id(), job.attempts() + 1);
        apply(new Event.Started(attempt, slices, hosts[0]));
        return attempt;
    }

    void finish(long number, int status, String remark) {
        Attempt attempt = job(number).attempt();
        var usage = new Usage(Duration.ofSeconds(100), Duration.ofSeconds(150), 3 << 20, 5 << 20);
        PartEnd end = status == ExitStatus.LAUNCH_FAILED
                ? new PartEnd.LaunchFailed(remark, PartEnd.Fault.JOB)
                : new PartEnd.Exited(status, usage, 4242, null);
        apply(
                new Event.PartEnded(attempt.id(), attempt.primary().host(), end),
                new Event.Finished(
                        JobId.of(number),
                        new Outcome(
                                ExitStatus.ending(status),
                                usage,
                                remark.isEmpty() ? List.of() : List.of(new Cause.Reported(remark)))));
    }

    void setReport(String host, Report.Item... items) {
        reports.put(
                host, new Report(null, "boot", state.position(), null, List.of(items), null, null, null, List.of()));
    }

    @Override
    public String host() {
        return "login";
    }

    @Override
    public Instant now() {
        return now;
    }

    @Override
    public State state() {
        if (readFailure != null) {
            throw readFailure;
        }
        return state;
    }

    @Override
    public State freshState() {
        onSecondLook.run();
        return state();
    }

    @Override
    public Optional<String> prepareToSubmit() {
        prepared = true;
        return Optional.ofNullable(warning);
    }

    @Override
    public Answer submit(JobSpec spec, boolean held, Payload payload) {
        lastPayload = payload;
        payloads.put(spec.id(state.nextJobNumber()), payload);
        List<Past> past = Stream.ofNullable(spec.depend())
                .flatMap(depend -> depend.on().stream())
                .map(Dependency::job)
                .filter(state::hasFinished)
                .map(id -> state.past(id, this::finished))
                .toList();
        return ask(
                new Request.Submit(spec, held, new PayloadRef(state.position().number(), "key", "digest"), past));
    }

    @Override
    public Answer ask(Request request) {
        if (writeFailure != null) {
            throw writeFailure;
        }
        requests.add(request);
        var decision = Admission.decide(state, sender, request);
        apply(decision.events().toArray(Event[]::new));
        return decision.answer();
    }

    /** As if this were n1. */
    @Override
    public List<JobId> killLocally(List<JobId> jobs) {
        toldLocally.addAll(jobs);
        return state.jobsOn("n1").stream().map(Job::id).filter(jobs::contains).toList();
    }

    @Override
    public Optional<Job> finished(JobId id) {
        return Optional.ofNullable(history.get(id))
                .or(() -> history.values().stream()
                        .filter(job -> job.answersTo(id))
                        .findFirst());
    }

    @Override
    public void forEachFinished(Consumer<Job> action) {
        history.values().forEach(action);
    }

    @Override
    public List<Job> finishedTasks(JobId array) {
        return history.values().stream()
                .filter(job -> job.id().isTask() && job.id().array().equals(array))
                .toList();
    }

    @Override
    public List<Happening> story(JobId id) {
        return ledger.stream()
                .filter(each -> Happening.concerns(each.event(), id))
                .toList();
    }

    @Override
    public List<Happening> stories(Set<Long> numbers) {
        return ledger.stream()
                .filter(each -> Stream.ofNullable(Happening.subject(each.event()))
                        .anyMatch(id -> numbers.contains(id.number())))
                .toList();
    }

    @Override
    public Optional<Payload> payload(Job job) {
        return state.job(job.id()).map(live -> payloads.get(live.id()));
    }

    @Override
    public Optional<Report> report(String host) {
        reportsRead.add(host);
        return Optional.ofNullable(reports.get(host));
    }

    @Override
    public List<Step> steps(Job job) {
        return job.attempt() == null
                ? List.of()
                : steps.getOrDefault(job.attempt().id(), List.of());
    }

    @Override
    public Optional<Accounts> accounts(Progress progress, boolean afresh) {
        return accounts.get();
    }

    @Override
    public void awaitChange(State seen, Duration atMost) {
        whileWaiting.remove().run();
    }
}
