package symq.planner.placement;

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

/** The sets of fewest whole fields, or under {@code exclhost} hosts, that give a run file's processes room. */
final class Lots {
    /** @param place in the order of preference */
    private record Lot(int place, List<Integer> fields, long room, long roomBesideGpus) {}

    private final Seats seats;
    private final Effort effort;
    private final List<Integer> wholeFields = new ArrayList<>();
    private final List<Lot> lots = new ArrayList<>();
    private final List<Lot> roomiest;
    private final List<Lot> roomiestBesideGpus;
    private final List<Lot> largest;

    /** Those in which a process sits already. */
    private int used;
    /** The room that has to come from {@link #lots}. */
    private long lacking;

    private long lackingBesideGpus;

    /** @param remoteness of a field; the nearest are tried first */
    Lots(Seats seats, Resources.Sharing sharing, IntUnaryOperator remoteness, Effort effort) {
        this.seats = seats;
        this.effort = effort;
        var together = new LinkedHashMap<String, List<Integer>>();
        for (int index = 0; index < seats.fields().size(); index++) {
            FieldRoom room = seats.fields().get(index);
            if (room.goesWhole(sharing)) {
                String name = sharing == Resources.Sharing.EXCLHOST
                        ? room.field().host()
                        : room.field().name();
                together.computeIfAbsent(name, _ -> new ArrayList<>()).add(index);
                wholeFields.add(index);
            }
        }
        lacking = -seats.spare();
        lackingBesideGpus = -seats.spareBesideGpus();
        var byRemoteness = new TreeMap<Integer, List<List<Integer>>>();
        for (List<Integer> fields : together.values()) {
            if (fields.stream().anyMatch(seats::isUsed)) {
                used++;
            } else {
                int nearest =
                        fields.stream().mapToInt(remoteness::applyAsInt).min().orElseThrow();
                byRemoteness.computeIfAbsent(nearest, _ -> new ArrayList<>()).add(fields);
            }
        }
        byRemoteness.values().forEach(equallyNear -> equallyNear.forEach(this::add));
        roomiest = lots.stream()
                .sorted(Comparator.comparingLong(lot -> -lot.room()))
                .toList();
        roomiestBesideGpus = roomiest.stream()
                .sorted(Comparator.comparingLong(lot -> -lot.roomBesideGpus()))
                .toList();
        largest = cover(0, lacking, lackingBesideGpus).orElseThrow();
        effort.spend(seats.fields().size() + 128L * wholeFields.size());
    }

    private void add(List<Integer> fields) {
        var lot = new Lot(
                lots.size(),
                fields,
                fields.stream().mapToLong(seats::left).sum(),
                fields.stream().filter(seats::hasGpu).mapToLong(seats::left).sum());
        lots.add(lot);
        lacking += lot.room();
        lackingBesideGpus += lot.roomBesideGpus();
    }

    /** How many the job takes, with those that it sits in already. */
    int count() {
        return used + largest.size();
    }

    /** A copy of the seats with only the largest lots open, which is always one of the smallest sets. */
    Seats largest() {
        return keeping(largest);
    }

    /** Of one of the copies that this gives out. */
    long processorsHeld(Seats narrowed) {
        return wholeFields.stream()
                .filter(field -> narrowed.left(field) > 0 || narrowed.isUsed(field))
                .mapToLong(field -> seats.fields().get(field).field().processors())
                .sum();
    }

    /** Gives a copy of the seats for each smallest set, those with near lots first, until the effort is spent. */
    void forEachSet(Consumer<Seats> action) {
        var chosen = new ArrayList<Lot>();
        long need = lacking;
        long needBesideGpus = lackingBesideGpus;
        int next = 0;
        while (!effort.isSpent() && !largest.isEmpty()) {
            int picks = largest.size() - chosen.size();
            if (cover(next, need, needBesideGpus)
                    .filter(rest -> rest.size() <= picks)
                    .isPresent()) {
                if (need > 0 || needBesideGpus > 0) {
                    Lot lot = lots.get(next++);
                    chosen.add(lot);
                    need -= lot.room();
                    needBesideGpus -= lot.roomBesideGpus();
                    continue;
                }
                action.accept(keeping(chosen));
            }
            if (chosen.isEmpty()) {
                return;
            }
            Lot last = chosen.removeLast();
            need += last.room();
            needBesideGpus += last.roomBesideGpus();
            next = last.place() + 1;
        }
    }

    /** The fewest lots from this place on that have the room: the largest with GPUs, and then the largest of all. */
    private Optional<List<Lot>> cover(int from, long room, long roomBesideGpus) {
        var chosen = new LinkedHashSet<Lot>();
        long need = room;
        long needBesideGpus = roomBesideGpus;
        for (int i = 0; i < lots.size() && needBesideGpus > 0; i++) {
            Lot lot = roomiestBesideGpus.get(i);
            if (lot.place() >= from && chosen.add(lot)) {
                need -= lot.room();
                needBesideGpus -= lot.roomBesideGpus();
            }
        }
        for (int i = 0; i < lots.size() && need > 0; i++) {
            Lot lot = roomiest.get(i);
            need -= lot.place() >= from && chosen.add(lot) ? lot.room() : 0;
        }
        effort.spend(lots.size() + 32L * chosen.size() + 32);
        return need > 0 || needBesideGpus > 0 ? Optional.empty() : Optional.of(List.copyOf(chosen));
    }

    private Seats keeping(List<Lot> kept) {
        var open = new BitSet();
        kept.forEach(lot -> open.set(lot.place()));
        var narrowed = new Seats(seats);
        lots.stream()
                .filter(lot -> !open.get(lot.place()))
                .forEach(lot -> lot.fields().forEach(narrowed::close));
        effort.spend(seats.wants().size() + seats.fields().size());
        return narrowed;
    }
}
