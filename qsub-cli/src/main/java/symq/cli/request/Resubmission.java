package symq.cli.request;

import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Failure;
import symq.cli.command.Problems;
import symq.cli.option.ChunkOptions;
import symq.cli.option.JobOptions;
import symq.cli.option.OptionContext;
import symq.cli.option.ResourceOptions;
import symq.cli.option.Slot;
import symq.model.Indices;
import symq.model.dependency.Depend;
import symq.model.dependency.Dependency;
import symq.model.job.Application;
import symq.model.job.ArraySpec;
import symq.model.job.Dialect;
import symq.model.job.Job;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.payload.PayloadChanges;
import symq.model.request.Request;
import symq.model.resource.Resources;
import symq.model.state.State;

/** Lays options over a job that failed or was deleted. Its payload is not read here, as on a shared spool it cannot be. */
public final class Resubmission {
    private static final Pattern RESERVATION = Pattern.compile("R\\d+");

    private final FailedWork work;
    private final Job old;
    private final JobOptions options;
    private final Cluster cluster;
    private final OptionContext context;

    public Resubmission(FailedWork work, JobOptions options, Cluster cluster, OptionContext context) {
        this.work = work;
        old = work.job();
        this.options = options;
        this.cluster = cluster;
        this.context = context;
    }

    /**
     * One, but for an array whose failed tasks are too scattered for that.
     *
     * @param keepsConditions false if the user has said that it is to wait for no job
     * @throws Failure with all of the context's problems
     */
    public List<Request.SubmitAgain> requests(boolean keepsConditions) {
        refuseWhatDoesNotSuit();
        Job renewed = old.with(job -> job.spec = withoutWhatIsOver(old.spec()));
        JobSpec altered =
                new JobChanges(options, false, cluster, context).of(renewed).applyTo(renewed.spec());
        Resources asked = altered.resources();
        JobSpec sized = withNewName(altered.withResources(
                asked.withSize(MemoryOnTop.of(old.spec().resources(), asked, options.resources))));
        PayloadChanges changes = payloadChanges(sized);
        Depend depend = options.conditions.isGiven() || !keepsConditions
                ? Dependencies.of(options, sized.name(), cluster, context)
                : RemainingConditions.of(old, work.tasks(), cluster);
        context.problems().throwIfAny();
        JobSpec spec = sized.with(its -> {
            its.depend = depend;
            its.checksMessages |= options.checksMessages.isGiven();
            its.origin = (changes.directory() == null ? its.origin : its.origin.startingIn(changes.directory()))
                    .repeating(old.id());
        });
        Stream<JobSpec> specs = spec.kind() instanceof ArraySpec array
                ? work.parts().stream().map(tasks -> only(tasks, array, spec))
                : Stream.of(spec);
        return specs.map(each -> new Request.SubmitAgain(old.id(), each, options.holds.isGiven(), changes))
                .toList();
    }

    private static JobSpec only(Indices tasks, ArraySpec array, JobSpec spec) {
        Depend depend = spec.depend();
        List<Dependency> theirs = depend.on().stream()
                .filter(condition -> !condition.isForOneTask() || tasks.has(condition.count()))
                .toList();
        return spec.with(its -> {
            its.kind = new ArraySpec(tasks, array.most(), array.knownByTasks(), array.numbered());
            its.depend = new Depend(theirs, depend.awaited(), depend.anyWillDo(), depend.lingers());
        });
    }

    private void refuseWhatDoesNotSuit() {
        Problems problems = context.problems();
        options.transfers.from().stream()
                .limit(1)
                .forEach(item -> problems.add(item.refuse(
                        Failure.USAGE, "--again keeps the job's transfers; to change them, submit it anew")));
        if (!(old.kind() instanceof ArraySpec)) {
            options.mostRunning
                    .from()
                    .ifPresent(option -> problems.add(
                            option.refuse(Failure.USAGE, option.name() + " is for arrays, and this job is none")));
        }
        if (old.hasTasks()) {
            options.follows
                    .from()
                    .ifPresent(option -> problems.add(option.refuse(
                            Failure.USAGE,
                            "--follow cannot show the many files of an array or an application; use -W block=true")));
        }
        if (old.kind() instanceof Application) {
            ResourceOptions asked = options.resources;
            ChunkOptions each = asked.jobWide;
            Slot.firstGiven(
                            asked.layout,
                            asked.looseProcessors,
                            asked.placement,
                            each.processors,
                            each.memory,
                            each.host,
                            each.mpiProcesses,
                            each.threads)
                    .or(each::aboutGpus)
                    .ifPresent(item -> problems.add(item.illegalItem(
                            "an application's components say what they need; for more memory, give pmem")));
        }
    }

    /** A start time that is still to come was the user's wish, and stays. */
    private JobSpec withoutWhatIsOver(JobSpec spec) {
        State state = context.state();
        List<String> queues = spec.demand().queues();
        List<String> left = queues.stream()
                .filter(name -> state.queue(name).isPresent()
                        && state.agenda()
                                .behind(name)
                                .filter(booked -> !booked.end().isAfter(context.now()))
                                .isEmpty())
                .toList();
        // For any other queue that has gone, admission says which there are.
        boolean reserved = queues.stream().allMatch(RESERVATION.asMatchPredicate());
        if (left.isEmpty() && reserved && !options.queues.isGiven()) {
            context.warn().accept("reservation " + spec.queue() + " is over, so the job goes to the default queue");
        }
        Instant start = spec.demand().notBefore();
        boolean waits = start != null && start.isAfter(context.now());
        if (waits && !options.notBefore.isGiven()) {
            context.warn().accept("the job keeps its start time, which has yet to come; give another with -a");
        }
        JobSpec renewed = spec.withWarnings(List.of()).withDemand(its -> {
            its.queues = !left.isEmpty()
                    ? left
                    : reserved ? List.of(state.site().defaultQueue().name()) : queues;
            its.notBefore = waits ? start : null;
        });
        return options.queues.sound().filter(other -> !other.equals(queues)).isPresent() && hasQueuesWalltime(spec)
                ? renewed.withResources(renewed.resources().withWalltime(null))
                : renewed;
    }

    /** Then a job that ran out of time gains by a move to a longer queue. */
    private boolean hasQueuesWalltime(JobSpec spec) {
        return context.state()
                .queue(spec.queue())
                .map(queue -> queue.defaults().walltime() != null
                        ? queue.defaults().walltime()
                        : queue.perJob().walltime())
                .filter(usual -> usual.equals(spec.resources().walltime()))
                .isPresent();
    }

    /** Files that were named after the job follow its name. */
    private JobSpec withNewName(JobSpec spec) {
        Output files = spec.output();
        UnaryOperator<String> renamed = path -> Stream.of(".o", ".e")
                .map(stream -> stream + Output.JOB_NUMBER)
                .reduce(
                        path,
                        (text, ending) -> text.replace("/" + old.spec().name() + ending, "/" + spec.name() + ending));
        return spec.withOutput(files.withPaths(renamed.apply(files.stdout()), renamed.apply(files.stderr())));
    }

    private PayloadChanges payloadChanges(JobSpec spec) {
        Caller caller = context.caller();
        var here = new JobSpec.Origin(cluster.host(), JobPaths.currentDirectory(caller));
        var paths = new JobPaths(context, spec, here, false);
        var variables = new LinkedHashMap<String, String>();
        if (options.wholeEnvironment.sound().orElse(false)) {
            variables.putAll(JobVariables.inherited(caller));
        }
        variables.putAll(options.dialectVariables);
        paths.directory(options.submitDirectory).ifPresent(path -> variables.put(JobVariables.SUBMIT_DIRECTORY, path));
        options.variables.forEach((_, named) -> variables.putAll(named));
        JobVariables.checkSize(variables, options.scriptArguments.sound().orElse(List.of()));
        long memory = spec.resources().memoryBytes();
        boolean otherMemory = memory != old.spec().resources().memoryBytes();
        var unset = new ArrayList<String>();
        if (spec.dialect() == Dialect.SLURM) {
            unset.add("SLURM_JOB_DEPENDENCY");
            if (otherMemory) {
                unset.add("SLURM_MEM_PER_GPU");
            }
            if (!spec.demand().queues().equals(old.demand().queues())) {
                unset.add("SLURM_JOB_RESERVATION");
            }
        }
        return new PayloadChanges(
                caller.arguments(),
                variables,
                unset,
                paths.directory(options.startDirectory).orElse(null),
                options.shell.sound().orElse(null),
                options.scriptArguments
                        .sound()
                        .map(PayloadChanges.ScriptArguments::new)
                        .orElse(null),
                options.resources.processLimits(),
                otherMemory ? memory : 0);
    }
}
