package symq.planner.placement.ranks;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import symq.model.resource.Ranks;

/** What a run file asks for, arranged for the search. */
final class RankRequest {
    /** Processes that are interchangeable: they have one wish and one need. */
    record Group(Ranks.Wish wish, boolean gpu, List<Integer> ranks) {}

    private record Kind(Ranks.Wish wish, boolean gpu) {}

    private final Ranks ranks;
    private final int size;
    private final BitSet gpu = new BitSet();

    RankRequest(Ranks ranks) {
        this.ranks = ranks;
        size = ranks.size();
        ranks.withGpu().forEach(gpu::set);
    }

    Ranks ranks() {
        return ranks;
    }

    int size() {
        return size;
    }

    boolean needsGpu(int rank) {
        return gpu.get(rank);
    }

    int gpuTasks() {
        return ranks.withGpu().size();
    }

    /** A process that has a {@code processor} of its own, and the number of its line. */
    record Pin(int line, int rank, int processor) {}

    List<Pin> pins() {
        var pins = new ArrayList<Pin>();
        int first = 0;
        for (Ranks.Line line : ranks.lines()) {
            for (int i = 0; i < line.pins().size(); i++) {
                pins.add(new Pin(line.number(), first + i, line.pins().get(i)));
            }
            first += line.count();
        }
        return pins;
    }

    /** The processes with a wish, the tightest first. */
    List<Group> groups() {
        var members = new LinkedHashMap<Kind, List<Integer>>();
        int rank = 0;
        for (Ranks.Line line : ranks.lines()) {
            Ranks.Wish wish = line.wish();
            for (int end = rank + line.count(); rank < end; rank++) {
                if (wish != null) {
                    members.computeIfAbsent(new Kind(wish, gpu.get(rank)), _ -> new ArrayList<>())
                            .add(rank);
                }
            }
        }
        return members.entrySet().stream()
                .map(each -> new Group(each.getKey().wish(), each.getKey().gpu(), each.getValue()))
                .sorted(Comparator.comparingInt(group -> group.wish().hops()))
                .toList();
    }
}
