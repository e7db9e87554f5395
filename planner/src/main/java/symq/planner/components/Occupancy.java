package symq.planner.components;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import symq.model.job.Component;

/** What holds each field, and until when. It finds the ways in which a component fits at some time. */
final class Occupancy {
    private record Hold(int processors, int gpus, double end) {}

    /** A field, and what it has free. */
    private record Gap(int index, Spot spot, int processors, int gpus) {}

    /** Hosts that are alike in this offer the same, so only the first is tried. */
    private record Likeness(
            String cluster,
            String machineClass,
            double speed,
            int size,
            int gpus,
            boolean exclusive,
            List<Hold> holds) {}

    private static final Comparator<Gap> BEST_FIRST =
            Comparator.comparingDouble((Gap gap) -> -gap.spot().speed()).thenComparingInt(gap -> -gap.processors());

    private final List<Spot> spots;
    private final List<List<Hold>> holds = new ArrayList<>();
    private final Map<String, List<Integer>> byHost = new LinkedHashMap<>();
    private final Map<String, List<Integer>> byCluster = new LinkedHashMap<>();
    private long effort;

    Occupancy(List<Spot> spots) {
        this.spots = spots;
        for (int index = 0; index < spots.size(); index++) {
            holds.add(new ArrayList<>());
            byHost.computeIfAbsent(spots.get(index).field().host(), _ -> new ArrayList<>())
                    .add(index);
            byCluster
                    .computeIfAbsent(spots.get(index).cluster(), _ -> new ArrayList<>())
                    .add(index);
        }
    }

    List<Spot> spots() {
        return spots;
    }

    List<Spot> spotsOf(List<Stay.Part> parts) {
        return parts.stream().map(part -> spots.get(part.spot())).toList();
    }

    /** How many fields and holds it has looked at. */
    long effort() {
        return effort;
    }

    void hold(List<Stay.Part> parts, double end) {
        parts.forEach(part -> holds.get(part.spot()).add(new Hold(part.processors(), part.gpus(), end)));
    }

    /** Undoes the latest {@link #hold}. */
    void release(List<Stay.Part> parts) {
        parts.forEach(part -> holds.get(part.spot()).removeLast());
    }

    /** Infinite if nothing is held then. */
    double nextEndAfter(double time) {
        double next = Double.POSITIVE_INFINITY;
        for (List<Hold> here : holds) {
            for (Hold hold : here) {
                next = hold.end() > time ? Math.min(next, hold.end()) : next;
            }
        }
        return next;
    }

    /**
     * One way for each host or cluster with room, in the first of the classes that has any; failing that, in any class.
     * Those that leave GPUs and large gaps to others come first.
     */
    List<List<Stay.Part>> ways(Component component, List<String> classes, double time) {
        for (String wanted : classes) {
            List<List<Stay.Part>> ways =
                    waysAmong(component, spot -> spot.machineClass().equals(wanted), time);
            if (!ways.isEmpty()) {
                return ways;
            }
        }
        return waysAmong(component, _ -> true, time);
    }

    private List<List<Stay.Part>> waysAmong(Component component, Predicate<Spot> wanted, double time) {
        var kinds = new LinkedHashMap<List<Likeness>, List<Gap>>();
        effort += spots.size();
        for (List<Integer> group : (component.spreads() ? byCluster : byHost).values()) {
            var gaps = new ArrayList<Gap>();
            long free = 0;
            for (int index : group) {
                Gap gap = wanted.test(spots.get(index)) ? gapAt(index, time) : null;
                if (gap != null && gap.processors() > 0) {
                    gaps.add(gap);
                    free += gap.processors();
                }
            }
            if (free >= component.processors()) {
                kinds.putIfAbsent(gaps.stream().map(this::likeness).toList(), gaps);
            }
        }
        boolean gpu = component.needsGpu();
        return kinds.values().stream()
                .sorted(Comparator.comparing((List<Gap> gaps) -> gaps.stream().anyMatch(gap -> gap.gpus() > 0))
                        .thenComparingLong(
                                gaps -> gaps.stream().mapToLong(Gap::processors).sum()))
                .map(gaps -> take(component, gpu, gaps))
                .filter(parts -> !parts.isEmpty())
                .toList();
    }

    /** Empty if the GPUs do not suffice: one for each process that may be on a host of its own, else one in all. */
    private static List<Stay.Part> take(Component component, boolean gpu, List<Gap> gaps) {
        gaps.sort(gpu ? Comparator.comparing((Gap gap) -> gap.gpus() <= 0).thenComparing(BEST_FIRST) : BEST_FIRST);
        boolean gpuEach = gpu && component.spreads();
        if (gpu && gaps.getFirst().gpus() <= 0) {
            return List.of();
        }
        var parts = new ArrayList<Stay.Part>();
        int left = component.processors();
        for (Gap gap : gaps) {
            int taken = Math.min(left, gpuEach ? Math.min(gap.gpus(), gap.processors()) : gap.processors());
            if (taken > 0) {
                int held = gap.spot().field().spec().exclusive() ? gap.spot().processors() : taken;
                parts.add(new Stay.Part(gap.index(), held, gpuEach ? taken : gpu && parts.isEmpty() ? 1 : 0));
                left -= taken;
            }
        }
        return left == 0 ? parts : List.of();
    }

    private Gap gapAt(int index, double time) {
        Spot spot = spots.get(index);
        int processors = spot.processors();
        int gpus = spot.gpuSlots();
        for (Hold hold : holds.get(index)) {
            effort++;
            if (hold.end() > time) {
                processors -= hold.processors();
                gpus -= hold.gpus();
            }
        }
        return new Gap(index, spot, processors, gpus);
    }

    private Likeness likeness(Gap gap) {
        Spot spot = gap.spot();
        return new Likeness(
                spot.cluster(),
                spot.machineClass(),
                spot.speed(),
                spot.processors(),
                spot.gpuSlots(),
                spot.field().spec().exclusive(),
                holds.get(gap.index()));
    }
}
