package symq.cli.slurm.accounting;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.slurm.view.JobState;
import symq.model.Indices;
import symq.model.Limits;
import symq.model.job.Job;
import symq.model.state.State;
import symq.spool.ledger.HistorySearch;

/**
 * Finds the runs that {@code sacct} shows.
 *
 * @param named null unless jobs were asked for by id
 */
record Selection(
        Arguments arguments,
        Filter filter,
        Window window,
        @Nullable NamedJobs named) {
    /** They are all held at once, to be sorted. */
    private static final int MOST_JOBS = 500_000;

    /** By id, and each job's oldest first. */
    Stream<Run> runs(Cluster cluster, State state, Set<Stories.Need> needs, Instant now) {
        List<Job> jobs = named == null ? inWindow(cluster, state) : named.jobs();
        var stories = new Stories(cluster, state, jobs, needs, now);
        return jobs.stream().flatMap(job -> {
            List<Run> runs = stories.runsOf(job).stream().filter(this::wants).toList();
            if (job.hasTasks()) {
                return runs.stream().flatMap(this::namedTasks).flatMap(this::unfolded);
            }
            return arguments.has("--duplicates") || runs.isEmpty()
                    ? runs.stream()
                    : Stream.of(standingForItsJob(runs.getLast()));
        });
    }

    /** Workflow tools take PREEMPTED for a job's end, which here it never is. */
    private Run standingForItsJob(Run run) {
        return run.state() == JobState.PREEMPTED && !filter.states().contains(JobState.PREEMPTED)
                ? run.in(JobState.REQUEUED)
                : run;
    }

    private List<Job> inWindow(Cluster cluster, State state) {
        Set<String> names = Set.copyOf(Lists.of(arguments, "--name"));
        Instant until = window.end().plusSeconds(1);
        var live = new HistorySearch(Instant.MIN, until, filter.owners(), names);
        var jobs = new ArrayList<>(state.jobs().stream().filter(live::finds).toList());
        cluster.searchFinished(new HistorySearch(window.start(), until, filter.owners(), names), job -> {
            // The history may be a moment ahead of the state.
            if (job.id().number() < state.nextJobNumber()
                    && state.jobOrTask(job.id()).isEmpty()) {
                jobs.add(job);
            }
            if (jobs.size() > MOST_JOBS) {
                throw new Failure(
                        Failure.GENERAL,
                        "more than %d jobs are in that period; shorten it with -S and -E, or use qacct --jobs"
                                .formatted(MOST_JOBS));
            }
        });
        jobs.sort(Comparator.comparing(Job::id));
        return jobs;
    }

    private boolean wants(Run run) {
        if (!filter.states().isEmpty()) {
            return filter.states().stream().anyMatch(state -> window.sawIn(state, run)) && filter.admits(run);
        }
        // A job that is named is shown whatever its submitter's clock said.
        boolean inPeriod = named == null
                ? window.sawEligible(run)
                : arguments.anyOf("--starttime", "--endtime").isEmpty() || window.saw(run);
        return inPeriod && filter.admits(run);
    }

    private Stream<Run> namedTasks(Run folded) {
        return named == null
                ? Stream.of(folded)
                : named.among(folded.job().id(), folded.tasks()).stream().map(folded::ofTasks);
    }

    /** As in Slurm, an array's last task keeps its brackets when it is the only one left. */
    private Stream<Run> unfolded(Run folded) {
        Indices tasks = folded.tasks();
        int first = tasks.runs().getFirst().first();
        boolean lastOfAll = tasks.equals(folded.job().progress().unstarted())
                || first == folded.job().indices().runs().getLast().last();
        boolean alone = tasks.size() == 1
                && (!lastOfAll
                        || (named != null && named.namesSingly(folded.job().id())));
        if (!alone && !arguments.has("--array")) {
            return Stream.of(folded);
        }
        if (tasks.size() > Limits.TASKS_NAMED_SINGLY) {
            throw new Failure(
                    Failure.GENERAL,
                    "--array lists %d waiting tasks of a job at most, and job %d has %d; name some with -j"
                            .formatted(
                                    Limits.TASKS_NAMED_SINGLY, folded.job().id().number(), tasks.size()));
        }
        return tasks.stream().mapToObj(folded::ofTask);
    }
}
