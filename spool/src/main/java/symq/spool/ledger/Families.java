package symq.spool.ledger;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.JobId;
import symq.model.job.Job;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.job.PayloadRef;

/**
 * Jobs, with what they have in common written once. A deep queue comes from loops, whose jobs differ in little but their
 * names and files; this way they are read faster, and share the rest in memory.
 */
public record Families(List<Family> families) {
    public record Family(Job first, List<Sibling> siblings) {}

    /**
     * How a job differs from its family's first. A null name, output or origin is the first's.
     *
     * @param modified null if that is when it was submitted
     */
    public record Sibling(
            JobId id,
            @Nullable String name,
            @Nullable Output output,
            JobSpec.@Nullable Origin origin,
            PayloadRef payload,
            Instant submitted,
            @Nullable Instant modified) {}

    /** What is left of a job that is given these is what its family has in common. */
    private static final Sibling ANONYMOUS = new Sibling(
            JobId.of(0),
            "",
            new Output("", "", Output.Join.NONE, 0),
            new JobSpec.Origin("", ""),
            new PayloadRef(0, "", ""),
            Instant.EPOCH,
            null);

    static Families of(List<Job> jobs) {
        var families = new LinkedHashMap<Job, Family>();
        for (Job job : jobs) {
            Family family = families.putIfAbsent(changed(job, ANONYMOUS), new Family(job, new ArrayList<>()));
            if (family != null) {
                family.siblings().add(difference(family.first().spec(), job));
            }
        }
        return new Families(List.copyOf(families.values()));
    }

    /** By id. */
    List<Job> jobs() {
        var jobs = new ArrayList<Job>();
        for (Family family : families) {
            jobs.add(family.first());
            family.siblings().forEach(sibling -> jobs.add(changed(family.first(), sibling)));
        }
        jobs.sort(Comparator.comparing(Job::id));
        return jobs;
    }

    private static Sibling difference(JobSpec first, Job job) {
        JobSpec spec = job.spec();
        return new Sibling(
                job.id(),
                spec.name().equals(first.name()) ? null : spec.name(),
                spec.output().equals(first.output()) ? null : spec.output(),
                spec.origin().equals(first.origin()) ? null : spec.origin(),
                job.payload(),
                job.submitted(),
                job.modified().equals(job.submitted()) ? null : job.modified());
    }

    private static Job changed(Job job, Sibling by) {
        JobSpec spec = job.spec();
        return job.with(sibling -> {
            sibling.id = by.id();
            sibling.spec = spec.with(its -> {
                its.name = requireNonNullElse(by.name(), spec.name());
                its.output = requireNonNullElse(by.output(), spec.output());
                its.origin = requireNonNullElse(by.origin(), spec.origin());
            });
            sibling.payload = by.payload();
            sibling.submitted = by.submitted();
            sibling.modified = requireNonNullElse(by.modified(), by.submitted());
        });
    }
}
