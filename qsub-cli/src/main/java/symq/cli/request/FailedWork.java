package symq.cli.request;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import symq.cli.Cluster;
import symq.cli.command.Failure;
import symq.cli.command.JobLookup;
import symq.cli.option.OptionContext;
import symq.cli.wording.PbsError;
import symq.model.Indices;
import symq.model.Limits;
import symq.model.job.Application;
import symq.model.job.ArraySpec;
import symq.model.job.FailedJobs;
import symq.model.job.Job;
import symq.model.state.State;
import symq.model.text.Times;
import symq.spool.ledger.HistorySearch;

/**
 * What an id after {@code --again} stands for.
 *
 * @param job a single job, an array or an application; never a task
 * @param tasks those of an array that are to run again; none for any other job
 */
public record FailedWork(Job job, Indices tasks) {
    /** Beyond this, an array's tasks are looked through and not held in memory. */
    private static final int TASKS_HELD = 20_000;

    /** Far more than hosts' clocks differ by. */
    private static final Duration SKEW = Duration.ofDays(1);

    /** @throws Failure that says why it cannot be submitted again */
    public static FailedWork named(String operand, Cluster cluster, OptionContext context) {
        var lookup = new JobLookup(cluster);
        JobLookup.Named named = lookup.named(operand);
        Job found = lookup.job(named.id());
        Job job = found.id().isTask() ? lookup.job(found.id().array()) : found;
        State state = lookup.state();
        Indices range = named.range();
        String name = range == null ? found.id().on(state.site().name()) : lookup.shown(job.id(), range);
        if (job.owner().uid() != context.caller().user().uid()) {
            throw Failure.of(
                    PbsError.UNAUTHORIZED,
                    "%s belongs to %s, and only its owner can submit it again"
                            .formatted(name, job.owner().name()));
        }
        refuseKind(job, name, range != null || found.id().isTask());
        if (range == null) {
            refuseUnlessFailed(found, name);
        }
        Indices tasks = Indices.NONE;
        if (found.id().isTask()) {
            tasks = Indices.of(found.id().index());
        } else if (job.kind() instanceof ArraySpec) {
            tasks = failedAmong(range == null ? job.indices() : lookup.tasksIn(job.id(), range), job, state, cluster);
            if (tasks.none()) {
                throw Failure.of(PbsError.BAD_STATE, "none of " + name + " has failed or been deleted");
            }
        }
        if (job.outcome() != null) {
            refuseUnlessKept(job, name, state, context.now());
        }
        return new FailedWork(job, tasks);
    }

    /** The tasks, in as few sets as the limit on an array's ranges allows. */
    List<Indices> parts() {
        return tasks.runs().stream()
                .gather(Gatherers.windowFixed(Limits.ARRAY_RANGES))
                .map(Indices::new)
                .toList();
    }

    private static void refuseKind(Job job, String name, boolean inPart) {
        if (job.spec().isInteractive()) {
            throw Failure.of(
                    PbsError.BAD_STATE,
                    name + " is interactive, and needs its terminal; start a new one as you did before");
        }
        if (job.spec().isRecurring()) {
            throw Failure.of(
                    PbsError.BAD_STATE,
                    name
                            + " is a recurring job, which never runs itself; name one of its runs, or submit it anew with --cron");
        }
        if (inPart && job.kind() instanceof Application) {
            throw Failure.of(
                    PbsError.BAD_STATE,
                    "%s is part of an application, which runs only as a whole; use --again %d"
                            .formatted(name, job.id().number()));
        }
    }

    private static void refuseUnlessFailed(Job job, String name) {
        if (job.outcome() == null) {
            // Those of a whole array that have failed so far would be run twice by whoever asked again at its end.
            throw Failure.of(
                    PbsError.BAD_STATE,
                    name + " has not finished; "
                            + (job.kind() instanceof ArraySpec
                                    ? "wait for it, or name the tasks that have, as in --again '%d[%s]'"
                                            .formatted(
                                                    job.id().number(),
                                                    job.indices().runs().getFirst())
                                    : "change it with qalter, restart it with qrerun, or qdel it first"));
        }
        if (!FailedJobs.hasFailed(job)) {
            throw Failure.of(PbsError.BAD_STATE, name + " succeeded, so its script was not kept; submit it anew");
        }
    }

    private static void refuseUnlessKept(Job job, String name, State state, Instant now) {
        Duration keptFor = state.site().settings().safeguards().failedKeptFor();
        if (FailedJobs.hasExpired(job.modified(), keptFor, now)) {
            throw Failure.of(
                    PbsError.BAD_STATE,
                    "the script of %s is no longer kept, as keep_failed is %s; submit it anew"
                            .formatted(name, Times.format(keptFor)));
        }
    }

    /** One that was deleted before it started has no record, so the failed ones are those that are left. */
    private static Indices failedAmong(Indices asked, Job array, State state, Cluster cluster) {
        IntStream.Builder others = IntStream.builder();
        state.liveTasks(array.id()).forEach(task -> others.add(task.id().index()));
        Consumer<Job> noteSuccess = task -> {
            if (task.id().isTask() && task.id().number() == array.id().number() && !FailedJobs.hasFailed(task)) {
                others.add(task.id().index());
            }
        };
        if (array.progress().started() <= TASKS_HELD) {
            cluster.finishedTasks(array.id()).forEach(noteSuccess);
        } else {
            cluster.searchFinished(
                    new HistorySearch(
                            array.submitted().minus(SKEW),
                            array.submitted(),
                            Set.of(array.owner().uid()),
                            Set.of()),
                    noteSuccess);
        }
        return asked.minus(array.tasksToCome()).minus(Indices.of(others.build()));
    }
}
