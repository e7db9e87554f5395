package symq.planner.placement.ranks;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import symq.model.resource.Resources;
import symq.planner.placement.free.FieldRoom;

/** The sets of fewest whole fields, or whole hosts if the job takes those, that give a run file's processes room. */
final class WholeFieldSets {
    /** @param place in the order of preference */
    private record Unit(int place, List<Integer> fields, long room, long roomBesideGpus) {}

    private final RankAssignment assignment;
    private final StepLimit steps;
    private final List<Integer> wholeFields = new ArrayList<>();
    private final List<Unit> units = new ArrayList<>();
    private final List<Unit> roomiest;
    private final List<Unit> roomiestBesideGpus;
    private final List<Unit> largest;

    /** Those in which a process is already. */
    private int used;
    /** The room that has to come from {@link #units}. */
    private long lacking;

    private long lackingBesideGpus;

    /** @param remoteness of a field; the nearest are tried first */
    WholeFieldSets(RankAssignment assignment, Resources.Sharing sharing, IntUnaryOperator remoteness, StepLimit steps) {
        this.assignment = assignment;
        this.steps = steps;
        var together = new LinkedHashMap<String, List<Integer>>();
        for (int index = 0; index < assignment.fields().size(); index++) {
            FieldRoom room = assignment.fields().get(index);
            if (room.goesWhole(sharing)) {
                String name = sharing == Resources.Sharing.EXCLHOST
                        ? room.field().host()
                        : room.field().name();
                together.computeIfAbsent(name, _ -> new ArrayList<>()).add(index);
                wholeFields.add(index);
            }
        }
        lacking = -assignment.spare();
        lackingBesideGpus = -assignment.spareBesideGpus();
        var byRemoteness = new TreeMap<Integer, List<List<Integer>>>();
        for (List<Integer> fields : together.values()) {
            if (fields.stream().anyMatch(assignment::isUsed)) {
                used++;
            } else {
                int nearest =
                        fields.stream().mapToInt(remoteness::applyAsInt).min().orElseThrow();
                byRemoteness.computeIfAbsent(nearest, _ -> new ArrayList<>()).add(fields);
            }
        }
        byRemoteness.values().forEach(equallyNear -> equallyNear.forEach(this::add));
        roomiest = units.stream()
                .sorted(Comparator.comparingLong(unit -> -unit.room()))
                .toList();
        roomiestBesideGpus = roomiest.stream()
                .sorted(Comparator.comparingLong(unit -> -unit.roomBesideGpus()))
                .toList();
        largest = cover(0, lacking, lackingBesideGpus).orElseThrow();
        steps.spend(assignment.fields().size() + 128L * wholeFields.size());
    }

    private void add(List<Integer> fields) {
        var unit = new Unit(
                units.size(),
                fields,
                fields.stream().mapToLong(assignment::left).sum(),
                fields.stream()
                        .filter(assignment::hasGpu)
                        .mapToLong(assignment::left)
                        .sum());
        units.add(unit);
        lacking += unit.room();
        lackingBesideGpus += unit.roomBesideGpus();
    }

    /** How many the job takes, with those that it is in already. */
    int count() {
        return used + largest.size();
    }

    /** A copy of the assignment with only the largest units open, which is always one of the smallest sets. */
    RankAssignment largest() {
        return keeping(largest);
    }

    /** Of one of the copies that this gives out. */
    long processorsHeld(RankAssignment narrowed) {
        return wholeFields.stream()
                .filter(field -> narrowed.left(field) > 0 || narrowed.isUsed(field))
                .mapToLong(field -> assignment.fields().get(field).field().processors())
                .sum();
    }

    /** Gives a copy of the assignment for each smallest set, those with near units first, until the steps are spent. */
    void forEachSet(Consumer<RankAssignment> action) {
        var chosen = new ArrayList<Unit>();
        long need = lacking;
        long needBesideGpus = lackingBesideGpus;
        int next = 0;
        while (!steps.isSpent() && !largest.isEmpty()) {
            int picks = largest.size() - chosen.size();
            if (cover(next, need, needBesideGpus)
                    .filter(rest -> rest.size() <= picks)
                    .isPresent()) {
                if (need > 0 || needBesideGpus > 0) {
                    Unit unit = units.get(next++);
                    chosen.add(unit);
                    need -= unit.room();
                    needBesideGpus -= unit.roomBesideGpus();
                    continue;
                }
                action.accept(keeping(chosen));
            }
            if (chosen.isEmpty()) {
                return;
            }
            Unit last = chosen.removeLast();
            need += last.room();
            needBesideGpus += last.roomBesideGpus();
            next = last.place() + 1;
        }
    }

    /** The fewest units from this place on that have the room: the largest with GPUs, and then the largest of all. */
    private Optional<List<Unit>> cover(int from, long room, long roomBesideGpus) {
        var chosen = new LinkedHashSet<Unit>();
        long need = room;
        long needBesideGpus = roomBesideGpus;
        for (int i = 0; i < units.size() && needBesideGpus > 0; i++) {
            Unit unit = roomiestBesideGpus.get(i);
            if (unit.place() >= from && chosen.add(unit)) {
                need -= unit.room();
                needBesideGpus -= unit.roomBesideGpus();
            }
        }
        for (int i = 0; i < units.size() && need > 0; i++) {
            Unit unit = roomiest.get(i);
            need -= unit.place() >= from && chosen.add(unit) ? unit.room() : 0;
        }
        steps.spend(units.size() + 32L * chosen.size() + 32);
        return need > 0 || needBesideGpus > 0 ? Optional.empty() : Optional.of(List.copyOf(chosen));
    }

    private RankAssignment keeping(List<Unit> kept) {
        var open = new BitSet();
        kept.forEach(unit -> open.set(unit.place()));
        var narrowed = new RankAssignment(assignment);
        units.stream()
                .filter(unit -> !open.get(unit.place()))
                .forEach(unit -> unit.fields().forEach(narrowed::close));
        steps.spend(assignment.processes().size() + assignment.fields().size());
        return narrowed;
    }
}
