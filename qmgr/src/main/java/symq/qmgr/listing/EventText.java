package symq.qmgr.listing;

import java.util.Locale;
import java.util.stream.Collectors;
import symq.cli.wording.GpuWords;
import symq.cli.wording.PreemptionWords;
import symq.cli.wording.Refusals;
import symq.cli.wording.Remarks;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.agenda.Firing;
import symq.model.event.Event;
import symq.model.resource.Slice;
import symq.model.text.Names;

/** An event in a line of words. It tells nothing that {@code qstat} would not. */
public final class EventText {
    private EventText() {}

    public static String of(Event event, String siteName) {
        return switch (event) {
            case Event.Founded it -> "spool founded by " + it.owner().name();
            case Event.EpochBegun it ->
                "spool %s by %s; job ids resume at %d"
                        .formatted(
                                switch (it.cause()) {
                                    case RESTORE -> "restored";
                                    case REPAIR -> "repaired";
                                    case UPGRADE -> "upgraded";
                                },
                                it.by(),
                                it.nextJobNumber());
            case Event.SiteApplied it ->
                it.command() == null ? "site file applied by " + it.by() : "qmgr by " + it.by() + ": " + it.command();
            case Event.ModeForced(var forced, var endedBy) ->
                forced == null
                        ? "mode no longer forced" + (endedBy == null ? "" : ", by " + endedBy)
                        : "mode %s forced until %s by %s".formatted(forced.mode(), forced.until(), forced.by());
            case Event.Submitted it ->
                "job %s (%s) submitted to %s by %s"
                        .formatted(
                                it.job(),
                                it.spec().name(),
                                String.join(",", it.spec().demand().queues()),
                                it.owner().name());
            case Event.HoldsChanged it ->
                "job %s %s by %s"
                        .formatted(it.job(), it.holds().isEmpty() ? "released" : "held " + it.holds(), it.by());
            case Event.Altered it ->
                "job %s (%s, in %s) altered by %s"
                        .formatted(
                                it.job(),
                                it.spec().name(),
                                String.join(",", it.spec().demand().queues()),
                                it.by());
            case Event.JobsHidden it ->
                (it.jobs().size() == 1
                                ? "job " + it.jobs().getFirst()
                                : it.jobs().size() + " jobs") + " hidden by " + it.by();
            case Event.SuspensionChanged it ->
                job(it.attempt()) + (it.suspended() ? " suspended by " : " resumed by ") + it.by();
            case Event.Linked it ->
                "job %s gains %d dependencies".formatted(it.job(), it.added().size());
            case Event.HostsReadmitted it -> "job %s may use every host again, by %s".formatted(it.array(), it.by());
            case Event.TasksDropped it -> "job %s loses tasks %s by %s".formatted(it.array(), it.tasks(), it.by());
            case Event.Started it ->
                "%s started on %s by manager %s"
                        .formatted(
                                job(it.attempt()),
                                Names.brief(it.slices().stream()
                                        .map(Slice::field)
                                        .distinct()
                                        .collect(Collectors.joining(", "))),
                                it.manager());
            case Event.LevelRaised it -> "feature level raised to " + it.level() + " by " + it.by();
            case Event.SetAside it -> "job " + it.job() + " held: " + it.reason();
            case Event.TurnTaken it ->
                it.uid() == Event.TurnTaken.NOBODY
                        ? "an overdue job had its turn"
                        : "uid " + it.uid() + " had an overdue job's turn";
            case Event.Reserved it -> job(it.attempt()) + " has its share of " + it.host();
            case Event.Signalled it -> job(it.attempt()) + " signalled by " + it.by();
            case Event.Stopped it ->
                "%s told to stop (%s) by %s"
                        .formatted(
                                job(it.attempt()),
                                word(it.stop().cause()),
                                it.stop().by());
            case Event.Preempted it ->
                job(it.attempt()) + " is "
                        + new PreemptionWords(JobId::toString).underWay(it.occasion(), it.manner(), it.grace());
            case Event.Reprieved it -> job(it.attempt()) + " need not make way after all";
            case Event.Resumed it -> job(it.attempt()) + " has its processors back";
            case Event.RoomKept(var room) ->
                "room is kept for job " + room.job()
                        + (room.displaced().isEmpty()
                                ? ""
                                : ", in place of " + new PreemptionWords(JobId::toString).jobs(room.displaced()));
            case Event.RoomReleased it -> "room is no longer kept for job " + it.job();
            case Event.Stranded it -> job(it.attempt()) + " has lost its hosts";
            case Event.Reinstated it -> job(it.attempt()) + " has its hosts back";
            case Event.PartEnded it -> job(it.attempt()) + " ended on " + it.host();
            case Event.Requeued it ->
                job(it.attempt()) + " queued again: " + Remarks.of(it.setback().cause(), siteName);
            case Event.Finished(var job, var outcome) ->
                "job " + job + " finished"
                        + (outcome.exitStatus() == null ? "" : " with status " + outcome.exitStatus())
                        + (outcome.causes().isEmpty() ? "" : ": " + Remarks.of(outcome.causes(), siteName));
            case Event.Booked it ->
                it.reservation().title() + " confirmed for "
                        + it.reservation().owner().name();
            case Event.Unbooked it -> "reservation " + it.reservation() + " ended by " + it.by();
            case Event.FiringPlanned it -> "job " + it.template() + " fires next at " + it.at();
            case Event.Fired it ->
                "job " + it.template()
                        + switch (it.firing()) {
                            case Firing.Made(var job) -> " fired as " + job;
                            case Firing.Skipped why -> " skipped a firing: " + Refusals.clause(why, siteName);
                        };
            case Event.HostEnrolled it -> "host " + it.host() + " enrolled";
            case Event.ContactChanged it -> "host " + it.host() + " is " + word(it.contact());
            case Event.OfflineChanged(var host, var reason, var by) ->
                "host %s put %s by %s%s"
                        .formatted(
                                host,
                                reason == null ? "on line" : "off line",
                                by,
                                reason == null || reason.isEmpty() ? "" : ": " + reason);
            case Event.GpuDrainChanged(var host, int device, boolean drained, var by) ->
                "GPU %d of %s %s by %s".formatted(device, host, drained ? "drained" : "put back", by);
            case Event.GpuOutsiderChanged(var host, int device, var outsider, var _) ->
                "GPU %d of %s %s"
                        .formatted(
                                device,
                                host,
                                outsider == null ? "is free of outside work" : GpuWords.inUseBy(outsider));
            case Event.StrikesChanged it -> "host " + it.host() + " has failed " + it.strikes() + " launches in a row";
            case Event.DeclaredDead it -> "host " + it.host() + " declared dead by " + it.by();
            case Event.HostRemoved it -> "host " + it.host() + " removed by " + it.by();
            case Event.Answered it ->
                "request of " + it.ticket().sender().name()
                        + (it.answer().refusals().isEmpty() ? " served" : " refused");
            case Event.HorizonAdvanced it -> "requests from before entry " + it.number() + " have expired";
        };
    }

    private static String job(AttemptId attempt) {
        return "job " + attempt.job() + (attempt.number() > 1 ? " (run " + attempt.number() + ")" : "");
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
