package symq.cli.wording;

import java.util.List;
import java.util.stream.Collectors;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Features;
import symq.model.resource.GpuNeeds;
import symq.model.resource.Misfit;
import symq.model.resource.Misfit.Quantity;
import symq.model.resource.Misfit.Sample;
import symq.model.resource.Misfit.Scope;
import symq.model.site.Field;
import symq.model.text.Names;
import symq.model.text.Sizes;

/** Words why a request has no place. */
public final class MisfitWords {
    private static final String ASKS = "the job asks for ";

    private MisfitWords() {}

    /** A clause that stands alone, and so says which part of a run file it is about. */
    public static String of(Misfit misfit) {
        return switch (misfit) {
            case Misfit.OfLine fault -> "line " + fault.line() + ": " + problem(misfit);
            case Misfit.OfGpuTasks _ -> "GPU tasks: " + problem(misfit);
            default -> problem(misfit);
        };
    }

    /** As {@link #of}, for a caller that shows the run file's line itself. */
    public static String problem(Misfit misfit) {
        return switch (misfit) {
            case Misfit.NoProcessors _ ->
                "no host offers processors yet; run `symq start` on a host that is to run jobs";
            case Misfit.NoField(Scope scope) ->
                "the job is kept to %s, but %s"
                        .formatted(
                                scope.confinement().describe(),
                                scope.queueHasFields()
                                        ? "queue " + scope.queue() + " may use no such field"
                                        : "the site has no such field");
            case Misfit.EmptyFields(Scope scope) ->
                "queue " + scope.queue() + " has no field with processors" + confined(scope) + unheard(scope);
            case Misfit.NoFeatures(Features needed, Sample known, Scope scope) ->
                ASKS
                        + "a field with %s, but there is none%s; %s"
                                .formatted(
                                        Names.brief(needed.text()),
                                        where(scope),
                                        known.first().isEmpty()
                                                ? "no field there has features, so ask for none"
                                                : "ask for features that one field has together, out of "
                                                        + list(known));
            case Misfit.UnknownHost(String host, String nearest, Sample known, Scope scope) ->
                ASKS
                        + "host %s, which is not known; ".formatted(host)
                        + (nearest == null ? "the hosts are " + list(known) : "did you mean " + nearest + "?")
                        + unheard(scope);
            case Misfit.UnusableHost(String host, var why, Scope scope) ->
                ASKS + "host " + host
                        + switch (why) {
                            case CONFINEMENT ->
                                ", but is kept to " + scope.confinement().describe();
                            case QUEUE -> ", but queue " + scope.queue() + " may use none of its fields";
                            case NO_PROCESSORS -> ", which offers no processors";
                        }
                        + unheard(scope);
            case Misfit.NoGpuModel(String model, Sample known, Scope scope) ->
                ASKS + "GPU model " + model + ", but "
                        + (known.first().isEmpty()
                                ? "there are no GPUs" + where(scope)
                                : "the models" + where(scope) + " are " + list(known))
                        + unheard(scope);
            case Misfit.NoGpuMemory(GpuNeeds needs, long most, Scope scope) ->
                ASKS + GpuWords.asked(1, needs) + ", but "
                        + (most == 0
                                ? "no such card%s tells its memory; an operator can state it with gpu_memory in the site file"
                                        .formatted(where(scope))
                                : "the largest%s has %s; ask for less".formatted(where(scope), Sizes.format(most)))
                        + unheard(scope);
            case Misfit.ChunkTooLarge chunk -> ofChunk(chunk) + unheard(chunk.scope());
            case Misfit.TotalTooLarge(Quantity asked, long total, Features features, Scope scope) ->
                ASKS
                        + "%s in all%s, but the total%s is %s"
                                .formatted(
                                        quantity(asked),
                                        features.isAny() ? "" : " in fields" + with(features),
                                        !features.isAny()
                                                ? " in those" + where(scope)
                                                : where(scope).isEmpty() ? " on all hosts" : where(scope),
                                        limit(asked, total))
                        + remedy(asked, total)
                        + unheard(scope);
            case Misfit.OverSiteTotal(Quantity asked, long total) ->
                ASKS + quantity(asked) + ", but the site has " + limit(asked, total) + remedy(asked, total);
            case Misfit.NoHostForChunk(var asked, Scope scope) ->
                ASKS
                        + "%s on one host, but no host%s has all of that".formatted(quantities(asked), where(scope))
                        + unheard(scope);
            case Misfit.NoHostForJob(var asked, var most, Scope scope) ->
                ASKS
                        + "%s on one host (place=pack), but no host%s has all of that; the most are %s"
                                .formatted(
                                        quantities(asked),
                                        where(scope),
                                        most.stream().map(MisfitWords::most).collect(Collectors.joining(" and ")))
                        + unheard(scope);
            case Misfit.TooManyChunks(long chunks, long most, var bound, Scope scope) ->
                ASKS
                        + switch (bound) {
                            case PER_JOB -> chunks + " chunks, but the limit is " + most;
                            case HOSTS ->
                                "%s (place=scatter), but only %d%s could take one of its chunks"
                                        .formatted(count(chunks, "host"), most, where(scope));
                            case FIELDS ->
                                "%s (place=vscatter), but the number of fields%s is %d"
                                        .formatted(count(chunks, "field"), where(scope), most);
                        }
                        + unheard(scope);
            case Misfit.ChunksDoNotPack(long chunks, var asked, Scope scope) ->
                "the job's %s (%s) do not fit together on the hosts%s, as a chunk cannot span hosts; ask for fewer or smaller chunks"
                                .formatted(count(chunks, "chunk"), quantities(asked), where(scope))
                        + unheard(scope);
            case Misfit.NoCluster(int processors, boolean gpuEach) ->
                "it must stay within one cluster, and none can give it %d processors%s; ask for fewer"
                        .formatted(processors, gpuEach ? " with a GPU each" : "");
            case Misfit.FieldsLack(String resource, int processes, long enoughFor, Scope scope) ->
                "each of the %d processes takes its %s from its own field, and the fields%s have enough for %d"
                        .formatted(processes, resource, usable(scope), enoughFor);
            case Misfit.NoSuchProcessor(int _, int processor, int all) ->
                "there is no processor %d; %s"
                        .formatted(processor, all == 0 ? "no host offers any yet" : "the site's are 0 to " + (all - 1));
            case Misfit.PinnedTwice(int _, int processor, int first) ->
                "processor %d is pinned twice, first on line %d".formatted(processor, first);
            case Misfit.PinBarred pin ->
                "processor %d is in field %s, %s".formatted(pin.processor(), pin.field(), bar(pin));
            case Misfit.PinnedFieldLacks(int _, int processor, String resource) ->
                "the field of processor %d has too little %s for the processes pinned to it"
                        .formatted(processor, resource);
            case Misfit.NoGpu(Chunk.Needs needs, Scope scope) ->
                "this asks for a GPU, but %s has none%s"
                        .formatted(
                                needs.host() == null ? "the site" : "host " + needs.host(),
                                needs.features().isAny()
                                        ? usable(scope)
                                        : " in a field" + with(needs.features()) + usable(scope));
            case Misfit.TooManyGpuTasks(int tasks, long room, Scope scope) ->
                "%d processes need a GPU, but the fields with one%s have room for %d"
                        .formatted(tasks, usable(scope), room);
            case Misfit.TooFewGpusAllowed(int gpus) ->
                "these processes do not fit beside the %d GPU(s) that the job may hold".formatted(gpus);
            case Misfit.PinBusy(int line, int processor) ->
                "line %d pins processor %d, which is not free".formatted(line, processor);
            case Misfit.GpusBusy _ -> "the GPUs that it could use, or the processors beside them, are busy";
        };
    }

    private static String ofChunk(Misfit.ChunkTooLarge chunk) {
        Quantity asked = chunk.asked();
        Chunk.Needs needs = chunk.needs();
        String where = (needs.features().isAny() ? "" : " in fields" + with(needs.features())) + where(chunk.scope());
        return ASKS
                + (asked.resource().equals(Amounts.GPUS) && !needs.gpu().isAny()
                        ? GpuWords.asked(asked.amount(), needs.gpu())
                        : quantity(asked))
                + " on one host, but "
                + (needs.host() == null
                        ? "the most that a host has" + where + " is "
                        : needs.host() + " has" + where + " ")
                + limit(asked, chunk.most())
                + (chunk.besideInstances()
                        ? ", beside MIG instances, which are given only to a chunk whose gpu_model names them"
                        : "")
                + remedy(asked, chunk.most());
    }

    private static String bar(Misfit.PinBarred pin) {
        return switch (pin.why()) {
            case QUEUE ->
                "which queue %s may not use; pin another, or choose another queue"
                        .formatted(pin.scope().queue());
            case HOST ->
                "on host %s, but the job asks for host %s"
                        .formatted(pin.host(), pin.needs().host());
            case CONFINEMENT ->
                "but the job is kept to " + pin.scope().confinement().describe();
            case FEATURES -> "but the job asks for fields" + with(pin.needs().features()) + "; pin another";
            case NO_GPU -> "which has no GPU, but the process needs one";
        };
    }

    /** How much there is of a site's own resource is whatever its site file says, which a user may not know. */
    private static String remedy(Quantity asked, long limit) {
        return Amounts.BUILT_IN.contains(asked.resource())
                ? ""
                : "; ask for %s, or have the site file give more"
                        .formatted(limit == 0 ? "none" : asked.inBytes() ? "less" : "fewer");
    }

    private static String unheard(Scope scope) {
        return scope.unheard().first().isEmpty()
                ? ""
                : " (the hardware of " + list(scope.unheard()) + " is unknown until `symq start` is run there)";
    }

    private static String where(Scope scope) {
        return (scope.queueHasFields() ? " for queue " + scope.queue() : "") + confined(scope);
    }

    private static String confined(Scope scope) {
        return scope.confinement().isAnywhere()
                ? ""
                : " in " + scope.confinement().describe();
    }

    private static String usable(Scope scope) {
        return where(scope).isEmpty() ? "" : " that the job may use";
    }

    private static String with(Features features) {
        return " with " + Names.brief(features.text());
    }

    private static String list(Sample names) {
        return String.join(", ", names.first()) + (names.more() == 0 ? "" : " and " + names.more() + " more");
    }

    private static String quantities(List<Quantity> all) {
        return all.stream().map(MisfitWords::quantity).collect(Collectors.joining(", "));
    }

    private static String quantity(Quantity some) {
        return switch (some.resource()) {
            case Amounts.PROCESSORS -> count(some.amount(), "processor");
            case Amounts.GPUS -> count(some.amount(), "GPU");
            default -> (some.inBytes() ? Sizes.format(some.amount()) + " of" : some.amount()) + " " + some.resource();
        };
    }

    private static String most(Quantity most) {
        return most.resource().equals(Amounts.MEMORY) ? limit(most, most.amount()) : quantity(most);
    }

    /** Memory is rounded down, so that asking for the amount shown works. */
    private static String limit(Quantity asked, long limit) {
        if (!asked.resource().equals(Amounts.MEMORY)) {
            return asked.inBytes() ? Sizes.format(limit) : Long.toString(limit);
        }
        return limit >= Field.UNKNOWN_MEMORY
                ? "an unknown amount of memory"
                : Sizes.format(limit >= 1L << 30 ? limit & -(1L << 20) : limit);
    }

    private static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
