package symq.planner.preemption;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import symq.model.JobId;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;
import symq.model.state.Tenant;
import symq.planner.placement.Room;

/** Some hosts, with some victims gone. Victims can be taken away and put back cheaply; placement is tried only when asked. */
final class WhatIf {
    /** In units of {@link Prospect#effort}, for each host. */
    private static final int EFFORT_OF_PLACING = 4;

    /** @param freedBy what each victim would give back of it */
    record Pool(long lacking, Map<Victim, Long> freedBy) {}

    private final Prospect prospect;
    private final Seats seats;
    private final Need need;
    private final List<Pool> pools;
    private final long[] lacking;
    private final Map<String, Amounts> free = new LinkedHashMap<>();
    private final Map<JobId, Victim> gone = new LinkedHashMap<>();
    private final Set<String> changed = new LinkedHashSet<>();
    private final Room room;
    private long seatsFree;

    WhatIf(Prospect prospect, Seats seats, Need need, List<Pool> pools, Collection<Prospect.Vacancy> hosts) {
        this.prospect = prospect;
        this.seats = seats;
        this.need = need;
        this.pools = pools;
        lacking = pools.stream().mapToLong(Pool::lacking).toArray();
        room = Room.none(prospect.machine());
        for (Prospect.Vacancy vacancy : hosts) {
            free.put(vacancy.host, vacancy.free);
            changed.add(vacancy.host);
            seatsFree += seats.in(vacancy.free);
        }
    }

    List<Victim> gone() {
        return List.copyOf(gone.values());
    }

    void remove(Victim victim) {
        if (gone.put(victim.job().id(), victim) == null) {
            move(victim, 1);
        }
    }

    void putBack(Victim victim) {
        if (gone.remove(victim.job().id()) != null) {
            move(victim, -1);
        }
    }

    /** How far the victim goes towards all that the job lacks as things stand. */
    ToDoubleFunction<Victim> usefulness() {
        Amounts asked = seats.each().times(seats.needed());
        Amounts wanting = asked.less(free.values().stream()
                .filter(amounts -> seats.needed() == 1 ? free.size() == 1 : seats.in(amounts) > 0)
                .reduce(Amounts.NONE, Amounts::plus));
        long[] ofPools = lacking.clone();
        return victim -> {
            double covered = 0;
            for (Tenant tenant : victim.tenants()) {
                covered += free.containsKey(tenant.host()) ? Seats.coverage(victim.freesOn(tenant.host()), wanting) : 0;
            }
            for (int i = 0; i < ofPools.length; i++) {
                covered += Seats.part(pools.get(i).freedBy().getOrDefault(victim, 0L), ofPools[i]);
            }
            return covered;
        };
    }

    /** False if counting shows that the job cannot start. */
    boolean mayFit() {
        for (long more : lacking) {
            if (more > 0) {
                return false;
            }
        }
        return seatsFree >= seats.needed();
    }

    boolean fits() {
        return mayFit() && need.fits(roomToPlaceIn());
    }

    Optional<List<Slice>> place() {
        return mayFit() ? need.place(roomToPlaceIn()) : Optional.empty();
    }

    /** Whether the job could still have these, which are all that it has on their hosts. Far cheaper than to place it. */
    boolean leavesFree(List<Slice> slices) {
        return mayFit() && need.hasFree(slices, room());
    }

    private void move(Victim victim, int sign) {
        prospect.spend(1);
        for (Tenant tenant : victim.tenants()) {
            String host = tenant.host();
            Amounts before = free.get(host);
            if (before != null) {
                Amounts after = sign > 0 ? before.plus(victim.freesOn(host)) : before.minus(victim.freesOn(host));
                free.put(host, after);
                seatsFree += seats.in(after) - seats.in(before);
                changed.add(host);
            }
        }
        for (int i = 0; i < lacking.length; i++) {
            lacking[i] -= sign * pools.get(i).freedBy().getOrDefault(victim, 0L);
        }
    }

    private Room room() {
        prospect.refill(room, changed, gone);
        changed.clear();
        return room;
    }

    private Room roomToPlaceIn() {
        prospect.spend((long) EFFORT_OF_PLACING * free.size());
        return room();
    }
}
