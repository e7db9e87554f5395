package symq.handler.hardware;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import symq.model.site.Hardware;

class InventoryTest {
    private static final String GONE = "not listed";
    private static final Hardware.Gpu A = new Hardware.Gpu("GPU-a", "T4");
    private static final Hardware.Gpu B = new Hardware.Gpu("GPU-b", "T4");

    private final Inventory inventory = new Inventory(host(2, 8, A, B));

    @Test
    void aPassingFailureRenumbersNothingEvenOnAnIdleHost() {
        for (int round = 0; round < 5; round++) {
            assertThat(look(Inventory.LOOKS - 1, host(1, 4), true)).isEqualTo(host(2, 8, gone(A), gone(B)));
            assertThat(look(1, host(2, 8, A, B), true)).isEqualTo(host(2, 8, A, B));
        }
    }

    @Test
    void aFailedGpuIsOutOfServiceAtOnceAndKeepsItsNumberAndName() {
        assertThat(look(1, host(2, 8, new Hardware.Gpu("GPU-a", null).withFault("reset"), B), false))
                .isEqualTo(host(2, 8, A.withFault("reset"), B));
        assertThat(look(1, partial(B), false)).isEqualTo(partial(gone(A), B));
        assertThat(look(10, partial(B), true)).isEqualTo(partial(gone(A), B));
    }

    @Test
    void theGpusOfALateDriverAreTakenAtOnce() {
        var late = new Inventory(partial());
        late.saw(host(2, 8, A, B));

        assertThat(late.settle(() -> false)).isTrue();
        assertThat(late.inForce()).isEqualTo(host(2, 8, A, B));
    }

    @Test
    void aLastingLossRenumbersOnceTheHostIsIdle() {
        assertThat(look(10, host(1, 4, B), false)).isEqualTo(host(2, 8, gone(A), B));

        assertThat(inventory.settle(() -> true)).isTrue();
        assertThat(inventory.inForce()).isEqualTo(host(1, 4, B));
        assertThat(inventory.settle(() -> true)).isFalse();
    }

    @Test
    void growthIsTakenUnderJobsUnlessItRenumbers() {
        var added = new Hardware.Gpu("GPU-c", "T4");
        assertThat(look(Inventory.LOOKS, host(4, 16, added, A, B), false)).isEqualTo(host(4, 16, A, B));
        assertThat(look(Inventory.LOOKS, host(4, 16, A, B, added), false)).isEqualTo(host(4, 16, A, B, added));
    }

    @Test
    void restlessMemoryDoesNotHoldBackTheRest() {
        look(1, host(2, 9, A), true);
        look(1, host(2, 10, A), true);
        assertThat(look(1, host(2, 11, A), true)).isEqualTo(host(2, 8, A));
    }

    @Test
    void aRestartKeepsTheDevicesThatJobsMayHold() {
        assertThat(Inventory.resuming(partial(), List.of(A, B), true).inForce()).isEqualTo(partial(gone(A), gone(B)));
        assertThat(Inventory.resuming(host(2, 8, B), List.of(A, B), false).inForce())
                .isEqualTo(host(2, 8, gone(A), B));
        assertThat(Inventory.resuming(host(2, 8, B), List.of(A, B), true).inForce())
                .isEqualTo(host(2, 8, B));
        assertThat(Inventory.resuming(host(2, 8), List.of(new Hardware.Gpu(null, null)), false)
                        .inForce())
                .isEqualTo(host(2, 8));
    }

    private Survey look(int times, Survey found, boolean idle) {
        for (int i = 0; i < times; i++) {
            inventory.saw(found);
            var _ = inventory.settle(() -> idle);
        }
        return inventory.inForce();
    }

    private static Hardware.Gpu gone(Hardware.Gpu gpu) {
        return gpu.withFault(GONE);
    }

    private static Survey partial(Hardware.Gpu... gpus) {
        Survey listed = host(2, 8, gpus);
        return new Survey(listed.hardware(), listed.allowedCpus(), true);
    }

    private static Survey host(int cpus, long memory, Hardware.Gpu... gpus) {
        List<Integer> allowed = IntStream.range(0, cpus).boxed().toList();
        return new Survey(
                new Hardware(
                        cpus,
                        memory,
                        List.of(gpus),
                        allowed.stream().map(cpu -> new Hardware.Cpu(cpu, 0, 0)).toList(),
                        GONE),
                allowed,
                false);
    }
}
