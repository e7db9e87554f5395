package symq.planner.placement.ranks;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.stream.Collectors;
import symq.model.resource.GpuNeeds;
import symq.model.resource.Ranks;
import symq.model.resource.Slice;
import symq.planner.placement.free.FieldRoom;

/** StreamMAP's assignment: GPU tasks first, each where a GPU is least loaded, and then CPU tasks round the hosts. */
final class GpuTaskPlacer {
    /** @param load the other jobs and this job's tasks on its {@code gpus} */
    private record GpuField(int field, int gpus, int load, double busyShare) {
        static final Comparator<GpuField> LEAST_LOADED = Comparator.<GpuField>comparingDouble(
                        each -> (double) each.load / each.gpus)
                .thenComparingDouble(GpuField::busyShare)
                .thenComparingInt(GpuField::field);
    }

    private GpuTaskPlacer() {}

    /** Assigns all that have no processor yet, for which there must be room. */
    static void deal(RankAssignment assignment) {
        dealGpuTasks(assignment);
        dealTheRest(assignment);
    }

    private static void dealGpuTasks(RankAssignment assignment) {
        List<Integer> tasks = assignment.processes().ranks().withGpu();
        int[] assigned = new int[assignment.fields().size()];
        tasks.stream()
                .map(assignment::processorOf)
                .filter(processor -> processor != RankAssignment.NONE)
                .forEach(processor -> assigned[assignment.fieldOf(processor)]++);
        var candidates = new PriorityQueue<>(GpuField.LEAST_LOADED);
        for (int field = 0; field < assigned.length; field++) {
            if (assignment.hasGpu(field) && assignment.left(field) > 0) {
                FieldRoom room = assignment.fields().get(field);
                List<Integer> gpus = assignment.openGpus(field);
                int others = gpus.stream().mapToInt(room::busySlots).sum();
                double busyShare =
                        1 - (double) room.freeProcessors() / room.field().processors();
                candidates.add(new GpuField(field, gpus.size(), others + assigned[field], busyShare));
            }
        }
        for (int rank : tasks) {
            if (assignment.processorOf(rank) == RankAssignment.NONE) {
                GpuField best = candidates.remove();
                assignment.assign(rank, assignment.nextVacant(best.field(), 0));
                if (assignment.left(best.field()) > 0) {
                    candidates.add(new GpuField(best.field(), best.gpus(), best.load() + 1, best.busyShare()));
                }
            }
        }
    }

    private static void dealTheRest(RankAssignment assignment) {
        var byHost = new LinkedHashMap<String, Deque<Integer>>();
        for (int field = 0; field < assignment.fields().size(); field++) {
            if (assignment.left(field) > 0) {
                byHost.computeIfAbsent(assignment.fields().get(field).field().host(), _ -> new ArrayDeque<>())
                        .add(field);
            }
        }
        var round = new ArrayDeque<>(byHost.values());
        for (int rank = 0; rank < assignment.processes().size(); rank++) {
            if (assignment.processorOf(rank) == RankAssignment.NONE) {
                Deque<Integer> host = round.remove();
                assignment.assign(rank, assignment.nextVacant(host.getFirst(), 0));
                if (assignment.left(host.getFirst()) == 0) {
                    host.removeFirst();
                }
                if (!host.isEmpty()) {
                    round.add(host);
                }
            }
        }
    }

    /** Each GPU task's slot, on the least loaded GPU of its field. Tasks on one GPU have the same slot. */
    static Map<Integer, Slice.GpuSlot> slots(RankAssignment assignment) {
        Ranks ranks = assignment.processes().ranks();
        Map<Integer, List<Integer>> byField = ranks.withGpu().stream()
                .collect(Collectors.groupingBy(
                        rank -> assignment.fieldOf(assignment.processorOf(rank)), TreeMap::new, Collectors.toList()));
        int extra = ranks.gpus() - byField.size();
        var slots = new HashMap<Integer, Slice.GpuSlot>();
        for (var there : byField.entrySet()) {
            FieldRoom room = assignment.fields().get(there.getKey());
            List<Integer> tasks = there.getValue();
            List<Integer> gpus = assignment.openGpus(there.getKey()).stream()
                    .sorted(Comparator.comparingInt(room::busySlots))
                    .limit(Math.min(tasks.size(), 1 + extra))
                    .toList();
            extra -= gpus.size() - 1;
            for (int i = 0; i < tasks.size(); i++) {
                int device = gpus.get(i % gpus.size());
                slots.put(tasks.get(i), room.gpu(device).next(GpuNeeds.ANY));
            }
        }
        return slots;
    }
}
