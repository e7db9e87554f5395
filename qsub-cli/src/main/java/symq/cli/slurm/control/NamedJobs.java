package symq.cli.slurm.control;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Failure;
import symq.cli.slurm.SlurmErrors;
import symq.cli.slurm.command.SlurmIds;
import symq.cli.slurm.command.SlurmSyntax;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.Limits;
import symq.model.job.Job;
import symq.model.request.Answer;
import symq.model.request.Refusal;
import symq.model.request.Request;
import symq.model.state.State;
import symq.model.text.Names;

/** The live jobs that one of {@code scontrol}'s verbs names, and the exit status so far. */
final class NamedJobs {
    private static final String UNKNOWN = "Invalid job id specified";
    private static final String FINISHED = "Job has already finished";

    private final Caller caller;
    private final Cluster cluster;
    private final SlurmIds ids;
    private final List<Job> jobs = new ArrayList<>();

    /** Slurm's words for the last thing that went wrong. */
    private Optional<String> trouble = Optional.empty();

    NamedJobs(Caller caller, Cluster cluster) {
        this.caller = caller;
        this.cluster = cluster;
        ids = new SlurmIds(cluster);
    }

    /** Reports at once each item of the list that names no live job. */
    void addIds(String list) {
        addIds(list, _ -> "");
    }

    /** @param advice for an item that names a finished job */
    void addIds(String list, Function<String, String> advice) {
        for (String item : SlurmIds.split(list)) {
            Optional<SlurmIds.Found> found =
                    SlurmIds.parse(item).filter(id -> id.step() == null).flatMap(ids::find);
            List<Job> live = found.map(this::live).orElse(List.of());
            if (live.isEmpty()) {
                refuse(
                        Names.brief(item),
                        found.isEmpty() ? UNKNOWN : FINISHED,
                        found.isEmpty() ? "" : advice.apply(Names.brief(item)));
            }
            jobs.addAll(live);
        }
    }

    /** An array stands for its waiting tasks, where all of those are named: only the array can be changed. */
    void foldWaitingTasks() {
        Map<JobId, Set<JobId>> waiting = jobs.stream()
                .map(Job::id)
                .filter(id -> id.isTask() && state().job(id).isEmpty())
                .collect(Collectors.groupingBy(JobId::array, Collectors.toSet()));
        waiting.forEach((id, tasks) -> state().job(id)
                .filter(array -> array.progress().unstarted().size() == tasks.size())
                .ifPresent(array -> {
                    jobs.removeIf(job -> tasks.contains(job.id()));
                    jobs.add(array);
                }));
    }

    /** Those of the arrays, each of which has had options of its own since it started. */
    void addLiveTasks() {
        jobs().stream()
                .filter(Job::hasTasks)
                .flatMap(array -> state().liveTasks(array.id()).stream())
                .filter(task -> task.attempt() == null || !task.attempt().ending())
                .forEach(jobs::add);
    }

    /** The caller's own jobs of this name. */
    void addNamed(String name) {
        List<Job> named = state().jobs().stream()
                .filter(job -> !job.id().isTask()
                        && job.owner().uid() == caller.user().uid()
                        && job.spec().name().equals(name))
                .toList();
        if (named.isEmpty()) {
            refuse(Names.brief(name), UNKNOWN, "you have no unfinished job of that name");
        }
        jobs.addAll(named);
    }

    State state() {
        return ids.state();
    }

    List<Job> jobs() {
        return List.copyOf(jobs);
    }

    /** Reports the jobs for which the function gives Slurm's words, and leaves them out from here on. */
    void refuseThose(Function<Job, Optional<String>> objection) {
        jobs.removeIf(job -> {
            Optional<String> words = objection.apply(job);
            words.ifPresent(why -> refuse(SlurmIds.shown(job.id()), why, ""));
            return words.isPresent();
        });
    }

    void ask(List<Job> some, Function<List<JobId>, Request> request) {
        if (!some.isEmpty()) {
            report(cluster.ask(request.apply(some.stream().map(Job::id).toList())));
        }
    }

    /** The jobs that are refused are left out from here on. */
    void report(Answer answer) {
        for (Refusal refusal : answer.refusals()) {
            JobId id = refusal.job();
            refuse(id == null ? "" : SlurmIds.shown(id), SlurmErrors.of(refusal), SlurmErrors.detail(refusal));
            jobs.removeIf(job -> id == null || job.id().equals(id));
        }
    }

    void refuse(String job, String words, String detail) {
        trouble = Optional.of(words);
        SlurmSyntax.say(
                caller, words + (job.isEmpty() ? "" : " for job " + job) + (detail.isEmpty() ? "" : ": " + detail));
    }

    Optional<String> trouble() {
        return trouble;
    }

    int status() {
        return trouble.isPresent() ? Failure.GENERAL : 0;
    }

    private List<Job> live(SlurmIds.Found found) {
        Indices tasks = found.tasks();
        if (tasks == null) {
            return Stream.of(found.job()).filter(job -> job.outcome() == null).toList();
        }
        if (jobs.size() + tasks.size() > Limits.JOBS_PER_REQUEST) {
            throw new Failure(
                    Failure.GENERAL, "one command takes " + Limits.JOBS_PER_REQUEST + " jobs; name the whole array");
        }
        return tasks.stream()
                .mapToObj(found.job().id()::task)
                .flatMap(id -> state().jobOrTask(id).stream())
                .toList();
    }
}
