package symq.app.sim;

import static symq.app.sim.Referee.require;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.model.agenda.Reservation;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.resource.Amounts;
import symq.model.resource.Confinement;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Field;
import symq.model.state.State;
import symq.model.state.Tenant;

/**
 * Checks what one entry gives to the attempts that it starts. A handler would make up for some of these mistakes, by having
 * the job wait, so {@link Processes} alone would not show them.
 */
record Starts(World world, State state) {
    private static final int STARTS_OF_A_RUSH = 16;

    void check(List<Job> started) {
        for (Job job : started) {
            checkRequest(job);
            checkLicences(job);
            require(
                    job.retried() <= world.wishes.behind(job.id()).spec().retries(),
                    "%s was retried too often",
                    job.id());
            world.reachedIf(job.retried() > 0, Feature.RETRY);
            checkQueue(job);
            job.attempt().slices().forEach(slice -> checkField(job, slice));
            job.attempt().parts().forEach(part -> checkHost(job, part.host()));
            state.agenda().reservations().forEach(reservation -> checkReservation(job, reservation));
            world.reachedIf(world.node(job.attempt().manager()).hasRested, Feature.START_BY_A_WOKEN_MANAGER);
        }
        world.reachedIf(
                started.size() >= STARTS_OF_A_RUSH && started.stream().anyMatch(this::isAnothersToStart), Feature.RUSH);
    }

    private boolean isAnothersToStart(Job job) {
        String host = job.attempt().primary().host();
        return !host.equals(job.attempt().manager()) && world.node(host).isActiveManager();
    }

    private void checkRequest(Job job) {
        Resources asked = world.wishes.behind(job.id()).spec().resources();
        List<Slice> slices = job.attempt().slices();
        require(
                slices.stream().mapToInt(slice -> slice.processors().size()).sum() >= asked.processors()
                        && slices.stream().mapToLong(Slice::memoryBytes).sum() >= asked.memoryBytes()
                        && Slice.slotsIn(slices) >= asked.gpus()
                        && scratchIn(slices) >= asked.total().get(Sites.SCRATCH),
                "%s got less than it asked for",
                job.id());
    }

    private void checkLicences(Job job) {
        if (licencesOf(job) > 0) {
            long held =
                    state.jobsUnderWay().stream().mapToLong(this::licencesOf).sum();
            long all = state.site().catalog().siteWide().get(Sites.LICENCE);
            require(held <= all, "%s was given a licence twice", job.id());
            world.reachedIf(held == all && held > licencesOf(job), Feature.LICENCES_FULL);
        }
    }

    private long licencesOf(Job job) {
        return world.wishes.behind(job.id()).spec().resources().siteWide().get(Sites.LICENCE);
    }

    private void checkQueue(Job job) {
        List<String> asked = world.wishes.behind(job.id()).spec().demand().queues();
        require(asked.isEmpty() || asked.contains(job.queue()), "%s runs in a queue that it did not name", job.id());
        world.reachedIf(job.demand().queues().indexOf(job.queue()) > 0, Feature.SECOND_QUEUE);
        if (job.queue().equals(Sites.CAPPED)) {
            long running = state.jobsUnderWay().stream()
                    .filter(other -> other.queue().equals(Sites.CAPPED)
                            && !other.attempt().stranded())
                    .count();
            require(running <= Sites.CAP, "%s started beyond its queue's cap", job.id());
            world.reachedIf(running == Sites.CAP, Feature.CAP_REACHED);
        }
    }

    private static long scratchIn(List<Slice> slices) {
        return slices.stream()
                .mapToLong(slice -> slice.pooled().get(Sites.SCRATCH))
                .sum();
    }

    private void checkField(Job job, Slice slice) {
        Field field = state.machine().fieldsOf(List.of(slice)).getFirst();
        require(
                (takesHostsWhole(job) || state.queue(job.queue()).orElseThrow().mayUse(field.name()))
                        && slice.processors().stream().allMatch(field::hasProcessor)
                        && slice.gpus().stream()
                                .allMatch(gpu -> field.hasGpu(gpu.device())
                                        && field.offersGpu(gpu.device())
                                        && (gpu.isShare()
                                                || gpu.slot() < field.spec().gpuSlots())),
                "%s was given what its queue or field does not have: %s",
                job.id(),
                slice);
        Confinement where = world.wishes.behind(job.id()).spec().resources().confinement();
        require(
                !where.excludedHosts().contains(slice.host())
                        && (where.features().isAny() || field.features().contains(Sites.FAST)),
                "%s runs where it asked not to",
                job.id());
        world.reachedIf(
                !slice.gpus().isEmpty() && !field.devices().allMatch(field::offersGpu),
                Feature.START_BESIDE_A_WITHHELD_GPU);
        world.reachedIf(!where.features().isAny(), Feature.FEATURE);
        world.reachedIf(!where.excludedHosts().isEmpty(), Feature.EXCLUDED_HOST);
        if (slice.whole()) {
            world.reached(Feature.WHOLE_FIELD);
            require(
                    slicesOfOthers(job, slice.host()).stream()
                            .flatMap(other -> other.processors().stream())
                            .noneMatch(field::hasProcessor),
                    "%s does not have field %s to itself",
                    job.id(),
                    field.name());
        }
        checkReservedPool(job, field, Amounts.MEMORY);
        checkReservedPool(job, field, Sites.SCRATCH);
        world.reachedIf(field.firstProcessor() > 0, Feature.SECOND_FIELD);
    }

    private void checkHost(Job job, String host) {
        List<Tenant> tenants = state.tenantsOn(host);
        List<Job> working = tenants.stream()
                .map(Tenant::job)
                .filter(each -> !each.attempt().lendsProcessors())
                .toList();
        List<Slice> own = on(host, job.attempt().slices());
        List<Slice> others = slicesOfOthers(job, host);
        require(!share(own, others, Slice::processors), "promise 2: %s was given a processor twice", job.id());
        require(!shareAGpu(own, others), "promise 2: %s was given a GPU slot twice", job.id());
        require(
                Stream.concat(all(own, Slice::gpus).stream(), all(others, Slice::gpus).stream())
                        .collect(Collectors.toMap(Slice.GpuSlot::device, Slice.GpuSlot::shareBytes, Long::sum))
                        .values()
                        .stream()
                        .allMatch(bytes -> bytes <= Sites.GPU_MEMORY),
                "%s was given GPU memory twice",
                job.id());
        require(
                tenants.stream()
                                .mapToLong(tenant -> tenant.amounts().memoryBytes())
                                .sum()
                        <= Sites.MEMORY,
                "%s was given memory twice",
                job.id());
        require(scratchIn(own) + scratchIn(others) <= Sites.SCRATCH_PER_HOST, "%s was given scratch twice", job.id());
        world.reachedIf(
                scratchIn(own) > 0
                        && scratchIn(others) == Sites.SCRATCH_PER_HOST - scratchIn(own)
                        && scratchIn(others) > 0,
                Feature.SCRATCH_FULL);
        require(
                working.size() == 1 || working.stream().noneMatch(Starts::takesHostsWhole),
                "%s shares a host that a job has taken whole",
                job.id());
    }

    private void checkReservation(Job job, Reservation reservation) {
        Attempt attempt = job.attempt();
        if (job.queue().equals(reservation.id())) {
            require(reservation.covers(attempt.started()), "%s started outside its reservation's time", job.id());
            require(
                    attempt.slices().stream().allMatch(slice -> holds(reservation, slice)),
                    "%s started outside its reservation's place",
                    job.id());
            world.reached(Feature.RESERVED_JOB);
            return;
        }
        Duration walltime = job.spec().resources().walltime();
        Instant end = state.agenda()
                .behind(job.queue())
                .map(Reservation::end)
                .filter(_ -> walltime == null)
                .orElse(walltime == null ? Instant.MAX : attempt.started().plus(walltime));
        if (!reservation.overlaps(attempt.started(), end)) {
            return;
        }
        for (Attempt.Part part : attempt.parts()) {
            List<Slice> own = on(part.host(), attempt.slices());
            List<Slice> reserved = on(part.host(), reservation.slices());
            require(
                    !reservation.hosts().contains(part.host())
                            && !share(own, reserved, Slice::processors)
                            && !shareAGpu(own, reserved),
                    "%s may run into %s",
                    job.id(),
                    reservation.title());
        }
        world.reached(reservation.forMaintenance() ? Feature.MAINTENANCE : Feature.START_BESIDE_RESERVATION);
    }

    /** What a job takes of a pool in which no reservation of its own has a share must leave the others theirs. */
    private void checkReservedPool(Job job, Field field, String resource) {
        // A slice from before the fields were redrawn is left out, unless it lies within this one.
        ToLongFunction<List<Slice>> share = slices -> Slice.pooledIn(slices.stream()
                        .filter(slice -> slice.field().equals(field.name())
                                && slice.processors().stream().allMatch(field::hasProcessor)))
                .get(resource);
        var byQueue = new HashMap<String, Long>();
        state.agenda().reservations().stream()
                .filter(reservation -> reservation.covers(job.attempt().started()))
                .forEach(reservation -> byQueue.put(reservation.id(), share.applyAsLong(reservation.slices())));
        boolean hasOwnShare = state.agenda()
                .behind(job.queue())
                .filter(home ->
                        Slice.pooledIn(on(field.host(), home.slices()).stream()).get(resource) > 0)
                .isPresent();
        if (hasOwnShare || share.applyAsLong(job.attempt().slices()) == 0) {
            return;
        }
        state.tenantsOn(field.host()).stream()
                .collect(Collectors.toMap(
                        tenant -> tenant.job().queue(), tenant -> share.applyAsLong(tenant.slices()), Long::sum))
                .forEach((queue, used) -> byQueue.merge(queue, used, Math::max));
        require(
                byQueue.values().stream().mapToLong(Long::longValue).sum()
                        <= field.pooled().get(resource),
                "%s was given reserved %s",
                job.id(),
                resource);
    }

    /** A field that either takes whole has more processors than were named for the reservation. */
    private static boolean holds(Reservation reservation, Slice slice) {
        List<Slice> there = on(slice.host(), reservation.slices());
        return there.stream().anyMatch(Slice::whole)
                || all(there, Slice::processors).containsAll(slice.processors());
    }

    private static boolean takesHostsWhole(Job job) {
        return job.spec().resources().sharing() == Resources.Sharing.EXCLHOST;
    }

    private List<Slice> slicesOfOthers(Job job, String host) {
        return state.tenantsOn(host).stream()
                .filter(tenant -> !tenant.job().id().equals(job.id()))
                .flatMap(tenant -> tenant.slices().stream())
                .toList();
    }

    private static List<Slice> on(String host, List<Slice> slices) {
        return slices.stream().filter(slice -> slice.host().equals(host)).toList();
    }

    private static boolean shareAGpu(List<Slice> some, List<Slice> others) {
        return all(some, Slice::gpus).stream()
                .anyMatch(one -> all(others, Slice::gpus).stream().anyMatch(one::excludes));
    }

    private static <T> boolean share(List<Slice> some, List<Slice> others, Function<Slice, List<T>> parts) {
        return !Collections.disjoint(all(some, parts), all(others, parts));
    }

    private static <T> List<T> all(List<Slice> slices, Function<Slice, List<T>> parts) {
        return slices.stream().map(parts).flatMap(List::stream).toList();
    }
}
