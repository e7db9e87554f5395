package symq.cli.status.job;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import symq.cli.Caller;
import symq.cli.status.layout.Dates;
import symq.model.JobId;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.outcome.PartEnd;
import symq.model.site.Host;
import symq.model.state.State;

/** A job that waits for a host which has fallen silent, in the words that every command uses. */
public record SilentHost(Job job, Host host, String siteName) {
    public static Optional<SilentHost> of(State state, Job job) {
        Attempt attempt = job.attempt();
        if (attempt == null || job.outcome() != null || attempt.stranded()) {
            return Optional.empty();
        }
        return attempt.parts().stream()
                .filter(part -> part.end() == null)
                .flatMap(part -> state.host(part.host()).stream())
                .filter(Host::isSilent)
                .filter(host ->
                        !(host.contact() == Host.Contact.LOST && state.site().bearsTwoCopies(job)))
                .findFirst()
                .map(host -> new SilentHost(job, host, state.site().name()));
    }

    public static Map<String, String> notes(State state, Predicate<JobId> wanted, Caller caller) {
        return notes(state, wanted, Dates.of(caller).zone());
    }

    /** A line for each silent host that holds up any of these jobs, or a task of one, by the host's name. */
    public static Map<String, String> notes(State state, Predicate<JobId> wanted, ZoneId zone) {
        var notes = new TreeMap<String, String>();
        for (Host host : state.hosts()) {
            List<SilentHost> held = !host.isSilent()
                    ? List.of()
                    : state.jobsOn(host.name()).stream()
                            .filter(job -> wanted.test(job.id())
                                    || (job.id().isTask()
                                            && wanted.test(job.id().array())))
                            .flatMap(job -> of(state, job).stream())
                            .filter(silence -> silence.host().equals(host))
                            .toList();
            if (!held.isEmpty()) {
                SilentHost first = held.getFirst();
                notes.put(
                        host.name(),
                        held.size() == 1
                                ? "job %s: %s".formatted(first.id(), first.text(zone))
                                : "job %s and %d more: %s; if it is really down, an operator's symq dead %s moves them"
                                        .formatted(first.id(), held.size() - 1, first.news(zone), host.name()));
            }
        }
        return notes;
    }

    public String text(ZoneId zone) {
        return news(zone) + "; " + remedy();
    }

    public String news(ZoneId zone) {
        Instant since = host.silentSince();
        return "host " + host.name()
                + (since == null ? " is silent" : " has been silent since " + new Dates(zone).inComment(since));
    }

    public String remedy() {
        Attempt attempt = requireNonNull(job.attempt());
        if (attempt.primary().end() instanceof PartEnd.Exited && attempt.stop() == null) {
            return "the script has ended, and the job follows after host_timeout";
        }
        String argument = job.id().isTask() ? "'" + id() + "'" : id();
        return "if it is really down, "
                + (job.spec().rerunnable()
                        ? "qrerun -W force " + argument + " runs the job again"
                        : "qdel " + argument + " ends the job");
    }

    private String id() {
        return job.id().on(siteName);
    }
}
