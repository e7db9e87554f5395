package symq.model.state;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.Position;
import symq.model.agenda.Agenda;
import symq.model.event.Event;
import symq.model.job.Job;
import symq.model.job.KeptRoom;
import symq.model.site.ConsoleChanges;
import symq.model.site.ForcedMode;
import symq.model.site.Host;
import symq.model.site.Site;

/** A {@link State} without its indexes, as a checkpoint stores it. */
public record Snapshot(
        Position position,
        Instant time,
        Event.Founded founding,
        int level,
        Site site,
        long nextJobNumber,
        long horizon,
        Agenda agenda,
        UsageHistory usageHistory,
        List<Host> hosts,
        List<Event.Answered> answers,
        List<Job> jobs,
        @Nullable ForcedMode forcedMode,
        List<Spending.Total> spending,
        @Nullable ConsoleChanges amendments,
        List<HiddenJobs> hidden,
        List<KeptRoom> keptRooms) {

    public Snapshot withJobs(List<Job> others) {
        return new Snapshot(
                position,
                time,
                founding,
                level,
                site,
                nextJobNumber,
                horizon,
                agenda,
                usageHistory,
                hosts,
                answers,
                others,
                forcedMode,
                spending,
                amendments,
                hidden,
                keptRooms);
    }
}
