package symq.planner.admission;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.User;
import symq.model.event.Event;
import symq.model.job.Dependency;
import symq.model.job.Job;
import symq.model.job.JobId;
import symq.model.job.JobSpec;
import symq.model.job.Tasks;
import symq.model.request.Alteration;
import symq.model.request.Change;
import symq.model.request.Refusal;
import symq.model.state.Decision;
import symq.model.state.State;

/** Decides one alteration of one job, whose owner or an operator has asked for it. */
record Alterations(State state, User sender, Job job, Alteration change) {

    /** All of it, or nothing. Holds are left to the caller. */
    Decision decide() {
        JobSpec asked = change.applyTo(job.spec());
        Optional<Refusal> refusal = unalterable()
                .or(() -> job.attempt() == null ? Optional.empty() : whileRunning(asked))
                .or(() -> SpecCheck.problemWith(asked));
        if (refusal.isPresent()) {
            return refused(refusal.get());
        }
        JobSpec spec = asked;
        if (job.attempt() == null && !asked.demand().equals(job.demand())) {
            boolean moved = !asked.demand().queues().equals(job.demand().queues());
            switch (Submissions.vet(state, job.owner(), asked, moved)) {
                case Submissions.Unfit(var why) -> {
                    return refused(why);
                }
                case Submissions.Fit(var admitted) -> spec = admitted;
            }
        }
        List<Dependency> depend =
                change.last(Change.After.class).map(Change.After::conditions).orElse(null);
        if (depend == null) {
            return Decision.of(
                    spec.equals(job.spec())
                            ? List.of()
                            : List.of(new Event.Altered(job.id(), spec, null, sender.name())));
        }
        var ties = new Retying(state, job, depend);
        refusal = ties.problem();
        return refusal.isPresent()
                ? refused(refusal.get())
                : Decision.of(List.of(new Event.Altered(job.id(), spec, ties.open(), sender.name())));
    }

    private Optional<Refusal> unalterable() {
        JobId id = job.id();
        Tasks tasks = job.tasks();
        if (id.isTask()
                && (state.job(id).isEmpty() || change.has(Change.Queues.class) || change.has(Change.Holds.class))) {
            return refuse(Refusal.Code.BAD_STATE, "change the whole array, " + id.array());
        }
        if (change.has(Change.MostRunning.class) && (tasks == null || job.application() != null)) {
            return refuse(Refusal.Code.ILLEGAL_VALUE, "max_run_subjobs is for arrays");
        }
        if (change.has(Change.Queues.class) && (job.attempt() != null || (tasks != null && tasks.live() > 0))) {
            return refuse(
                    Refusal.Code.BAD_STATE,
                    tasks == null ? "a running job cannot move" : "some of its tasks are under way");
        }
        if (job.application() != null
                && (change.has(Change.Room.class)
                        || change.has(Change.Walltime.class)
                        || change.has(Change.CpuTime.class))) {
            return refuse(
                    Refusal.Code.ILLEGAL_VALUE, "an application's resources are those of its file; submit it again");
        }
        if (change.has(Change.Room.class) && state.applicationOf(id).isPresent()) {
            return refuse(Refusal.Code.ILLEGAL_VALUE, "of a component's resources, only time limits can change");
        }
        if (job.spec().isRecurring() && (change.has(Change.NotBefore.class) || change.has(Change.After.class))) {
            return refuse(Refusal.Code.ILLEGAL_VALUE, "a recurring job can have no start time or dependency");
        }
        return change.has(Change.After.class) && job.hasStarted()
                ? refuse(Refusal.Code.BAD_STATE, "depend cannot change once a job has started")
                : Optional.empty();
    }

    private Optional<Refusal> whileRunning(JobSpec asked) {
        JobSpec old = job.spec();
        List<String> frozen = Stream.of(
                        differing("Job_Name", old.name(), asked.name()),
                        differing(
                                "processors, memory or placement",
                                old.resources().size(),
                                asked.resources().size()),
                        differing("output files", old.output(), asked.output()),
                        differing("account, project, mail or Keep_Files", old.labels(), asked.labels()),
                        differing(
                                "project",
                                old.demand().project(),
                                asked.demand().project()),
                        differing(
                                "Priority",
                                old.demand().priority(),
                                asked.demand().priority()),
                        differing("Rerunable", old.rerunnable(), asked.rerunnable()),
                        differing(
                                "Execution_Time",
                                old.demand().notBefore(),
                                asked.demand().notBefore()))
                .flatMap(Optional::stream)
                .toList();
        if (!frozen.isEmpty()) {
            return refuse(
                    Refusal.Code.RUNNING, String.join("; ", frozen) + ": only walltime, cput and holds can change now");
        }
        if (requireNonNull(job.attempt()).ending()) {
            return refuse(Refusal.Code.BAD_STATE, "it is ending");
        }
        boolean longer = rises(old.resources().walltime(), asked.resources().walltime());
        if ((longer || rises(old.resources().cpuTime(), asked.resources().cpuTime()))
                && !Admission.isOperator(state, sender)) {
            return refuse(Refusal.Code.UNAUTHORIZED, "only an operator can raise the limits of a running job");
        }
        return state.queue(job.queue())
                .filter(_ -> longer)
                .flatMap(queue -> Submissions.overWalltimeLimit(asked.resources(), queue))
                .map(why -> Refusal.of(Refusal.Code.OVER_LIMIT, why));
    }

    private static boolean rises(@Nullable Duration from, @Nullable Duration to) {
        return from != null && to != null && to.compareTo(from) > 0;
    }

    private static Optional<String> differing(String what, @Nullable Object before, @Nullable Object after) {
        return Objects.equals(before, after) ? Optional.empty() : Optional.of(what);
    }

    private static Optional<Refusal> refuse(Refusal.Code code, String detail) {
        return Optional.of(Refusal.of(code, detail));
    }

    private Decision refused(Refusal why) {
        return Decision.refused(new Refusal(why.code(), job.id(), why.detail()));
    }
}
