package symq.cli.slurm.accounting;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.cli.Cluster;
import symq.cli.slurm.command.SlurmIds;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.Position;
import symq.model.job.Job;
import symq.model.state.State;
import symq.model.text.Names;

/** The jobs, tasks and steps that {@code --jobs} names. Ids that name nothing are passed over. */
final class NamedJobs {
    /**
     * @param tasks null for a single job or task, or all of an array
     * @param step null for the job and all of its steps
     */
    private record Choice(@Nullable Indices tasks, @Nullable String step) {
        boolean has(JobId id) {
            return tasks == null || !id.isTask() || tasks.has(id.index());
        }
    }

    /** By the job, task or array that each names, since clients name thousands of one array's tasks singly. */
    private final NavigableMap<JobId, List<Choice>> choices = new TreeMap<>();

    private final Map<JobId, Job> jobs = new TreeMap<>();

    private NamedJobs(List<SlurmIds.Typed> ids, SlurmIds lookup, Cluster cluster) {
        Map<JobId, Job> arrays = new HashMap<>();
        for (SlurmIds.Typed id : ids) {
            lookup.find(id).ifPresent(found -> {
                Job job = found.job();
                JobId whole = job.id().array();
                choices.computeIfAbsent(job.id(), _ -> new ArrayList<>()).add(new Choice(found.tasks(), id.step()));
                if (job.id().isArray()) {
                    arrays.put(whole, job);
                } else if (job.id().isTask() && !job.hasStarted()) {
                    // It has no record, and only its array can tell what became of it.
                    lookup.find(new SlurmIds.Typed(whole.number(), null, null))
                            .ifPresent(array -> jobs.put(whole, array.job()));
                } else {
                    jobs.put(job.id(), job);
                }
            });
        }
        arrays.values().forEach(array -> addWithTasks(array, lookup.state(), cluster));
    }

    /** An unknown id brings a second look at the spool. All must be from one state, or a task could be missed. */
    static NamedJobs find(List<SlurmIds.Typed> ids, SlurmIds lookup, Cluster cluster) {
        Position before = lookup.state().position();
        var found = new NamedJobs(ids, lookup, cluster);
        return lookup.state().position().equals(before) ? found : new NamedJobs(ids, lookup, cluster);
    }

    /** @throws Fatal for one that is malformed */
    static List<SlurmIds.Typed> parse(List<String> lists) {
        return lists.stream()
                .flatMap(list -> SlurmIds.split(list).stream())
                .map(text -> SlurmIds.parse(text).orElseThrow(() -> malformed(text)))
                .toList();
    }

    /** By id, each array after its tasks. */
    List<Job> jobs() {
        return List.copyOf(jobs.values());
    }

    /** Those of these tasks that were named. */
    List<Indices> among(JobId array, Indices tasks) {
        var named = new ArrayList<Indices>();
        Indices left = tasks;
        for (Choice choice : choices.getOrDefault(array, List.of())) {
            Indices these = choice.tasks() == null ? left : left.within(choice.tasks());
            if (!these.none()) {
                named.add(these);
                left = choice.tasks() == null ? Indices.NONE : left.minus(choice.tasks());
            }
        }
        for (JobId task : choices.subMap(array.task(0), array).keySet()) {
            if (left.has(task.index())) {
                named.add(Indices.of(task.index()));
            }
        }
        return named;
    }

    /** Whether only some of the array's tasks were named. */
    boolean namesSingly(JobId array) {
        return choicesOf(array).allMatch(choice -> choice.tasks() != null);
    }

    /** @param step null for the job's own row */
    boolean shows(JobId id, @Nullable String step) {
        return choicesOf(id)
                .anyMatch(choice -> choice.step() == null || choice.step().equals(step));
    }

    private void addWithTasks(Job array, State state, Cluster cluster) {
        jobs.put(array.id(), array);
        Stream<Job> finished = array.progress().started() == array.progress().live()
                ? Stream.empty()
                : cluster.finishedTasks(array.id()).stream().filter(task -> state.hasFinished(task.id()));
        Stream.concat(finished, state.liveTasks(array.id()).stream())
                .filter(task -> choicesOf(task.id()).findAny().isPresent())
                .forEach(task -> jobs.put(task.id(), task));
    }

    private Stream<Choice> choicesOf(JobId id) {
        return (id.isTask() ? Stream.of(id, id.array()) : Stream.of(id))
                .flatMap(named -> choices.getOrDefault(named, List.of()).stream())
                .filter(choice -> choice.has(id));
    }

    private static Fatal malformed(String text) {
        String number = text.replaceFirst("(?s)\\D.*", "");
        String hint = "; an id is like 12, 12_3, 12.0 or 12.batch";
        if (number.isEmpty() || number.length() == text.length()) {
            return Fatal.of("Bad job/step specified: " + Names.brief(text) + hint);
        }
        String part = text.charAt(number.length()) == '_' ? "job array element" : "step";
        return Fatal.of("Bad %s specified: %s%s".formatted(part, Names.brief(text), hint));
    }
}
