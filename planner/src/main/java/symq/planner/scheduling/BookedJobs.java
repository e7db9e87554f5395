package symq.planner.scheduling;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.JobId;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.KeptRoom;
import symq.model.resource.Slice;
import symq.model.state.State;
import symq.planner.rules.PreemptionRules;

/** The waiting jobs that a plan keeps room for, each with the time by which walltimes assure it of a start. */
public final class BookedJobs {
    private final State state;
    private @Nullable Map<Candidate, Double> due;

    public BookedJobs(State state) {
        this.state = state;
    }

    /**
     * The first that would start later if a running job had a longer walltime.
     *
     * @param running as it is now
     * @param lengthened the state in which it has
     */
    public Optional<JobId> delayedBy(Job running, State lengthened) {
        Attempt attempt = requireNonNull(running.attempt());
        Instant end = attempt.countedStart()
                .plus(requireNonNull(running.spec().resources().walltime()));
        Set<String> hosts = Slice.hostsOf(attempt.slices());
        // Room that is being cleared may count on the job's end.
        Stream<JobId> kept = state.keptRooms().values().stream()
                .filter(room ->
                        !room.clearBy().isBefore(end) && !Collections.disjoint(hosts, Slice.hostsOf(room.slices())))
                .map(KeptRoom::job);
        if (due().isEmpty()) {
            return kept.findFirst();
        }
        Allotment after = allotmentOf(lengthened);
        return Stream.concat(
                        kept,
                        due().entrySet().stream()
                                .filter(booked -> dueIn(after, booked.getKey()) > booked.getValue())
                                .map(booked -> booked.getKey().job().id()))
                .findFirst();
    }

    private Map<Candidate, Double> due() {
        if (due == null) {
            var found = new LinkedHashMap<Candidate, Double>();
            Allotment before = allotmentOf(state);
            var _ = new PolicyPlanner().plan(state, state.time(), new PlanNotes() {
                @Override
                public boolean wanted() {
                    return true;
                }

                @Override
                public void booked(Candidate candidate) {
                    found.put(candidate, dueIn(before, candidate));
                }
            });
            due = found;
        }
        return due;
    }

    private static Allotment allotmentOf(State state) {
        return new Allotment(state, state.time(), new PreemptionRules(state));
    }

    private static double dueIn(Allotment allotment, Candidate candidate) {
        RunTimes byWalltimes = allotment.times(true, candidate.job());
        return allotment.pools().drawsOf(candidate.job()).stream()
                .mapToDouble(draw -> draw.pool().whenFree(draw.amount(), byWalltimes))
                .reduce(allotment.book(candidate, true).at(), Math::max);
    }
}
