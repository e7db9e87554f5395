package symq.model.request;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import symq.model.dependency.Dependency;
import symq.model.job.ArraySpec;
import symq.model.job.Hold;
import symq.model.job.JobSpec;
import symq.model.job.Label;
import symq.model.job.Labels;
import symq.model.job.Output;
import symq.model.job.WarningSignal;
import symq.model.resource.Confinement;
import symq.model.resource.Features;
import symq.model.resource.Resources;
import symq.model.resource.Size;
import symq.model.resource.TimeLimits;

/**
 * One attribute, set. A front end reads its options into these, for a new job and for an old one alike. Each touches
 * nothing else, so two alterations of different attributes never undo each other.
 */
public sealed interface Change {
    record Name(String name) implements Change {}

    record Queues(List<String> queues) implements Change {}

    record Room(Size size) implements Change {}

    record Walltime(Duration limit) implements Change {}

    record CpuTime(Duration limit) implements Change {}

    /** Of one resource that is counted over the whole site. */
    record SiteAmount(String resource, long amount) implements Change {}

    record NeededFeatures(Features features) implements Change {}

    record OnlyHosts(List<String> hosts) implements Change {}

    record ExcludedHosts(List<String> hosts) implements Change {}

    record Project(String project) implements Change {}

    record Priority(int priority) implements Change {}

    record NotBefore(Instant time) implements Change {}

    record Stdout(String template) implements Change {}

    record Stderr(String template) implements Change {}

    record Join(Output.Join join) implements Change {}

    record Umask(int umask) implements Change {}

    record Labelled(Label label, String text) implements Change {}

    record MailOn(List<Labels.MailOccasion> occasions) implements Change {}

    record Keep(List<Labels.KeptFile> files) implements Change {}

    /** One more word that means nothing on this site. */
    record Noted(Labels.Foreign word) implements Change {}

    record Rerunnable(boolean rerunnable) implements Change {}

    record Preemptible(boolean preemptible) implements Change {}

    record Continuations(int most) implements Change {}

    record Retries(int most) implements Change {}

    record Warning(WarningSignal signal) implements Change {}

    record Notified(boolean notified) implements Change {}

    /** An array's limit on running tasks; 0 for none. */
    record MostRunning(int tasks) implements Change {}

    /** Replaces the job's holds, which are no part of its spec. */
    record Holds(List<Hold> holds) implements Change {}

    /** Replaces those of the job's conditions that {@link Dependency#isOwn} holds for. It names no finished job. */
    record After(List<Dependency> conditions) implements Change {}

    default JobSpec applyTo(JobSpec spec) {
        Resources asked = spec.resources();
        Confinement where = asked.confinement();
        Output files = spec.output();
        Labels labels = spec.labels();
        return switch (this) {
            case Name(var name) -> spec.with(its -> its.name = name);
            case Queues(var queues) -> spec.withDemand(its -> its.queues = queues);
            case Room(var size) -> spec.withResources(asked.withSize(size));
            case Walltime(var limit) -> spec.withResources(asked.withWalltime(limit));
            case CpuTime(var limit) -> spec.withResources(asked.withTime(new TimeLimits(asked.walltime(), limit)));
            case SiteAmount(var name, long amount) ->
                spec.withResources(asked.withSiteWide(asked.siteWide().with(name, amount)));
            case NeededFeatures(var features) -> spec.withResources(asked.confinedTo(where.withFeatures(features)));
            case OnlyHosts(var hosts) -> spec.withResources(asked.confinedTo(where.withHosts(hosts)));
            case ExcludedHosts(var hosts) -> spec.withResources(asked.confinedTo(where.withExcludedHosts(hosts)));
            case Project(var project) -> spec.withDemand(its -> its.project = project);
            case Priority(int priority) -> spec.withDemand(its -> its.priority = priority);
            case NotBefore(var time) -> spec.withDemand(its -> its.notBefore = time);
            case Stdout(var template) -> spec.withOutput(files.withPaths(template, files.stderr()));
            case Stderr(var template) -> spec.withOutput(files.withPaths(files.stdout(), template));
            case Join(var join) -> spec.withOutput(files.withJoin(join));
            case Umask(int umask) -> spec.withOutput(files.withUmask(umask));
            case Labelled(var label, var text) -> spec.withLabels(labels.with(label, text));
            case MailOn(var occasions) -> spec.withLabels(labels.withMailOn(occasions));
            case Keep(var kept) -> spec.withLabels(labels.withKeep(kept));
            case Noted(var word) ->
                spec.withLabels(labels.withForeign(Stream.concat(labels.foreign().stream(), Stream.of(word))
                        .distinct()
                        .toList()));
            case Rerunnable(boolean rerunnable) -> spec.withDemand(its -> its.rerunnable = rerunnable);
            case Preemptible(boolean preemptible) -> spec.withDemand(its -> its.preemptible = preemptible);
            case Continuations(int most) -> spec.with(its -> its.continuations = most);
            case Retries(int most) -> spec.with(its -> its.retries = most);
            case Warning(var signal) -> spec.with(its -> its.warningSignal = signal);
            case Notified(boolean notified) -> spec.with(its -> its.notified = notified);
            case MostRunning(int tasks) ->
                spec.kind() instanceof ArraySpec array
                        ? spec.withKind(array.withMost(tasks == 0 ? null : tasks))
                        : spec;
            case Holds _ -> spec;
            case After(var conditions) ->
                spec.with(its -> its.depend = spec.depend().replacingOwn(conditions));
        };
    }

    default Attribute attribute() {
        return switch (this) {
            case Name _ -> Attribute.NAME;
            case Queues _ -> Attribute.QUEUE;
            case Room _ -> Attribute.ROOM;
            case Walltime _ -> Attribute.WALLTIME;
            case CpuTime _ -> Attribute.CPU_TIME;
            case SiteAmount _ -> Attribute.SITE_RESOURCES;
            case NeededFeatures _ -> Attribute.FEATURES;
            case OnlyHosts _ -> Attribute.HOSTS;
            case ExcludedHosts _ -> Attribute.EXCLUDED_HOSTS;
            case Project _ -> Attribute.PROJECT;
            case Priority _ -> Attribute.PRIORITY;
            case NotBefore _ -> Attribute.START_TIME;
            case Stdout _, Stderr _, Join _, Umask _ -> Attribute.OUTPUT;
            case Labelled(var label, var _) when label == Label.COMMENT -> Attribute.COMMENT;
            case Labelled(var label, var _) when label == Label.MAIL_TO -> Attribute.MAIL;
            case MailOn _ -> Attribute.MAIL;
            case Labelled _, Keep _, Noted _ -> Attribute.LABELS;
            case Rerunnable _ -> Attribute.RERUNNABLE;
            case Preemptible _ -> Attribute.PREEMPTIBLE;
            case Continuations _ -> Attribute.CONTINUATIONS;
            case Retries _ -> Attribute.RETRIES;
            case Warning _, Notified _ -> Attribute.SIGNALS;
            case MostRunning _ -> Attribute.ARRAY;
            case Holds _ -> Attribute.HOLDS;
            case After _ -> Attribute.DEPENDENCIES;
        };
    }
}
