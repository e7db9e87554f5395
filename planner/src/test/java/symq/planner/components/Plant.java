package symq.planner.components;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import symq.model.JobId;
import symq.model.Position;
import symq.model.User;
import symq.model.event.Event;
import symq.model.job.Application;
import symq.model.job.Attempt;
import symq.model.job.Component;
import symq.model.job.Demand;
import symq.model.job.Job;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.job.PayloadRef;
import symq.model.outcome.ExitStatus;
import symq.model.outcome.Outcome;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Usage;
import symq.model.request.Answer;
import symq.model.request.Request;
import symq.model.resource.Amounts;
import symq.model.resource.Resources;
import symq.model.site.Catalog;
import symq.model.site.ComponentRules;
import symq.model.site.Field;
import symq.model.site.FieldSpec;
import symq.model.site.Hardware;
import symq.model.site.ResourceSpec;
import symq.model.site.Site;
import symq.model.state.Decision;
import symq.model.state.Replay;
import symq.model.state.State;
import symq.planner.admission.Admission;
import symq.planner.scheduling.Plan;
import symq.planner.scheduling.PolicyPlanner;

/** A site on which applications go through the real admission and ledger events, in simulated time. */
final class Plant {
    static final User ANN = new User(1000, "ann");
    static final long MB = 1L << 20;
    static final ComponentRules RULES = new ComponentRules(100 * MB, null);
    private static final Instant START = Instant.parse("2027-01-04T09:00:00Z");

    State state;

    Plant(ComponentRules rules, List<FieldSpec> fields) {
        var site = new Site(
                "lab",
                null,
                List.of(),
                Site.Settings.DEFAULT,
                fields,
                List.of(),
                List.of(),
                Map.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                rules,
                new Catalog(List.of(new ResourceSpec("dongle", ResourceSpec.Unit.PIECES, null)), List.of(), List.of()));
        state = State.EMPTY.entering(new Position(1, 1), START);
        apply(new Event.Founded(ANN, true, PolicyPlanner.LEARNING));
        apply(Event.SiteApplied.fromFile(site, "ann"));
        for (String host : List.copyOf(state.machine().hosts())) {
            apply(new Event.HostEnrolled(host, "boot", Hardware.withoutLayout(1, 1L << 36, List.of()), null));
        }
    }

    /** The site of {@code examples/mixed.toml}. */
    static List<FieldSpec> mixed() {
        return List.of(
                host("smp1", "smp", 2, 1, 0),
                host("smp2", "smp", 2, 1, 0),
                host("smp3", "smp", 8, 1, 0),
                host("multi1", "multicore", 16, 1, 0),
                host("gpu1", "multicore", 4, 1, 1),
                host("gpu2", "multicore", 4, 1, 1),
                host("cell1", "vector", 6, 1, 0),
                host("pc1", "workstation", 1, 0.5, 0));
    }

    /** The application of {@code examples/median.xml}. */
    static Application median() {
        return new Application(List.of(
                component("read", "C", 1, 20),
                component("filter", "C+OpenMP", 8, 2400, after(0, 500)),
                component("edges", "C+CUDA", 1, 120, after(1, 500)),
                component("stats", "C+MPI", 4, 480, after(1, 500)),
                unhurried(component("preview", "C", 1, 30, after(2, 100)))));
    }

    static FieldSpec host(String name, String machineClass, int processors, double speed, int gpus) {
        return new FieldSpec(
                name,
                name,
                new FieldSpec.Stated(processors, null, gpus, null, null),
                1,
                false,
                Amounts.NONE,
                List.of(),
                new FieldSpec.Traits(machineClass, null, speed, null),
                List.of());
    }

    /** Fine on one processor; else coarse if it uses MPI, and medium if not. */
    static Component component(String name, String paradigm, int processors, long seconds, Component.Input... inputs) {
        boolean mpi = paradigm.contains("MPI");
        return new Component(
                name,
                processors == 1
                        ? Component.Run.SERIAL
                        : mpi ? Component.Run.MESSAGE_PASSING : Component.Run.SHARED_MEMORY,
                paradigm,
                processors == 1
                        ? Component.Granularity.FINE
                        : mpi ? Component.Granularity.COARSE : Component.Granularity.MEDIUM,
                processors,
                Duration.ofSeconds(seconds),
                true,
                List.of(inputs));
    }

    static Component unhurried(Component one) {
        return new Component(
                one.name(),
                one.run(),
                one.paradigm(),
                one.granularity(),
                one.processors(),
                one.work(),
                false,
                one.inputs());
    }

    static Component.Input after(int component, long megabytes) {
        return new Component.Input(component, megabytes * MB);
    }

    void apply(Event event) {
        state = Replay.replay(state, event);
    }

    Answer ask(Request request) {
        Decision decision = Admission.decide(state, ANN, request);
        decision.events().forEach(this::apply);
        return decision.answer();
    }

    Answer offer(String name, Application application) {
        return offer(name, application, Resources.DEFAULT);
    }

    Answer offer(String name, Application application, Resources each) {
        var spec = JobSpec.of(
                name,
                new Demand(List.of(), each, null, 0, null, true, false),
                new Output("/o", "/e", Output.Join.NONE, 0),
                new JobSpec.Origin("login", "/"));
        return ask(
                new Request.Submit(spec.withKind(application), false, new PayloadRef(0, "key", "digest"), List.of()));
    }

    JobId submit(String name, Application application) {
        Answer answer = offer(name, application);
        return requireNonNull(answer.job(), answer::toString);
    }

    JobId submit(Component... components) {
        return submit("app", new Application(List.of(components)));
    }

    /** Commits the real planner's plan, and gives the jobs that it started. */
    List<Job> plan() {
        return new PolicyPlanner(null)
                .plan(state, state.time()).starts().stream().map(this::start).toList();
    }

    Job start(Plan.Start start) {
        start.events(state, "manager").forEach(this::apply);
        return state.job(start.job()).orElseThrow();
    }

    void finish(JobId id, int status) {
        Attempt attempt = state.job(id).orElseThrow().attempt();
        var usage = new Usage(Duration.between(attempt.started(), state.time()), Duration.ZERO, 0, 0);
        apply(new Event.PartEnded(attempt.id(), attempt.primary().host(), new PartEnd.Exited(status, usage, 1, null)));
        apply(new Event.Finished(id, new Outcome(ExitStatus.ending(status), usage, List.of())));
    }

    double now() {
        return Duration.between(START, state.time()).toMillis() / 1000.0;
    }

    void pass(double seconds) {
        state = state.entering(state.position().next(), state.time().plusMillis(Math.round(seconds * 1000)));
    }

    List<Field> fieldsOf(Job job) {
        return state.machine().fieldsOf(job.attempt().slices());
    }
}
