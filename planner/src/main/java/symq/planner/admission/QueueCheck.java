package symq.planner.admission;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import symq.model.Limits;
import symq.model.User;
import symq.model.agenda.Reservation;
import symq.model.job.Application;
import symq.model.job.Component;
import symq.model.job.JobSpec;
import symq.model.request.Reason;
import symq.model.request.Rule;
import symq.model.resource.Amounts;
import symq.model.resource.Caps;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.site.QueueSpec;
import symq.model.state.State;
import symq.model.text.Sizes;
import symq.planner.components.ClusterRule;
import symq.planner.placement.Feasibility;
import symq.planner.rules.Eligibility;

/** Whether one queue, or a reservation's, could ever run a job of this owner. */
record QueueCheck(State state, User owner, QueueSpec queue) {
    /** As the job would be in this queue. */
    JobSpec withDefaults(JobSpec spec) {
        Resources asked = spec.resources();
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
        return spec.inQueue(queue.name())
                .withResources(Feasibility.withGpuCount(
                        state.machine(), queue, asked.withChunks(chunks).withWalltime(walltime)));
    }

    /** @param entering false for a job that is in the queue already, whether or not that would take it now */
    List<Reason> objections(JobSpec spec, boolean entering) {
        var reasons = new ArrayList<>(overLimits(spec));
        if (spec.demand().preemptible() && state.agenda().behind(queue.name()).isPresent()) {
            reasons.add(Reason.of(Rule.PREEMPTIBLE_IN_RESERVATION));
        }
        Optional<Reason> misfit = misfit(state, queue, spec.resources());
        misfit.ifPresent(reasons::add);
        if (misfit.isPresent() && !spec.resources().siteWide().none()) {
            // The misfit is of the fields if they fall short too.
            Feasibility.ofSiteWide(state, queue, spec.resources())
                    .<Reason>map(Reason.DoesNotFit::new)
                    .filter(Predicate.not(reasons::contains))
                    .ifPresent(reasons::add);
        }
        if (entering) {
            whyClosed().ifPresent(reasons::add);
        }
        // The rules take it for granted that a job fits.
        if (misfit.isEmpty()) {
            bar(spec).ifPresent(reasons::add);
        }
        if (reasons.isEmpty() && spec.kind() instanceof Application application) {
            IntStream.range(0, application.components().size())
                    .boxed()
                    .flatMap(index -> objection(application.component(index), spec.ofTask(index))
                            .map(why -> new Reason.OfComponent(
                                    index, application.component(index).name(), why))
                            .stream())
                    .limit(Limits.REFUSALS_KEPT)
                    .forEach(reasons::add);
        }
        return reasons;
    }

    /** Why the planner would never start it. */
    Optional<Reason> whyNever(JobSpec spec) {
        return misfit(state, queue, spec.resources())
                .or(() -> state.agenda().behind(queue.name()).flatMap(home -> ReservedJobs.misfit(state, home, spec)))
                .or(() -> bar(spec));
    }

    static Optional<Reason> misfit(State state, QueueSpec queue, Resources resources) {
        return Feasibility.misfit(state, queue, resources).map(Reason.DoesNotFit::new);
    }

    Optional<Reason> overWalltime(Resources resources) {
        Duration walltime = resources.walltime();
        Duration most = queue.perJob().walltime();
        return walltime != null && most != null && walltime.compareTo(most) > 0
                ? Optional.of(new Reason.OverWalltime(queue.name(), walltime, most))
                : Optional.empty();
    }

    private Optional<Reason> bar(JobSpec spec) {
        return Eligibility.violation(state, owner, queue, spec).map(Reason.Barred::new);
    }

    /** A component is judged as a job of its own. */
    private Optional<Reason> objection(Component component, JobSpec own) {
        return overLimits(own).stream()
                .findFirst()
                .or(() -> ClusterRule.misfit(state, queue, component, own.resources())
                        .map(Reason.DoesNotFit::new))
                .or(() -> bar(own));
    }

    private List<Reason> overLimits(JobSpec spec) {
        Optional<Reservation> reservation = state.agenda().behind(queue.name());
        if (reservation.isPresent()) {
            return ReservedJobs.objections(state, reservation.get(), owner, spec);
        }
        Caps caps = queue.perJob().amounts();
        Amounts total = spec.resources().total();
        var reasons = new ArrayList<Reason>();
        for (String name : caps.passedBy(total)) {
            reasons.add(new Reason.OverCap(
                    queue.name(),
                    name,
                    total.get(name),
                    caps.on(name).orElseThrow(),
                    state.site().catalog().isSize(name)));
        }
        overWalltime(spec.resources()).ifPresent(reasons::add);
        return reasons;
    }

    private Optional<Reason> whyClosed() {
        if (isOpen(queue)) {
            return Optional.empty();
        }
        List<String> open = state.site().usableQueues().stream()
                .filter(this::isOpen)
                .map(QueueSpec::name)
                .toList();
        return Optional.of(
                queue.takesJobs()
                        ? new Reason.NotQueueUser(owner.name(), queue.name(), open)
                        : new Reason.QueueDisabled(queue.name(), open));
    }

    private boolean isOpen(QueueSpec any) {
        return any.takesJobs() && any.admits(owner, state.site().groupsOf(owner));
    }
}
