package symq.planner.placement;

import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import symq.model.resource.Confinement;
import symq.model.resource.Ranks;
import symq.model.resource.Resources;
import symq.model.site.Distances;
import symq.model.site.Field;
import symq.model.site.Machine;
import symq.model.site.QueueSpec;

/** Words what stands in the way of a run file: for ever, or for now. */
final class RankFaults {
    private RankFaults() {}

    /** A processor that the file names and the site lacks, or that the job may not use. */
    static Optional<String> ofNumbers(Machine machine, QueueSpec queue, Resources request, Ranks ranks) {
        Distances site = machine.distances();
        var wants = new Wants(ranks);
        var pinnedOn = new HashMap<Integer, Integer>();
        for (Wants.Pin pin : wants.pins()) {
            Integer earlier = pinnedOn.put(pin.processor(), pin.line());
            Optional<String> fault = earlier != null
                    ? Optional.of("processor %d is pinned twice, first on line %d".formatted(pin.processor(), earlier))
                    : absent(site, pin.processor())
                            .or(() -> barred(site.fieldOf(pin.processor()), queue, request, wants.needsGpu(pin.rank()))
                                    .map(why -> "processor %d is in field %s, %s"
                                            .formatted(
                                                    pin.processor(),
                                                    site.fieldOf(pin.processor())
                                                            .name(),
                                                    why)));
            if (fault.isPresent()) {
                return Optional.of(Ranks.ofLine(pin.line(), fault.get()));
            }
        }
        return ranks.lines().stream()
                .flatMap(line -> Optional.ofNullable(line.wish())
                        .map(Ranks.Wish::anchor)
                        .flatMap(anchor -> absent(site, anchor))
                        .map(fault -> Ranks.ofLine(line.number(), fault))
                        .stream())
                .findFirst();
    }

    private static Optional<String> absent(Distances site, int processor) {
        return processor < site.size()
                ? Optional.empty()
                : Optional.of("there is no processor %d; %s"
                        .formatted(
                                processor,
                                site.size() == 0
                                        ? "no host offers any yet"
                                        : "the site's are 0 to " + (site.size() - 1)));
    }

    private static Optional<String> barred(Field field, QueueSpec queue, Resources request, boolean needsGpu) {
        if (!queue.mayUse(field.name())) {
            return Optional.of(
                    "which queue %s may not use; pin another, or choose another queue".formatted(queue.name()));
        }
        String host = request.chunks().getFirst().host();
        if (host != null && !host.equals(field.host())) {
            return Optional.of("on host %s, but the job asks for host %s".formatted(field.host(), host));
        }
        Confinement confinement = request.confinement();
        if (!confinement.isAnywhere() && !confinement.admits(field)) {
            return Optional.of("but the job is kept to " + confinement.describe());
        }
        return needsGpu && field.gpus().isEmpty()
                ? Optional.of("which has no GPU, but the process needs one")
                : Optional.empty();
    }

    /** Why a file whose numbers are sound does not fit the idle machine's offers, though as plain chunks it would. */
    static String ofRoom(QueueSpec queue, Resources request, Ranks ranks, List<Offer> offers) {
        var seats = new Seats(request, new Wants(ranks), offers);
        String scope = queue.fields().isEmpty() && request.confinement().isAnywhere() ? "" : " that the job may use";
        if (!ranks.withGpu().isEmpty()
                && IntStream.range(0, seats.fields().size()).noneMatch(seats::hasGpu)) {
            String host = request.chunks().getFirst().host();
            return Ranks.ofGpuTasks("this asks for a GPU, but %s has none%s"
                    .formatted(host == null ? "the site" : "host " + host, scope));
        }
        for (Wants.Pin pin : seats.wants().pins()) {
            if (!seats.admits(pin.rank(), pin.processor())) {
                return Ranks.ofLine(
                        pin.line(),
                        "the field of processor %d has too little memory for the processes pinned to it"
                                .formatted(pin.processor()));
            }
            seats.seat(pin.rank(), pin.processor());
        }
        if (seats.spareBesideGpus() < 0) {
            int tasks = ranks.withGpu().size();
            return Ranks.ofGpuTasks("%d processes need a GPU, but the fields with one%s have room for %d"
                    .formatted(tasks, scope, tasks + seats.spareBesideGpus()));
        }
        return seats.spare() < 0
                ? "each of the %d processes takes its memory from its own field, and the fields%s have enough for %d"
                        .formatted(ranks.size(), scope, ranks.size() + seats.spare())
                : Ranks.ofGpuTasks("these processes do not fit beside the %d GPU(s) that the job may hold"
                        .formatted(ranks.gpus()));
    }

    /** The pin or the GPUs that the job waits for, if it waits for either. */
    static Optional<String> whatIsBusy(Resources request, Ranks ranks, List<Offer> offers) {
        var seats = new Seats(request, new Wants(ranks), offers);
        for (Wants.Pin pin : seats.wants().pins()) {
            if (!seats.admits(pin.rank(), pin.processor())) {
                return Optional.of(
                        "line %d pins processor %d, which is not free".formatted(pin.line(), pin.processor()));
            }
            seats.seat(pin.rank(), pin.processor());
        }
        return seats.spareBesideGpus() < 0
                ? Optional.of("the GPUs that it could use, or the processors beside them, are busy")
                : Optional.empty();
    }
}
