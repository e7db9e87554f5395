package symq.cli.request;

import java.util.ArrayList;
import java.util.List;
import symq.cli.Cluster;
import symq.cli.command.JobLookup;
import symq.cli.command.Setting;
import symq.cli.option.JobOptions;
import symq.cli.option.OptionContext;
import symq.cli.option.ResourceValues;
import symq.cli.option.Slot;
import symq.cli.resource.Resizing;
import symq.cli.wording.DependWords;
import symq.cli.wording.PbsError;
import symq.cli.wording.Remarks;
import symq.model.dependency.Depend;
import symq.model.dependency.Dependency;
import symq.model.job.DependencyFate;
import symq.model.job.Job;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.request.Alteration;
import symq.model.request.Change;
import symq.model.resource.Resources;
import symq.model.site.Catalog;

/** Works out what sound options mean for each job that is to be altered. */
public final class JobChanges {
    private final JobOptions options;
    private final Cluster cluster;
    private final OptionContext context;
    /** Those that are the same for any job. */
    private final List<Change> common;

    /** @throws Failure with all of the context's problems, and those of the options that are wrong whatever the job */
    public JobChanges(JobOptions options, Cluster cluster, OptionContext context) {
        this(options, true, cluster, context);
    }

    /** @param withConditions false for a new job, whose conditions admission judges */
    JobChanges(JobOptions options, boolean withConditions, Cluster cluster, OptionContext context) {
        this.options = options;
        this.cluster = cluster;
        this.context = context;
        common = new ArrayList<>(options.changes());
        options.mostRunning.sound().map(Change.MostRunning::new).ifPresent(common::add);
        if (withConditions && options.conditions.isGiven()) {
            Setting option = options.conditions.from().getFirst();
            Depend asked = Dependencies.of(options, "", cluster, context);
            var lookup = new JobLookup(cluster);
            common.add(new Change.After(asked.on().stream()
                    .filter(condition -> context.problems()
                            .attempt(() -> isUndecided(condition, lookup, option))
                            .orElse(false))
                    .toList()));
        }
        context.problems().throwIfAny();
    }

    /** The same options, after another look at the jobs that they name. */
    public JobChanges afresh() {
        return new JobChanges(options, cluster, context.afresh(cluster.freshState()));
    }

    /** @throws Failure if the options do not suit this job */
    public Alteration of(Job job) {
        OptionContext own = context.afresh(context.state());
        var changes = new ArrayList<>(common);
        own.problems().check(() -> changes.addAll(QosQueue.changesTo(job, options, own.state())));
        own.problems()
                .check(() -> new Resizing(
                                options.resources,
                                job.spec().resources(),
                                own.state().queue(job.queue()).orElse(null),
                                own)
                        .size()
                        .map(Change.Room::new)
                        .ifPresent(changes::add));
        options.resources.dropped.forEach(item -> own.problems()
                .check(() ->
                        drop(item, new Alteration(changes).applyTo(job.spec()).resources(), changes, own)));
        options.resources
                .moreFeatures
                .sound()
                .map(job.spec().resources().confinement().features()::and)
                .map(Change.NeededFeatures::new)
                .ifPresent(changes::add);
        if (Slot.firstGiven(options.stdout, options.stderr, options.join).isPresent()) {
            own.problems().check(() -> addOutput(job, changes, own));
        }
        own.problems().throwIfAny();
        return new Alteration(changes);
    }

    private static void drop(Setting item, Resources held, List<Change> changes, OptionContext own) {
        String name = item.name();
        Catalog catalog = own.catalog();
        if (held.total().get(name) == 0
                && catalog.resource(name).isEmpty()
                && !catalog.ignored().contains(name)) {
            throw ResourceValues.unknown(
                    item, name, List.copyOf(held.total().declared().keySet()), catalog);
        }
        if (held.siteWide().get(name) > 0) {
            changes.add(new Change.SiteAmount(name, 0));
        } else if (held.total().declared().containsKey(name)) {
            changes.add(new Change.Room(held.size()
                    .withChunks(held.chunks().stream()
                            .map(chunk -> chunk.withAmounts(chunk.amounts().with(name, 0)))
                            .toList())));
        }
    }

    private void addOutput(Job job, List<Change> changes, OptionContext own) {
        if (options.stdout.isGiven() || options.stderr.isGiven()) {
            var here = new JobSpec.Origin(cluster.host(), JobPaths.currentDirectory(own.caller()));
            var paths = new JobPaths(
                    own,
                    new Alteration(changes).applyTo(job.spec()),
                    here,
                    job.spec().output().stdout().endsWith("-" + Output.INDEX));
            if (options.stdout.isGiven()) {
                changes.add(new Change.Stdout(paths.stdout(options, true)));
            }
            if (options.stderr.isGiven()) {
                changes.add(new Change.Stderr(paths.stderr(options, true)));
            }
        }
        cluster.payload(job)
                .ifPresent(payload -> new InputFiles(own.caller()::inspect, job.spec(), payload, own)
                        .refuseAsOutput(
                                new Alteration(changes).applyTo(job.spec()).output()));
    }

    /** Conditions on finished jobs are judged here, since the request is decided without the history. */
    private boolean isUndecided(Dependency condition, JobLookup lookup, Setting option) {
        Job target = lookup.job(condition.job());
        if (target.outcome() == null) {
            return true;
        }
        String site = context.state().site().name();
        if (condition.kind().countsTasks() && !target.hasTasks()) {
            throw option.refuse(
                    PbsError.ILLEGAL_VALUE, option.name() + "=" + DependWords.of(condition, site) + " names no array");
        }
        if (DependencyFate.of(condition, target) != DependencyFate.MET) {
            throw option.refuse(PbsError.ILLEGAL_VALUE, Remarks.of(DependencyFate.whyNever(condition, target), site));
        }
        return false;
    }
}
