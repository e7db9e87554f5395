package symq.cli.slurm.control;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.option.OptionValues;
import symq.cli.slurm.command.SlurmSyntax;
import symq.model.job.Hold;
import symq.model.job.Job;
import symq.model.request.Alteration;
import symq.model.request.Change;
import symq.model.request.Request;
import symq.planner.admission.Admission;

/** The verbs that take a list of jobs. Each returns the exit status. */
final class JobVerbs {
    private static final String PENDING = "Job is pending execution";

    private final Caller caller;
    private final NamedJobs named;

    JobVerbs(Caller caller, Cluster cluster, List<String> words) {
        this(caller, cluster, words, _ -> "");
    }

    static JobVerbs toRequeue(Caller caller, Cluster cluster, List<String> words) {
        return new JobVerbs(
                caller, cluster, words, id -> "if it failed or was cancelled, qsub --again " + id + " submits it anew");
    }

    private JobVerbs(Caller caller, Cluster cluster, List<String> words, Function<String, String> adviceIfFinished) {
        this.caller = caller;
        named = new NamedJobs(caller, cluster);
        for (String word : words) {
            String[] parts = word.split("=", 2);
            if (parts.length == 2 && parts[0].toLowerCase(Locale.ROOT).matches("(job)?name")) {
                named.addNamed(parts[1]);
            } else {
                named.addIds(word.replaceFirst("(?i)^job(id)?=", ""), adviceIfFinished);
            }
        }
    }

    /** @param asOwner whether the owner may release it, whoever sets it */
    int hold(boolean asOwner) {
        addHolds(asOwner);
        return statusOfHolding();
    }

    /** An operator lifts every hold, but a task has only its owner's. */
    int release() {
        boolean operator = Admission.isOperator(named.state(), caller.user());
        Map<Boolean, List<Job>> byRight = named.jobs().stream()
                .collect(Collectors.partitioningBy(job ->
                        !job.id().isTask() && (operator || job.holds().stream().anyMatch(hold -> hold != Hold.USER))));
        byRight.forEach((all, jobs) -> named.ask(
                jobs, ids -> new Request.ReleaseHolds(ids, all ? List.of(Hold.values()) : List.of(Hold.USER))));
        return statusOfHolding();
    }

    /** The hold comes first, or the job could start again before it. */
    int requeue(boolean held) {
        named.refuseThose(job -> !job.spec().rerunnable()
                ? Optional.of("Requested operation is presently disabled")
                : Optional.of(PENDING).filter(_ -> !runs(job)));
        if (held) {
            addHolds(true);
        }
        named.ask(named.jobs(), ids -> new Request.Rerun(ids, false));
        return named.status();
    }

    int suspend(boolean suspended) {
        named.refuseThose(job -> !runs(job)
                ? Optional.of(PENDING)
                : Optional.of("Job is not suspended").filter(_ -> !suspended && !job.hasTasks() && !job.suspended()));
        named.ask(named.jobs(), ids -> new Request.Suspend(ids, suspended));
        return named.status();
    }

    /** Ahead of its owner's other waiting jobs, the first that is named first. */
    int top() {
        named.refuseThose(
                job -> Optional.of("Job is no longer pending execution").filter(_ -> job.attempt() != null));
        List<Job> jobs = named.jobs();
        int highest = named.state().jobs().stream()
                .filter(other -> other.attempt() == null)
                .filter(other -> !jobs.isEmpty()
                        && other.owner().uid() == jobs.getFirst().owner().uid())
                .mapToInt(other -> other.demand().priority())
                .max()
                .orElse(0);
        for (int place = 0; place < jobs.size(); place++) {
            int priority = Math.min(OptionValues.HIGHEST_PRIORITY, highest + jobs.size() - place);
            named.ask(
                    List.of(jobs.get(place)),
                    ids -> new Request.Alter(ids, new Alteration(List.of(new Change.Priority(priority)))));
        }
        return named.status();
    }

    /** As in Slurm, root's hold is an administrator's, and so is one on another user's job. */
    private void addHolds(boolean asOwner) {
        int uid = caller.user().uid();
        named.jobs().stream()
                .collect(Collectors.partitioningBy(job ->
                        asOwner || job.id().isTask() || (uid != 0 && job.owner().uid() == uid)))
                .forEach((own, jobs) ->
                        named.ask(jobs, ids -> new Request.AddHolds(ids, List.of(own ? Hold.USER : Hold.OPERATOR))));
    }

    private int statusOfHolding() {
        named.trouble().ifPresent(words -> SlurmSyntax.say(caller, "slurm_suspend error: " + words));
        return named.status();
    }

    private static boolean runs(Job job) {
        return job.attempt() != null || job.progress().live() > 0;
    }
}
