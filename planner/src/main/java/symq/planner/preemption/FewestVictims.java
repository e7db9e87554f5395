package symq.planner.preemption;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import symq.model.resource.Slice;

/** Cuts down a set of victims with which a job fits. */
final class FewestVictims {
    /** All subsets of a dozen victims, and the small ones of more. */
    private static final int MOST_SETS = 4096;

    /** Of the sets that pass the count, and so have placement tried. */
    private static final int MOST_PLACEMENTS = 256;

    /** With more, a placement for each would take too long, and it is enough that each is in the way of one. */
    private static final int MOST_TO_PLACE_WITHOUT = 128;

    private final WhatIf whatIf;
    private final List<Victim> byLoss;
    private List<Victim> best;
    private double leastLoss;
    private int sets;
    private int placements;

    private FewestVictims(WhatIf whatIf, Collection<Victim> among, List<Victim> known) {
        this.whatIf = whatIf;
        byLoss = among.stream().sorted(Victim.LEAST_LOSS_FIRST).toList();
        best = known;
    }

    /**
     * Puts back each victim that the job can do without, the least useful and then the costliest first.
     *
     * @param whatIf with nobody gone; those that are returned are gone afterwards
     */
    static List<Victim> needed(WhatIf whatIf, Collection<Victim> enough) {
        record Rated(Victim victim, double use) {}
        ToDoubleFunction<Victim> usefulness = whatIf.usefulness();
        List<Victim> order = enough.stream()
                .map(victim -> new Rated(victim, usefulness.applyAsDouble(victim)))
                .sorted(Comparator.comparingDouble(Rated::use)
                        .thenComparing(Rated::victim, Victim.LEAST_LOSS_FIRST.reversed()))
                .map(Rated::victim)
                .toList();
        // Mostly the count is the whole truth, and then one placement proves the result.
        putBackWhile(whatIf, order, _ -> whatIf.mayFit());
        if (whatIf.fits()) {
            return whatIf.gone();
        }
        if (order.size() <= MOST_TO_PLACE_WITHOUT) {
            putBackWhile(whatIf, order, _ -> whatIf.fits());
            return whatIf.gone();
        }
        order.forEach(whatIf::remove);
        Map<String, List<Slice>> place =
                whatIf.place().orElse(List.of()).stream().collect(Collectors.groupingBy(Slice::host));
        putBackWhile(
                whatIf,
                order,
                victim -> victim.tenants().stream()
                        .allMatch(tenant -> whatIf.leavesFree(place.getOrDefault(tenant.host(), List.of()))));
        return whatIf.gone();
    }

    /** @param enough asked once the victim is back */
    private static void putBackWhile(WhatIf whatIf, List<Victim> order, Predicate<Victim> enough) {
        order.forEach(whatIf::remove);
        for (Victim victim : order) {
            whatIf.putBack(victim);
            if (!enough.test(victim)) {
                whatIf.remove(victim);
            }
        }
    }

    /**
     * Looks for a smaller set than the one that is known, or one as small that loses less.
     *
     * @param whatIf with nobody gone, before and after
     */
    static List<Victim> best(WhatIf whatIf, Collection<Victim> among, List<Victim> known) {
        var search = new FewestVictims(whatIf, among, known);
        for (int size = 1; size <= search.best.size(); size++) {
            search.leastLoss = size < known.size()
                    ? Double.POSITIVE_INFINITY
                    : known.stream().mapToDouble(Victim::loss).sum();
            search.choose(size, 0, 0);
        }
        return search.best;
    }

    private void choose(int more, int from, double loss) {
        if (more == 0) {
            if (whatIf.mayFit() && placements++ < MOST_PLACEMENTS && whatIf.fits()) {
                best = whatIf.gone();
                leastLoss = loss;
            }
            return;
        }
        for (int i = from; i + more <= byLoss.size() && sets < MOST_SETS && placements < MOST_PLACEMENTS; i++) {
            Victim victim = byLoss.get(i);
            if (loss + more * victim.loss() >= leastLoss) {
                return;
            }
            sets += more == 1 ? 1 : 0;
            whatIf.remove(victim);
            choose(more - 1, i + 1, loss + victim.loss());
            whatIf.putBack(victim);
        }
    }
}
