package symq.planner.scheduling;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import symq.model.event.Event;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.GpuNeeds;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.FieldSpec;
import symq.model.site.Hardware;

/** Hosts with GPUs, and requests for them. */
final class Cards {
    private Cards() {}

    static Hardware.Gpu card(String model, long gigabytes) {
        return new Hardware.Gpu(null, model).withMemory(gigabytes * Bench.GB);
    }

    /** Each gets a UUID of its own. */
    static void enrol(Bench bench, String host, List<Hardware.Gpu> cards) {
        List<Hardware.Gpu> named = IntStream.range(0, cards.size())
                .mapToObj(i -> new Hardware.Gpu("GPU-" + host + i, cards.get(i).model())
                        .withMemory(cards.get(i).memoryBytes())
                        .withWiring(cards.get(i).wiring()))
                .toList();
        bench.apply(new Event.HostEnrolled(host, "boot", Hardware.withoutLayout(32, 32 * Bench.GB, named), null));
    }

    static FieldSpec[] hosts(String... names) {
        return Stream.of(names).map(name -> FieldSpec.wholeHost(name, name)).toArray(FieldSpec[]::new);
    }

    static Chunk chunk(int gpus, GpuNeeds needs) {
        return new Chunk(1, Amounts.of(1, 0, gpus), Chunk.Needs.NONE.withGpu(needs), 1, 1);
    }

    static Resources whole(int gpus) {
        return Bench.ask(chunk(gpus, GpuNeeds.ANY));
    }

    static Resources atLeast(long gigabytes, String... models) {
        return Bench.ask(chunk(1, new GpuNeeds(List.of(models), gigabytes * Bench.GB, 0)));
    }

    static Resources share(long gigabytes) {
        return Bench.ask(chunk(1, new GpuNeeds(List.of(), 0, gigabytes * Bench.GB)));
    }

    /** Such as {@code a0}: the host and the number. */
    static List<String> of(List<Slice> slices) {
        return slices.stream()
                .flatMap(slice -> slice.gpus().stream().map(slot -> slice.host() + slot.device()))
                .toList();
    }
}
