package symq.planner.scheduling;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.planner.scheduling.Bench.GB;
import static symq.planner.scheduling.Bench.ask;
import static symq.planner.scheduling.Bench.field;
import static symq.planner.scheduling.Bench.gpuHost;
import static symq.planner.scheduling.Bench.gpus;
import static symq.planner.scheduling.Bench.host;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Resources.Arrangement;
import symq.model.resource.Resources.Sharing;
import symq.model.resource.Slice;

class PlacementTest {
    private static Bench fiveFields() {
        return new Bench(
                field("a", "alpha", 16, true),
                field("b", "alpha", 16, true),
                field("c", "beta", 16, true),
                field("old1", "beta", 8, true),
                field("old2", "beta", 8, true));
    }

    @Test
    void sixtyFourChunksSpanBothHosts() {
        List<Slice> slices = fiveFields().run(ask(Chunk.of(64, 1)));
        assertThat(slices).hasSize(64).allMatch(Slice::whole);
        assertThat(slices).filteredOn(slice -> slice.host().equals("alpha")).hasSize(32);
        assertThat(slices).filteredOn(slice -> slice.host().equals("beta")).hasSize(32);
    }

    @ParameterizedTest
    @CsvSource({"1, old1", "8, old1", "9, a", "17, a old1", "25, a b", "33, a b old1", "48, a b c", "49, a b c old1"})
    void takesTheFewestAndSmallestExclusiveFields(int processors, String fields) {
        assertThat(fiveFields().fieldsFor(ask(Chunk.of(processors, 1)))).containsExactlyInAnyOrder(fields.split(" "));
    }

    @Test
    void fewExclusiveFieldsMatterMoreThanOneHost() {
        Bench bench = fiveFields();
        bench.run(ask(Chunk.of(1, 16)));
        assertThat(bench.fieldsFor(ask(Chunk.of(32, 1)))).containsExactlyInAnyOrder("b", "c");
    }

    @Test
    void aChunkThatSpansFieldsSplitsItsMemory() {
        List<Slice> slices = fiveFields()
                .run(ask(new Chunk(1, Amounts.of(24, 12 * GB, 0), Chunk.Needs.NONE.withHost("alpha"), 1, 1)));
        assertThat(slices).extracting(Slice::memoryBytes).containsExactly(8 * GB, 4 * GB);
    }

    @Test
    void unequalChunksAreFittedWhereFirstFitFails() {
        var bench = new Bench(host("x", 10), host("y", 10));
        assertThat(bench.run(ask(Chunk.of(1, 5), Chunk.of(1, 4), Chunk.of(3, 3), Chunk.of(1, 2))))
                .hasSize(6);
    }

    @Test
    void gpuHostsAreKeptForGpuJobsWhichSpreadOverDevices() {
        var bench = new Bench(gpuHost("gpu", 2, 2), host("plain", 2));
        assertThat(bench.fieldsFor(ask(Chunk.of(1, 2)))).containsExactly("plain");
        assertThat(bench.run(ask(gpus(1, "a100"))).getFirst().gpus()).containsExactly(new Slice.GpuSlot(0, 0));
        assertThat(bench.run(ask(gpus(1, null))).getFirst().gpus()).containsExactly(new Slice.GpuSlot(1, 0));
        assertThat(bench.run(ask(gpus(2, null))).getFirst().gpus())
                .containsExactly(new Slice.GpuSlot(0, 1), new Slice.GpuSlot(1, 1));
        assertThat(bench.fieldsFor(ask(Chunk.of(1, 1)))).containsExactly("gpu");
    }

    @Test
    void exclhostBlocksEveryFieldOfTheSmallestHost() {
        var bench = new Bench(host("big", 16), field("p", "h", 2, false), field("q", "h", 4, false));
        List<Slice> slices = bench.run(ask(Arrangement.FREE, Sharing.EXCLHOST, Chunk.of(1, 3)));
        assertThat(slices).extracting(Slice::field).containsExactly("q", "p");
        assertThat(slices).allMatch(Slice::whole);
    }

    @Test
    void jobsKeepTheirProcessorsAndMemoryWhenFieldsAreRedrawn() {
        var bench = new Bench(host("h", 8));
        bench.run(ask(Chunk.of(1, 6).withMemory(6 * GB)));
        bench.declare(List.of(field("p", "h", 4, false), field("q", "h", 4, false)), List.of());
        assertThat(bench.run(ask(Chunk.of(1, 1).withMemory(2 * GB))))
                .containsExactly(new Slice(0, "h", "q", List.of(6), Amounts.of(0, 2 * GB, 0), List.of(), false));
        bench.submit(ask(Chunk.of(1, 1).withMemory(1)));
        assertThat(bench.start()).isEmpty();
    }

    @Test
    void memoryThatAJobHoldsBeyondItsRedrawnFieldIsMissingFromTheOthers() {
        var bench = new Bench(host("h", 8));
        bench.run(ask(Chunk.of(1, 1).withMemory(6 * GB)));
        bench.declare(List.of(field("p", "h", 4, false), field("q", "h", 4, false)), List.of());
        bench.run(ask(Chunk.of(1, 1).withMemory(2 * GB)));
        bench.submit(ask(Chunk.of(1, 1).withMemory(1)));
        assertThat(bench.start()).isEmpty();
    }
}
