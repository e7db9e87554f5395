package symq.app.steps;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import symq.app.tasks.TaskChecks;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.slurm.command.SlurmIds;
import symq.model.JobId;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.state.State;
import symq.model.text.Names;
import symq.spool.Spool;

/**
 * A running job of the caller's.
 *
 * @param state one in which it runs
 */
record LiveJob(State state, Job job, Attempt attempt) {
    /** The job that the caller's process belongs to, whatever command made it. */
    static Optional<JobId> surrounding(Caller caller) {
        return caller.variable("PBS_JOBID").flatMap(shown -> JobId.parse(shown.replaceFirst("\\..*", "")));
    }

    /** The id that was typed, or else the one in Slurm's variables. */
    static Optional<String> named(Caller caller, SrunOptions options) {
        return options.all()
                .value("--jobid")
                .or(() -> caller.variable("SLURM_JOB_ID"))
                .or(() -> caller.variable("SLURM_JOBID"));
    }

    /** @throws Call.Ended unless it is the caller's, and can take a step */
    static LiveJob find(Caller caller, Cluster cluster, Optional<String> named) {
        State state = cluster.state();
        Optional<Job> around = surrounding(caller)
                .flatMap(id -> state.job(id).or(() -> cluster.freshState().job(id)))
                .filter(job -> named.map(id -> isIdOf(job, id)).orElse(true));
        String shown = named.or(() -> surrounding(caller).map(SlurmIds::shown)).orElseThrow();
        Job found = around.or(() -> lookUp(cluster, shown))
                .orElseThrow(() -> unconfirmed(shown, "Invalid job id specified"));
        if (found.owner().uid() != caller.user().uid()) {
            throw unconfirmed(
                    shown,
                    "Access/permission denied: it belongs to " + found.owner().name());
        }
        // The script has started, so a state that does not show it yet is stale.
        State latest = isLaunched(found) || found.outcome() != null ? cluster.state() : cluster.freshState();
        Job job = latest.job(found.id()).orElse(found);
        if (job.outcome() == null && !isLaunched(job)) {
            throw unconfirmed(shown, "Job is pending execution");
        }
        Attempt attempt = job.attempt();
        boolean earlierRun = around.isPresent()
                && attempt != null
                && caller.variable("SYMQ_ATTEMPT")
                        .filter(number ->
                                !number.equals(Integer.toString(attempt.id().number())))
                        .isPresent();
        if (job.outcome() != null || requireNonNull(attempt).ending() || earlierRun) {
            throw Call.Ended.withoutJob("Slurm job " + shown + " has expired", shown);
        }
        return new LiveJob(latest, job, attempt);
    }

    /** Whether the attempt still takes tasks. */
    boolean runsIn(State later) {
        return later.job(job.id())
                .map(Job::attempt)
                .filter(current -> current.id().equals(attempt.id()) && !current.ending())
                .isPresent();
    }

    /** Whether Slurm's variables, as the caller has them, describe some other job. */
    boolean isForeignTo(Caller caller) {
        return caller.variable("SLURM_JOB_ID").filter(id -> !isIdOf(job, id)).isPresent();
    }

    String firstHost() {
        return attempt.primary().host();
    }

    /** The words that {@code native/relay/steps.h} lists. */
    List<String> relayWords(Spool spool, boolean quiet) {
        var words =
                new ArrayList<>(List.of("spool=" + spool.root(), "job=" + job.number(), "first_host=" + firstHost()));
        words.addAll(TaskChecks.ordersWords(spool, state, attempt.id(), firstHost()));
        Duration limit = job.spec().resources().walltime();
        if (limit != null) {
            words.add("deadline=" + attempt.countedStart().plus(limit).getEpochSecond());
        }
        if (quiet) {
            words.add("quiet");
        }
        return words;
    }

    private static boolean isIdOf(Job job, String id) {
        return id.equals(Long.toString(job.number())) || id.equals(SlurmIds.shown(job.id()));
    }

    private static boolean isLaunched(Job job) {
        return job.attempt() != null && job.attempt().launched();
    }

    /** An array's own number is that of its last task too. */
    private static Optional<Job> lookUp(Cluster cluster, String shown) {
        var ids = new SlurmIds(cluster);
        return SlurmIds.parse(shown)
                .flatMap(ids::find)
                .map(SlurmIds.Found::job)
                .map(job -> job.hasTasks()
                        ? ids.state()
                                .job(job.id()
                                        .task(job.indices().runs().getLast().last()))
                                .orElse(job)
                        : job);
    }

    private static Call.Ended unconfirmed(String shown, String why) {
        return Call.Ended.withoutJob(
                "Unable to confirm allocation for job " + Names.brief(shown) + ": " + why, Names.brief(shown));
    }
}
