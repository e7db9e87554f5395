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
    private record Gap(int index, FieldProfile profile, int processors, int gpus) {}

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
            Comparator.comparingDouble((Gap gap) -> -gap.profile().speed()).thenComparingInt(gap -> -gap.processors());

    private final List<FieldProfile> profiles;
    private final List<List<Hold>> holds = new ArrayList<>();
    private final Map<String, List<Integer>> byHost = new LinkedHashMap<>();
    private final Map<String, List<Integer>> byCluster = new LinkedHashMap<>();
    private long effort;

    Occupancy(List<FieldProfile> profiles) {
        this.profiles = profiles;
        for (int index = 0; index < profiles.size(); index++) {
            holds.add(new ArrayList<>());
            byHost.computeIfAbsent(profiles.get(index).field().host(), _ -> new ArrayList<>())
                    .add(index);
            byCluster
                    .computeIfAbsent(profiles.get(index).cluster(), _ -> new ArrayList<>())
                    .add(index);
        }
    }

    List<FieldProfile> profiles() {
        return profiles;
    }

    List<FieldProfile> profilesOf(List<ComponentRun.Part> parts) {
        return parts.stream().map(part -> profiles.get(part.profile())).toList();
    }

    /** How many fields and holds it has looked at. */
    long effort() {
        return effort;
    }

    void hold(List<ComponentRun.Part> parts, double end) {
        parts.forEach(part -> holds.get(part.profile()).add(new Hold(part.processors(), part.gpus(), end)));
    }

    /** Undoes the latest {@link #hold}. */
    void release(List<ComponentRun.Part> parts) {
        parts.forEach(part -> holds.get(part.profile()).removeLast());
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
    List<List<ComponentRun.Part>> ways(Component component, List<String> classes, double time) {
        for (String wanted : classes) {
            List<List<ComponentRun.Part>> ways =
                    waysAmong(component, profile -> profile.machineClass().equals(wanted), time);
            if (!ways.isEmpty()) {
                return ways;
            }
        }
        return waysAmong(component, _ -> true, time);
    }

    private List<List<ComponentRun.Part>> waysAmong(Component component, Predicate<FieldProfile> wanted, double time) {
        var kinds = new LinkedHashMap<List<Likeness>, List<Gap>>();
        effort += profiles.size();
        for (List<Integer> group : (component.spreads() ? byCluster : byHost).values()) {
            var gaps = new ArrayList<Gap>();
            long free = 0;
            for (int index : group) {
                Gap gap = wanted.test(profiles.get(index)) ? gapAt(index, time) : null;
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
    private static List<ComponentRun.Part> take(Component component, boolean gpu, List<Gap> gaps) {
        gaps.sort(gpu ? Comparator.comparing((Gap gap) -> gap.gpus() <= 0).thenComparing(BEST_FIRST) : BEST_FIRST);
        boolean gpuEach = gpu && component.spreads();
        if (gpu && gaps.getFirst().gpus() <= 0) {
            return List.of();
        }
        var parts = new ArrayList<ComponentRun.Part>();
        int left = component.processors();
        for (Gap gap : gaps) {
            int taken = Math.min(left, gpuEach ? Math.min(gap.gpus(), gap.processors()) : gap.processors());
            if (taken > 0) {
                int held =
                        gap.profile().field().spec().exclusive() ? gap.profile().processors() : taken;
                parts.add(new ComponentRun.Part(gap.index(), held, gpuEach ? taken : gpu && parts.isEmpty() ? 1 : 0));
                left -= taken;
            }
        }
        return left == 0 ? parts : List.of();
    }

    private Gap gapAt(int index, double time) {
        FieldProfile profile = profiles.get(index);
        int processors = profile.processors();
        int gpus = profile.gpuSlots();
        for (Hold hold : holds.get(index)) {
            effort++;
            if (hold.end() > time) {
                processors -= hold.processors();
                gpus -= hold.gpus();
            }
        }
        return new Gap(index, profile, processors, gpus);
    }

    private Likeness likeness(Gap gap) {
        FieldProfile profile = gap.profile();
        return new Likeness(
                profile.cluster(),
                profile.machineClass(),
                profile.speed(),
                profile.processors(),
                profile.gpuSlots(),
                profile.field().spec().exclusive(),
                holds.get(gap.index()));
    }
}
