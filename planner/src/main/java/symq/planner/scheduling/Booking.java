package symq.planner.scheduling;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.resource.Chunk;
import symq.model.resource.Slice;
import symq.model.site.Field;
import symq.model.site.Machine;
import symq.model.state.State;
import symq.model.state.Tenant;
import symq.planner.placement.Room;

/** Keeps room in the fields for the first job that does not fit, at the earliest time that there will be any. */
final class Booking {
    private final Candidate candidate;
    private final RunTimes times;
    private final ReleaseTimes releases;
    private final double at;
    private final boolean blind;
    private final long spareAtMost;
    private final boolean leavesFieldsAlone;
    private final Machine machine;

    /** The site's own resources that every chunk needs. */
    private final List<String> declared;

    /** What will be free by then. Costly, and needed only for a job that would run on past it. */
    private @Nullable Room future;

    /** The job must fit the idle machine. */
    Booking(Candidate candidate, RunTimes times, State state, List<Tenant> planned) {
        this.candidate = candidate;
        this.times = times;
        double now = times.now();
        List<Tenant> starting = List.copyOf(planned);
        var all = new ReleaseTimes(state, starting, tenant -> times.endOf(tenant, Double.POSITIVE_INFINITY));
        double first = all.firstFit(candidate, now);
        // It waits for a job with no walltime, which may end at any moment. Until then nobody can tell what is spare.
        blind = first == Double.POSITIVE_INFINITY;
        releases = blind ? new ReleaseTimes(state, starting, tenant -> times.endOf(tenant, now)) : all;
        at = blind ? releases.firstFit(candidate, now) : first;
        spareAtMost = releases.freeAtMost(at) - candidate.request().processors();
        machine = state.machine();
        List<Chunk> chunks = candidate.request().chunks();
        declared = chunks.getFirst().amounts().declared().keySet().stream()
                .filter(name ->
                        chunks.stream().allMatch(chunk -> chunk.amounts().get(name) > 0))
                .toList();
        leavesFieldsAlone = !machine.fields().stream().allMatch(this::couldUse);
    }

    /** Of the job's queues, the one in which it can start first. */
    static Booking earliest(Stream<Booking> inEachQueue) {
        return inEachQueue
                .min(Comparator.comparing((Booking booking) -> booking.blind).thenComparingDouble(Booking::at))
                .orElseThrow();
    }

    /** In epoch seconds. */
    double at() {
        return at;
    }

    /** Whether it waits for a job with no walltime. */
    boolean isBlind() {
        return blind;
    }

    /** Where the job can go when its time comes; empty if nobody can tell. */
    Optional<List<Slice>> place() {
        return blind ? Optional.empty() : candidate.place(releases.roomAt(at, candidate.request()));
    }

    /** Where a later job can start now without being in the way, if anywhere. */
    Optional<List<Slice>> backfill(Candidate later, Room room) {
        if (times.endsBy(later.job(), at)) {
            return later.place(room);
        }
        Optional<List<Slice>> anywhere =
                blind || later.request().processors() > spareAtMost ? Optional.empty() : later.place(room);
        if (anywhere.isEmpty()) {
            return leavesFieldsAlone ? outOfTheWay(later).place(room) : anywhere;
        }
        Room then = future();
        Optional<List<Slice>> harmless = anywhere.filter(slices -> candidate.fits(then.less(slices)))
                .or(() -> candidate
                        .place(then)
                        .flatMap(kept -> later.place(room.less(kept)))
                        .filter(slices -> candidate.fits(then.less(slices))));
        harmless.ifPresent(slices -> then.take(later.request(), slices));
        return harmless;
    }

    /** A later job that is to push others aside, kept out of the way. */
    Candidate restrict(Candidate later) {
        if (times.endsBy(later.job(), at)) {
            return later;
        }
        return (blind ? Optional.<List<Slice>>empty() : candidate.place(future()))
                .map(kept -> later.without(kept).avoiding(candidate.takesWholeHosts() ? Slice.hostsOf(kept) : Set.of()))
                .orElseGet(() -> outOfTheWay(later));
    }

    /** A later job has been given these slices, as {@link #restrict} allowed. */
    void count(Candidate later, List<Slice> slices) {
        if (!blind && !times.endsBy(later.job(), at)) {
            future().take(later.request(), slices);
        }
    }

    private Room future() {
        if (future == null) {
            future = releases.roomAt(at, candidate.request());
        }
        return future;
    }

    /** If either job takes hosts whole, a field is harmless only if all on its host are. */
    private Candidate outOfTheWay(Candidate later) {
        return later.within(
                candidate.takesWholeHosts() || later.takesWholeHosts()
                        ? field -> machine.fieldsOn(field.host()).stream().noneMatch(this::couldUse)
                        : field -> !couldUse(field));
    }

    /** A chunk may take a site's own resource from any field of its host, but none from another host. */
    private boolean couldUse(Field field) {
        if (!candidate.mayUse(field)
                || candidate.request().chunks().stream()
                        .allMatch(chunk -> chunk.host() != null && !chunk.host().equals(field.host()))) {
            return false;
        }
        for (String name : declared) {
            if (machine.fieldsOn(field.host()).stream()
                    .allMatch(other -> other.spec().resources().get(name) == 0)) {
                return false;
            }
        }
        return true;
    }
}
