package symq.app.simulate;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import symq.accounting.Preemptions;
import symq.accounting.report.ChartedRun;
import symq.app.simulate.Trace.TraceJob;
import symq.cli.wording.Refusals;
import symq.model.JobId;
import symq.model.User;
import symq.model.event.Event;
import symq.model.job.Attempt;
import symq.model.job.Demand;
import symq.model.job.Job;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.job.PayloadRef;
import symq.model.job.Recipients;
import symq.model.job.Signals;
import symq.model.job.WarningSignal;
import symq.model.outcome.ExitStatus;
import symq.model.outcome.MadeWayFor;
import symq.model.outcome.Outcome;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Usage;
import symq.model.request.Request;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.site.Field;
import symq.model.site.Site;
import symq.model.state.Decision;
import symq.model.state.Draft;
import symq.model.state.Replay;
import symq.model.state.State;
import symq.planner.admission.Admission;
import symq.planner.attempts.Settlement;
import symq.planner.rules.PreemptionRules;
import symq.planner.scheduling.Plan;
import symq.planner.scheduling.Planner;

/** One replay. The planner sees a job's true run time only when the job ends. */
public final class TraceReplay {
    /** With nothing running or arriving for this long, what still waits never starts. */
    private static final long GIVE_UP_SECONDS = Duration.ofDays(400).toSeconds();

    private static final int KILLED = ExitStatus.SIGNAL_BASE + 9;

    private static final WarningSignal WARNING =
            new WarningSignal(Signals.USR1, Duration.ofMinutes(1), Recipients.SCRIPT);

    private record Ending(long at, JobId job) {}

    private final Trace trace;
    private final Assumptions assumptions;
    private final Planner planner;
    private final TreeSet<Ending> endings =
            new TreeSet<>(Comparator.comparingLong(Ending::at).thenComparing(Ending::job));
    private final Map<JobId, Ending> endingOf = new HashMap<>();
    private final Map<JobId, SimulatedJob> live = new HashMap<>();

    /** As the trace numbers them, for the charts. */
    private final Map<JobId, Long> numbers = new HashMap<>();

    private final List<Schedule.Row> rows = new ArrayList<>();
    private final Map<String, Integer> refusals = new LinkedHashMap<>();
    private final PreemptionRules rules;
    private State state;
    private @Nullable Consumer<ChartedRun> onlooker;

    /** Every field of the site must state its processors. */
    public TraceReplay(Trace trace, Assumptions assumptions, Site site, Planner planner) {
        this.trace = trace;
        this.assumptions = assumptions;
        this.planner = planner;
        state = IdleSite.of(site, trace.origin());
        rules = new PreemptionRules(state);
    }

    /** Has each run shown to {@code runs} as it ends. */
    public void watchedBy(Consumer<ChartedRun> runs) {
        onlooker = runs;
    }

    public List<Field> fields() {
        return state.machine().fields();
    }

    /** @param progress told how many jobs have been submitted, now and then */
    public Schedule run(IntConsumer progress) {
        List<TraceJob> jobs = trace.jobs();
        int arrived = 0;
        long lastEvent = 0;
        for (long now = jobs.getFirst().submit(); now != Long.MAX_VALUE; ) {
            state = state.entering(state.position().next(), trace.origin().plusSeconds(now));
            for (; !endings.isEmpty() && endings.first().at() <= now; lastEvent = now) {
                end(endings.removeFirst().job(), now);
            }
            for (; arrived < jobs.size() && jobs.get(arrived).submit() <= now; lastEvent = now) {
                submit(jobs.get(arrived++));
                progress.accept(arrived);
            }
            Instant change = planAndAct();
            long wake = change == null || now - lastEvent > GIVE_UP_SECONDS
                    ? Long.MAX_VALUE
                    : Math.max(now + 1, secondOf(change));
            now = Math.min(
                    Math.min(
                            wake,
                            endings.isEmpty() ? Long.MAX_VALUE : endings.first().at()),
                    arrived < jobs.size() ? jobs.get(arrived).submit() : Long.MAX_VALUE);
        }
        List<SimulatedJob> unfinished =
                live.values().stream().filter(SimulatedJob::hasStarted).toList();
        unfinished.forEach(job -> rows.add(job.row(null)));
        int processors = (int) state.machine().processors();
        return new Schedule(List.copyOf(rows), processors, refusals, live.size() - unfinished.size());
    }

    /** Returns when the plan could change by itself. A start leaves nothing more to plan, but any other action may. */
    private @Nullable Instant planAndAct() {
        while (true) {
            Plan plan = planner.plan(state, state.time());
            boolean again = false;
            for (Plan.Action action : plan.actions()) {
                List<Event> events = action.events(state, "simulation");
                state = Replay.replay(state, events);
                events.forEach(this::follow);
                again |= !events.isEmpty() && !(action instanceof Plan.Start);
            }
            if (!again) {
                return plan.nextChange();
            }
        }
    }

    private void submit(TraceJob job) {
        // One chunk where there is one host, since that is much quicker to place and comes to the same.
        Chunk chunk =
                state.machine().hosts().size() == 1 ? Chunk.of(1, job.processors()) : Chunk.of(job.processors(), 1);
        var resources = Resources.of(List.of(chunk), Resources.Arrangement.FREE)
                .withWalltime(Duration.ofSeconds(job.estimate()));
        var spec = JobSpec.of(
                        "job",
                        Demand.DEFAULT.with(demand -> {
                            demand.resources = resources;
                            demand.queues = assumptions.queuesOf(job, state.site());
                            demand.preemptible = assumptions.isPreemptible(job);
                        }),
                        new Output("/dev/null", "/dev/null", Output.Join.NONE, 0),
                        new JobSpec.Origin("trace", "/"))
                .with(it -> it.warningSignal = assumptions.checkpoints() ? WARNING : null);
        var user = new User(
                job.user() + 2,
                Integer.toString(job.user()),
                job.group() < 0 ? List.of() : List.of(Integer.toString(job.group())));
        Decision decision =
                Admission.decide(state, user, new Request.Submit(spec, false, new PayloadRef(0, "", ""), List.of()));
        state = Replay.replay(state, decision.events());
        JobId id = decision.answer().job();
        if (id != null) {
            boolean canGiveWay = rules.mannerOf(state.job(id).orElseThrow()) != null;
            numbers.put(id, job.number());
            live.put(id, new SimulatedJob(job, trace.origin(), canGiveWay));
        } else {
            refusals.merge(Refusals.detail(decision.answer().refusals().getFirst()), 1, Integer::sum);
        }
    }

    /** Does what the hosts would. */
    private void follow(Event event) {
        switch (event) {
            case Event.Started started -> {
                launch(attemptOf(started.attempt().job()));
                expectEndOf(started.attempt().job());
            }
            case Event.Preempted preempted -> expectEndOf(preempted.attempt().job());
            case Event.Resumed(var attempt) -> expectEndOf(attempt.job());
            default -> {}
        }
    }

    /** It takes an event for each host, and only preemption asks whether a job has been launched. */
    private void launch(Attempt attempt) {
        if (!attempt.launched() && simulated(attempt.id().job()).canGiveWay()) {
            attempt.parts()
                    .forEach(part -> state = Replay.replay(state, new Event.Reserved(attempt.id(), part.host())));
        }
    }

    private void expectEndOf(JobId id) {
        Attempt attempt = attemptOf(id);
        simulated(id).follow(attempt, state.time(), this::nameOf);
        Ending expected = endingOf.remove(id);
        if (expected != null) {
            endings.remove(expected);
        }
        Instant end = simulated(id).endOf(attempt, assumptions.checkpoints());
        if (end != null) {
            var ending = new Ending(secondOf(end), id);
            endings.add(ending);
            endingOf.put(id, ending);
        }
    }

    private void end(JobId id, long now) {
        endingOf.remove(id);
        Attempt attempt = attemptOf(id);
        Duration ran = attempt.heldFor(state.time());
        var usage = new Usage(ran, Duration.ZERO, 0, 0);
        if (!simulated(id).isDoneAfter(ran)) {
            requeue(attempt, usage);
            return;
        }
        chart(id, null);
        rows.add(requireNonNull(live.remove(id)).row(now));
        state = Replay.replay(
                state,
                List.of(
                        new Event.PartEnded(
                                attempt.id(), attempt.primary().host(), new PartEnd.Exited(0, usage, 0, null)),
                        new Event.Finished(id, new Outcome(ExitStatus.ending(0), usage, List.of()))));
    }

    /** Within its grace. */
    private void requeue(Attempt attempt, Usage usage) {
        JobId id = attempt.id().job();
        boolean saved = assumptions.checkpoints();
        String occasion = nameOf(requireNonNull(attempt.preemption()).occasion());
        chart(id, new Preemptions.Requeue(occasion, usage.walltime().toMillis(), saved));
        simulated(id).requeued(usage.walltime(), saved, state.time());
        var draft = new Draft(state);
        for (Attempt.Part part : attempt.parts()) {
            PartEnd end = part.equals(attempt.primary())
                    ? new PartEnd.Exited(KILLED, usage, 0, null, true)
                    : new PartEnd.Released(Usage.NONE);
            draft.add(new Event.PartEnded(attempt.id(), part.host(), end));
        }
        Settlement.settle(draft, id);
        state = draft.state();
    }

    private void chart(JobId id, Preemptions.@Nullable Requeue requeue) {
        if (onlooker != null) {
            Job job = state.job(id).orElseThrow();
            List<String> displaced = attemptOf(id).displaced().stream()
                    .map(other -> Long.toString(numberOf(other)))
                    .toList();
            onlooker.accept(simulated(id)
                    .charted(job, state.site().chargedGroupOf(job.owner()), state.time(), requeue, displaced));
        }
    }

    private String nameOf(MadeWayFor occasion) {
        return occasion instanceof MadeWayFor.Job other ? "job " + numberOf(other.job()) : Preemptions.nameOf(occasion);
    }

    private long numberOf(JobId id) {
        return requireNonNull(numbers.get(id));
    }

    private SimulatedJob simulated(JobId id) {
        return requireNonNull(live.get(id));
    }

    private Attempt attemptOf(JobId id) {
        return requireNonNull(state.job(id).orElseThrow().attempt());
    }

    /** Of the trace, rounded up. */
    private long secondOf(Instant instant) {
        return Math.ceilDiv(Duration.between(trace.origin(), instant).toMillis(), 1000);
    }
}
