package symq.planner.scheduling;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;
import symq.model.State;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.Resources;
import symq.model.site.Host;
import symq.planner.placement.Feasibility;
import symq.planner.placement.Room;
import symq.planner.rules.Wait;

/**
 * The reasons behind one plan, noted as it is made.
 *
 * <p>Expected starts come from serving the waiting jobs in the plan's order, by predicted run times and counting
 * processors alone. Later submissions, and later backfilling, move them.
 */
public final class Outlook {
    private static final Wait OUT_OF_SIGHT =
            new Wait("earlier jobs of its owner's are ahead of it", "delete or hold some of those", null);

    private static final Wait AT_ITS_LIMIT = new Wait("as many of its tasks are running as its % allows", "", null);

    private record Release(double at, long processors) {}

    private final State state;
    private final Instant now;
    /** By job number, since what holds for an array's next task holds for the array. */
    private final Map<Long, Prospect> prospects = new HashMap<>();

    private final PriorityQueue<Release> releases = new PriorityQueue<>(Comparator.comparingDouble(Release::at));
    private final Room untouched;
    private long free;
    private double clock;

    Outlook(State state, Instant now) {
        this.state = state;
        this.now = now;
        untouched = Room.now(state);
        free = untouched.freeProcessors();
        clock = Predictor.seconds(now);
        var predictor = new Predictor(state.experience());
        for (Job job : state.jobsUnderWay()) {
            Attempt attempt = requireNonNull(job.attempt());
            if (!attempt.stranded()) {
                releases.add(new Release(
                        predictor.endOf(job, attempt.started(), now, 1),
                        state.machine().processorsHeld(attempt.slices())));
            }
        }
    }

    /** For a job that {@link Job#wantsStart}. */
    public Prospect of(Job job) {
        if (state.startable(job, 1).isEmpty()) {
            return new Prospect(AT_ITS_LIMIT, null);
        }
        return prospects.getOrDefault(job.id().number(), new Prospect(OUT_OF_SIGHT, null));
    }

    void barred(Job job, Wait why) {
        note(job, new Prospect(why, why.until()));
    }

    void starting(Job job, Predictor predictor) {
        var why = new Wait("it can start now, and only waits for a manager", "if this lasts, see symq status", null);
        note(job, new Prospect(why, serve(job, predictor)));
    }

    void impossible(Bunch bunch, Seeker seeker) {
        List<String> away = state.machine().hosts().stream()
                .filter(host -> state.machine().fieldsOn(host).stream().anyMatch(seeker.allowed()))
                .flatMap(host -> absence(host).stream())
                .toList();
        Wait why = state.queue(seeker.job().queue())
                .flatMap(queue -> Feasibility.whyNever(state, queue, seeker.request()))
                .map(never -> new Wait("the site has changed, and " + never, "submit a smaller job", null))
                .orElseGet(() -> away.isEmpty()
                        ? new Wait("the fields that are open to it now are too small for it", "ask for less", null)
                        : new Wait(
                                "it cannot run while " + String.join(", ", away.subList(0, Math.min(3, away.size())))
                                        + (away.size() > 3
                                                ? " and %d more hosts are away".formatted(away.size() - 3)
                                                : ""),
                                "ask for less, or have the host brought back; see pbsnodes -l",
                                null));
        bunch.rest().forEach(job -> note(job, new Prospect(why, null)));
    }

    /** @param ahead the job that room is being kept for, unless it is this one */
    void queued(Bunch bunch, Seeker seeker, Room room, @Nullable Job ahead, Predictor predictor) {
        Wait why;
        if (ahead != null && seeker.fits(untouched)) {
            why = new Wait(
                    "the free processors are kept for job %s, which is ahead of it"
                            .formatted(ahead.id().on(state.site().name())),
                    "ask for a shorter walltime or fewer processors, so that it is not in the way",
                    null);
        } else if (bunch.processors() > room.freeProcessors()) {
            why = new Wait(
                    "the processors are busy: it needs %d, and %d are free"
                            .formatted(bunch.processors(), room.freeProcessors()),
                    room.isFull() ? "" : "ask for fewer processors",
                    null);
        } else {
            why = new Wait(lackOf(seeker.request()), "ask for less, or let it spread with place=free", null);
        }
        for (Job job : bunch.rest()) {
            Instant start = serve(job, predictor);
            // An array some of whose tasks start now still waits, for the rest.
            prospects.put(job.id().number(), new Prospect(why, start));
        }
    }

    private static String lackOf(Resources request) {
        String wanted = (request.gpus() > 0 ? "GPUs, " : "") + (request.memoryBytes() > 0 ? "memory, " : "");
        return "enough processors are free, but not with the %shosts or fields that it needs".formatted(wanted);
    }

    private Optional<String> absence(String name) {
        Host host = state.host(name).orElse(null);
        if (host == null) {
            return Optional.of("host " + name + " has never started");
        }
        if (host.takesJobs()) {
            return Optional.empty();
        }
        boolean stopped = host.contact() == Host.Contact.STOPPED;
        return Optional.of("host " + name + " is "
                + (host.contact() == Host.Contact.UP ? "offline" : stopped ? "stopped" : "down"));
    }

    private void note(Job job, Prospect prospect) {
        prospects.put(job.id().number(), prospect);
    }

    private Instant serve(Job job, Predictor predictor) {
        long processors = job.spec().resources().processors();
        while (free < processors && !releases.isEmpty()) {
            Release release = releases.remove();
            clock = Math.max(clock, release.at());
            free += release.processors();
        }
        free -= processors;
        releases.add(new Release(
                clock + predictor.guess(job.owner(), job.spec().resources()).mean(), processors));
        return Collections.max(List.of(now, Instant.ofEpochSecond((long) clock)));
    }
}
