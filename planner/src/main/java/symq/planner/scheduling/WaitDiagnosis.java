package symq.planner.scheduling;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import symq.model.job.Job;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Confinement;
import symq.model.resource.Features;
import symq.model.resource.GpuNeeds;
import symq.model.resource.Resources;
import symq.model.site.Field;
import symq.model.site.Hardware;
import symq.model.site.Host;
import symq.model.state.State;
import symq.planner.placement.Feasibility;
import symq.planner.placement.Footprint;
import symq.planner.placement.Room;
import symq.planner.placement.free.GpuModels;
import symq.planner.rules.WaitReason;
import symq.planner.rules.WaitReason.Absence;
import symq.planner.rules.WaitReason.GpuAbsence;

/** Finds what in the fields stands in the way of a job, whatever the rules say of it. */
record WaitDiagnosis(State state) {
    /** What a later site file has taken from a job that was admitted. */
    Optional<WaitReason> whyNever(String queue, Resources request) {
        return state.queue(queue)
                .flatMap(spec -> Feasibility.misfit(state, spec, request))
                .<WaitReason>map(WaitReason.SiteChanged::new)
                .or(() -> state.agenda()
                        .behind(queue)
                        .filter(home -> !Footprint.holds(state.machine(), home, request))
                        .map(WaitReason.ReservationTooSmall::new));
    }

    /** For a job that would not fit even if nothing else ran. */
    WaitReason whyImpossible(Candidate candidate) {
        Resources request = candidate.request();
        Optional<WaitReason> never = whyNever(candidate.job().queue(), request);
        if (never.isPresent()) {
            return never.get();
        }
        List<Absence> away = state.machine().hosts().stream()
                .filter(host -> state.machine().fieldsOn(host).stream()
                        .anyMatch(candidate.allowed().and(request::mayUse)))
                .flatMap(host -> absence(host).map(kind -> new Absence(host, kind)).stream())
                .toList();
        List<GpuAbsence> gpus = absentGpus(candidate);
        return away.isEmpty() && gpus.isEmpty()
                ? new WaitReason.OpenFieldsTooSmall()
                : new WaitReason.HostsAway(away, gpus);
    }

    /** Those that would suit the job, on hosts that take jobs. */
    private List<GpuAbsence> absentGpus(Candidate candidate) {
        Resources request = candidate.request();
        if (request.gpus() == 0) {
            return List.of();
        }
        List<Chunk> chunks = request.chunks().stream()
                .filter(chunk -> chunk.gpus() > 0 || request.ranks() != null)
                .toList();
        return state.machine().fields().stream()
                .filter(field ->
                        state.takesJobs(field.host()) && candidate.allowed().test(field) && request.mayUse(field))
                .flatMap(field -> field.devices()
                        .filter(device -> !field.offersGpu(device)
                                && chunks.stream().anyMatch(chunk -> wouldSuit(chunk, field, field.gpu(device))))
                        .mapToObj(device -> new GpuAbsence(field, device)))
                .toList();
    }

    private static boolean wouldSuit(Chunk chunk, Field field, Hardware.Gpu gpu) {
        return (chunk.host() == null || chunk.host().equals(field.host()))
                && chunk.mayUse(field)
                && GpuModels.suits(chunk.gpuNeeds(), gpu);
    }

    /** Enough processors are free, so this finds the need without which the job would fit. */
    WaitReason lackOf(Candidate candidate, Room room) {
        Resources request = candidate.request();
        if (!candidate.withheld().isEmpty() && candidate.fitsIn(room, candidate.allowed())) {
            return state.agenda()
                    .behind(candidate.job().queue())
                    .<WaitReason>map(WaitReason.ReservationBusy::new)
                    .orElseGet(WaitReason.FreeIsReserved::new);
        }
        Room open = room.less(candidate.withheld());
        Predicate<Resources> fits = eased -> open.fits(eased, candidate.allowed());
        if (candidate.placer() != null && fits.test(request)) {
            return new WaitReason.NoClusterFree();
        }
        List<String> avoided = failedOn(candidate.job());
        if (!avoided.isEmpty() && fits.test(request)) {
            return new WaitReason.AvoidsHosts(avoided);
        }
        return open.busy(request, candidate.allowed())
                .<WaitReason>map(WaitReason.RunFileBusy::new)
                .or(() -> lackOfAmount(candidate, fits))
                .or(() -> lackOfFields(request, fits))
                .orElseGet(() -> candidate.fitsIn(open, _ -> true)
                        ? new WaitReason.OpenFieldsBusy()
                        : new WaitReason.Fragmented(request.gpus() > 0, request.memoryBytes() > 0));
    }

    private List<String> failedOn(Job job) {
        Optional<Job> array = job.id().isTask() ? state.job(job.id().array()) : Optional.empty();
        return Stream.concat(Stream.of(job), array.stream())
                .flatMap(each -> each.failedOn().stream())
                .distinct()
                .sorted()
                .toList();
    }

    private Optional<WaitReason> lackOfAmount(Candidate candidate, Predicate<Resources> fits) {
        Resources request = candidate.request();
        if (request.gpus() > 0
                && fits.test(changed(
                        request,
                        chunk -> without(chunk, Amounts.GPUS)
                                .withNeeds(chunk.needs().withGpu(GpuNeeds.ANY))))) {
            List<GpuNeeds> each = request.gpuNeeds();
            return Optional.of(new WaitReason.GpusBusy(
                    request.gpus(), each.size() == 1 ? each.getFirst() : GpuNeeds.ANY, absentGpus(candidate)));
        }
        Amounts pooled = request.total().minus(request.siteWide()).pooled();
        return pooled.byName().keySet().stream()
                .filter(name -> fits.test(changed(request, chunk -> without(chunk, name))))
                .findFirst()
                .map(name -> name.equals(Amounts.MEMORY)
                        ? new WaitReason.MemoryBusy()
                        : new WaitReason.FieldResourceBusy(
                                state.site().catalog().quantity(name, pooled.get(name))));
    }

    private static Optional<WaitReason> lackOfFields(Resources request, Predicate<Resources> fits) {
        Confinement kept = request.confinement();
        Features features =
                request.chunks().stream().map(chunk -> chunk.needs().features()).reduce(kept.features(), Features::and);
        if (!features.isAny()
                && fits.test(changed(
                                request, chunk -> chunk.withNeeds(chunk.needs().withFeatures(Features.any())))
                        .confinedTo(kept.withFeatures(Features.any())))) {
            return Optional.of(new WaitReason.FeaturesBusy(features));
        }
        Confinement anyHost = kept.withHosts(List.of()).withExcludedHosts(List.of());
        if (!anyHost.equals(kept) && fits.test(request.confinedTo(anyHost))) {
            return Optional.of(new WaitReason.HostsBusy(kept.hosts(), kept.excludedHosts()));
        }
        return !kept.isAnywhere() && fits.test(request.confinedTo(Confinement.ANYWHERE))
                ? Optional.of(new WaitReason.ConfinementBusy(kept))
                : Optional.empty();
    }

    private static Resources changed(Resources request, UnaryOperator<Chunk> change) {
        return request.withChunks(request.chunks().stream().map(change).toList());
    }

    private static Chunk without(Chunk chunk, String resource) {
        return chunk.withAmounts(chunk.amounts().with(resource, 0));
    }

    private Optional<Absence.Kind> absence(String name) {
        Host host = state.host(name).orElse(null);
        if (host == null) {
            return Optional.of(Absence.Kind.NEVER_STARTED);
        }
        if (!host.takesJobs()) {
            return Optional.of(
                    switch (host.contact()) {
                        case UP -> Absence.Kind.OFFLINE;
                        case STOPPED -> Absence.Kind.STOPPED;
                        default -> Absence.Kind.DOWN;
                    });
        }
        return Optional.empty();
    }
}
