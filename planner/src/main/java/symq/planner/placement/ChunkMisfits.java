package symq.planner.placement;

import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.model.Limits;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Confinement;
import symq.model.resource.Features;
import symq.model.resource.GpuNeeds;
import symq.model.resource.Misfit;
import symq.model.resource.Misfit.Quantity;
import symq.model.resource.Misfit.Sample;
import symq.model.resource.Misfit.Scope;
import symq.model.resource.Misfit.TooManyChunks;
import symq.model.resource.Misfit.UnusableHost;
import symq.model.resource.Resources;
import symq.model.site.Field;
import symq.model.site.Hardware;
import symq.model.site.QueueSpec;
import symq.model.state.State;
import symq.model.text.Spelling;
import symq.planner.placement.chunks.ChunkPlacer;
import symq.planner.placement.free.GpuModels;
import symq.planner.placement.free.HostOffer;

/** Finds the limit that a request exceeds, once the search has found no place for it. */
record ChunkMisfits(State state, QueueSpec queue, Resources request) {
    Optional<Misfit> ofSiteWide() {
        Amounts asked = request.siteWide();
        if (asked.none()) {
            return Optional.empty();
        }
        Amounts total = state.site().catalog().siteWide();
        return asked.beyond(total).stream()
                .findFirst()
                .map(name -> new Misfit.OverSiteTotal(quantity(name, asked), total.get(name)));
    }

    /** @param offers the queue's fields on the idle machine */
    Misfit find(List<HostOffer> offers) {
        if (state.machine().fields().stream().allMatch(field -> field.processors() == 0)) {
            return new Misfit.NoProcessors();
        }
        return ofConfinement()
                .or(() -> request.chunks().stream()
                        .distinct()
                        .flatMap(chunk -> ofChunk(chunk, offers).stream())
                        .findFirst())
                .or(() -> ofTotals(offers))
                .or(() -> ofArrangement(offers))
                .orElseGet(
                        () -> new Misfit.ChunksDoNotPack(request.chunkCount(), quantities(inFields(request)), scope()));
    }

    Scope scope() {
        return scope(request.confinement());
    }

    /** A declared host that has never joined counts only for what the site file says of it. */
    private Scope scope(Confinement confinement) {
        List<String> unheard = queuesFields()
                .filter(field ->
                        request.mayUse(field) && state.host(field.host()).isEmpty())
                .filter(field -> field.processors() == 0 || request.gpus() > 0)
                .map(Field::host)
                .distinct()
                .toList();
        return new Scope(queue.name(), !queue.fields().isEmpty(), confinement, Sample.of(unheard));
    }

    private Optional<Misfit> ofConfinement() {
        Confinement confinement = request.confinement();
        if (confinement.isAnywhere() || queuesFields().anyMatch(confinement::admits)) {
            return Optional.empty();
        }
        List<String> hosts = confinement.hosts();
        if (!hosts.isEmpty() && hosts.stream().noneMatch(this::isKnown)) {
            return Optional.of(unknownHost(hosts.getFirst()));
        }
        return noFeatures(confinement.features(), confinement.withFeatures(Features.any()))
                .or(() -> Optional.of(new Misfit.NoField(scope())));
    }

    /** Present if there are such fields, but none with the features. */
    private Optional<Misfit> noFeatures(Features needed, Confinement among) {
        List<Field> fields = queuesFields().filter(among::admits).toList();
        if (fields.isEmpty() || fields.stream().anyMatch(field -> needed.metBy(field.features()))) {
            return Optional.empty();
        }
        Set<String> known = fields.stream()
                .flatMap(field -> field.features().stream())
                .collect(Collectors.toCollection(TreeSet::new));
        return Optional.of(new Misfit.NoFeatures(needed, Sample.of(known), scope(among)));
    }

    private Optional<Misfit> ofChunk(Chunk chunk, List<HostOffer> offers) {
        String host = chunk.host();
        Confinement confinement = request.confinement();

        Optional<Misfit> noFeatures = noFeatures(
                chunk.needs().features(),
                host != null && state.machine().fieldsOn(host).stream().anyMatch(confinement::admits)
                        ? confinement.withHosts(List.of(host))
                        : confinement);
        if (noFeatures.isPresent()) {
            return noFeatures;
        }
        List<HostOffer> suitable = having(chunk, offers);
        List<HostOffer> hosts = suitable.stream()
                .filter(offer -> host == null || offer.host().equals(host))
                .toList();
        if (hosts.isEmpty()) {
            return Optional.of(host == null ? new Misfit.EmptyFields(scope()) : noSuchHost(host));
        }
        Optional<Misfit> noGpu = chunk.gpus() == 0 ? Optional.empty() : ofGpuNeeds(chunk.gpuNeeds(), offers);
        if (noGpu.isPresent()) {
            return noGpu;
        }
        Predicate<Hardware.Gpu> ofModel = gpu -> GpuModels.suits(chunk.gpuNeeds(), gpu);
        Amounts most = most(
                hosts,
                offer -> gpus(offer).filter(gpu -> offer.suits(chunk, gpu)).count());
        if (!chunk.amounts().fitsIn(most)) {
            String name = chunk.amounts().beyond(most).getFirst();
            boolean besideInstances = name.equals(Amounts.GPUS)
                    && most(hosts, offer -> gpus(offer).filter(ofModel).count()).gpus() > most.gpus();
            return Optional.of(new Misfit.ChunkTooLarge(
                    quantity(name, chunk.amounts()), most.get(name), chunk.needs(), besideInstances, scope()));
        }
        return hosts.stream().anyMatch(offer -> ChunkPlacer.fitsAlone(chunk, offer))
                ? Optional.empty()
                : Optional.of(new Misfit.NoHostForChunk(quantities(chunk.amounts()), scope()));
    }

    private Optional<Misfit> ofGpuNeeds(GpuNeeds needs, List<HostOffer> offers) {
        List<Hardware.Gpu> all = offers.stream().flatMap(ChunkMisfits::gpus).toList();
        List<Hardware.Gpu> ofModel =
                all.stream().filter(gpu -> GpuModels.isOfModel(needs, gpu)).toList();
        if (ofModel.isEmpty() && !needs.models().isEmpty()) {
            Set<String> models = all.stream()
                    .map(gpu -> requireNonNullElse(gpu.model(), "unnamed"))
                    .collect(Collectors.toCollection(TreeSet::new));
            return Optional.of(new Misfit.NoGpuModel(needs.modelText(), Sample.of(models), scope()));
        }
        if (ofModel.isEmpty() || ofModel.stream().anyMatch(gpu -> GpuModels.suits(needs, gpu))) {
            return Optional.empty();
        }
        long most = ofModel.stream()
                .filter(gpu -> !(needs.isShare() && gpu.migInstance()))
                .mapToLong(gpu -> needs.shareBytes() > needs.memoryBytes() ? gpu.shareableBytes() : gpu.memoryBytes())
                .max()
                .orElse(0);
        return Optional.of(new Misfit.NoGpuMemory(needs, most, scope()));
    }

    /** Of the whole job, and then of the chunks that ask for the same features. */
    private Optional<Misfit> ofTotals(List<HostOffer> offers) {
        Map<Features, List<Chunk>> alike = request.chunks().stream()
                .collect(Collectors.groupingBy(
                        chunk -> chunk.needs().features(), LinkedHashMap::new, Collectors.toList()));
        Features common =
                alike.size() == 1 ? request.chunks().getFirst().needs().features() : Features.any();
        return ofTotal(request, common, offers)
                .or(() -> alike.entrySet().stream()
                        .flatMap(each -> ofTotal(
                                request.withChunks(each.getValue()),
                                each.getKey(),
                                having(each.getValue().getFirst(), offers))
                                .stream())
                        .findFirst())
                .or(() -> tooManyChunks(Limits.CHUNKS_PER_JOB, TooManyChunks.Bound.PER_JOB));
    }

    private Optional<Misfit> ofTotal(Resources part, Features features, List<HostOffer> offers) {
        Amounts asked = part.ofCapacity();
        Amounts total = offers.stream()
                .flatMap(offer -> offer.fields().stream())
                .map(room -> room.field().capacity())
                .reduce(Amounts.NONE, Amounts::plus);
        return asked.beyond(total).stream()
                .findFirst()
                .map(name -> new Misfit.TotalTooLarge(quantity(name, asked), total.get(name), features, scope()));
    }

    private Optional<Misfit> ofArrangement(List<HostOffer> offers) {
        return switch (request.arrangement()) {
            case FREE -> Optional.empty();
            case PACK -> {
                Amounts most = most(offers, _ -> 0);
                List<Quantity> shown = Stream.concat(
                                Stream.of(Amounts.PROCESSORS, Amounts.MEMORY),
                                request.pooled().declared().keySet().stream())
                        .map(name -> quantity(name, most))
                        .toList();
                yield Optional.of(new Misfit.NoHostForJob(quantities(inFields(request)), shown, scope()));
            }
            case SCATTER ->
                tooManyChunks(
                        offers.stream()
                                .filter(offer -> ChunkPlacer.isOfUse(request, offer))
                                .count(),
                        TooManyChunks.Bound.HOSTS);
            case VSCATTER ->
                tooManyChunks(
                        offers.stream()
                                .mapToLong(offer -> offer.fields().size())
                                .sum(),
                        TooManyChunks.Bound.FIELDS);
        };
    }

    private Optional<Misfit> tooManyChunks(long most, TooManyChunks.Bound bound) {
        return request.chunkCount() > most
                ? Optional.of(new TooManyChunks(request.chunkCount(), most, bound, scope()))
                : Optional.empty();
    }

    private Misfit noSuchHost(String host) {
        List<Field> fields = state.machine().fieldsOn(host);
        if (!fields.isEmpty() && fields.stream().noneMatch(request.confinement()::admits)) {
            return new UnusableHost(host, UnusableHost.Why.CONFINEMENT, scope());
        }
        if (state.machine().processorsOn(host) > 0) {
            return new UnusableHost(host, UnusableHost.Why.QUEUE, scope());
        }
        return isKnown(host) ? new UnusableHost(host, UnusableHost.Why.NO_PROCESSORS, scope()) : unknownHost(host);
    }

    private boolean isKnown(String host) {
        return state.machine().hosts().contains(host) || state.host(host).isPresent();
    }

    private Misfit unknownHost(String host) {
        Set<String> known = state.machine().hosts();
        return new Misfit.UnknownHost(host, Spelling.nearest(host, known).orElse(null), Sample.of(known), scope());
    }

    private Stream<Field> queuesFields() {
        return state.machine().fields().stream().filter(field -> queue.mayUse(field.name()));
    }

    private List<Quantity> quantities(Amounts amounts) {
        return amounts.byName().keySet().stream()
                .map(name -> quantity(name, amounts))
                .toList();
    }

    private Quantity quantity(String name, Amounts amounts) {
        return state.site().catalog().quantity(name, amounts.get(name));
    }

    private static Amounts inFields(Resources request) {
        return request.withSiteWide(Amounts.NONE).total();
    }

    /** The offers, cut down to the fields with the chunk's features. */
    private static List<HostOffer> having(Chunk chunk, List<HostOffer> offers) {
        return offers.stream()
                .map(offer -> offer.only(room -> chunk.mayUse(room.field())))
                .filter(offer -> !offer.fields().isEmpty())
                .toList();
    }

    /** The most of each resource that any one host has. */
    private static Amounts most(List<HostOffer> hosts, ToLongFunction<HostOffer> gpus) {
        return hosts.stream()
                .map(offer -> offer.pooled().plus(Amounts.of(offer.processors(), 0, gpus.applyAsLong(offer))))
                .reduce(Amounts.NONE, Amounts::max);
    }

    private static Stream<Hardware.Gpu> gpus(HostOffer offer) {
        return offer.fields().stream().flatMap(room -> room.field().gpus().stream());
    }
}
