package symq.planner.admission;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import symq.model.User;
import symq.model.job.Job;
import symq.model.job.JobSpec;
import symq.model.job.Label;
import symq.model.request.Reason;
import symq.model.site.QueueSpec;
import symq.model.site.Site;
import symq.model.state.State;

/**
 * What comes of holding a sound spec against the site.
 *
 * @param spec with the queues that take it, the defaults of the first, and a note in place of each foreign word; of no use
 *     if there are objections
 */
record SiteCheck(JobSpec spec, List<Reason> objections) {
    static SiteCheck ofNew(State state, User owner, JobSpec asked) {
        var words = new Vocabulary(state);
        List<QueueSpec> queues = words.queues(asked.demand().queues(), true);
        return of(state, owner, words.labels(asked, owner, _ -> true), words, queues, List.of());
    }

    /** Only what changes is checked, and a queue that has the job already need not be one that would take it now. */
    static SiteCheck ofAltered(State state, Job job, JobSpec asked) {
        var words = new Vocabulary(state);
        JobSpec spec = words.labels(
                asked,
                job.owner(),
                label -> !Objects.equals(
                        asked.labels().get(label), job.spec().labels().get(label)));
        // Priority only orders jobs, so no queue or limit has a view on it.
        if (asked.demand().with(its -> its.priority = job.demand().priority()).equals(job.demand())) {
            return new SiteCheck(words.noted(spec), words.objections());
        }
        List<String> before = job.demand().queues();
        List<String> named = asked.demand().queues().equals(before)
                ? remaining(state, before)
                : asked.demand().queues();
        SiteCheck check = of(state, job.owner(), spec, words, words.queues(named, false), before);
        return new SiteCheck(withoutQosLeft(state.site(), check.spec, before), check.objections);
    }

    /** A QOS that put the job in a queue does not outlast its stay there. */
    private static JobSpec withoutQosLeft(Site site, JobSpec spec, List<String> before) {
        boolean left = Optional.ofNullable(spec.labels().get(Label.QOS))
                .flatMap(site::queueOrAlias)
                .map(QueueSpec::name)
                .filter(name -> !name.equals(site.defaultQueue().name()))
                .filter(name -> before.contains(name) && !spec.demand().queues().contains(name))
                .isPresent();
        return left ? spec.withLabels(spec.labels().without(Label.QOS)) : spec;
    }

    /** Those of an admitted job's queues that the site still has, or all if it has none of them. */
    static List<String> remaining(State state, List<String> queues) {
        List<String> left =
                queues.stream().filter(name -> state.queue(name).isPresent()).toList();
        return left.isEmpty() ? queues : left;
    }

    private static SiteCheck of(
            State state, User owner, JobSpec asked, Vocabulary words, List<QueueSpec> queues, List<String> entered) {
        JobSpec known = words.noted(asked.withResources(words.resources(asked.resources())));
        var objections = new ArrayList<>(words.objections());
        if (queues.isEmpty()) {
            QueueCheck.misfit(state, QueueSpec.BUILT_IN, known.resources()).ifPresent(objections::add);
        }
        JobSpec spec = known;
        var takers = new ArrayList<String>();
        var refusals = new LinkedHashMap<String, List<Reason>>();
        for (QueueSpec queue : queues) {
            var check = new QueueCheck(state, owner, queue);
            JobSpec offered = takers.isEmpty() ? check.withDefaults(known) : spec.inQueue(queue.name());
            List<Reason> reasons = check.objections(offered, !entered.contains(queue.name()));
            // With no walltime from the first queue, it would run past a later one's limit.
            boolean unbounded =
                    offered.resources().walltime() == null && queue.perJob().walltime() != null;
            if (reasons.isEmpty() && !unbounded) {
                takers.add(queue.name());
                spec = offered;
            }
            refusals.put(queue.name(), reasons);
        }
        if (takers.isEmpty()) {
            objections.addAll(ofEach(refusals));
        }
        return new SiteCheck(spec.withDemand(its -> its.queues = List.copyOf(takers)), objections);
    }

    /** What all the queues say is said once. */
    private static List<Reason> ofEach(Map<String, List<Reason>> byQueue) {
        return byQueue.entrySet().stream()
                .flatMap(queue -> queue.getValue().stream()
                        .map(reason -> byQueue.values().stream().allMatch(others -> others.contains(reason))
                                ? reason
                                : new Reason.InQueue(queue.getKey(), reason)))
                .distinct()
                .toList();
    }

    /** Why no queue of a job that an earlier site admitted could run it now. */
    static Optional<Reason> whyStranded(State state, Job job) {
        var words = new Vocabulary(state);
        words.resources(job.spec().resources());
        List<Reason> reasons = job.demand().queues().stream()
                .flatMap(name -> state
                        .queue(name)
                        .map(queue -> new QueueCheck(state, job.owner(), queue)
                                .whyNever(job.spec().inQueue(name)))
                        .orElse(Optional.of(new Reason.Blocked(Reason.Obstacle.QUEUE_GONE, name)))
                        .stream())
                .toList();
        return reasons.size() < job.demand().queues().size()
                ? Optional.empty()
                : Stream.concat(words.objections().stream(), reasons.stream()).findFirst();
    }
}
