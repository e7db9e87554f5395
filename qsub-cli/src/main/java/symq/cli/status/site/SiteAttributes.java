package symq.cli.status.site;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import symq.cli.command.Syntax;
import symq.cli.status.job.JobFacts;
import symq.cli.status.layout.Attributes;
import symq.cli.status.layout.NamedAttributes;
import symq.cli.wording.ResourceWords;
import symq.model.Limits;
import symq.model.job.Job;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;
import symq.model.site.Catalog;
import symq.model.site.QueueSpec;
import symq.model.site.RunLimits;
import symq.model.site.Site;
import symq.model.text.Sizes;
import symq.model.text.Times;

/** The attributes of {@code qstat -Bf} and {@code -Qf}. */
final class SiteAttributes {
    private SiteAttributes() {}

    static NamedAttributes ofServer(JobFacts facts, StateCounts jobs) {
        Site site = facts.live().site();
        var all = new Attributes();
        all.add("server_state", "Active");
        all.add("server_host", site.name());
        all.add("scheduling", "True");
        jobs.addTo(all);
        all.addList("operators", site.operators());
        all.add("default_queue", site.defaultQueue().name());
        all.add("query_other_jobs", "True");
        addDeclared(all, "resources_available", site.resourcesInAll(), site.catalog());
        addAssigned(all, facts, _ -> true);
        all.add("max_array_size", Limits.TASKS_PER_ARRAY);
        all.add("job_history_enable", "True");
        all.add("pbs_version", Syntax.PBS_VERSION);
        return new NamedAttributes(site.name(), all);
    }

    static NamedAttributes ofQueue(JobFacts facts, QueueSpec queue, StateCounts jobs) {
        Catalog catalog = facts.catalog();
        var all = new Attributes();
        all.add("queue_type", "Execution");
        all.addList("aliases", queue.aliases());
        if (queue.priority() != 0) {
            all.add("Priority", queue.priority());
        }
        jobs.addTo(all);
        all.addList("acl_users", queue.access().users());
        all.addList("acl_groups", queue.access().groups());
        queue.perJob()
                .amounts()
                .byName()
                .forEach((resource, most) -> all.addAmount("resources_max", resource, most, catalog));
        Optional.ofNullable(queue.perJob().walltime())
                .ifPresent(most -> all.add("resources_max.walltime", Times.format(most)));
        Optional.ofNullable(queue.defaults().memoryBytes())
                .ifPresent(bytes -> all.add("resources_default.pmem", Sizes.format(bytes)));
        Optional.ofNullable(queue.defaults().walltime())
                .ifPresent(usual -> all.add("resources_default.walltime", Times.format(usual)));
        addAssigned(all, facts, job -> job.queue().equals(queue.name()));
        all.addList(
                "max_run",
                limits(queue, limits -> Optional.ofNullable(limits.jobs()).map(String::valueOf)));
        for (String resource : ResourceWords.resources(catalog)) {
            all.addList(
                    "max_run_res." + ResourceWords.name(resource),
                    limits(
                            queue,
                            limits -> Optional.ofNullable(
                                            limits.amounts().byName().get(resource))
                                    .map(most -> ResourceWords.value(resource, most, catalog))));
        }
        Optional.ofNullable(queue.givingWay().manner())
                .ifPresent(manner -> all.add("preempt", manner.name().toLowerCase(Locale.ROOT)));
        Optional.ofNullable(queue.givingWay().grace()).ifPresent(grace -> all.add("grace", Times.format(grace)));
        all.add("enabled", queue.takesJobs() ? "True" : "False");
        all.add("started", queue.startsJobs() ? "True" : "False");
        return new NamedAttributes(queue.name(), all);
    }

    /** A job that is stranded has let go of its fields, but not of what is counted over the whole site. */
    private static void addAssigned(Attributes all, JobFacts facts, Predicate<Job> counted) {
        Amounts held = Amounts.NONE;
        for (Job job : facts.live().jobsUnderWay()) {
            if (counted.test(job)) {
                held = JobFacts.attempt(job).stream()
                        .flatMap(attempt -> attempt.heldSlices().stream())
                        .map(Slice::amounts)
                        .reduce(held.plus(job.spec().resources().siteWide()), Amounts::plus);
            }
        }
        all.add("resources_assigned.mem", Sizes.format(held.memoryBytes()));
        all.add("resources_assigned.ncpus", held.processors());
        addDeclared(all, "resources_assigned", held, facts.catalog());
    }

    private static void addDeclared(Attributes all, String group, Amounts amounts, Catalog catalog) {
        catalog.resources()
                .forEach(resource -> all.addAmount(group, resource.name(), amounts.get(resource.name()), catalog));
    }

    /** As PBS writes a limit on all users together, and one on each. */
    private static List<String> limits(QueueSpec queue, Function<RunLimits, Optional<String>> most) {
        return Stream.concat(
                        most.apply(queue.total()).map(value -> "[o:PBS_ALL=" + value + "]").stream(),
                        most.apply(queue.perUser()).map(value -> "[u:PBS_GENERIC=" + value + "]").stream())
                .toList();
    }
}
