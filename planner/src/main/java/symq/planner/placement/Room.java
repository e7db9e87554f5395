package symq.planner.placement;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Misfit;
import symq.model.resource.Ranks;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Field;
import symq.model.site.Machine;
import symq.model.state.State;
import symq.model.state.Tenant;
import symq.planner.placement.chunks.ChunkPlacer;
import symq.planner.placement.free.FieldRoom;
import symq.planner.placement.free.GpuModels;
import symq.planner.placement.free.GpuRoom;
import symq.planner.placement.free.HostOffer;
import symq.planner.placement.ranks.RankMisfits;
import symq.planner.placement.ranks.RankPlacer;

/**
 * What is free in the fields of some of the machine's hosts. Mutable: a planner takes from it as it goes. Site-wide
 * resources are in no field, and so not here.
 */
public final class Room {
    private final Map<String, List<FieldRoom>> hosts = new LinkedHashMap<>();
    private final Machine machine;
    private long freeProcessors;

    private Room(Machine machine, Predicate<String> included, Function<Field, FieldRoom> empty) {
        this.machine = machine;
        for (String host : machine.hosts()) {
            if (included.test(host)) {
                hosts.put(host, machine.fieldsOn(host).stream().map(empty).toList());
                freeProcessors += machine.processorsOn(host);
            }
        }
    }

    private Room(Machine machine) {
        this.machine = machine;
    }

    private Room(Room other) {
        machine = other.machine;
        hosts.putAll(other.hosts);
        freeProcessors = other.freeProcessors;
    }

    /** Every host and GPU, in service or not, with nothing running. */
    static Room whole(Machine machine) {
        return new Room(machine, _ -> true, FieldRoom::new);
    }

    /** The hosts that take jobs, with nothing running. */
    public static Room idle(State state) {
        return new Room(state.machine(), state::takesJobs, FieldRoom::inService);
    }

    /** The hosts that take jobs, less what current attempts hold. */
    public static Room now(State state) {
        return with(
                state,
                _ -> true,
                name -> state.busyProcessorsOn(name) < state.machine().processorsOn(name));
    }

    /** As {@link #now}, with only the tenants that stay. Only the hosts worth looking at are in it, so the rest cost nothing. */
    public static Room with(State state, Predicate<Tenant> stays, Predicate<String> worthwhile) {
        var room = new Room(state.machine(), worthwhile.and(state::takesJobs), FieldRoom::inService);
        for (String host : room.hosts.keySet()) {
            room.seat(host, state.tenantsOn(host), stays);
        }
        return room;
    }

    /** No hosts at all, until {@link #keepOnly} adds some. */
    public static Room none(Machine machine) {
        return new Room(machine);
    }

    /** Gives back all that is held on the host, but for what these tenants hold. A host that was left out is added. */
    public void keepOnly(String host, List<Tenant> tenants) {
        freeProcessors += machine.processorsOn(host) - freeProcessorsIn(fieldsOn(host));
        hosts.put(
                host, machine.fieldsOn(host).stream().map(FieldRoom::inService).toList());
        seat(host, tenants, _ -> true);
    }

    private void seat(String host, List<Tenant> tenants, Predicate<Tenant> stays) {
        for (Tenant tenant : tenants) {
            if (stays.test(tenant)) {
                take(tenant);
            }
        }
        // Fields that were redrawn under jobs may have less than those hold.
        for (FieldRoom field : fieldsOn(host)) {
            if (field.isOverdrawn()) {
                fieldsOn(host).forEach(other -> other.cover(field));
            }
        }
    }

    /** One that has lent out its processors has no field to itself, and is in none where it holds nothing else. */
    private void take(Tenant tenant) {
        if (tenant.standing() == Tenant.Standing.LENDS) {
            take(
                    Resources.DEFAULT,
                    tenant.slices().stream()
                            .filter(slice -> !slice.amounts().none())
                            .toList());
        } else {
            take(tenant.job().spec().resources(), tenant.slices());
        }
    }

    /** Whether the request could have just these slices, which it was given under the same site file. */
    public boolean hasFree(Resources request, List<Slice> slices) {
        var pooled = new HashMap<String, Amounts>();
        for (Slice slice : slices) {
            List<FieldRoom> fields = fieldsOn(slice.host());
            Amounts inField = pooled.merge(slice.field(), slice.pooled(), Amounts::plus);
            if ((request.sharing() == Resources.Sharing.EXCLHOST
                            && !fields.stream().allMatch(FieldRoom::isEmpty))
                    || fields.stream()
                            .noneMatch(room -> room.field().name().equals(slice.field())
                                    && room.isOpenTo(request.sharing())
                                    && room.hasFree(slice)
                                    && inField.fitsIn(room.freePooled()))) {
                return false;
            }
        }
        return true;
    }

    /** A view for looking only: this room as it would be if these slices were held too. */
    public Room less(List<Slice> slices) {
        if (slices.isEmpty()) {
            return this;
        }
        var view = new Room(this);
        slices.stream()
                .map(Slice::host)
                .distinct()
                .forEach(host -> view.hosts.computeIfPresent(
                        host,
                        (_, fields) -> fields.stream().map(FieldRoom::copy).toList()));
        view.take(Resources.DEFAULT, slices);
        return view;
    }

    public Room copy() {
        var copy = new Room(this);
        copy.hosts.replaceAll(
                (_, fields) -> fields.stream().map(FieldRoom::copy).toList());
        return copy;
    }

    public long freeProcessors() {
        return freeProcessors;
    }

    public int freeProcessorsOf(Field field) {
        return roomOf(field).map(FieldRoom::freeProcessors).orElse(0);
    }

    public int freeGpuSlotsOf(Field field) {
        return roomOf(field)
                .map(room -> room.gpus().stream().mapToInt(GpuRoom::freeSlots).sum())
                .orElse(0);
    }

    private Optional<FieldRoom> roomOf(Field field) {
        return fieldsOn(field.host()).stream()
                .filter(room -> room.field().name().equals(field.name()))
                .findFirst();
    }

    public boolean isFull() {
        return freeProcessors == 0;
    }

    /** Whether {@link #place} would succeed. Cheaper, as it does not look for the best place. */
    public boolean fits(Resources request, Predicate<Field> allowed) {
        return fits(request, allowed, _ -> true);
    }

    /** @param among narrows the search, without making the GPUs in other fields count as not there */
    public boolean fits(Resources request, Predicate<Field> allowed, Predicate<Field> among) {
        List<HostOffer> offers = offers(request, allowed, among);
        Ranks ranks = RankPlacer.ranksOf(request);
        return ranks == null ? ChunkPlacer.fits(request, offers) : RankPlacer.fits(request, ranks, offers);
    }

    /** The pinned processor or the GPUs that a run file waits for; empty if it is neither. */
    public Optional<Misfit.Busy> busy(Resources request, Predicate<Field> allowed) {
        return Optional.ofNullable(RankPlacer.ranksOf(request))
                .flatMap(ranks -> RankMisfits.whatIsBusy(request, ranks, offers(request, allowed)));
    }

    /** The best slices for the request in the allowed fields. Takes nothing. */
    public Optional<List<Slice>> place(Resources request, Predicate<Field> allowed) {
        return place(request, allowed, _ -> true);
    }

    /** @param among as for {@link #fits(Resources, Predicate, Predicate)} */
    public Optional<List<Slice>> place(Resources request, Predicate<Field> allowed, Predicate<Field> among) {
        List<HostOffer> offers = offers(request, allowed, among);
        Ranks ranks = RankPlacer.ranksOf(request);
        return ranks == null
                ? ChunkPlacer.place(request, offers, this::fieldsOn)
                : RankPlacer.place(request, ranks, offers, machine, this::fieldsOn);
    }

    /** Marks as held the slices that a request was given, now or under an earlier site file. */
    public void take(Resources request, List<Slice> slices) {
        for (Slice slice : slices) {
            List<FieldRoom> fields = fieldsOn(slice.host());
            if (!fields.isEmpty()) {
                freeProcessors -= freeProcessorsIn(fields);
                hold(slice, fields);
                if (request.sharing() == Resources.Sharing.EXCLHOST) {
                    fields.forEach(FieldRoom::close);
                }
                freeProcessors += freeProcessorsIn(fields);
            }
        }
    }

    /** Keeps for a waiting request every field that it could use on the {@code idle} machine. */
    public void keepFor(Resources request, Predicate<Field> allowed, Room idle) {
        Ranks ranks = request.ranks();
        if (ranks != null
                && ranks.lines().stream().noneMatch(line -> line.pins().isEmpty())) {
            // There is only one place for it.
            idle.place(request, allowed).ifPresent(slices -> take(request, slices));
            return;
        }
        for (HostOffer offer : idle.offers(request, allowed)) {
            if (ChunkPlacer.isOfUse(request, offer)) {
                for (FieldRoom room : fieldsOn(offer.host())) {
                    if (request.sharing() == Resources.Sharing.EXCLHOST
                            || (allowed.test(room.field()) && request.mayUse(room.field()))) {
                        freeProcessors -= room.freeProcessors();
                        room.close();
                    }
                }
            }
        }
    }

    /**
     * As much of what is free as waiting jobs of this request could ever hold at once. Other jobs that keep off it cannot be
     * in their way, however long they run. Takes nothing.
     *
     * @param alone whether there is one such job, and not any number
     */
    public List<Slice> mostNeededBy(Resources request, Predicate<Field> allowed, boolean alone, Room idle) {
        var slices = new ArrayList<Slice>();
        boolean wholeHosts = request.sharing() == Resources.Sharing.EXCLHOST;
        for (HostOffer offer : idle.offers(request, allowed, field -> hosts.containsKey(field.host()))) {
            if (ChunkPlacer.isOfUse(request, offer)) {
                PeakDemand most = PeakDemand.of(request, alone, offer);
                for (FieldRoom room : fieldsOn(offer.host())) {
                    if (wholeHosts || (allowed.test(room.field()) && request.mayUse(room.field()))) {
                        // A run file's pins may be on any of the processors.
                        slices.add(most.from(room, room.goesWhole(request.sharing()) || request.ranks() != null));
                    }
                }
            }
        }
        return slices;
    }

    List<HostOffer> offers(Resources request, Predicate<Field> allowed) {
        return offers(request, allowed, _ -> true);
    }

    private List<HostOffer> offers(Resources request, Predicate<Field> allowed, Predicate<Field> among) {
        Set<Chunk> onInstances = GpuModels.chunksForInstances(machine, request, allowed);
        List<HostOffer> offers = new ArrayList<>();
        hosts.forEach((host, fields) -> {
            List<FieldRoom> open = new ArrayList<>();
            boolean empty = true;
            boolean hasGpus = false;
            for (FieldRoom room : fields) {
                empty &= room.isEmpty();
                hasGpus |= !room.field().gpus().isEmpty();
                if (room.isOpenTo(request.sharing())
                        && request.mayUse(room.field())
                        && allowed.test(room.field())
                        && among.test(room.field())) {
                    open.add(room);
                }
            }
            if (!open.isEmpty() && (empty || request.sharing() != Resources.Sharing.EXCLHOST)) {
                offers.add(HostOffer.of(host, hasGpus, onInstances, open));
            }
        });
        return offers;
    }

    private List<FieldRoom> fieldsOn(String host) {
        return hosts.getOrDefault(host, List.of());
    }

    private static long freeProcessorsIn(List<FieldRoom> fields) {
        long sum = 0;
        for (FieldRoom room : fields) {
            sum += room.freeProcessors();
        }
        return sum;
    }

    /** If fields were redrawn under the slice, what it has of the pools follows its processors. */
    private static void hold(Slice slice, List<FieldRoom> fields) {
        if (fields.size() == 1) {
            fields.getFirst().hold(slice, slice.pooled());
            return;
        }
        List<FieldRoom> under = fieldsUnder(slice, fields);
        long[] weights = under.stream()
                .mapToLong(room -> slice.processors().stream()
                        .filter(room.field()::hasProcessor)
                        .count())
                .toArray();
        long total = Math.max(1, Arrays.stream(weights).sum());
        Amounts left = slice.pooled();
        for (int i = under.size() - 1; i >= 0; i--) {
            Amounts part = i == 0 ? left : slice.pooled().share(weights[i], total);
            under.get(i).hold(slice, part);
            left = left.minus(part);
        }
    }

    private static List<FieldRoom> fieldsUnder(Slice slice, List<FieldRoom> fields) {
        List<FieldRoom> overlapped =
                fields.stream().filter(room -> room.overlaps(slice)).toList();
        return !overlapped.isEmpty()
                ? overlapped
                : List.of(fields.stream()
                        .filter(room -> room.field().name().equals(slice.field()))
                        .findFirst()
                        .orElse(fields.getFirst()));
    }
}
