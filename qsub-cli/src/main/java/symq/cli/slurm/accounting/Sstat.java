package symq.cli.slurm.accounting;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.slurm.command.SlurmIds;
import symq.cli.slurm.command.SlurmSyntax;
import symq.cli.slurm.view.HostRanges;
import symq.cli.status.job.JobFacts;
import symq.model.job.Job;

/** {@code sstat}: what running steps have used so far. */
public final class Sstat {
    public static final SlurmSyntax SYNTAX = SlurmSyntax.of(
                    "sstat", "sstat [options] -j <job(.stepid)>", "Shows what a job's running steps have used so far.")
            .option("j:jobs", "IDS", "these steps, such as 12.0 or 12.batch; a job means its first running srun")
            .flag("a:allsteps", "every running step of a job, and its script")
            .option("o:format", "FIELDS", "these fields, each perhaps with a width: JobID,MaxRSS%14")
            .alias("fields", "format")
            .flag("e:helpformat", "list the fields")
            .with(Table::declareOptions)
            .flag("noconvert", "print sizes in bytes")
            .flag("v:verbose", "ignored: there is no more to say")
            .unsupported(
                    "i:pidformat", "hosts do not report process ids; run ps in the job with srun --jobid --overlap")
            .examples("sstat -a -j 12 -o JobID,AveCPU,MaxRSS")
            .build();

    private static final Columns COLUMNS = Columns.declared("""
            AveCPU%10 AveCPUFreq%10 AveDiskRead%12 AveDiskWrite%12 AvePages%10 AveRSS%10 AveVMSize%10 ConsumedEnergy%14
            ConsumedEnergyRaw%17# JobID%-12 MaxDiskRead%12 MaxDiskReadNode%15 MaxDiskReadTask%15# MaxDiskWrite%12
            MaxDiskWriteNode%16 MaxDiskWriteTask%16# MaxPages%8 MaxPagesNode%12 MaxPagesTask%14# MaxRSS%10 MaxRSSNode%10
            MaxRSSTask%10# MaxVMSize%10 MaxVMSizeNode%14 MaxVMSizeTask%14# MinCPU%10 MinCPUNode%10 MinCPUTask%10#
            Nodelist%20 NTasks%8# Pids%20 ReqCPUFreq%10 ReqCPUFreqMin%13 ReqCPUFreqMax%13 ReqCPUFreqGov%13
            TRESUsageInAve%14 TRESUsageInMax%14 TRESUsageInMaxNode%18 TRESUsageInMaxTask%18 TRESUsageInMin%14
            TRESUsageInMinNode%18 TRESUsageInMinTask%18 TRESUsageInTot%14 TRESUsageOutAve%15 TRESUsageOutMax%15
            TRESUsageOutMaxNode%19 TRESUsageOutMaxTask%19 TRESUsageOutMin%15 TRESUsageOutMinNode%19
            TRESUsageOutMinTask%19 TRESUsageOutTot%15
            """);

    private static final String USUAL = """
            JobID,MaxVMSize,MaxVMSizeNode,MaxVMSizeTask,AveVMSize,MaxRSS,MaxRSSNode,MaxRSSTask,AveRSS,MaxPages,
            MaxPagesNode,MaxPagesTask,AvePages,MinCPU,MinCPUNode,MinCPUTask,AveCPU,NTasks,AveCPUFreq,ReqCPUFreqMin,
            ReqCPUFreqMax,ReqCPUFreqGov,ConsumedEnergy,MaxDiskRead,MaxDiskReadNode,MaxDiskReadTask,AveDiskRead,
            MaxDiskWrite,MaxDiskWriteNode,MaxDiskWriteTask,AveDiskWrite,TRESUsageInAve,TRESUsageInMax,TRESUsageInMaxNode,
            TRESUsageInMaxTask,TRESUsageInMin,TRESUsageInMinNode,TRESUsageInMinTask,TRESUsageInTot,TRESUsageOutAve,
            TRESUsageOutMax,TRESUsageOutMaxNode,TRESUsageOutMaxTask,TRESUsageOutMin,TRESUsageOutMinNode,
            TRESUsageOutMinTask,TRESUsageOutTot""";

    private Sstat() {}

    public static int run(Caller caller, Cluster cluster) {
        return SYNTAX.run(caller, arguments -> Fatal.reportedFrom(caller, () -> run(caller, cluster, arguments)));
    }

    private static int run(Caller caller, Cluster cluster, Arguments arguments) {
        if (arguments.has("--helpformat")) {
            caller.print(COLUMNS.listing(19));
            return 0;
        }
        List<SlurmIds.Typed> ids =
                NamedJobs.parse(Stream.concat(arguments.values("--jobs").stream(), arguments.operands().stream())
                        .toList());
        List<Column> columns = COLUMNS.chosen(
                arguments.has("--format") ? Lists.of(arguments, "--format") : Lists.items(USUAL), Columns::unknown);
        if (ids.isEmpty()) {
            throw new Failure(Failure.GENERAL, "You didn't give me any jobs to stat. Name them with -j.");
        }
        Units units = Units.of(caller, arguments);
        var lookup = new SlurmIds(cluster);
        var facts = new JobFacts(cluster, lookup.state(), cluster.now());
        var table = new Table(caller, arguments, columns);
        for (SlurmIds.Typed id : ids) {
            Optional<Job> job = find(lookup, id);
            List<StepRun> running =
                    job.map(found -> running(found, cluster, facts)).orElse(List.of());
            chosen(running, id, arguments.has("--allsteps"))
                    .forEach(step -> table.add(field -> value(field, job.orElseThrow(), step, units)));
            table.send();
            complaint(id, job.isPresent(), running).ifPresent(text -> SlurmSyntax.error(caller, text));
        }
        return 0;
    }

    /** An array's number is also its last task's own. */
    private static Optional<Job> find(SlurmIds lookup, SlurmIds.Typed id) {
        return lookup.find(id)
                .map(SlurmIds.Found::job)
                .map(job -> job.hasTasks()
                        ? lookup.state()
                                .job(job.id()
                                        .task(job.indices().runs().getLast().last()))
                                .orElse(job)
                        : job);
    }

    private static List<StepRun> running(Job job, Cluster cluster, JobFacts facts) {
        Instant now = facts.now();
        Run run = Runs.of(job, List.of(), job.submitted(), now).getLast();
        return run.start() == null || run.end() != null
                ? List.of()
                : StepRun.of(run, cluster.steps(job), facts.usage(job).orElse(null)).stream()
                        .filter(step -> step.step().running())
                        .toList();
    }

    private static Stream<StepRun> chosen(List<StepRun> running, SlurmIds.Typed id, boolean all) {
        if (id.step() != null) {
            return running.stream().filter(step -> step.label().equals(id.step()));
        }
        return all
                ? running.stream()
                : running.stream().filter(step -> !step.isScript()).limit(1);
    }

    private static Optional<String> complaint(SlurmIds.Typed id, boolean known, List<StepRun> running) {
        if (!known) {
            return Optional.of("couldn't get steps for job " + id.number() + ": there is no such job");
        }
        if (running.isEmpty()) {
            return Optional.of("No steps running for job " + id.number() + "; sacct shows those that have ended");
        }
        return id.step() == null || chosen(running, id, false).findAny().isPresent()
                ? Optional.empty()
                : Optional.of("StepId=" + id.number() + "." + id.step() + " not found running.");
    }

    private static String value(String field, Job job, StepRun of, Units units) {
        return switch (field) {
            case "JobID" -> job.number() + "." + of.label();
            case "Nodelist" -> HostRanges.fold(of.step().hosts());
            case "NTasks" -> Integer.toString(of.step().tasks());
            case "ConsumedEnergy", "ConsumedEnergyRaw" -> "0";
            case "ReqCPUFreq", "ReqCPUFreqGov", "ReqCPUFreqMax", "ReqCPUFreqMin" -> of.frequencyAsked();
            default -> new UsageFields(of.step(), job, units).value(field);
        };
    }
}
