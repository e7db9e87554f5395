package symq.cli;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.event.Event;
import symq.model.job.Demand;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.job.PayloadRef;
import symq.model.resource.Amounts;
import symq.model.resource.Caps;
import symq.model.resource.Chunk;
import symq.model.resource.Features;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Budget;
import symq.model.site.Catalog;
import symq.model.site.FieldSpec;
import symq.model.site.JobLimits;
import symq.model.site.QueueSpec;
import symq.model.site.ResourceSpec;
import symq.model.site.RunLimits;
import symq.model.site.Site;

/** A site with licences, scratch space, features and aliases, and jobs that ask for them. */
final class LicensedSite {
    static final long GB = 1L << 30;
    static final Site SITE = Site.of(
                    "lab",
                    Site.Settings.DEFAULT,
                    List.of(
                            FieldSpec.wholeHost("n1", "n1").with(field -> {
                                field.features = List.of("ib", "avx512");
                                field.resources = Amounts.NONE.with("scratch", 2048 * GB);
                            }),
                            FieldSpec.wholeHost("n2", "n2")),
                    List.of(
                            QueueSpec.unlimited("short").with(queue -> {
                                queue.aliases = List.of("debug", "1h");
                                queue.perJob =
                                        new JobLimits(new Caps(Map.of("matlab", 2L, Amounts.MEMORY, 4 * GB)), null);
                                queue.perUser = new RunLimits(3, new Caps(Map.of("scratch", 500 * GB)));
                                queue.total = new RunLimits(20, new Caps(Map.of("scratch", 1024 * GB, "matlab", 4L)));
                            }),
                            QueueSpec.unlimited("long").with(queue -> queue.isDefault = true)))
            .with(site -> {
                site.catalog = new Catalog(
                        List.of(
                                new ResourceSpec("matlab", ResourceSpec.Unit.PIECES, 5L),
                                new ResourceSpec("scratch", ResourceSpec.Unit.BYTES, null)),
                        List.of("jobfs"),
                        List.of());
                site.budgets = List.of(new Budget(
                        new Budget.Account(Budget.Kind.USER, "ann", Budget.Period.MONTH),
                        Map.of(Amounts.PROCESSORS, 1000.0, "matlab", 100.0, "scratch", 5000.0)));
            });

    /** Two licences for an hour, and a chunk with 100 GB of scratch on a field with ib. */
    static final Resources REQUEST = Resources.DEFAULT
            .withChunks(List.of(Chunk.of(1, 1)
                    .withAmounts(Amounts.of(1, 0, 0).with("scratch", 100 * GB))
                    .withNeeds(Chunk.Needs.NONE.withFeatures(new Features.Has("ib")))))
            .withSiteWide(Amounts.NONE.with("matlab", 2))
            .withWalltime(Duration.ofHours(1));

    static final List<Slice> PLACE =
            List.of(new Slice(0, "n1", "n1", List.of(0), Amounts.NONE.with("scratch", 100 * GB), List.of(), false));

    private LicensedSite() {}

    static JobSpec spec(Resources resources, String... queues) {
        return JobSpec.of(
                "sim",
                new Demand(List.of(queues), resources, null, 0, null, true, false),
                new Output("/o", "/e", Output.Join.NONE, 0),
                new JobSpec.Origin("login", "/"));
    }

    static Event submitted(long number, JobSpec spec) {
        return new Event.Submitted(spec.id(number), FakeCaller.ANN, spec, new PayloadRef(1, "key", "digest"), false);
    }

    static Event started(long number, String queue) {
        return new Event.Started(new AttemptId(JobId.of(number), 1), PLACE, "n1", queue);
    }
}
