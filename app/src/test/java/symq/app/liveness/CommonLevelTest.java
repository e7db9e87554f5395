package symq.app.liveness;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import symq.model.host.Pulse;
import symq.spool.hosts.Startups.Role;

class CommonLevelTest {
    @Test
    void theSlowestDaemonSetsItEvenIfItIsStopped() {
        var pulses = Map.of(
                new HostRole("a", Role.HANDLER),
                pulse(5, false),
                new HostRole("b", Role.HANDLER),
                pulse(3, false),
                new HostRole("b", Role.MANAGER),
                pulse(2, true));
        assertThat(CommonLevel.of(3, List.of("a", "b"), pulses)).isEqualTo(new CommonLevel(2, List.of("b")));
        assertThat(CommonLevel.of(1, List.of("a", "b"), pulses)).isEqualTo(new CommonLevel(1, List.of()));
    }

    @Test
    void aHostThatHasNotSaidHoldsItAtTheFirst() {
        var pulses = Map.of(new HostRole("a", Role.MANAGER), pulse(3, false));
        assertThat(CommonLevel.of(3, List.of("a"), pulses)).isEqualTo(new CommonLevel(0, List.of("a")));
        assertThat(CommonLevel.of(0, List.of("a"), pulses)).isEqualTo(new CommonLevel(0, List.of()));
    }

    private static Pulse pulse(int level, boolean stopped) {
        return new Pulse(1, new Pulse.DaemonId("machine", "boot", 1, level), Instant.EPOCH, stopped);
    }
}
