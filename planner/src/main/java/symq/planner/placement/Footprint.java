package symq.planner.placement;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import symq.model.agenda.Reservation;
import symq.model.job.Job;
import symq.model.resource.Amounts;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Field;
import symq.model.site.Machine;
import symq.model.state.State;

/** What reservations keep from a job, as slices that a {@link Room} can take. */
public final class Footprint {
    /** A field's memory and declared resources. */
    private record Pool(String host, String field) {
        static Pool of(Slice slice) {
            return new Pool(slice.host(), slice.field());
        }
    }

    record Claim(Reservation reservation, Amounts amounts) {}

    private Footprint() {}

    /**
     * What these reservations keep from everyone else. What is pooled is not numbered, so those that follow one
     * another need it only once.
     *
     * @param running the jobs that the room counts already, whose share of the pools must not be taken twice
     */
    public static List<Slice> of(Machine machine, List<Reservation> reservations, Collection<Job> running) {
        var slices = new ArrayList<Slice>();
        Map<Pool, List<Claim>> claims = new LinkedHashMap<>();
        Map<String, List<Job>> byQueue = running.stream().collect(Collectors.groupingBy(Job::queue));
        for (Reservation reservation : reservations) {
            reservation.hosts().forEach(host -> machine.fieldsOn(host).forEach(field -> slices.add(whole(field))));
            reservation.slices().forEach(slice -> slices.add(withPooled(slice, Amounts.NONE)));
            Map<Pool, Amounts> used = pooledOf(heldBy(byQueue.getOrDefault(reservation.id(), List.of()).stream()));
            pooledOf(reservation.slices().stream())
                    .forEach((pool, amounts) -> claims.computeIfAbsent(pool, _ -> new ArrayList<>())
                            .add(new Claim(reservation, amounts.less(used.getOrDefault(pool, Amounts.NONE)))));
        }
        claims.forEach((pool, all) -> slices.add(new Slice(
                0,
                pool.host(),
                pool.field(),
                List.of(),
                Reservation.peak(all, Claim::reservation, Claim::amounts),
                List.of(),
                false)));
        return List.copyOf(slices);
    }

    /** The fields of the hosts on which the reservation has nothing. */
    public static Set<String> elsewhere(Machine machine, Reservation reservation) {
        Set<String> hosts = reservation.slices().stream().map(Slice::host).collect(Collectors.toSet());
        return machine.fields().stream()
                .filter(field -> !hosts.contains(field.host()))
                .map(Field::name)
                .collect(Collectors.toSet());
    }

    /**
     * What a reservation's jobs must keep off: all that is not its own on its hosts, and what the others hold. In a pool of
     * which it has a share, that share is its limit, so the others' shares are not taken away as well.
     *
     * @param running as for {@link #of}
     */
    public static List<Slice> keptFrom(
            Reservation home, Machine machine, List<Reservation> others, Collection<Job> running) {
        Map<Pool, Amounts> own = pooledOf(home.slices().stream());
        Stream<Slice> ofOthers = of(machine, others, running).stream().map(slice -> {
            Amounts alsoOwn = slice.pooled().named(own.getOrDefault(Pool.of(slice), Amounts.NONE));
            return withPooled(slice, slice.pooled().less(alsoOwn));
        });
        return Stream.concat(ofOthers, around(machine, home, running).stream()).toList();
    }

    /** All that is not the reservation's on its own hosts. */
    private static List<Slice> around(Machine machine, Reservation reservation, Collection<Job> running) {
        Map<Pool, Amounts> usedByOthers =
                pooledOf(heldBy(running.stream().filter(job -> !job.queue().equals(reservation.id()))));
        var slices = new ArrayList<Slice>();
        reservation.slices().stream()
                .collect(Collectors.groupingBy(Slice::host, LinkedHashMap::new, Collectors.toList()))
                .forEach((host, onHost) -> {
                    for (Field field : machine.fieldsOn(host)) {
                        List<Slice> own = onHost.stream()
                                .filter(slice -> liesIn(slice, field))
                                .toList();
                        rest(field, own, usedByOthers.getOrDefault(new Pool(host, field.name()), Amounts.NONE))
                                .ifPresent(slices::add);
                    }
                });
        return List.copyOf(slices);
    }

    /** Whether a running job could stay where it is beside these reservations, and all others on its hosts could too. */
    public static boolean leavesInPlace(State state, Job job, List<Reservation> reservations) {
        List<Slice> own = requireNonNull(job.attempt()).slices();
        Set<String> hosts = Slice.hostsOf(own);
        if (reservations.stream()
                .allMatch(each -> Collections.disjoint(hosts, each.hosts())
                        && Collections.disjoint(hosts, Slice.hostsOf(each.slices())))) {
            return true;
        }
        Room room = Room.whole(state.machine());
        hosts.stream()
                .flatMap(host -> state.tenantsOn(host).stream())
                .filter(tenant -> !tenant.job().id().equals(job.id()))
                .forEach(tenant -> room.take(
                        Resources.DEFAULT,
                        tenant.slices().stream().map(Slice::withoutProcessors).toList()));
        room.take(Resources.DEFAULT, of(state.machine(), reservations, state.jobsUnderWay()));
        return room.hasFree(job.spec().resources(), own);
    }

    /** Whether the request fits the reservation when that is empty and its hosts are up. */
    public static boolean holds(Machine machine, Reservation reservation, Resources request) {
        Room room = Room.whole(machine);
        room.take(Resources.DEFAULT, around(machine, reservation, List.of()));
        Set<String> barred = elsewhere(machine, reservation);
        return room.fits(request.withSiteWide(Amounts.NONE), field -> !barred.contains(field.name()));
    }

    private static Optional<Slice> rest(Field field, List<Slice> own, Amounts usedByOthers) {
        if (own.isEmpty()) {
            return Optional.of(whole(field));
        }
        Set<Integer> ownProcessors =
                own.stream().flatMap(slice -> slice.processors().stream()).collect(Collectors.toSet());
        Set<Slice.GpuSlot> ownSlots =
                own.stream().flatMap(slice -> slice.gpus().stream()).collect(Collectors.toSet());
        List<Integer> processors = processorsOf(field)
                .filter(each -> !ownProcessors.contains(each))
                .toList();
        List<Slice.GpuSlot> slots =
                slotsOf(field).filter(each -> !ownSlots.contains(each)).toList();
        if (own.stream().anyMatch(Slice::whole) || (processors.isEmpty() && slots.isEmpty())) {
            return Optional.empty();
        }
        // Its jobs share with everyone else a pool of which it has reserved nothing.
        Amounts reserved = Slice.pooledIn(own.stream());
        Amounts pooled = field.pooled().less(reserved).less(usedByOthers).named(reserved);
        return Optional.of(new Slice(0, field.host(), field.name(), processors, pooled, slots, false));
    }

    static boolean liesIn(Slice slice, Field field) {
        return slice.processors().isEmpty()
                ? slice.field().equals(field.name())
                : slice.processors().stream().anyMatch(field::hasProcessor);
    }

    private static Stream<Slice> heldBy(Stream<Job> running) {
        return running.flatMap(job -> requireNonNull(job.attempt()).slices().stream());
    }

    private static Map<Pool, Amounts> pooledOf(Stream<Slice> slices) {
        return slices.filter(slice -> !slice.pooled().none())
                .collect(Collectors.toMap(Pool::of, Slice::pooled, Amounts::plus, LinkedHashMap::new));
    }

    private static Slice withPooled(Slice slice, Amounts pooled) {
        return new Slice(0, slice.host(), slice.field(), slice.processors(), pooled, slice.gpus(), slice.whole());
    }

    private static Slice whole(Field field) {
        return new Slice(0, field.host(), field.name(), processorsOf(field).toList(), Amounts.NONE, List.of(), true);
    }

    private static Stream<Integer> processorsOf(Field field) {
        return IntStream.range(field.firstProcessor(), field.firstProcessor() + field.processors())
                .boxed();
    }

    static Stream<Slice.GpuSlot> slotsOf(Field field) {
        return field.devices()
                .boxed()
                .flatMap(device ->
                        IntStream.range(0, field.spec().gpuSlots()).mapToObj(slot -> new Slice.GpuSlot(device, slot)));
    }
}
