package symq.planner.placement.ranks;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Misfit;
import symq.model.resource.Misfit.PinBarred;
import symq.model.resource.Misfit.Scope;
import symq.model.resource.Ranks;
import symq.model.resource.Resources;
import symq.model.site.Distances;
import symq.model.site.Field;
import symq.model.site.Machine;
import symq.model.site.QueueSpec;
import symq.planner.placement.free.FieldRoom;
import symq.planner.placement.free.HostOffer;

/** Finds what stands in the way of a run file: for ever, or for now. */
public final class RankMisfits {
    private RankMisfits() {}

    /** A processor that the file names and the site lacks, or that the job may not use. */
    public static Optional<Misfit> ofNumbers(
            Machine machine, QueueSpec queue, Resources request, Ranks ranks, Scope scope) {
        Distances site = machine.distances();
        var processes = new RankRequest(ranks);
        var pinnedOn = new HashMap<Integer, Integer>();
        for (RankRequest.Pin pin : processes.pins()) {
            Integer earlier = pinnedOn.put(pin.processor(), pin.line());
            if (earlier != null) {
                return Optional.of(new Misfit.PinnedTwice(pin.line(), pin.processor(), earlier));
            }
            if (pin.processor() >= site.size()) {
                return Optional.of(new Misfit.NoSuchProcessor(pin.line(), pin.processor(), site.size()));
            }
            Field field = site.fieldOf(pin.processor());
            PinBarred.Bar why = bar(field, queue, request, processes.needsGpu(pin.rank()));
            if (why != null) {
                Chunk.Needs needs = request.chunks().getFirst().needs();
                return Optional.of(
                        new PinBarred(pin.line(), pin.processor(), field.name(), field.host(), why, needs, scope));
            }
        }
        for (Ranks.Line line : ranks.lines()) {
            Integer anchor = line.wish() == null ? null : line.wish().anchor();
            if (anchor != null && anchor >= site.size()) {
                return Optional.of(new Misfit.NoSuchProcessor(line.number(), anchor, site.size()));
            }
        }
        return Optional.empty();
    }

    private static PinBarred.@Nullable Bar bar(Field field, QueueSpec queue, Resources request, boolean needsGpu) {
        Chunk each = request.chunks().getFirst();
        if (!queue.mayUse(field.name())) {
            return PinBarred.Bar.QUEUE;
        }
        if (each.host() != null && !field.host().equals(each.host())) {
            return PinBarred.Bar.HOST;
        }
        if (!request.confinement().admits(field)) {
            return PinBarred.Bar.CONFINEMENT;
        }
        if (!each.mayUse(field)) {
            return PinBarred.Bar.FEATURES;
        }
        return needsGpu && field.gpus().isEmpty() ? PinBarred.Bar.NO_GPU : null;
    }

    /** Why a file whose numbers are sound does not fit the idle machine's offers, though as plain chunks it would. */
    public static Misfit ofRoom(Resources request, Ranks ranks, List<HostOffer> offers, Scope scope) {
        var assignment = new RankAssignment(request, new RankRequest(ranks), offers);
        Chunk each = request.chunks().getFirst();
        if (!ranks.withGpu().isEmpty()
                && IntStream.range(0, assignment.fields().size()).noneMatch(assignment::hasGpu)) {
            return new Misfit.NoGpu(each.needs(), scope);
        }
        for (RankRequest.Pin pin : assignment.processes().pins()) {
            if (!assignment.admits(pin.rank(), pin.processor())) {
                FieldRoom room = assignment.fields().get(assignment.fieldOf(pin.processor()));
                return new Misfit.PinnedFieldLacks(pin.line(), pin.processor(), scarcest(each, List.of(room)));
            }
            assignment.assign(pin.rank(), pin.processor());
        }
        if (assignment.spareBesideGpus() < 0) {
            int tasks = ranks.withGpu().size();
            return new Misfit.TooManyGpuTasks(tasks, tasks + assignment.spareBesideGpus(), scope);
        }
        return assignment.spare() < 0
                ? new Misfit.FieldsLack(
                        scarcest(each, assignment.fields()), ranks.size(), ranks.size() + assignment.spare(), scope)
                : new Misfit.TooFewGpusAllowed(ranks.gpus());
    }

    /** The pooled resource that alone would let the fewest processes into these fields. */
    private static String scarcest(Chunk each, List<FieldRoom> fields) {
        return each.amounts().pooled().byName().entrySet().stream()
                .min(Comparator.comparingLong(asked -> fields.stream()
                        .mapToLong(room -> Math.min(
                                room.freeProcessors(), room.freePooled().get(asked.getKey()) / asked.getValue()))
                        .sum()))
                .map(Map.Entry::getKey)
                .orElse(Amounts.PROCESSORS);
    }

    /** The pin or the GPUs that the job waits for, if it waits for either. */
    public static Optional<Misfit.Busy> whatIsBusy(Resources request, Ranks ranks, List<HostOffer> offers) {
        var assignment = new RankAssignment(request, new RankRequest(ranks), offers);
        for (RankRequest.Pin pin : assignment.processes().pins()) {
            if (!assignment.admits(pin.rank(), pin.processor())) {
                return Optional.of(new Misfit.PinBusy(pin.line(), pin.processor()));
            }
            assignment.assign(pin.rank(), pin.processor());
        }
        return assignment.spareBesideGpus() < 0 ? Optional.of(new Misfit.GpusBusy()) : Optional.empty();
    }
}
