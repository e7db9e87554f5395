package symq.cli.slurm.command;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import symq.cli.Cluster;
import symq.cli.command.JobLookup;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.job.Job;
import symq.model.state.State;

/** Reads and prints ids as Slurm has them, and finds their jobs with at most one second look at the spool. */
public final class SlurmIds {
    private static final Pattern ID = Pattern.compile(
            "(\\d{1,18})(?:_(?:(\\d{1,9})|\\[([\\d,:-]+)(?:%\\d+)?]|\\*))?(?:\\.(\\d{1,10}|batch|extern|interactive))?");

    /**
     * An id as it was typed.
     *
     * @param tasks for {@code 12_3} and {@code 12_[3-5]}
     * @param step what follows the dot of {@code 12.0} or {@code 12.batch}
     */
    public record Typed(
            long number, @Nullable Indices tasks, @Nullable String step) {}

    /**
     * What an id names.
     *
     * @param job a single job, a task or an array, live or finished
     * @param tasks if the job is an array and several of its tasks were named, those that it has
     */
    public record Found(Job job, @Nullable Indices tasks) {}

    private final Cluster cluster;
    private State state;
    private boolean refreshed;

    public SlurmIds(Cluster cluster) {
        this.cluster = cluster;
        state = cluster.state();
    }

    /** {@code 12}, or {@code 12_3} for a task. A task's own integer is {@link Job#number}. */
    public static String shown(JobId id) {
        return id.isTask() ? id.number() + "_" + id.index() : Long.toString(id.number());
    }

    /** Empty unless it is like {@code 12}, {@code 12_3} or {@code 12_[1-5,9]}, with or without a step. */
    public static Optional<Typed> parse(String text) {
        Matcher id = ID.matcher(text.strip());
        if (!id.matches()) {
            return Optional.empty();
        }
        try {
            String indices = id.group(2) == null ? id.group(3) : id.group(2);
            return Optional.of(new Typed(
                            Long.parseLong(id.group(1)), indices == null ? null : Indices.parse(indices), id.group(4)))
                    .filter(typed -> typed.tasks() == null || typed.tasks().quickToSiftBy());
        } catch (IllegalArgumentException malformed) {
            return Optional.empty();
        }
    }

    /** The items of a list of ids. Commas and blanks separate them, but not within brackets. */
    public static List<String> split(String list) {
        var items = new ArrayList<String>();
        boolean inRange = false;
        for (int at = 0, start = 0; at <= list.length(); at++) {
            if (at == list.length() || (!inRange && (list.charAt(at) == ',' || list.charAt(at) == ' '))) {
                if (at > start) {
                    items.add(list.substring(start, at));
                }
                start = at + 1;
            } else {
                inRange = list.charAt(at) == '[' || (inRange && list.charAt(at) != ']');
            }
        }
        return items;
    }

    /** The state in which the last id was looked for. */
    public State state() {
        return state;
    }

    /** An array's number names all of it, although its last task has that number too. */
    public Optional<Found> find(Typed id) {
        Optional<Found> found = known(id);
        if (found.isEmpty() && !refreshed) {
            refreshed = true;
            state = cluster.freshState();
            return known(id);
        }
        return found;
    }

    private Optional<Found> known(Typed typed) {
        Indices tasks = typed.tasks();
        JobId plain = JobId.of(typed.number());
        if (tasks == null) {
            return job(state.resolve(plain)).map(job -> new Found(job, null));
        }
        if (tasks.size() == 1) {
            return job(plain.task(tasks.lowest(1).getFirst())).map(task -> new Found(task, null));
        }
        return job(plain.array())
                .map(array -> new Found(array, array.indices().within(tasks)))
                .filter(found -> found.tasks() != null && !found.tasks().none());
    }

    private Optional<Job> job(JobId id) {
        return state.hasFinished(id) ? JobLookup.liveOrFinished(cluster, state, id) : state.jobOrTask(id);
    }
}
