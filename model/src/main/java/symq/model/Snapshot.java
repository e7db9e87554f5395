package symq.model;

import java.time.Instant;
import java.util.List;
import symq.model.job.Job;
import symq.model.site.Host;
import symq.model.site.Site;

/** A {@link State} without its indexes, as a checkpoint stores it. */
public record Snapshot(
        Position position,
        Instant time,
        Event.Founded founding,
        Site site,
        long nextJobNumber,
        long horizon,
        List<Host> hosts,
        List<Event.Answered> answers,
        List<Job> jobs) {}
