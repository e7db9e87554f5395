package symq.planner.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.User;
import symq.model.event.Event;
import symq.model.job.Demand;
import symq.model.job.JobKind;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.job.PayloadRef;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.GpuNeeds;
import symq.model.resource.Misfit;
import symq.model.resource.Resources;
import symq.model.resource.Size;
import symq.model.resource.Slice;
import symq.model.site.FieldSpec;
import symq.model.site.Hardware;
import symq.model.site.Policy;
import symq.model.site.QueueSpec;
import symq.model.site.Site;
import symq.model.state.Replay;
import symq.model.state.State;
import symq.planner.placement.Feasibility;

/** A cluster that tests build up event by event. */
final class Bench {
    static final Instant NOW = Instant.parse("2027-01-04T09:00:00Z");
    static final long GB = 1L << 30;

    Policy policy = Policy.FIFO;
    State state = State.EMPTY;

    /** Each host of the fields is up, with 8 processors and 8gb unless they say otherwise. */
    Bench(FieldSpec... fields) {
        apply(new Event.Founded(new User(-1, ""), false, PolicyPlanner.LEARNING));
        declare(List.of(fields), List.of());
        for (String host : List.copyOf(state.machine().hosts())) {
            apply(new Event.HostEnrolled(host, "boot", Hardware.withoutLayout(8, 8 * GB, List.of()), null));
        }
    }

    static FieldSpec field(String name, String host, int processors, boolean exclusive) {
        return new FieldSpec(
                name,
                host,
                new FieldSpec.Stated(processors, GB, null, null, null),
                1,
                exclusive,
                Amounts.NONE,
                List.of(),
                FieldSpec.Traits.NONE,
                List.of());
    }

    static FieldSpec host(String name, int processors) {
        return field(name, name, processors, false);
    }

    static FieldSpec gpuHost(String name, int gpus, int slots) {
        return new FieldSpec(
                name,
                name,
                new FieldSpec.Stated(8, GB, gpus, "NVIDIA A100-SXM4-40GB", null),
                slots,
                false,
                Amounts.NONE,
                List.of(),
                FieldSpec.Traits.NONE,
                List.of());
    }

    static Chunk gpus(int count, String model) {
        return new Chunk(
                1,
                Amounts.of(1, 0, count),
                Chunk.Needs.NONE.withGpu(model == null ? GpuNeeds.ANY : GpuNeeds.ofModel(model)),
                1,
                1);
    }

    static Chunk on(String host, int processors) {
        return new Chunk(1, Amounts.of(processors, 0, 0), Chunk.Needs.NONE.withHost(host), 1, 1);
    }

    static Resources ask(Chunk... chunks) {
        return ask(Resources.Arrangement.FREE, Resources.Sharing.SHARED, chunks);
    }

    static Resources ask(Resources.Arrangement arrangement, Resources.Sharing sharing, Chunk... chunks) {
        return Resources.of(new Size(List.of(chunks), arrangement, sharing, true, 0, 0));
    }

    void apply(Event event) {
        state = Replay.replay(state, event);
    }

    void changeSite(Consumer<Site.Builder> change) {
        apply(Event.SiteApplied.fromFile(state.site().with(change), "ops"));
    }

    void declare(List<FieldSpec> fields, List<QueueSpec> queues) {
        apply(Event.SiteApplied.fromFile(Site.of("lab", Site.Settings.DEFAULT, fields, queues), "ops"));
    }

    JobId submit(Resources request) {
        return submit(request, "workq", 1, 0, null);
    }

    JobId submit(Resources request, String queue, int uid, int priority, Instant notBefore) {
        return submit(new Demand(List.of(queue), request, null, priority, notBefore, true, false), uid, JobKind.SINGLE);
    }

    JobId submit(Demand demand, int uid, JobKind kind) {
        var spec = JobSpec.of(
                        "job", demand, new Output("/o", "/e", Output.Join.NONE, 0), new JobSpec.Origin("login", "/"))
                .withKind(kind);
        JobId id = spec.id(state.nextJobNumber());
        apply(new Event.Submitted(id, new User(uid, "u" + uid), spec, new PayloadRef(0, "key", "digest"), false));
        return id;
    }

    Plan plan() {
        return new PolicyPlanner(policy).plan(state, NOW);
    }

    /** Commits the plan, and returns the numbers of the jobs started. */
    List<Integer> start() {
        List<Plan.Start> starts = plan().starts();
        for (Plan.Start start : starts) {
            int number = state.job(start.job()).orElseThrow().attempts() + 1;
            apply(new Event.Started(new AttemptId(start.job(), number), start.slices(), "manager", start.queue()));
        }
        return starts.stream().map(start -> (int) start.job().number()).toList();
    }

    /** Submits and starts a job, which must fit. */
    List<Slice> run(Resources request) {
        JobId id = submit(request);
        assertThat(start()).contains((int) id.number());
        return state.job(id).orElseThrow().attempt().slices();
    }

    List<String> fieldsFor(Resources request) {
        return run(request).stream().map(Slice::field).distinct().toList();
    }

    Optional<Misfit> misfit(Resources request) {
        return Feasibility.misfit(state, QueueSpec.BUILT_IN, request);
    }
}
