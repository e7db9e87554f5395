package symq.planner.scheduling;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.planner.scheduling.Bench.ask;
import static symq.planner.scheduling.Bench.gpus;

import java.util.List;
import org.junit.jupiter.api.Test;
import symq.model.event.Event;
import symq.model.resource.Chunk;
import symq.model.resource.Misfit;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.FieldSpec;
import symq.model.site.Hardware;
import symq.model.site.Policy;

class MigTest {
    private static final Hardware.Gpu PART = new Hardware.Gpu("MIG-1", "NVIDIA A100 MIG 1g.5gb");
    private static final Hardware.Gpu CARD = new Hardware.Gpu("GPU-b", "NVIDIA A100");

    @Test
    void aJobWaitsForTheWholeCardUnlessItAsksForAnInstance() {
        Bench bench = host(PART, CARD);
        bench.policy = Policy.EASY;

        assertThat(devices(bench.run(ask(gpus(1, "a100"))))).containsExactly(1);
        bench.submit(ask(gpus(1, null)));
        assertThat(bench.start()).isEmpty();
        assertThat(host(PART, CARD).run(ask(gpus(1, "1g.5gb"))))
                .flatMap(Slice::gpus)
                .containsExactly(new Slice.GpuSlot(0, 0));
    }

    @Test
    void anInstanceServesWhenThereIsNothingElse() {
        assertThat(devices(host(PART).run(ask(gpus(1, "a100"))))).containsExactly(0);
    }

    @Test
    void anInstanceAndACardAreNeverGivenTogether() {
        Bench bench = host(PART, CARD);

        assertThat(bench.misfit(ask(gpus(2, null))).orElseThrow())
                .matches(misfit -> misfit instanceof Misfit.ChunkTooLarge it && it.most() == 1 && it.besideInstances());
        assertThat(bench.misfit(ask(gpus(1, null), gpus(1, "mig")))).isPresent();
        assertThat(devices(bench.run(ask(Resources.Arrangement.FREE, Resources.Sharing.EXCLHOST, Chunk.of(1, 1)))))
                .containsExactly(1);
    }

    private static Bench host(Hardware.Gpu... gpus) {
        var bench = new Bench(FieldSpec.wholeHost("g", "g"));
        bench.apply(new Event.HostEnrolled("g", "boot", Hardware.withoutLayout(8, 8 * Bench.GB, List.of(gpus)), null));
        return bench;
    }

    private static List<Integer> devices(List<Slice> slices) {
        return slices.stream()
                .flatMap(slice -> slice.gpus().stream())
                .map(Slice.GpuSlot::device)
                .toList();
    }
}
