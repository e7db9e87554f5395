package symq.qmgr.listing;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import symq.cli.wording.Refusals;
import symq.cli.wording.ShortfallWords;
import symq.model.agenda.Reservation;
import symq.model.state.State;
import symq.planner.admission.Admission;

/** The reservations that hold more than the site in force has, and the waiting jobs that it could never run. */
public final class StrandedWork {
    private static final int MOST_NAMED = 50;

    private final List<String> reservations;
    private final List<String> jobs;

    private StrandedWork(List<String> reservations, List<String> jobs) {
        this.reservations = reservations;
        this.jobs = jobs;
    }

    public static StrandedWork in(State state) {
        return new StrandedWork(
                state.agenda().reservations().stream()
                        .flatMap(reservation -> shortfall(state, reservation))
                        .toList(),
                state.jobs().stream()
                        .filter(job -> job.attempt() == null)
                        .flatMap(job -> Admission.strandedBy(state, job)
                                .map(Refusals::clause)
                                .map(why -> "  " + job.id().on(state.site().name()) + ": " + why)
                                .stream())
                        .toList());
    }

    /** Less those that were already stranded in the same way. */
    public StrandedWork since(State before) {
        if (reservations.isEmpty() && jobs.isEmpty()) {
            return this;
        }
        StrandedWork earlier = in(before);
        return new StrandedWork(without(reservations, earlier.reservations), without(jobs, earlier.jobs));
    }

    /** A line for each, with the reason. The jobs are cut short if they are many. */
    public List<String> lines() {
        var lines = new ArrayList<>(reservations);
        if (!jobs.isEmpty()) {
            lines.add(jobs.size() + " job(s) cannot run on this site, and wait for another or for qdel:");
            jobs.stream().limit(MOST_NAMED).forEach(lines::add);
        }
        if (jobs.size() > MOST_NAMED) {
            lines.add("  and " + (jobs.size() - MOST_NAMED) + " more");
        }
        return lines;
    }

    private static Stream<String> shortfall(State state, Reservation reservation) {
        return ShortfallWords.of(state, reservation)
                .map(words -> "%s is %s; give that back, or run pbs_rdel %s and book it again"
                        .formatted(reservation.title(), words, reservation.id()))
                .stream();
    }

    private static List<String> without(List<String> lines, List<String> known) {
        Set<String> old = Set.copyOf(known);
        return lines.stream().filter(line -> !old.contains(line)).toList();
    }
}
