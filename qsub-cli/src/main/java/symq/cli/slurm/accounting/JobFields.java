package symq.cli.slurm.accounting;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import symq.cli.Cluster;
import symq.cli.slurm.listing.JobDetails;
import symq.cli.slurm.view.Durations;
import symq.cli.slurm.view.ExitCode;
import symq.cli.slurm.view.HostRanges;
import symq.cli.slurm.view.JobRequest;
import symq.cli.slurm.view.JobSize;
import symq.cli.slurm.view.JobState;
import symq.cli.slurm.view.PreemptionText;
import symq.cli.slurm.view.TimeFormat;
import symq.cli.slurm.view.Tres;
import symq.cli.status.job.JobFacts;
import symq.model.User;
import symq.model.job.Dialect;
import symq.model.job.Hold;
import symq.model.job.Job;
import symq.model.job.Label;
import symq.model.outcome.Cause;
import symq.model.outcome.Ending;
import symq.model.outcome.Outcome;
import symq.model.outcome.Step;
import symq.model.resource.Amounts;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Site;

/** The value of each of {@code sacct}'s fields, for a run and for its steps. One that does not apply is blank. */
final class JobFields {
    private final Cluster cluster;
    private final JobDetails details;
    private final Site site;
    private final JobSize size;
    private final KnownUsers users;
    private final RunIds ids;
    private final TimeFormat times;
    private final Units units;
    private final Instant now;

    JobFields(Cluster cluster, JobDetails details, KnownUsers users, RunIds ids, Units units, Instant now) {
        this.cluster = cluster;
        this.site = details.state.site();
        this.details = details;
        this.size = details.sizes;
        this.users = users;
        this.ids = ids;
        this.times = details.timeFormat;
        this.units = units;
        this.now = now;
    }

    /** @param steps none if only allocations are shown, and then nothing counts as used */
    String ofRun(String field, Run run, List<StepRun> steps) {
        Job job = run.job();
        Resources asked = job.spec().resources();
        return switch (field) {
            case "JobID" -> ids.shown(run);
            case "JobIDRaw" -> Long.toString(RunIds.number(run));
            case "JobName" -> job.spec().name();
            case "State" -> state(run);
            case "ExitCode" -> exitCode(run).toString();
            case "DerivedExitCode" -> worstOfSteps(run).toString();
            case "Reason" -> reason(run);
            case "Flags" -> flags(run);
            case "Restarts" -> Integer.toString(Math.max(0, job.attempts() - (run.start() == null ? 0 : 1)));
            case "SystemComment" -> PreemptionText.comment(job);
            case "FailedNode" -> failedHost(job);
            case "Submit" -> times.text(run.submit());
            case "Eligible" -> times.text(run.eligible());
            case "Start" -> times.text(run.start(), run.end() == null ? "Unknown" : "None");
            case "End" -> times.text(run.end());
            case "Suspended" -> Durations.full(run.suspended());
            case "Reserved", "Planned" -> Durations.full(run.waited(now));
            case "ResvCPU", "PlannedCPU" -> Durations.full(run.waited(now).multipliedBy(asked.processors()));
            case "ResvCPURAW", "PlannedCPURAW" -> Long.toString(run.waited(now).toSeconds() * asked.processors());
            case "Timelimit", "TimelimitRaw" -> timeLimit(run, field.endsWith("Raw"));
            case "TotalCPU", "UserCPU" -> cpuTime(steps);
            case "NodeList" -> run.start() == null ? "None assigned" : HostRanges.fold(JobSize.hosts(job));
            case "NNodes" -> Long.toString(size.nodes(job));
            case "AllocNodes" -> Integer.toString(JobSize.hosts(job).size());
            case "AllocTRES" -> size.allocated(job).sorted(units::requested);
            case "ReqTRES" -> size.requested(job).sorted(units::requested);
            case "ReqCPUS" -> Long.toString(asked.processors());
            case "ReqMem" -> units.requested(asked.memoryBytes());
            case "ReqNodes" -> Long.toString(size.nodesAsked(asked));
            case "ReqCPUFreq", "ReqCPUFreqGov", "ReqCPUFreqMax", "ReqCPUFreqMin" -> "Unknown";
            case "Account", "AssocID", "Cluster", "DBIndex" -> ofEither(field, run);
            default -> ofLength(field, run.elapsed(now), JobSize.cpus(job)).orElseGet(() -> asSubmitted(field, job));
        };
    }

    String ofStep(String field, Run run, StepRun of) {
        Step step = of.step();
        Ending ending = step.ending();
        return switch (field) {
            case "JobID" -> ids.shown(run) + "." + of.label();
            case "JobIDRaw" -> RunIds.number(run) + "." + of.label();
            case "JobName" -> step.name();
            case "State" ->
                of.state().name()
                        + (step.cancelled() && of.state() == JobState.CANCELLED
                                ? " by "
                                        + Integer.toUnsignedString(
                                                run.job().owner().uid())
                                : "");
            case "ExitCode" -> (ending == null ? ExitCode.NONE : ExitCode.of(ending)).toString();
            case "Submit", "Eligible", "Start" -> times.text(of.start());
            case "End" -> times.text(of.end());
            case "Suspended" -> Durations.full(of.suspended());
            case "TotalCPU", "UserCPU" -> cpuTime(List.of(of));
            case "NodeList" -> HostRanges.fold(step.hosts());
            case "NNodes", "AllocNodes", "ReqNodes" ->
                Integer.toString(step.hosts().size());
            case "NTasks" -> Integer.toString(step.tasks());
            case "ReqCPUS" -> Integer.toString(step.processors());
            case "AllocTRES" -> allocated(step, run.job());
            case "Layout" ->
                of.isScript() ? "Unknown" : step.tasks() > step.hosts().size() ? "Block" : "Cyclic";
            case "ReqCPUFreq", "ReqCPUFreqGov", "ReqCPUFreqMax", "ReqCPUFreqMin" -> of.frequencyAsked();
            case "Account", "AssocID", "Cluster", "DBIndex" -> ofEither(field, run);
            default ->
                ofLength(field, of.elapsed(now), step.processors())
                        .orElseGet(() -> ending == null ? "" : new UsageFields(step, run.job(), units).value(field));
        };
    }

    /** The last thing that held it back, besides a lack of room. */
    static String reason(Run run) {
        Job job = run.job();
        if (!job.holds().isEmpty() && run.start() == null) {
            return job.holds().equals(List.of(Hold.USER)) ? "JobHeldUser" : "JobHeldAdmin";
        }
        if (!job.spec().depend().on().isEmpty()) {
            return "Dependency";
        }
        return job.demand().notBefore() == null ? "None" : "BeginTime";
    }

    /** There is one way for a job to start, so one flag. */
    static String flags(Run run) {
        return run.start() == null ? "" : "SchedMain";
    }

    private String ofEither(String field, Run run) {
        return switch (field) {
            case "Account" -> run.account();
            case "AssocID" -> KnownUsers.associationId(run.job().owner());
            case "Cluster" -> site.name();
            default -> Long.toString(RunIds.number(run));
        };
    }

    private static Optional<String> ofLength(String field, Duration elapsed, long cpus) {
        return Optional.ofNullable(
                switch (field) {
                    case "AllocCPUS", "NCPUS" -> Long.toString(cpus);
                    case "Elapsed" -> Durations.full(elapsed);
                    case "ElapsedRaw" -> Long.toString(elapsed.toSeconds());
                    case "CPUTime" -> Durations.full(elapsed.multipliedBy(cpus));
                    case "CPUTimeRAW" -> Long.toString(elapsed.toSeconds() * cpus);
                    case "SystemCPU" -> Durations.full(Duration.ZERO);
                    case "ConsumedEnergy", "ConsumedEnergyRaw" -> "0";
                    default -> null;
                });
    }

    private String asSubmitted(String field, Job job) {

        return switch (field) {
            case "User" -> job.owner().name();
            case "UID" -> Integer.toUnsignedString(job.owner().uid());
            case "Group" -> JobDetails.groupName(job);
            case "GID" -> details.groupId(job);
            case "Partition" -> JobFacts.queue(job);
            case "Priority" -> Long.toString(details.priority(job));
            case "QOS" -> JobRequest.qos(job);
            case "QOSRAW" -> Integer.toString(Associations.qosNames(site).indexOf(JobRequest.qos(job)) + 1);
            case "Comment" -> JobRequest.label(job, Label.COMMENT);
            case "WCKey" -> JobRequest.label(job, Label.WCKEY);
            case "WCKeyID" -> "0";
            case "Constraints" -> JobRequest.features(job);
            case "Licenses" -> JobRequest.licences(job.spec().resources().siteWide());
            case "Reservation" -> isReservation(job.queue()) ? job.queue() : "";
            case "ReservationId" -> isReservation(job.queue()) ? job.queue().substring(1) : "";
            case "WorkDir" -> job.spec().origin().workDirectory();
            case "StdIn" -> details.stdin(job);
            case "StdOut" -> details.stdout(job);
            case "StdErr" -> details.stderr(job);
            case "SubmitLine" -> submitLine(job);
            default -> "";
        };
    }

    private String state(Run run) {
        String by = run.cancelledBy();
        if (run.state() != JobState.CANCELLED || by == null) {
            return run.state().name();
        }
        Optional<User> user =
                by.equals(run.job().owner().name()) ? Optional.of(run.job().owner()) : users.find(by);
        return "CANCELLED"
                + user.map(who -> " by " + Integer.toUnsignedString(who.uid())).orElse("");
    }

    /** The signal that ends a job from outside shows only on its steps. */
    private static ExitCode exitCode(Run run) {
        return switch (run.state()) {
            case FAILED, OUT_OF_MEMORY, NODE_FAIL -> ExitCode.of(run.job());
            default -> ExitCode.NONE;
        };
    }

    private ExitCode worstOfSteps(Run run) {
        boolean stopped = run.state() == JobState.CANCELLED
                || run.state() == JobState.TIMEOUT
                || run.state() == JobState.REQUEUED
                || run.state() == JobState.PREEMPTED;
        return (run.start() == null ? Stream.<Step>empty() : cluster.steps(run.job()).stream())
                .flatMap(step -> Stream.ofNullable(step.ending()))
                .map(ExitCode::of)
                .filter(code -> !stopped || code.signal() == 0)
                .max(Comparator.comparingInt(ExitCode::waitStatus))
                .orElse(ExitCode.NONE);
    }

    private static String failedHost(Job job) {
        Outcome outcome = job.outcome();
        return (outcome == null ? Stream.<Cause>empty() : outcome.causes().stream())
                .flatMap(cause -> switch (cause) {
                    case Cause.HostDown(var host) -> Stream.of(host);
                    case Cause.HostSilent(var host) -> Stream.of(host);
                    case Cause.LostOn(var host, var _) -> Stream.of(host);
                    default -> Stream.empty();
                })
                .findFirst()
                .orElse("");
    }

    private static String timeLimit(Run run, boolean inMinutes) {
        Duration limit = run.job().spec().resources().walltime();
        if (limit == null) {
            return run.start() == null ? "Partition_Limit" : Durations.UNLIMITED;
        }
        return inMinutes ? Long.toString(Math.ceilDiv(limit.toSeconds(), 60)) : Durations.full(limit);
    }

    /** Of those that have ended. Under an hour it has milliseconds in place of hours, unless there are none. */
    private static String cpuTime(List<StepRun> steps) {
        Duration time = steps.stream()
                .map(StepRun::step)
                .filter(step -> step.ending() != null)
                .map(step -> step.usage().cpuTime())
                .reduce(Duration.ZERO, Duration::plus);
        return time.toHours() > 0 || time.toMillisPart() == 0
                ? Durations.full(time)
                : String.format(
                        Locale.ROOT, "%02d:%02d.%03d", time.toMinutes(), time.toSecondsPart(), time.toMillisPart());
    }

    private String allocated(Step step, Job job) {
        List<Slice> withGpus = JobSize.slices(job).stream()
                .filter(slice -> step.gpus() > 0 && step.hosts().contains(slice.host()))
                .toList();
        var amounts = Amounts.of(step.processors(), step.memoryBytes(), step.gpus());
        Map<String, String> byName =
                new TreeMap<>(new Tres(amounts, step.hosts().size(), site.catalog())
                        .holding(withGpus)
                        .byName(units::requested));
        byName.remove("billing");
        byName.putIfAbsent("mem", "0");
        return Tres.joined(byName);
    }

    private boolean isReservation(String queue) {
        return queue.matches("R\\d+") && site.queue(queue).isEmpty();
    }

    /** It is as private as the script, and goes with it. */
    private String submitLine(Job job) {
        String command = job.spec().dialect() == Dialect.SLURM ? "sbatch " : "qsub ";
        return job.outcome() != null
                ? ""
                : cluster.payload(job)
                        .map(payload -> command + String.join(" ", payload.submitArguments()))
                        .orElse("");
    }
}
