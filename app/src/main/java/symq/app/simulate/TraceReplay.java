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
import java.util.PriorityQueue;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import symq.accounting.report.ChartedRun;
import symq.app.simulate.Trace.TraceJob;
import symq.cli.wording.Refusals;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.User;
import symq.model.event.Event;
import symq.model.job.Demand;
import symq.model.job.Job;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.job.PayloadRef;
import symq.model.outcome.ExitStatus;
import symq.model.outcome.Outcome;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Usage;
import symq.model.request.Request;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Field;
import symq.model.site.Site;
import symq.model.state.Decision;
import symq.model.state.Replay;
import symq.model.state.State;
import symq.planner.admission.Admission;
import symq.planner.scheduling.Plan;
import symq.planner.scheduling.Planner;

/** One replay. The planner sees a job's true run time only when the job ends. */
public final class TraceReplay {
    /** With nothing running or arriving for this long, what still waits never starts. */
    private static final long GIVE_UP_SECONDS = Duration.ofDays(400).toSeconds();

    private record Ending(long at, AttemptId attempt, String host, long seconds) {}

    private final Trace trace;
    private final Planner planner;
    private final PriorityQueue<Ending> endings = new PriorityQueue<>(Comparator.comparingLong(Ending::at)
            .thenComparing(ending -> ending.attempt().job()));
    private final Map<JobId, TraceJob> waiting = new HashMap<>();
    private final List<Schedule.Row> rows = new ArrayList<>();
    private final Map<String, Integer> refusals = new LinkedHashMap<>();
    private State state;
    private @Nullable Consumer<ChartedRun> onlooker;

    /** Every field of the site must state its processors. */
    public TraceReplay(Trace trace, Site site, Planner planner) {
        this.trace = trace;
        this.planner = planner;
        state = IdleSite.of(site, trace.origin());
    }

    /** Has each job shown to {@code runs} as it starts. */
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
            for (; !endings.isEmpty() && endings.element().at() <= now; lastEvent = now) {
                finish(endings.remove());
            }
            for (; arrived < jobs.size() && jobs.get(arrived).submit() <= now; lastEvent = now) {
                submit(jobs.get(arrived++));
                progress.accept(arrived);
            }
            Plan plan = planner.plan(state, state.time());
            for (Plan.Start start : plan.starts()) {
                start(start, now);
            }
            Instant change = plan.nextChange();
            long wake = change == null || now - lastEvent > GIVE_UP_SECONDS
                    ? Long.MAX_VALUE
                    : Math.max(now + 1, Duration.between(trace.origin(), change).toSeconds());
            now = Math.min(
                    Math.min(
                            wake,
                            endings.isEmpty()
                                    ? Long.MAX_VALUE
                                    : endings.element().at()),
                    arrived < jobs.size() ? jobs.get(arrived).submit() : Long.MAX_VALUE);
        }
        int processors =
                state.machine().fields().stream().mapToInt(Field::processors).sum();
        return new Schedule(List.copyOf(rows), processors, refusals, waiting.size());
    }

    private void submit(TraceJob job) {
        // One chunk where there is one host, since that is much quicker to place and comes to the same.
        Chunk chunk =
                state.machine().hosts().size() == 1 ? Chunk.of(1, job.processors()) : Chunk.of(job.processors(), 1);
        var resources = Resources.of(List.of(chunk), Resources.Arrangement.FREE)
                .withWalltime(Duration.ofSeconds(job.estimate()));
        var spec = JobSpec.of(
                "job",
                Demand.DEFAULT.with(demand -> demand.resources = resources),
                new Output("/dev/null", "/dev/null", Output.Join.NONE, 0),
                new JobSpec.Origin("trace", "/"));
        var user = new User(
                job.user() + 2,
                Integer.toString(job.user()),
                job.group() < 0 ? List.of() : List.of(Integer.toString(job.group())));
        Decision decision =
                Admission.decide(state, user, new Request.Submit(spec, false, new PayloadRef(0, "", ""), List.of()));
        state = Replay.replay(state, decision.events());
        JobId id = decision.answer().job();
        if (id != null) {
            waiting.put(id, job);
        } else {
            refusals.merge(Refusals.detail(decision.answer().refusals().getFirst()), 1, Integer::sum);
        }
    }

    private void start(Plan.Start start, long now) {
        TraceJob job = requireNonNull(waiting.remove(start.job()));
        var attempt = new AttemptId(start.job(), 1);
        state = Replay.replay(state, start.events(state, "simulation"));
        endings.add(
                new Ending(now + job.run(), attempt, start.slices().getFirst().host(), job.run()));
        rows.add(new Schedule.Row(job.number(), job.submit(), now, now + job.run(), job.processors()));
        if (onlooker != null) {
            onlooker.accept(charted(state.job(start.job()).orElseThrow(), job, start.slices()));
        }
    }

    private ChartedRun charted(Job job, TraceJob traced, List<Slice> slices) {
        String group = state.site().chargedGroupOf(job.owner());
        long now = state.time().toEpochMilli();
        return new ChartedRun(
                Long.toString(traced.number()),
                "",
                new ChartedRun.Payer(
                        "user " + job.owner().name(), group.matches("\\d+") ? "group " + group : group, job.queue()),
                job.submitted().toEpochMilli(),
                now,
                now + traced.run() * 1000,
                job.spec().resources().total(),
                ChartedRun.End.SIMULATED,
                ChartedRun.Block.of(slices));
    }

    private void finish(Ending ending) {
        var usage = new Usage(Duration.ofSeconds(ending.seconds()), Duration.ZERO, 0, 0);
        state = Replay.replay(
                state,
                List.of(
                        new Event.PartEnded(ending.attempt(), ending.host(), new PartEnd.Exited(0, usage, 0, null)),
                        new Event.Finished(
                                ending.attempt().job(), new Outcome(ExitStatus.ending(0), usage, List.of()))));
    }
}
