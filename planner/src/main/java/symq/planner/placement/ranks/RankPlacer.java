package symq.planner.placement.ranks;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import symq.model.resource.Amounts;
import symq.model.resource.Ranks;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Distances;
import symq.model.site.Field;
import symq.model.site.Machine;
import symq.planner.placement.free.FieldRoom;
import symq.planner.placement.free.HostOffer;

/**
 * Places a run file that has pins, wishes or GPU tasks. Only pins and counts decide whether it fits, so {@link #fits}
 * answers that without measuring a distance.
 */
public final class RankPlacer {
    private RankPlacer() {}

    /** Null for a request that is placed as plain chunks. */
    public static @Nullable Ranks ranksOf(Resources request) {
        Ranks ranks = request.ranks();
        return ranks == null || ranks.goAnywhere() ? null : ranks;
    }

    public static boolean fits(Resources request, Ranks ranks, List<HostOffer> offers) {
        return pinned(request, ranks, offers).isPresent();
    }

    /** @param fieldsOn all of a host's, open to the request or not */
    public static Optional<List<Slice>> place(
            Resources request,
            Ranks ranks,
            List<HostOffer> offers,
            Machine machine,
            Function<String, List<FieldRoom>> fieldsOn) {
        return pinned(request, ranks, offers)
                .map(pins -> slices(request, complete(request, pins, machine.distances()), fieldsOn));
    }

    /** The pinned processes on their processors, if there is room for the rest too. */
    private static Optional<RankAssignment> pinned(Resources request, Ranks ranks, List<HostOffer> offers) {
        var processes = new RankRequest(ranks);
        var assignment = new RankAssignment(request, processes, offers);
        var gpuFields = new BitSet();
        for (RankRequest.Pin pin : processes.pins()) {
            if (!assignment.admits(pin.rank(), pin.processor())) {
                return Optional.empty();
            }
            assignment.assign(pin.rank(), pin.processor());
            if (processes.needsGpu(pin.rank())) {
                gpuFields.set(assignment.fieldOf(pin.processor()));
            }
        }
        if (ranks.gpus() >= processes.gpuTasks()) {
            return Optional.of(assignment).filter(RankAssignment::isEnough);
        }
        if (gpuFields.cardinality() > ranks.gpus()) {
            return Optional.empty();
        }
        Comparator<Integer> leastLoaded =
                Comparator.comparingInt(field -> assignment.fields().get(field).gpuLoad());
        return withFewGpus(assignment, gpuFields, leastLoaded)
                .or(() ->
                        withFewGpus(assignment, gpuFields, Comparator.comparingInt(field -> -assignment.left(field))));
    }

    /** Leaves no more fields their GPUs than the job may hold GPUs, since it takes at least one in each. */
    private static Optional<RankAssignment> withFewGpus(
            RankAssignment all, BitSet needed, Comparator<Integer> bestFirst) {
        var assignment = new RankAssignment(all);
        IntStream.range(0, all.fields().size())
                .filter(field -> all.hasGpu(field) && all.left(field) > 0 && !needed.get(field))
                .boxed()
                .sorted(bestFirst)
                .skip(all.processes().ranks().gpus() - needed.cardinality())
                .forEach(assignment::forgoGpus);
        return Optional.of(assignment).filter(RankAssignment::isEnough);
    }

    private static RankAssignment complete(Resources request, RankAssignment pinned, Distances distances) {
        RankAssignment assignment = new WishSearch(pinned, request.sharing(), distances).best();
        if (assignment.processes().gpuTasks() > 0) {
            GpuTaskPlacer.deal(assignment);
        } else if (assignment.unassigned() > 0) {
            gather(assignment, distances);
        }
        return assignment;
    }

    /** Those with no wish go nearest to the first process that has a processor. */
    private static void gather(RankAssignment assignment, Distances distances) {
        int home = IntStream.range(0, assignment.processes().size())
                .map(assignment::processorOf)
                .filter(processor -> processor != RankAssignment.NONE)
                .findFirst()
                .orElseThrow();
        int[] nearest = WishMapping.byDistance(assignment.vacant(), distances.from(home));
        for (int rank = 0, next = 0; rank < assignment.processes().size(); rank++) {
            while (assignment.processorOf(rank) == RankAssignment.NONE) {
                int processor = nearest[next++];
                if (assignment.admits(rank, processor)) {
                    assignment.assign(rank, processor);
                }
            }
        }
    }

    private static List<Slice> slices(
            Resources request, RankAssignment assignment, Function<String, List<FieldRoom>> fieldsOn) {
        Map<Integer, Slice.GpuSlot> slots = GpuTaskPlacer.slots(assignment);
        Amounts pooled = request.chunks().getFirst().amounts().pooled();
        Set<FieldRoom> covered = IntStream.range(0, assignment.fields().size())
                .filter(assignment::isUsed)
                .mapToObj(assignment.fields()::get)
                .collect(Collectors.toCollection(HashSet::new));
        var slices = new ArrayList<Slice>();
        for (int rank = 0; rank < assignment.processes().size(); rank++) {
            FieldRoom room = assignment.fields().get(assignment.fieldOf(assignment.processorOf(rank)));
            Field field = room.field();
            Slice.GpuSlot slot = slots.get(rank);
            slices.add(new Slice(
                    rank,
                    field.host(),
                    field.name(),
                    List.of(assignment.processorOf(rank) - field.firstPhysical() + field.firstProcessor()),
                    pooled,
                    slot == null ? List.of() : List.of(slot),
                    room.goesWhole(request.sharing())));
            if (request.sharing() == Resources.Sharing.EXCLHOST) {
                for (FieldRoom other : fieldsOn.apply(field.host())) {
                    if (covered.add(other)) {
                        slices.add(new Slice(
                                rank, field.host(), other.field().name(), List.of(), Amounts.NONE, List.of(), true));
                    }
                }
            }
        }
        return List.copyOf(slices);
    }
}
