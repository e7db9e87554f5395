package symq.model.resource;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Why a request has no place: in any case, or for as long as something is {@link Busy}. A front end words it. */
public sealed interface Misfit {
    /** The resources, by their names in {@link Amounts}, of which too much was asked; none if the fault is another. */
    default List<String> resources() {
        return switch (this) {
            case ChunkTooLarge misfit -> List.of(misfit.asked().resource());
            case TotalTooLarge misfit -> List.of(misfit.asked().resource());
            case OverSiteTotal misfit -> List.of(misfit.asked().resource());
            case NoHostForChunk misfit -> namesOf(misfit.asked());
            case NoHostForJob misfit -> namesOf(misfit.asked());
            case ChunksDoNotPack misfit -> namesOf(misfit.asked());
            case PinnedFieldLacks misfit -> List.of(misfit.resource());
            case FieldsLack misfit -> List.of(misfit.resource());
            case NoGpuModel _, NoGpuMemory _, OfGpuTasks _ -> List.of(Amounts.GPUS);
            default -> List.of();
        };
    }

    private static List<String> namesOf(List<Quantity> quantities) {
        return quantities.stream().map(Quantity::resource).toList();
    }

    /** Carries its unit, so that it can be worded without the site. */
    record Quantity(String resource, long amount, boolean inBytes) {}

    /** The first few of a list of names, which keeps a refusal small on a large site. */
    record Sample(List<String> first, int more) {
        public static final Sample NONE = new Sample(List.of(), 0);
        private static final int SHOWN = 8;

        public static Sample of(Collection<String> names) {
            return new Sample(names.stream().limit(SHOWN).toList(), Math.max(0, names.size() - SHOWN));
        }
    }

    /**
     * The fields that were searched.
     *
     * @param queueHasFields whether the queue may use only some of the site's
     * @param unheard hosts among them that have never joined, and so may have more than was counted
     */
    record Scope(String queue, boolean queueHasFields, Confinement confinement, Sample unheard) {}

    /** No host offers processors yet. */
    record NoProcessors() implements Misfit {}

    /** The job's confinement admits none of its queue's fields. */
    record NoField(Scope scope) implements Misfit {}

    /** None of the fields has processors. */
    record EmptyFields(Scope scope) implements Misfit {}

    /** @param known the features that the fields have between them */
    record NoFeatures(Features needed, Sample known, Scope scope) implements Misfit {}

    /** @param nearest null if no host has a name like it */
    record UnknownHost(String host, @Nullable String nearest, Sample known, Scope scope) implements Misfit {}

    record UnusableHost(String host, Why why, Scope scope) implements Misfit {
        public enum Why {
            CONFINEMENT,
            QUEUE,
            NO_PROCESSORS
        }
    }

    record NoGpuModel(String model, Sample known, Scope scope) implements Misfit {}

    /** @param mostBytes of the largest card of the right model; 0 if none tells its memory */
    record NoGpuMemory(GpuNeeds needs, long mostBytes, Scope scope) implements Misfit {}

    /**
     * @param most that one host has, of those that meet the chunk's {@code needs}
     * @param besideInstances whether there are MIG instances too, which the chunk does not name
     */
    record ChunkTooLarge(Quantity asked, long most, Chunk.Needs needs, boolean besideInstances, Scope scope)
            implements Misfit {}

    /** @param features those of the chunks and fields that were counted; any, for all of them */
    record TotalTooLarge(Quantity asked, long total, Features features, Scope scope) implements Misfit {}

    /** Of a resource that is counted over the whole site. */
    record OverSiteTotal(Quantity asked, long total) implements Misfit {}

    /** Some host has enough of each, but none has enough of all. */
    record NoHostForChunk(List<Quantity> asked, Scope scope) implements Misfit {}

    /** @param most of each resource that any host has, for a job that must be on one */
    record NoHostForJob(List<Quantity> asked, List<Quantity> most, Scope scope) implements Misfit {}

    record TooManyChunks(long chunks, long most, Bound bound, Scope scope) implements Misfit {
        public enum Bound {
            PER_JOB,
            /** Each is to have a host of its own. */
            HOSTS,
            /** Each is to have fields of its own. */
            FIELDS
        }
    }

    /** There is enough in all, but not in pieces of these sizes. */
    record ChunksDoNotPack(long chunks, List<Quantity> asked, Scope scope) implements Misfit {}

    /** A component must stay within one cluster. */
    record NoCluster(int processors, boolean gpuEach) implements Misfit {}

    /** A run file's process takes all its pooled resources from its own field. */
    record FieldsLack(String resource, int processes, long enoughFor, Scope scope) implements Misfit {}

    /** The fault of one line of a run file. */
    sealed interface OfLine extends Misfit {
        /** From 1. */
        int line();
    }

    record NoSuchProcessor(int line, int processor, int siteProcessors) implements OfLine {}

    record PinnedTwice(int line, int processor, int firstLine) implements OfLine {}

    /** @param needs those of the job's processes */
    record PinBarred(int line, int processor, String field, String host, Bar why, Chunk.Needs needs, Scope scope)
            implements OfLine {
        public enum Bar {
            QUEUE,
            HOST,
            CONFINEMENT,
            FEATURES,
            NO_GPU
        }
    }

    record PinnedFieldLacks(int line, int processor, String resource) implements OfLine {}

    /** The fault of a run file's pragma that gives processes GPUs. */
    sealed interface OfGpuTasks extends Misfit {}

    record NoGpu(Chunk.Needs needs, Scope scope) implements OfGpuTasks {}

    record TooManyGpuTasks(int tasks, long room, Scope scope) implements OfGpuTasks {}

    record TooFewGpusAllowed(int gpus) implements OfGpuTasks {}

    /** What a run file waits for. Never the ground of a refusal. */
    sealed interface Busy extends Misfit {}

    record PinBusy(int line, int processor) implements Busy {}

    record GpusBusy() implements Busy {}
}
