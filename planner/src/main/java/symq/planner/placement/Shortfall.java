package symq.planner.placement;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import symq.model.Limits;
import symq.model.resource.Chunk;
import symq.model.resource.Confinement;
import symq.model.resource.Resources;
import symq.model.site.Field;
import symq.model.site.Hardware;
import symq.model.site.QueueSpec;
import symq.model.state.State;
import symq.model.text.Names;
import symq.model.text.Sizes;
import symq.model.text.Spelling;

/**
 * Words the limit that a request exceeds, once the search has found no place for it.
 *
 * @param offers the queue's fields on the idle machine
 */
record Shortfall(State state, QueueSpec queue, Resources request, List<Offer> offers) {
    private static final int NAMES_SHOWN = 8;

    String explain() {
        if (state.machine().fields().stream().allMatch(field -> field.processors() == 0)) {
            return "no host offers processors yet; run `symq start` on a host that is to run jobs";
        }
        Confinement confinement = request.confinement();
        if (!confinement.isAnywhere()
                && state.machine().fields().stream()
                        .noneMatch(field -> queue.mayUse(field.name()) && confinement.admits(field))) {
            return "the job is kept to %s, but %s"
                    .formatted(
                            confinement.describe(),
                            queue.fields().isEmpty()
                                    ? "the site has no such field"
                                    : "queue " + queue.name() + " may use no such field");
        }
        String limit = request.chunks().stream()
                .distinct()
                .flatMap(chunk -> ofChunk(chunk).stream())
                .findFirst()
                .or(this::ofTotals)
                .or(this::ofArrangement)
                .orElseGet(() ->
                        "the job's %s (%s) do not fit together on the hosts%s, as a chunk cannot span hosts; ask for fewer or smaller chunks"
                                .formatted(count(request.chunkCount(), "chunk"), totals(), scope()));
        return limit + absentHosts();
    }

    private Optional<String> ofChunk(Chunk chunk) {
        String host = chunk.host();
        List<Offer> hosts = offers.stream()
                .filter(offer -> host == null || offer.host().equals(host))
                .toList();
        if (hosts.isEmpty()) {
            return Optional.of(
                    host == null
                            ? "queue " + queue.name() + " has no field with processors" + within()
                            : noSuchHost(host));
        }
        String model = chunk.gpuModel();
        if (chunk.gpus() > 0 && model != null && most(offers, offer -> gpus(offer, model)) == 0) {
            return Optional.of(noSuchModel(model));
        }
        String but = " on one host, but "
                + (host == null ? "the most that a host has" + scope() + " is " : host + " has" + scope() + " ");
        long processors = most(hosts, Offer::processors);
        long memory = most(hosts, Offer::memoryBytes);
        long gpus = most(hosts, offer -> gpus(offer, gpu -> offer.suits(chunk, gpu)));
        String besides = most(hosts, offer -> gpus(offer, model)) > gpus
                ? ", beside MIG instances, which are given only to a chunk whose gpu_model names them"
                : "";
        return exceeds(chunk.processors(), processors, count(chunk.processors(), "processor") + but + processors)
                .or(() -> exceeds(chunk.memoryBytes(), memory, memory(chunk.memoryBytes()) + but + roughly(memory)))
                .or(() -> exceeds(
                        chunk.gpus(),
                        gpus,
                        count(chunk.gpus(), model == null ? "GPU" : model + " GPU") + but + gpus + besides))
                .or(() -> hosts.stream()
                                .anyMatch(offer -> !new HostDraft(offer, request.arrangement(), 0)
                                        .take(chunk)
                                        .isEmpty())
                        ? Optional.empty()
                        : Optional.of("the job asks for %s on one host, but no host%s has all of that"
                                .formatted(amounts(chunk.processors(), chunk.memoryBytes(), chunk.gpus()), scope())));
    }

    private Optional<String> ofTotals() {
        String but = " in all, but the total" + (scope().isEmpty() ? " on all hosts" : scope()) + " is ";
        long processors = sum(Offer::processors);
        long memory = sum(Offer::memoryBytes);
        long slots = sum(offer -> offer.fields().stream()
                .mapToLong(room -> room.field().totalGpuSlots())
                .sum());
        long chunks = request.chunkCount();
        return exceeds(request.processors(), processors, count(request.processors(), "processor") + but + processors)
                .or(() -> exceeds(request.memoryBytes(), memory, memory(request.memoryBytes()) + but + roughly(memory)))
                .or(() -> exceeds(request.gpus(), slots, count(request.gpus(), "GPU") + but + slots))
                .or(() -> exceeds(
                        chunks, Limits.CHUNKS_PER_JOB, chunks + " chunks, but the limit is " + Limits.CHUNKS_PER_JOB));
    }

    private Optional<String> ofArrangement() {
        long chunks = request.chunkCount();
        return switch (request.arrangement()) {
            case FREE -> Optional.empty();
            case PACK ->
                Optional.of(
                        "the job asks for %s on one host (place=pack), but no host%s has all of that; the most are %s and %s"
                                .formatted(
                                        totals(),
                                        scope(),
                                        count(most(offers, Offer::processors), "processor"),
                                        roughly(most(offers, Offer::memoryBytes))));
            case SCATTER -> {
                long fit = offers.stream()
                        .filter(offer -> HostChoice.isOfUse(request, offer))
                        .count();
                yield exceeds(
                        chunks,
                        fit,
                        "%s (place=scatter), but only %d%s could take one of its chunks"
                                .formatted(count(chunks, "host"), fit, scope()));
            }
            case VSCATTER -> {
                long fields = sum(offer -> offer.fields().size());
                yield exceeds(
                        chunks,
                        fields,
                        "%s (place=vscatter), but the number of fields%s is %d"
                                .formatted(count(chunks, "field"), scope(), fields));
            }
        };
    }

    private String noSuchHost(String host) {
        Set<String> known = state.machine().hosts();
        Confinement confinement = request.confinement();
        if (!confinement.isAnywhere()
                && known.contains(host)
                && state.machine().fieldsOn(host).stream().noneMatch(confinement::admits)) {
            return "the job asks for host %s, but is kept to %s".formatted(host, confinement.describe());
        }
        if (state.machine().processorsOn(host) > 0) {
            return "the job asks for host %s, but queue %s may use none of its fields".formatted(host, queue.name());
        }
        if (known.contains(host) || state.host(host).isPresent()) {
            return "the job asks for host %s, which offers no processors".formatted(host);
        }
        return "the job asks for host %s, which is not known; ".formatted(host)
                + Spelling.nearest(host, known)
                        .map(near -> "did you mean " + near + "?")
                        .orElseGet(() -> "the hosts are " + Names.some(known, NAMES_SHOWN));
    }

    private String noSuchModel(String model) {
        Set<String> models = offers.stream()
                .flatMap(offer -> offer.fields().stream())
                .flatMap(room -> room.field().gpus().stream())
                .map(gpu -> requireNonNullElse(gpu.model(), "unnamed"))
                .collect(Collectors.toCollection(TreeSet::new));
        return "the job asks for GPU model %s, but %s"
                .formatted(
                        model,
                        models.isEmpty()
                                ? "there are no GPUs" + scope()
                                : "the models" + scope() + " are " + Names.some(models, NAMES_SHOWN));
    }

    /** A declared host that has never joined counts only for what the site file says of it. */
    private String absentHosts() {
        List<String> absent = state.machine().fields().stream()
                .filter(field -> queue.mayUse(field.name())
                        && request.mayUse(field)
                        && state.host(field.host()).isEmpty())
                .filter(field -> field.processors() == 0 || request.gpus() > 0)
                .map(Field::host)
                .distinct()
                .toList();
        return absent.isEmpty()
                ? ""
                : " (the hardware of " + Names.some(absent, NAMES_SHOWN)
                        + " is unknown until `symq start` is run there)";
    }

    private String scope() {
        return (queue.fields().isEmpty() ? "" : " for queue " + queue.name()) + within();
    }

    private String within() {
        Confinement confinement = request.confinement();
        return confinement.isAnywhere() ? "" : " in " + confinement.describe();
    }

    private String totals() {
        return amounts(request.processors(), request.memoryBytes(), request.gpus());
    }

    private long sum(ToLongFunction<Offer> amount) {
        return offers.stream().mapToLong(amount).reduce(0, Offer::plus);
    }

    private static long most(List<Offer> hosts, ToLongFunction<Offer> amount) {
        return hosts.stream().mapToLong(amount).max().orElse(0);
    }

    private static long gpus(Offer offer, @Nullable String model) {
        return gpus(offer, gpu -> GpuModels.matches(model, gpu.model()));
    }

    private static long gpus(Offer offer, Predicate<Hardware.Gpu> counts) {
        return offer.fields().stream()
                .flatMap(room -> room.field().gpus().stream())
                .filter(counts)
                .count();
    }

    private static Optional<String> exceeds(long asked, long limit, String words) {
        return asked > limit ? Optional.of("the job asks for " + words) : Optional.empty();
    }

    private static String amounts(long processors, long memoryBytes, long gpus) {
        return count(processors, "processor")
                + (memoryBytes > 0 ? ", " + memory(memoryBytes) : "")
                + (gpus > 0 ? ", " + count(gpus, "GPU") : "");
    }

    private static String memory(long bytes) {
        return Sizes.format(bytes) + " of memory";
    }

    /** Rounded down, so that asking for the amount shown works. */
    private static String roughly(long bytes) {
        return bytes >= Field.UNKNOWN_MEMORY
                ? "an unknown amount of memory"
                : Sizes.format(bytes >= 1L << 30 ? bytes & -(1L << 20) : bytes);
    }

    private static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
