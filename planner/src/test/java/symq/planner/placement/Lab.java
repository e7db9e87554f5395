package symq.planner.placement;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.User;
import symq.model.event.Event;
import symq.model.job.Demand;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.job.PayloadRef;
import symq.model.outcome.Ending;
import symq.model.outcome.Outcome;
import symq.model.outcome.Usage;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Features;
import symq.model.resource.Misfit;
import symq.model.resource.Resources;
import symq.model.resource.Resources.Arrangement;
import symq.model.resource.Resources.Sharing;
import symq.model.resource.Size;
import symq.model.resource.Slice;
import symq.model.site.Catalog;
import symq.model.site.FieldSpec;
import symq.model.site.Hardware;
import symq.model.site.QueueSpec;
import symq.model.site.ResourceSpec;
import symq.model.site.Site;
import symq.model.state.Replay;
import symq.model.state.State;

/** A site with scratch space and dongles in its fields and five licences, on which jobs are placed with no scheduler. */
final class Lab {
    static final long GB = 1L << 30;
    static final Instant NOW = Instant.parse("2027-01-04T09:00:00Z");
    static final User ANN = new User(1000, "ann");

    private static final Catalog CATALOG = new Catalog(
            List.of(
                    new ResourceSpec("scratch", ResourceSpec.Unit.BYTES, null),
                    new ResourceSpec("dongle", ResourceSpec.Unit.PIECES, null),
                    new ResourceSpec("matlab", ResourceSpec.Unit.PIECES, 5L)),
            List.of(),
            List.of());

    State state = State.EMPTY;

    Lab(FieldSpec... fields) {
        declare(fields);
        for (String host : List.copyOf(state.machine().hosts())) {
            apply(new Event.HostEnrolled(host, "boot", Hardware.withoutLayout(8, 8 * GB, List.of()), null));
        }
    }

    /** On the host that is its name's first letter, with 1gb for each processor. */
    static FieldSpec field(String name, int processors, Amounts resources, String... features) {
        return FieldSpec.wholeHost(name, name.substring(0, 1)).with(field -> {
            field.stated = new FieldSpec.Stated(processors, GB, 0, null, null);
            field.resources = resources;
            field.features = List.of(features);
        });
    }

    static Amounts scratch(long gigabytes) {
        return Amounts.NONE.with("scratch", gigabytes * GB);
    }

    static Chunk chunk(int count, int processors, Amounts pooled, String... features) {
        Features needed = Stream.of(features).<Features>map(Features.Has::new).reduce(Features.any(), Features::and);
        return new Chunk(
                count, pooled.with(Amounts.PROCESSORS, processors), Chunk.Needs.NONE.withFeatures(needed), 1, 1);
    }

    static Resources ask(Chunk... chunks) {
        return ask(Arrangement.FREE, Sharing.SHARED, List.of(chunks));
    }

    static Resources ask(Arrangement arrangement, Sharing sharing, List<Chunk> chunks) {
        return Resources.of(new Size(chunks, arrangement, sharing, true, 0, 0));
    }

    void declare(FieldSpec... fields) {
        Site site = Site.of("lab", Site.Settings.DEFAULT, List.of(fields), List.of());
        apply(Event.SiteApplied.fromFile(site.with(each -> each.catalog = CATALOG), "ann"));
    }

    boolean fits(Resources request) {
        return Room.now(state).fits(request, _ -> true);
    }

    Optional<List<Slice>> place(Resources request) {
        return Room.now(state)
                .place(request, _ -> true)
                .map(slices -> ExclusiveShare.of(state.machine(), request, slices));
    }

    /** The request must fit. */
    List<Slice> run(Resources request) {
        List<Slice> slices = place(request).orElseThrow();
        JobId id = JobId.of(state.nextJobNumber());
        var spec = JobSpec.of(
                "job",
                new Demand(List.of(QueueSpec.BUILT_IN.name()), request, null, 0, null, true, false),
                new Output("/o", "/e", Output.Join.NONE, 0),
                new JobSpec.Origin("login", "/"));
        apply(new Event.Submitted(id, ANN, spec, new PayloadRef(0, "key", "digest"), false));
        apply(new Event.Started(new AttemptId(id, 1), slices, "manager", null));
        return slices;
    }

    void finish(JobId id) {
        apply(new Event.Finished(id, new Outcome(new Ending.Exited(0), Usage.NONE, List.of())));
    }

    Optional<Misfit> misfit(Resources request) {
        return Feasibility.misfit(state, QueueSpec.BUILT_IN, request);
    }

    private void apply(Event event) {
        state = Replay.replay(state, event);
    }
}
