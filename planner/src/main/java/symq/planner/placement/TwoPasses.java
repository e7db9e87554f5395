package symq.planner.placement;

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
import symq.model.resource.Ranks;
import symq.model.resource.Slice;

/** StreamMAP's assignment: GPU tasks first, each where a GPU is least loaded, and then CPU tasks round the hosts. */
final class TwoPasses {
    /** @param load the other jobs and this job's tasks on its {@code gpus} */
    private record Station(int field, int gpus, int load, double busyShare) {
        static final Comparator<Station> LEAST_LOADED = Comparator.<Station>comparingDouble(
                        station -> (double) station.load / station.gpus)
                .thenComparingDouble(Station::busyShare)
                .thenComparingInt(Station::field);
    }

    private TwoPasses() {}

    /** Seats all who are standing, for whom there must be room. */
    static void deal(Seats seats) {
        dealGpuTasks(seats);
        dealTheRest(seats);
    }

    private static void dealGpuTasks(Seats seats) {
        List<Integer> tasks = seats.wants().ranks().withGpu();
        int[] seated = new int[seats.fields().size()];
        tasks.stream()
                .map(seats::processorOf)
                .filter(processor -> processor != Seats.NONE)
                .forEach(processor -> seated[seats.fieldOf(processor)]++);
        var stations = new PriorityQueue<>(Station.LEAST_LOADED);
        for (int field = 0; field < seated.length; field++) {
            if (seats.hasGpu(field) && seats.left(field) > 0) {
                FieldRoom room = seats.fields().get(field);
                List<Integer> gpus = seats.openGpus(field);
                int others = gpus.stream().mapToInt(room::busySlots).sum();
                double busyShare =
                        1 - (double) room.freeProcessors() / room.field().processors();
                stations.add(new Station(field, gpus.size(), others + seated[field], busyShare));
            }
        }
        for (int rank : tasks) {
            if (seats.processorOf(rank) == Seats.NONE) {
                Station best = stations.remove();
                seats.seat(rank, seats.nextVacant(best.field(), 0));
                if (seats.left(best.field()) > 0) {
                    stations.add(new Station(best.field(), best.gpus(), best.load() + 1, best.busyShare()));
                }
            }
        }
    }

    private static void dealTheRest(Seats seats) {
        var byHost = new LinkedHashMap<String, Deque<Integer>>();
        for (int field = 0; field < seats.fields().size(); field++) {
            if (seats.left(field) > 0) {
                byHost.computeIfAbsent(seats.fields().get(field).field().host(), _ -> new ArrayDeque<>())
                        .add(field);
            }
        }
        var round = new ArrayDeque<>(byHost.values());
        for (int rank = 0; rank < seats.wants().size(); rank++) {
            if (seats.processorOf(rank) == Seats.NONE) {
                Deque<Integer> host = round.remove();
                seats.seat(rank, seats.nextVacant(host.getFirst(), 0));
                if (seats.left(host.getFirst()) == 0) {
                    host.removeFirst();
                }
                if (!host.isEmpty()) {
                    round.add(host);
                }
            }
        }
    }

    /** Each GPU task's slot, on the least loaded GPU of its field. Tasks on one GPU have the same slot. */
    static Map<Integer, Slice.GpuSlot> slots(Seats seats) {
        Ranks ranks = seats.wants().ranks();
        Map<Integer, List<Integer>> byField = ranks.withGpu().stream()
                .collect(Collectors.groupingBy(
                        rank -> seats.fieldOf(seats.processorOf(rank)), TreeMap::new, Collectors.toList()));
        int extra = ranks.gpus() - byField.size();
        var slots = new HashMap<Integer, Slice.GpuSlot>();
        for (var there : byField.entrySet()) {
            FieldRoom room = seats.fields().get(there.getKey());
            List<Integer> tasks = there.getValue();
            List<Integer> gpus = seats.openGpus(there.getKey()).stream()
                    .sorted(Comparator.comparingInt(room::busySlots))
                    .limit(Math.min(tasks.size(), 1 + extra))
                    .toList();
            extra -= gpus.size() - 1;
            for (int i = 0; i < tasks.size(); i++) {
                int device = gpus.get(i % gpus.size());
                slots.put(tasks.get(i), new Slice.GpuSlot(device, room.nextFreeSlot(device, 0)));
            }
        }
        return slots;
    }
}
