package symq.cli.status.job;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import symq.cli.status.layout.Attributes;
import symq.cli.wording.DependWords;
import symq.cli.wording.Remarks;
import symq.model.dependency.Depend;
import symq.model.dependency.Dependency;
import symq.model.job.Application;
import symq.model.job.ArraySpec;
import symq.model.job.Job;
import symq.model.job.JobKind;
import symq.model.job.Tasks;
import symq.model.state.State;

/** What {@code qstat} says of the jobs that one is related to: its array or tasks, and its dependencies. */
final class RelatedJobs {
    private static final int MOST_NAMED = 5;

    private RelatedJobs() {}

    static void addAttributes(Attributes all, Job job, JobFacts facts) {
        if (job.kind() instanceof JobKind.Parent array) {
            Tasks tasks = job.progress();
            all.add("array", "True");
            all.add("array_state_count", stateCount(job, tasks, facts));
            all.add("array_indices_submitted", array.indices().toString());
            boolean left = job.outcome() == null && !tasks.unstarted().none();
            all.add("array_indices_remaining", left ? tasks.unstarted().toString() : "-");
            Optional.ofNullable(array.most()).ifPresent(most -> all.add("max_run_subjobs", most));
        } else if (job.id().isTask()) {
            all.add("array_id", job.id().array().on(facts.siteName()));
            all.add("array_index", job.id().index());
        }
        all.add("depend", depend(job, facts.siteName()));
    }

    /** Clauses of a comment, for a job that has no attempt under way. */
    static List<String> waiting(Job job, State state) {
        var clauses = new ArrayList<String>();
        if (job.kind() instanceof JobKind.Parent array && job.hasStarted()) {
            Tasks tasks = job.progress();
            Integer most = array.most();
            boolean full =
                    most != null && tasks.live() >= most && !tasks.unstarted().none();
            clauses.add("%s Began: %d of %d %s have ended%s"
                    .formatted(
                            array instanceof Application ? "Application" : "Job Array",
                            tasks.ended(),
                            job.indices().size(),
                            array instanceof Application ? "components" : "tasks",
                            full ? ", and at most " + most + " run at once" : ""));
            int failed = tasks.failed() + tasks.aborted();
            if (failed > 0 && array instanceof ArraySpec) {
                clauses.add(failed + " failed" + Remarks.ofIndices(tasks.failures(), failed));
            }
            Comment.barredHosts(job, state).ifPresent(clauses::add);
        }
        job.waits().open().stream()
                .filter(condition -> state.isStalled(condition))
                .findFirst()
                .ifPresent(stalled -> clauses.add(
                        "Job waits because job %s exited with %d, which to -hold_jid is an error; qrls %d lets it go on"
                                .formatted(
                                        stalled.job(),
                                        Dependency.ERROR_STATUS,
                                        job.id().number())));
        List<Dependency> open = job.waits().open().stream()
                .filter(condition -> condition.kind() != Dependency.Kind.RUNONE && !state.isStalled(condition))
                .toList();
        if (!open.isEmpty()) {
            clauses.add("Job waits for "
                    + open.stream()
                            .limit(MOST_NAMED)
                            .map(RelatedJobs::awaited)
                            .collect(Collectors.joining(job.spec().depend().anyWillDo() ? ", or " : ", "))
                    + (open.size() > MOST_NAMED ? " and " + (open.size() - MOST_NAMED) + " more" : ""));
        }
        neverStarts(job, state).ifPresent(why -> clauses.add("Job " + why));
        if (job.waits().unclaimed() > 0) {
            clauses.add("Job waits for " + job.waits().unclaimed() + " more job(s) to name it in -W depend=before");
        }
        return clauses;
    }

    static Optional<String> neverStarts(Job job, State state) {
        return Optional.ofNullable(job.waits().never())
                .map(never -> "can never start: "
                        + Remarks.of(never, state.site().name()) + "; delete it, or drop that with qalter -W depend=");
    }

    private static String awaited(Dependency condition) {
        String tasks = (condition.count() == 0 ? "all" : condition.count()) + " tasks of ";
        String deed = switch (condition.kind()) {
            case AFTER, AFTERSTARTARRAY, AFTER_PENDING -> "start";
            case AFTEROK, AFTEROKARRAY, AFTER_COUNTERPART -> "succeed";
            case AFTERNOTOK, AFTERNOTOKARRAY, AFTER_UNSUCCESSFUL -> "fail";
            default -> "end";
        };
        return (condition.kind().countsTasks() ? tasks : "job ") + condition.job() + " to " + deed;
    }

    private static String stateCount(Job array, Tasks tasks, JobFacts facts) {
        List<Job.Phase> live = array.outcome() != null
                ? List.of()
                : facts.live().liveTasks(array.id()).stream()
                        .map(task -> task.phase(facts.now()))
                        .toList();
        int running = Collections.frequency(live, Job.Phase.RUNNING);
        int exiting = Collections.frequency(live, Job.Phase.EXITING);
        long all = array.indices().size();
        long expired = array.outcome() == null ? tasks.ended() : all;
        return "Queued:%d Running:%d Exiting:%d Expired:%d"
                .formatted(all - expired - running - exiting, running, exiting, expired);
    }

    /** What it was submitted with, and what later jobs have added that is still open. */
    private static @Nullable String depend(Job job, String siteName) {
        Depend depend = job.spec().depend();
        var clauses = new LinkedHashSet<String>();
        if (depend.awaited() > 0) {
            clauses.add("on:" + depend.awaited());
        }
        depend.on().forEach(dependency -> clauses.add(DependWords.of(dependency, siteName)));
        job.waits().open().forEach(dependency -> clauses.add(DependWords.of(dependency, siteName)));
        return clauses.isEmpty() ? null : String.join(",", clauses);
    }
}
