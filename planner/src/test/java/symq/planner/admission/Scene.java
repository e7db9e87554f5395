package symq.planner.admission;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.Position;
import symq.model.User;
import symq.model.event.Event;
import symq.model.event.Learning;
import symq.model.host.Pulse;
import symq.model.host.Report;
import symq.model.job.Demand;
import symq.model.job.Job;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.job.PayloadRef;
import symq.model.orders.Orders;
import symq.model.outcome.Outcome;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Usage;
import symq.model.request.Answer;
import symq.model.request.Reason;
import symq.model.request.Refusal;
import symq.model.request.Request;
import symq.model.resource.Amounts;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Catalog;
import symq.model.site.FieldSpec;
import symq.model.site.Hardware;
import symq.model.site.Host;
import symq.model.site.HostIdentity;
import symq.model.site.Site;
import symq.model.state.Decision;
import symq.model.state.Draft;
import symq.model.state.Promises;
import symq.model.state.Replay;
import symq.model.state.State;
import symq.planner.attempts.HostNews;

/** A state, moved along by requests and news as a manager would. */
final class Scene {
    static final User SERVICE = new User(900, "symq");
    static final User ANN = new User(1000, "ann");
    static final User BOB = new User(1001, "bob");
    static final Hardware HARDWARE = Hardware.withoutLayout(2, 4L << 30, List.of());
    static final Duration SILENT = Duration.ofSeconds(10);
    static final Duration LOST = Duration.ofMinutes(5);

    State state = State.EMPTY;
    final Map<JobId, Outcome> finished = new HashMap<>();
    HostIdentity residence = new HostIdentity("machine", List.of("card"), "boot", "", "/local");
    String trouble;
    private long beat;

    Scene(String... hosts) {
        this(new Event.Founded(SERVICE, true, Learning.NONE), hosts);
    }

    Scene(Event.Founded founded, String... hosts) {
        List<FieldSpec> fields =
                Stream.of(hosts).map(host -> FieldSpec.wholeHost(host, host)).toList();
        var site = new Site(
                "lab",
                null,
                List.of("olga"),
                Site.Settings.DEFAULT,
                fields,
                List.of(),
                List.of(),
                Map.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                null,
                Catalog.EMPTY);
        commit(List.of(founded, Event.SiteApplied.fromFile(site, "symq")));
        Stream.of(hosts).forEach(this::report);
    }

    static Request.Submit submission(boolean rerunnable, Resources resources) {
        var spec = JobSpec.of(
                        "job",
                        new Demand(List.of(), resources, null, 0, null, true, false),
                        new Output("/o", "/e", Output.Join.NONE, 077),
                        new JobSpec.Origin("login", "/"))
                .withDemand(it -> it.rerunnable = rerunnable);
        return new Request.Submit(spec, false, new PayloadRef(1, "a", "b"), List.of());
    }

    static Report.Item ended(AttemptId attempt, PartEnd end) {
        return new Report.Item(attempt, new Report.Ended(end));
    }

    static Report.Item exited(AttemptId attempt, int status) {
        return ended(attempt, new PartEnd.Exited(status, Usage.NONE, 1, null));
    }

    void commit(List<Event> events) {
        state = state.entering(new Position(1, state.position().number() + 1), Instant.EPOCH);
        for (Event event : events) {
            assertThat(Promises.brokenBy(state, event)).isEmpty();
            state = Replay.replay(state, event);
            if (event instanceof Event.Finished end) {
                finished.put(end.job(), end.outcome());
            }
        }
    }

    Answer ask(User user, Request request) {
        Decision decision = Admission.decide(state, user, request);
        commit(decision.events());
        return decision.answer();
    }

    /** Submits a job as Ann, and starts it on a processor of each host. */
    AttemptId run(boolean rerunnable, String... hosts) {
        return start(ask(ANN, submission(rerunnable, Resources.DEFAULT)).job(), hosts);
    }

    AttemptId start(JobId job, String... hosts) {
        var attempt = new AttemptId(job, state.jobOrTask(job).orElseThrow().attempts() + 1);
        List<Slice> slices = Stream.of(hosts)
                .map(host -> new Slice(0, host, host, List.of(0), Amounts.NONE, List.of(), false))
                .toList();
        commit(List.of(new Event.Started(attempt, slices, hosts[0])));
        return attempt;
    }

    Report report(String host, Report.Item... items) {
        return report(host, "boot", false, items);
    }

    Report report(String host, String incarnation, boolean stopped, Report.Item... items) {
        var pulse = new Pulse(++beat, new Pulse.DaemonId(host, incarnation, 1, 0), Instant.EPOCH, stopped);
        var report = new Report(
                pulse, incarnation, state.position(), HARDWARE, List.of(items), residence, null, trouble, List.of());
        hear(new HostNews(host, report, Duration.ZERO, true));
        return report;
    }

    void silence(String host, Duration length) {
        hear(new HostNews(host, null, length, false));
    }

    void hear(HostNews news) {
        var draft = new Draft(state);
        news.addEventsTo(draft);
        commit(draft.events());
    }

    Job.Phase phase(AttemptId attempt) {
        return state.job(attempt.job()).map(job -> job.phase(Instant.EPOCH)).orElse(Job.Phase.FINISHED);
    }

    Host host(String name) {
        return state.host(name).orElseThrow();
    }

    List<Orders.Intent> intents(String host) {
        return Orders.of(state, host(host)).orders().stream()
                .map(Orders.Order::intent)
                .toList();
    }

    static List<Reason> reasons(Answer answer) {
        return answer.refusals().stream().map(Refusal::reason).toList();
    }

    void change(Consumer<Site.Builder> change) {
        commit(List.of(Event.SiteApplied.fromFile(state.site().with(change), "symq")));
    }
}
