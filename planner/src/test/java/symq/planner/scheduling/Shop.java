package symq.planner.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import symq.model.JobId;
import symq.model.event.Event;
import symq.model.job.Demand;
import symq.model.job.Job;
import symq.model.job.JobKind;
import symq.model.outcome.Ending;
import symq.model.outcome.Outcome;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Usage;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.site.FieldSpec;
import symq.model.site.Policy;
import symq.model.state.Promises;

/** One host on which time passes, jobs end after their true lengths, and the plan is committed after every event. */
final class Shop {
    final Bench bench;
    final Map<JobId, Long> starts = new LinkedHashMap<>();
    final Map<JobId, Long> ends = new HashMap<>();
    private final Map<JobId, Long> lengths = new HashMap<>();
    long now;

    Shop(Policy policy, FieldSpec... fields) {
        bench = new Bench(fields);
        bench.policy = policy;
        tick();
    }

    /** A walltime of 0 is none. */
    JobId submit(int uid, int processors, long walltime, long length) {
        return submit(uid, Chunk.of(1, processors), walltime, length);
    }

    JobId submit(int uid, Chunk chunk, long walltime, long length) {
        Resources request = Bench.ask(chunk)
                .withChunks(List.of(chunk))
                .withWalltime(walltime == 0 ? null : Duration.ofSeconds(walltime));
        return submit(uid, "workq", request, length);
    }

    JobId submit(int uid, String queue, Resources request, long length) {
        return submit(uid, List.of(queue), request, JobKind.SINGLE, length);
    }

    /** @param length of each of its tasks, if it has any */
    JobId submit(int uid, List<String> queues, Resources request, JobKind kind, long length) {
        JobId id = bench.submit(new Demand(queues, request, null, 0, null, true, false), uid, kind);
        lengths.put(id, length);
        return id;
    }

    List<Plan.Start> planned() {
        return new PolicyPlanner(bench.policy).plan(bench.state, instant()).starts();
    }

    void plan() {
        planned().forEach(this::commit);
    }

    void commit(Plan.Start start) {
        JobId job = start.job();
        for (Event event : start.events(bench.state, "manager")) {
            assertThat(Promises.brokenBy(bench.state, event)).isEmpty();
            bench.apply(event);
            starts.put(job, now);
            ends.put(job, now + lengths.computeIfAbsent(job, _ -> lengths.getOrDefault(job.array(), 100L)));
        }
    }

    /** Plans, and lets a second pass. */
    void second() {
        plan();
        pass();
    }

    /** Lets a second pass. */
    void pass() {
        now++;
        tick();
        for (Job job : bench.state.jobsUnderWay()) {
            if (ends.get(job.id()) <= now && !job.attempt().stranded()) {
                var usage = new Usage(Duration.ofSeconds(lengths.get(job.id())), Duration.ZERO, 0, 0);
                bench.apply(new Event.PartEnded(
                        job.attempt().id(), job.attempt().primary().host(), new PartEnd.Exited(0, usage, 1, null)));
                bench.apply(new Event.Finished(job.id(), new Outcome(new Ending.Exited(0), usage, List.of())));
            }
        }
    }

    long runUntilStartOf(JobId job) {
        long deadline = now + 100_000;
        while (!starts.containsKey(job)) {
            assertThat(now).as("job %s never starts", job).isLessThan(deadline);
            second();
        }
        return starts.get(job);
    }

    WaitForecast forecast(JobId id) {
        return new PolicyPlanner(bench.policy)
                .explain(bench.state, instant())
                .of(bench.state.jobOrTask(id).orElseThrow());
    }

    private Instant instant() {
        return Bench.NOW.plusSeconds(now);
    }

    private void tick() {
        bench.state = bench.state.entering(bench.state.position().next(), instant());
    }
}
