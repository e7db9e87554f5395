package symq.cli.slurm.show;

import static java.util.stream.Collectors.joining;
import static symq.cli.slurm.listing.Fields.orNull;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import symq.cli.slurm.listing.JobDetails;
import symq.cli.slurm.listing.JobRow;
import symq.cli.slurm.listing.StepRow;
import symq.cli.slurm.view.DependencyText;
import symq.cli.slurm.view.Durations;
import symq.cli.slurm.view.Gres;
import symq.cli.slurm.view.HostRanges;
import symq.cli.slurm.view.JobRequest;
import symq.cli.slurm.view.JobSize;
import symq.cli.slurm.view.JobTimes;
import symq.cli.slurm.view.Memory;
import symq.cli.slurm.view.PreemptionText;
import symq.cli.slurm.view.TimeFormat;
import symq.cli.slurm.view.Tres;
import symq.cli.status.job.JobFacts;
import symq.cli.wording.PreemptionWords;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.Label;
import symq.model.job.Labels;
import symq.model.job.Preemption;
import symq.model.resource.Slice;
import symq.planner.rules.PreemptionRules;

/** A job or a step, as {@code scontrol show} has it. */
final class JobEntry {
    private final JobRow row;
    private final Job job;
    private final JobDetails details;
    private final Entry entry = new Entry();

    private JobEntry(JobRow row) {
        this.row = row;
        job = row.job();
        details = row.details();
    }

    /** @param detailed whether to add what it holds on each node */
    static Entry of(JobRow row, boolean detailed) {
        var shown = new JobEntry(row);
        shown.addState(detailed);
        shown.addTimes();
        shown.addSize(detailed);
        shown.addRequest();
        return shown.entry.line("");
    }

    static Entry of(StepRow step) {
        JobDetails details = step.row().details();
        var held =
                new Tres(step.held(), step.hosts().size(), details.state.site().catalog()).byName(Memory::text);
        held.remove("billing");
        return new Entry()
                .line(
                        "StepId=%s UserId=%s StartTime=%s TimeLimit=UNLIMITED",
                        step.id(),
                        Integer.toUnsignedString(step.job().owner().uid()),
                        details.timeFormat.text(step.start()))
                .line(
                        "State=%s Partition=%s NodeList=%s",
                        step.row().state(), step.row().partition(), HostRanges.fold(step.hosts()))
                .line(
                        "Nodes=%s CPUs=%s Tasks=%s Name=%s Network=(null)",
                        step.hosts().size(), step.held().processors(), step.tasks(), step.name())
                .line("TRES=%s", Tres.joined(held))
                .line("ResvPorts=(null)")
                .line("CPUFreqReq=Default")
                .line("SrunHost:Pid=(null):0");
    }

    private void addState(boolean detailed) {
        Integer throttle = details.throttle(job);
        String array = row.indices().isEmpty()
                ? ""
                : " ArrayJobId=" + job.id().number() + " ArrayTaskId=" + row.indices()
                        + (throttle == null ? "" : " ArrayTaskThrottle=" + throttle);
        String wckey = JobRequest.label(job, Label.WCKEY);
        entry.line("JobId=%s%s JobName=%s", job.number(), array, job.spec().name())
                .line(
                        "UserId=%s(%s) GroupId=%s(%s) MCS_label=N/A",
                        job.owner().name(),
                        Integer.toUnsignedString(job.owner().uid()),
                        JobDetails.groupName(job),
                        details.groupId(job))
                .line(
                        "Priority=%s Nice=%s Account=%s QOS=%s%s",
                        details.priority(job),
                        -job.demand().priority(),
                        JobRequest.account(job),
                        JobRequest.qos(job),
                        wckey.isEmpty() ? "" : " WCKey=" + wckey)
                .line("JobState=%s Reason=%s Dependency=%s", row.state(), row.reason(), orNull(DependencyText.of(job)))
                .line(
                        "Requeue=%s Restarts=%s BatchFlag=%s Reboot=0 ExitCode=%s",
                        job.spec().rerunnable() ? 1 : 0,
                        job.setbacks().size(),
                        job.spec().isInteractive() ? 0 : 1,
                        row.exitCode());
        if (detailed) {
            entry.line("DerivedExitCode=%s", details.worstStep(job));
        }
    }

    private void addTimes() {
        TimeFormat format = details.timeFormat;
        JobTimes times = details.times;
        String eligible = format.text(JobTimes.eligible(job));
        entry.line(
                        "RunTime=%s TimeLimit=%s TimeMin=N/A",
                        Durations.full(times.used(job)), Durations.full(JobTimes.limit(job)))
                .line("SubmitTime=%s EligibleTime=%s", format.text(job.submitted()), eligible)
                .line("AccrueTime=%s", eligible)
                .line(
                        "StartTime=%s EndTime=%s Deadline=N/A",
                        format.text(times.start(job)), format.text(times.end(job)));
        Attempt attempt = JobFacts.attempt(job).orElse(null);
        if (attempt != null && new PreemptionRules(details.state).mannerOf(job) != null) {
            entry.line(
                    "PreemptEligibleTime=%s PreemptTime=%s",
                    format.text(attempt.started()), format.text(PreemptionText.time(job), "None"));
        }
        Instant suspended = PreemptionWords.present(job).map(Preemption::since).orElse(job.modified());
        entry.line(
                "SuspendTime=%s SecsPreSuspend=%s LastSchedEval=%s Scheduler=Main",
                job.suspended() ? format.text(suspended) : "None",
                job.suspended() ? times.used(job).toSeconds() : 0,
                format.text(job.modified()));
    }

    private void addSize(boolean detailed) {
        List<String> hosts = JobSize.hosts(job);
        entry.line(
                        "Partition=%s AllocNode:Sid=%s:0",
                        row.partition(), job.spec().origin().host())
                .line(
                        "ReqNodeList=%s ExcNodeList=%s",
                        orNull(JobRequest.requiredHosts(job)), orNull(JobRequest.excludedHosts(job)))
                .line("NodeList=%s", HostRanges.fold(hosts))
                .lineIf("BatchHost", hosts.isEmpty() ? "" : hosts.getFirst())
                .line(
                        "NumNodes=%s NumCPUs=%s NumTasks=%s CPUs/Task=%s ReqB:S:C:T=0:0:*:*",
                        details.sizes.nodes(job), JobSize.cpus(job), JobSize.tasks(job), JobSize.cpusPerTask(job))
                .line("ReqTRES=%s", details.sizes.requested(job).text())
                .line("AllocTRES=%s", orNull(details.sizes.allocated(job).text()))
                .line("Socks/Node=* NtasksPerN:B:S:C=%s:0:*:* CoreSpec=*", JobRequest.tasksPerNode(job));
        if (detailed && !hosts.isEmpty()) {
            addHosts();
        }
        entry.line(
                "MinCPUsNode=%s MinMemory%s=%s MinTmpDiskNode=0",
                JobRequest.leastCpus(job),
                JobSize.memoryPerCpu(job) > 0 ? "CPU" : "Node",
                Memory.text(JobRequest.leastMemory(job)));
    }

    private void addHosts() {
        List<Slice> all = JobSize.slices(job);
        entry.line("JOB_GRES=%s", orNull(Gres.inAll(details.state.machine(), all)));
        Gres.byHost(all)
                .forEach((host, slices) -> entry.line(
                        "  Nodes=%s CPU_IDs=%s Mem=%s GRES=%s",
                        host,
                        Gres.ranges(slices.stream()
                                .flatMap(slice -> slice.processors().stream())
                                .toList()),
                        Memory.megabytes(Slice.pooledIn(slices.stream()).memoryBytes()),
                        new Gres(details.state.machine(), host).heldIfAny(slices)));
    }

    private void addRequest() {
        String comment = JobRequest.label(job, Label.COMMENT);
        entry.line("Features=%s DelayBoot=00:00:00", orNull(JobRequest.features(job)))
                .lineIf("Reservation", details.reservation(job))
                .line(
                        "OverSubscribe=%s Contiguous=0 Licenses=%s Network=(null)",
                        JobRequest.overSubscribe(job),
                        orNull(JobRequest.licences(job.spec().resources().siteWide())))
                .line("Command=%s", orNull(details.command(job)))
                .line("WorkDir=%s", details.workDirectory(job))
                .lineIf("SystemComment", PreemptionText.comment(job))
                .lineIf("Comment", comment.isEmpty() ? "" : comment + " ");
        if (!job.spec().isInteractive()) {
            entry.line("StdErr=%s", details.stderr(row.jobOrTask()))
                    .line("StdIn=%s", details.stdin(row.jobOrTask()))
                    .line("StdOut=%s", details.stdout(row.jobOrTask()));
        }
        entry.line("Power=").lineIf("TresPerNode", JobRequest.gresPerNode(job));
        String occasions = job.spec().labels().mailOn().stream()
                .sorted()
                .flatMap(JobEntry::mailType)
                .distinct()
                .collect(joining(","));
        if (!occasions.isEmpty()) {
            String to = JobRequest.label(job, Label.MAIL_TO);
            entry.line("MailUser=%s MailType=%s", to.isEmpty() ? job.owner().name() : to, occasions);
        }
    }

    private static Stream<String> mailType(Labels.MailOccasion occasion) {
        return switch (occasion) {
            case NEVER -> Stream.empty();
            case BEGIN, END -> Stream.of(occasion.name());
            case ABORT, FAILURE -> Stream.of("FAIL");
            case EACH_TASK -> Stream.of("ARRAY_TASKS");
        };
    }
}
