package symq.planner.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import symq.model.JobId;
import symq.model.agenda.Reservation;
import symq.model.event.Event;
import symq.model.event.Happening;
import symq.model.job.Attempt;
import symq.model.job.Demand;
import symq.model.job.Job;
import symq.model.job.JobKind;
import symq.model.job.Preemption;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Usage;
import symq.model.request.Answer;
import symq.model.request.Request;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Catalog;
import symq.model.site.FieldSpec;
import symq.model.site.Policy;
import symq.model.site.QueueSpec;
import symq.model.site.ResourceSpec;
import symq.model.state.Decision;
import symq.model.state.Draft;
import symq.model.state.Promises;
import symq.model.state.Replay;
import symq.model.state.State;
import symq.planner.admission.Admission;
import symq.planner.attempts.Settlement;

/** Hosts on which time passes and jobs make way: every action of a plan is committed, and attempts end through {@link Settlement}. */
final class Yard {
    static final String URGENT = "urgent";
    static final String PLAIN = "workq";
    static final String SWEEP = "sweep";
    static final String NAP = "nap";
    static final long GRACE = 5;

    final Bench bench;
    final List<Event> log = new ArrayList<>();
    final Map<JobId, Long> starts = new HashMap<>();
    final Map<JobId, Job> finished = new HashMap<>();

    /** Seconds of work that each job has left. Every job saves its work, so none is done twice. */
    private final Map<JobId, Long> left = new HashMap<>();

    long now;

    /** With four queues: urgent above the plain one, and below it one that requeues and one that suspends. */
    Yard(Policy policy, FieldSpec... fields) {
        bench = new Bench(fields);
        bench.policy = policy;
        queues(
                Shared.queue(URGENT, 10),
                Shared.queue(PLAIN, 0),
                yielding(SWEEP, -10, Preemption.Manner.REQUEUE),
                yielding(NAP, -10, Preemption.Manner.SUSPEND));
        tick();
    }

    static QueueSpec yielding(String name, int priority, Preemption.Manner manner) {
        return Shared.queue(name, priority)
                .with(it -> it.givingWay = new QueueSpec.GivingWay(manner, Duration.ofSeconds(GRACE)));
    }

    void queues(QueueSpec... queues) {
        bench.changeSite(site -> {
            site.queues = List.of(queues);
            site.catalog = new Catalog(
                    List.of(new ResourceSpec(Shared.MATLAB, ResourceSpec.Unit.PIECES, 4L)), List.of(), List.of());
        });
    }

    static Resources cpus(int processors) {
        return Bench.ask(Chunk.of(1, processors));
    }

    static Resources lasting(int processors, long walltime) {
        return cpus(processors).withWalltime(Duration.ofSeconds(walltime));
    }

    static Demand preemptible(String queue, Resources request) {
        return demand(queue, request).with(it -> it.preemptible = true);
    }

    static Demand demand(String queue, Resources request) {
        return Demand.DEFAULT.with(it -> {
            it.queues = List.of(queue);
            it.resources = request;
        });
    }

    JobId submit(String queue, Resources request, long length) {
        return submit(demand(queue, request), 1, JobKind.SINGLE, length);
    }

    JobId submit(Demand demand, int uid, JobKind kind, long length) {
        JobId id = bench.submit(demand, uid, kind);
        left.put(id, length);
        return id;
    }

    /** Submits a long job, which must start at once, and lets a second pass. */
    JobId run(String queue, Resources request) {
        return run(demand(queue, request));
    }

    JobId run(Demand demand) {
        JobId id = submit(demand, 1, JobKind.SINGLE, 1000);
        seconds(1);
        assertThat(starts).containsKey(id);
        return id;
    }

    State state() {
        return bench.state;
    }

    Job job(JobId id) {
        return state().jobOrTask(id).orElseGet(() -> finished.get(id));
    }

    Plan plan() {
        return new PolicyPlanner(bench.policy).plan(state(), state().time());
    }

    WaitForecast forecast(JobId id) {
        return new PolicyPlanner(bench.policy).explain(state(), state().time()).of(job(id));
    }

    void commit(Plan.Action action) {
        apply(action.events(state(), "manager"));
    }

    void apply(List<Event> events) {
        for (Event event : events) {
            assertThat(Promises.brokenBy(state(), event)).isEmpty();
            if (event instanceof Event.Finished end) {
                finished.put(end.job(), Replay.finishedJob(state(), end));
            }
            bench.apply(event);
            log.add(event);
            if (event instanceof Event.Started started) {
                starts.put(started.attempt().job(), now);
                left.computeIfAbsent(started.attempt().job(), task -> left.get(task.array()));
                Slice.hostsOf(started.slices())
                        .forEach(host -> bench.apply(new Event.Reserved(started.attempt(), host)));
            }
        }
    }

    Answer ask(Request request) {
        Decision decision = Admission.decide(state(), state().owner(), request);
        apply(decision.events());
        return decision.answer();
    }

    /** Commits plans until one has nothing to do. */
    void settle() {
        for (int plans = 0; ; plans++) {
            List<Plan.Action> actions = plan().actions();
            if (actions.isEmpty()) {
                return;
            }
            assertThat(plans).as("plans go round in a circle: %s", actions).isLessThan(20);
            actions.forEach(this::commit);
        }
    }

    void seconds(long count) {
        for (long i = 0; i < count; i++) {
            settle();
            pass();
        }
    }

    /** Lets a second pass. A job uses all of its grace. */
    void pass() {
        now++;
        tick();
        for (Job job : state().jobsUnderWay()) {
            Attempt attempt = job.attempt();
            long work = job.suspended() ? left.get(job.id()) : left.merge(job.id(), -1L, Long::sum);
            boolean graceOver = attempt.inGrace()
                    && !attempt.preemption()
                            .since()
                            .plus(attempt.preemption().grace())
                            .isAfter(state().time());
            if (work <= 0 || graceOver || attempt.ending()) {
                end(job.id(), 0, attempt.inGrace());
            }
        }
    }

    /** Every host that is heard reports the attempt's end. */
    void end(JobId id, int status, boolean warned) {
        Attempt attempt = job(id).attempt();
        var usage = new Usage(attempt.heldFor(state().time()), Duration.ZERO, 0, 0);
        var draft = new Draft(state());
        for (Attempt.Part part : attempt.parts()) {
            if (part.end() == null && !state().host(part.host()).orElseThrow().isSilent()) {
                draft.add(new Event.PartEnded(
                        attempt.id(),
                        part.host(),
                        part.equals(attempt.primary())
                                ? new PartEnd.Exited(status, usage, 1, null, warned)
                                : new PartEnd.Released(usage)));
            }
        }
        Settlement.settle(draft, id);
        apply(draft.events());
    }

    long runUntilStartOf(JobId job) {
        for (long deadline = now + 5000; !starts.containsKey(job); seconds(1)) {
            assertThat(now).as("job %s never starts", job).isLessThan(deadline);
        }
        return starts.get(job);
    }

    /** Those that have been told to make way, in order. */
    List<JobId> preempted() {
        return log.stream()
                .filter(Event.Preempted.class::isInstance)
                .map(Happening::subject)
                .toList();
    }

    void maintain(String host, long from, long until) {
        apply(List.of(new Event.Booked(new Reservation(
                state().agenda().lastReservation() + 1,
                null,
                state().owner(),
                Bench.NOW.plusSeconds(from),
                Bench.NOW.plusSeconds(until),
                new Reservation.ForMaintenance(List.of(host))))));
    }

    void leap(Duration time) {
        now += time.toSeconds();
        tick();
    }

    private void tick() {
        bench.state = state().entering(state().position().next(), Bench.NOW.plusSeconds(now));
    }
}
