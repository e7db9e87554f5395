package symq.planner.admission;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import symq.model.Limits;
import symq.model.User;
import symq.model.event.Event;
import symq.model.job.Application;
import symq.model.job.Component;
import symq.model.job.JobId;
import symq.model.job.JobSpec;
import symq.model.request.Refusal;
import symq.model.request.Request;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.site.QueueSpec;
import symq.model.site.Site;
import symq.model.state.Decision;
import symq.model.state.State;
import symq.model.text.Sizes;
import symq.model.text.Times;
import symq.planner.components.HardRules;
import symq.planner.placement.Feasibility;
import symq.planner.rules.Eligibility;

/** Admits a job, or says which limit it could never meet. */
final class Submissions {
    private Submissions() {}

    sealed interface Vetted {}

    /** @param spec with its queue, and that queue's defaults */
    record Fit(JobSpec spec) implements Vetted {}

    record Unfit(Refusal why) implements Vetted {}

    static Decision decide(State state, User sender, Request.Submit submit) {
        Optional<Refusal> refusal = checkSender(state, sender).or(() -> SpecCheck.problemWith(submit.spec()));
        if (refusal.isPresent()) {
            return Decision.refused(refusal.get());
        }
        // A payload below the horizon may have been swept away as unreferenced.
        if (submit.payload().seen() < state.horizon() && !state.needs(submit.payload())) {
            return Decision.refused(Refusal.Code.EXPIRED, "the submission stalled for too long; submit it again");
        }
        int most = state.site().settings().safeguards().jobsPerUser();
        return switch (vet(state, sender, submit.spec(), true)) {
            case Unfit(var why) -> Decision.refused(why);
            case Fit _
            when state.jobCountOf(sender) >= most ->
                Decision.refused(
                        Refusal.Code.TOO_MANY_JOBS,
                        "%s has %d unfinished jobs, and max_queued is %d; wait for some to end, or use an array"
                                .formatted(sender.name(), state.jobCountOf(sender), most));
            case Fit(var spec) ->
                Dependencies.admit(
                        state,
                        new Event.Submitted(
                                spec.id(state.nextJobNumber()), sender, spec, submit.payload(), submit.held()),
                        submit.past());
        };
    }

    /**
     * Holds a sound spec against the site.
     *
     * @param entering false for a job that is in its queue already, whether or not that would take it now
     */
    static Vetted vet(State state, User owner, JobSpec asked, boolean entering) {
        Site site = state.site();
        String named = asked.demand().queues().isEmpty() ? null : asked.queue();
        QueueSpec queue =
                named == null ? site.defaultQueue() : state.queue(named).orElse(null);
        if (queue == null) {
            List<String> known =
                    site.usableQueues().stream().map(QueueSpec::name).toList();
            return new Unfit(Refusal.of(
                    Refusal.Code.UNKNOWN_QUEUE,
                    "%s; the queues are: %s".formatted(brief(requireNonNull(named)), String.join(", ", known))));
        }
        Resources resources = Feasibility.withGpuCount(state.machine(), queue, withDefaults(asked.resources(), queue));
        JobSpec spec = asked.inQueue(queue.name()).withResources(resources);
        return ReservedJobs.problemWith(state, owner, asked)
                .or(() -> overQueueLimit(resources, queue)
                        .or(() -> Feasibility.whyNever(state, queue, resources))
                        .map(Submissions::overLimit))
                .or(() -> entering ? barring(site, owner, queue) : Optional.empty())
                .or(() -> Eligibility.whyNever(state, owner, queue, spec).map(Submissions::overLimit))
                .or(() -> problemWithComponents(state, owner, queue, spec))
                .<Vetted>map(Unfit::new)
                .orElse(new Fit(spec));
    }

    private static Refusal overLimit(String why) {
        return Refusal.of(Refusal.Code.OVER_LIMIT, why);
    }

    /** Each is judged as a job of its own. A refusal names it as a task of job 0, since there is no number yet. */
    private static Optional<Refusal> problemWithComponents(State state, User sender, QueueSpec queue, JobSpec spec) {
        Application application = spec.application();
        for (int index = 0;
                application != null && index < application.components().size();
                index++) {
            Component component = application.component(index);
            JobSpec own = spec.ofTask(index);
            Optional<String> never = overQueueLimit(own.resources(), queue)
                    .or(() -> ReservedJobs.problemWith(state, sender, own).map(Refusal::detail))
                    .or(() -> HardRules.whyNever(state, queue, component, own.resources()))
                    .or(() -> Eligibility.whyNever(state, sender, queue, own));
            if (never.isPresent()) {
                return Optional.of(new Refusal(
                        Refusal.Code.OVER_LIMIT,
                        JobId.of(0).task(index),
                        "component " + component.name() + ": " + never.get()));
            }
        }
        return Optional.empty();
    }

    /** Text from a request, cut to a length that is fit for an answer. */
    static String brief(String text) {
        return text.length() <= Limits.LABEL_CHARS ? text : text.substring(0, Limits.LABEL_CHARS) + "...";
    }

    private static Optional<Refusal> checkSender(State state, User sender) {
        if (!state.shared() && sender.uid() != state.owner().uid()) {
            return Optional.of(Refusal.of(
                    Refusal.Code.UNAUTHORIZED,
                    "this is the personal spool of %s; submit as that user"
                            .formatted(state.owner().name())));
        }
        if (state.shared()
                && sender.uid() == 0
                && !state.site().settings().safeguards().allowsRoot()) {
            return Optional.of(
                    Refusal.of(
                            Refusal.Code.UNAUTHORIZED,
                            "a shared spool runs no jobs as root; submit as an ordinary user, or set allow_root in the site file"));
        }
        return Optional.empty();
    }

    private static Resources withDefaults(Resources asked, QueueSpec queue) {
        Duration walltime = asked.walltime();
        if (walltime == null) {
            walltime = queue.defaults().walltime() != null
                    ? queue.defaults().walltime()
                    : queue.perJob().walltime();
        }
        Long each = queue.defaults().memoryBytes();
        List<Chunk> chunks = asked.chunks().stream()
                .map(chunk -> each == null || chunk.memoryBytes() > 0
                        ? chunk
                        : chunk.withMemory(Math.min(each, Sizes.MAX_BYTES / chunk.processors()) * chunk.processors()))
                .toList();
        return asked.withChunks(chunks).withWalltime(walltime);
    }

    private static Optional<String> overQueueLimit(Resources resources, QueueSpec queue) {
        Integer maxProcessors = queue.perJob().processors();
        if (maxProcessors != null && resources.processors() > maxProcessors) {
            return Optional.of("ncpus=%d, but queue %s allows %d per job; ask for fewer or choose another queue"
                    .formatted(resources.processors(), queue.name(), maxProcessors));
        }
        return overWalltimeLimit(resources, queue);
    }

    static Optional<String> overWalltimeLimit(Resources resources, QueueSpec queue) {
        Duration walltime = resources.walltime();
        Duration maxWalltime = queue.perJob().walltime();
        if (walltime != null && maxWalltime != null && walltime.compareTo(maxWalltime) > 0) {
            return Optional.of("walltime=%s, but queue %s allows %s per job; ask for less or choose another queue"
                    .formatted(Times.format(walltime), queue.name(), Times.format(maxWalltime)));
        }
        return Optional.empty();
    }

    /** Why the queue takes no job of this user. */
    private static Optional<Refusal> barring(Site site, User owner, QueueSpec queue) {
        if (queue.takesJobs() && queue.admits(owner, site.groupsOf(owner))) {
            return Optional.empty();
        }
        List<String> open = site.usableQueues().stream()
                .filter(other -> other.takesJobs() && other.admits(owner, site.groupsOf(owner)))
                .map(QueueSpec::name)
                .toList();
        String remedy = open.isEmpty() ? "ask an operator" : "use -q with one of: " + String.join(", ", open);
        return Optional.of(
                queue.takesJobs()
                        ? Refusal.of(
                                Refusal.Code.UNAUTHORIZED,
                                "%s is not among the users or groups of queue %s; %s"
                                        .formatted(owner.name(), queue.name(), remedy))
                        : Refusal.of(
                                Refusal.Code.QUEUE_DISABLED,
                                "queue %s takes no new jobs; %s".formatted(queue.name(), remedy)));
    }
}
