package symq.handler.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import symq.spool.disk.Account;

class LoginLimitsTest {
    private static final Account ANN = new Account(1500, 100, "ann", "/home/ann", "/bin/sh");

    private static List<String> limits(Account account, String... lines) {
        return new LoginLimits(List.of(lines)).of(account, List.of("users", "lab"));
    }

    @Test
    void aUserBeatsAGroupWhichBeatsEveryoneAndOtherwiseTheLastLineWins() {
        assertThat(limits(
                        ANN,
                        "ann soft nofile 10",
                        "@lab - nofile 20",
                        "@users hard nofile 25",
                        "* - nofile 30",
                        "bob - nofile 40",
                        "@other - nproc 1"))
                .containsExactly("nofile 10 25");
    }

    @Test
    void valuesAreInTheKernelsUnits() {
        assertThat(limits(
                        ANN,
                        "*\tSOFT  Stack 8 # kB",
                        "* hard cpu 2",
                        "* - memlock unlimited",
                        "* - nice -5",
                        "* - as 99999999999999999999",
                        "* - maxlogins 1",
                        "* - nofile many",
                        "* soft",
                        ""))
                .containsExactly("as -1 -1", "cpu -2 120", "memlock -1 -1", "nice 25 25", "stack 8192 -2");
    }

    @Test
    void rangesExemptionsAndRoot() {
        assertThat(limits(ANN, "1000: - locks 1", ":1501 - nproc 1", "@50:100 - rtprio 3", "1:1499 - core 1"))
                .containsExactly("locks 1 1", "rtprio 3 3");
        assertThat(limits(ANN, "* - nofile 30", "ann -")).isEmpty();
        assertThat(limits(new Account(0, 0, "root", "/", "/bin/sh"), "* - nofile 30", "root - nproc 5"))
                .containsExactly("nproc 5 5");
    }

    @Test
    void filesAreReadInOrder(@TempDir Path directory) throws IOException {
        assertThat(LoginLimits.readFrom(directory).of(ANN, List.of())).isEmpty();

        Path more = Files.createDirectory(directory.resolve("limits.d"));
        Files.writeString(directory.resolve("limits.conf"), "\uFEFF* - locks 1\r\n* - nofile 1\r\n");
        Files.writeString(more.resolve("2.conf"), "* soft nofile 3\n");
        Files.writeString(more.resolve("1.conf"), "* - nofile 4\n");
        Files.writeString(more.resolve("3.conf.old"), "* - nofile 9\n");

        assertThat(LoginLimits.readFrom(directory).of(ANN, List.of())).containsExactly("locks 1 1", "nofile 3 4");
    }
}
