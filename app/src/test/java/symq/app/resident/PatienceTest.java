package symq.app.resident;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PatienceTest {
    private static final Duration LONGEST = Duration.ofMinutes(10);

    @Test
    void aResidentLeavesSoonOnlyInACrowd() {
        assertThat(secondsOf(new Patience(LONGEST, () -> Patience.CROWD))).isEqualTo(600);
        assertThat(secondsOf(new Patience(LONGEST, () -> Patience.CROWD + 1))).isEqualTo(20);
    }

    @Test
    void itLeavesWhenACrowdComesLater() {
        long[] counts = {0};
        assertThat(secondsOf(new Patience(LONGEST, () -> ++counts[0] < 3 ? 1 : 50)))
                .isEqualTo(60);
    }

    @Test
    void whatTheUserSetsHolds() {
        assertThat(secondsOf(Patience.of("900"))).isEqualTo(900);
        assertThat(secondsOf(Patience.of("0"))).isEqualTo(1);
    }

    @Test
    void theKernelsTableShowsAResidentsSocket(@TempDir Path local) throws IOException {
        Path directory = Files.createDirectory(local.resolve("symq-1000"));
        SocketName name = SocketName.bind(directory.resolve("socket"), SocketName.IfTaken.FAIL);
        try (var client = SocketChannel.open(UnixDomainSocketAddress.of(name.path()));
                var _ = name.server().accept()) {
            assertThat(client.isConnected()).isTrue();
            Path ours = Files.write(
                    local.resolve("table"),
                    Files.readAllLines(Path.of("/proc/net/unix"), StandardCharsets.ISO_8859_1).stream()
                            .filter(line -> line.contains(directory.toString()))
                            .toList());

            assertThat(Patience.listenersIn(ours)).as("and not its connection").isEqualTo(1);
        } finally {
            name.giveUp();
        }
    }

    private static long secondsOf(Patience patience) {
        return LongStream.range(0, 3600)
                .filter(second -> patience.isOver(Duration.ofSeconds(second)))
                .findFirst()
                .orElseThrow();
    }
}
