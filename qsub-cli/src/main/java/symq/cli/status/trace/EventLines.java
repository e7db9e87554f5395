package symq.cli.status.trace;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import symq.cli.command.HoldLetters;
import symq.cli.status.job.JobFacts;
import symq.cli.status.job.RequestAttributes;
import symq.cli.status.layout.Attributes;
import symq.cli.status.layout.Dates;
import symq.cli.wording.ChunkWords;
import symq.cli.wording.DependWords;
import symq.cli.wording.EndWords;
import symq.cli.wording.PreemptionWords;
import symq.cli.wording.Refusals;
import symq.cli.wording.Remarks;
import symq.model.agenda.Firing;
import symq.model.event.Event;
import symq.model.job.Job;
import symq.model.job.JobSpec;
import symq.model.job.KeptRoom;
import symq.model.job.Labels;
import symq.model.job.Recipients;
import symq.model.job.Signals;
import symq.model.outcome.Ending;
import symq.model.outcome.ExitStatus;
import symq.model.outcome.Outcome;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Usage;
import symq.model.site.Catalog;
import symq.model.text.Times;

/** The words of {@code tracejob} for one job's events. */
record EventLines(Job job, String siteName, Catalog catalog) {
    /** @param log the letter of the log that PBS would have it in */
    record Line(char log, String text) {}

    List<Line> of(Event event, Dates dates) {
        return switch (event) {
            case Event.Submitted submitted -> queued(submitted);
            case Event.HoldsChanged held ->
                server("Holds set to " + HoldLetters.of(held.holds()) + " at request of " + held.by());
            case Event.SetAside aside -> server("Job held: " + aside.reason());
            case Event.Altered altered ->
                server("Job Modified at request of " + altered.by() + ", " + described(altered.spec()));
            case Event.SuspensionChanged change ->
                server("Job " + (change.suspended() ? "suspended" : "resumed") + " at request of " + change.by());
            case Event.Linked linked -> server(linked(linked));
            case Event.HostsReadmitted readmitted ->
                server("Its tasks may go to every host again, at request of " + readmitted.by());
            case Event.TasksDropped dropped ->
                server((job.id().isTask() ? "Deleted" : "Tasks " + dropped.tasks() + " deleted")
                        + " unless started, at request of " + dropped.by());
            case Event.Started started ->
                List.of(
                        new Line(
                                'L',
                                "Run " + started.attempt().number() + " placed by the manager on " + started.manager()),
                        new Line(
                                'S',
                                "Job Run on exec_vnode " + ChunkWords.execVnode(started.slices(), catalog)
                                        + inQueue(started)));
            case Event.Reserved reserved -> host(reserved.host() + " has set its share aside");
            case Event.Signalled signalled -> server(signal(signalled.signal()) + " at request of " + signalled.by());
            case Event.Stopped stopped -> server("Job is " + EndWords.stopping(stopped.stop()));
            case Event.Preempted it ->
                server("Job is " + PreemptionWords.on(siteName).underWay(it.occasion(), it.manner(), it.grace()));
            case Event.Reprieved _ -> server("Job need not make way after all, unless its host has told it already");
            case Event.Resumed _ -> server("Job has its processors back");
            case Event.RoomKept(var room) -> List.of(new Line('L', roomKept(room)));
            case Event.RoomReleased _ -> List.of(new Line('L', "Room is no longer kept for it"));
            case Event.Stranded _ -> server("Its hosts are lost; it runs again unless they come back first");
            case Event.Reinstated _ -> server("Its host is back, and the run goes on");
            case Event.PartEnded ended -> host(ended.host() + ": " + partEnd(ended.end()));
            case Event.Requeued requeued ->
                server("Job requeued: " + Remarks.of(requeued.setback().cause(), siteName));
            case Event.Finished finished -> finished(finished);
            case Event.FiringPlanned planned -> server("Next firing planned for " + dates.ctime(planned.at()));
            case Event.Fired fired -> server(fired(fired, dates));
            default -> List.of();
        };
    }

    private List<Line> queued(Event.Submitted submitted) {
        JobSpec spec = submitted.spec();
        String queued = "Job Queued at request of " + submitted.owner().name() + "@"
                + spec.origin().host() + ", " + described(spec) + (submitted.held() ? ", held" : "");
        var lines = new ArrayList<>(server(queued));
        spec.origin().warnings().forEach(text -> lines.addAll(server("Warning: " + text)));
        List<Labels.Foreign> foreign = spec.labels().foreign();
        if (!foreign.isEmpty()) {
            lines.addAll(server("Ignored on this site: " + Remarks.ofIgnored(foreign)));
        }
        return lines;
    }

    private String described(JobSpec spec) {
        Duration walltime = spec.resources().walltime();
        var text = new StringJoiner(", ")
                .add("job name = " + spec.name())
                .add("queue = " + String.join(",", spec.demand().queues()))
                .add("select = " + ChunkWords.select(spec.resources(), catalog));
        if (walltime != null) {
            text.add("walltime = " + Times.format(walltime));
        }
        if (spec.demand().preemptible()) {
            text.add("preemptible");
        }
        if (spec.checksMessages()) {
            text.add("messages checked");
        }
        if (spec.retries() > 0) {
            text.add("retries = " + spec.retries());
        }
        if (spec.continuations() > 0) {
            text.add("continue = " + spec.continuations());
        }
        var more = new Attributes();
        RequestAttributes.addSiteSpecific(more, spec.resources(), catalog);
        more.forEach((name, value) -> text.add(name.substring(name.indexOf('.') + 1) + " = " + value.text()));
        return text.toString();
    }

    private String roomKept(KeptRoom room) {
        return "Room kept on exec_vnode " + ChunkWords.execVnode(room.slices(), catalog)
                + PreemptionWords.on(siteName)
                        .displaced(room.displaced())
                        .map(clause -> "; " + clause)
                        .orElse("");
    }

    private String inQueue(Event.Started started) {
        List<String> queues = job.demand().queues();
        return queues.size() == 1 ? "" : " in queue " + requireNonNullElse(started.queue(), queues.getFirst());
    }

    private String linked(Event.Linked linked) {
        return linked.added().isEmpty()
                ? "Waits for " + linked.unclaimed() + " more job(s) to name it"
                : linked.added().stream()
                        .map(each -> DependWords.of(each, siteName))
                        .collect(Collectors.joining(",", "Now depends on ", ""));
    }

    private static String signal(int addressed) {
        return "Signal " + Signals.number(addressed) + " sent"
                + switch (Signals.recipients(addressed)) {
                    case Recipients.All _ -> "";
                    case Recipients.Script _ -> " to the script";
                    case Recipients.Steps _ -> " to the steps";
                    case Recipients.Step(int number) -> " to step " + number;
                    case Recipients.Rank(int rank) -> " to rank " + rank;
                };
    }

    private String partEnd(PartEnd end) {
        return switch (end) {
            case PartEnd.Exited killed
            when ExitStatus.isAnyHostsVerdict(killed.status()) -> Remarks.of(killed.causes(), siteName);
            case PartEnd.Exited exited ->
                "the script ended with status " + exited.status() + ", session " + exited.sessionId();
            case PartEnd.Released _ -> "its share is free again";
            case PartEnd.LaunchFailed failed -> "the script could not be started: " + failed.reason();
            case PartEnd.Lost lost -> "the script was lost: " + lost.reason();
        };
    }

    private List<Line> finished(Event.Finished finished) {
        Outcome outcome = finished.outcome();
        if (!finished.job().equals(job.id())) {
            return server("Its array has finished");
        }
        String remark = EndWords.reason(job, outcome, siteName);
        if (outcome.ending() instanceof Ending.NotRun) {
            return server("Job did not run" + remark);
        }
        Usage usage = outcome.usage();
        String account = ("user=%s project=%s jobname=%s queue=%s Exit_status=%s"
                        + " resources_used.cput=%s resources_used.mem=%s resources_used.walltime=%s")
                .formatted(
                        job.owner().name(),
                        JobFacts.project(job),
                        job.spec().name(),
                        job.queue(),
                        outcome.exitStatus(),
                        Times.format(usage.cpuTime()),
                        ChunkWords.kilobytes(usage.peakMemoryBytes()),
                        Times.format(usage.walltime()));
        var end = new Line('S', "Job finished, Exit_status=" + outcome.exitStatus() + remark);
        // An array uses nothing itself.
        return job.id().isArray() ? List.of(end) : List.of(end, new Line('A', account));
    }

    private String fired(Event.Fired fired, Dates dates) {
        return "The firing of " + fired.template().on(siteName) + " for " + dates.ctime(fired.planned())
                + switch (fired.firing()) {
                    case Firing.Made(var copy) -> " became " + copy.on(siteName);
                    case Firing.Skipped why -> " was skipped: " + Refusals.clause(why, siteName);
                };
    }

    private static List<Line> server(String text) {
        return List.of(new Line('S', text));
    }

    private static List<Line> host(String text) {
        return List.of(new Line('M', text));
    }
}
