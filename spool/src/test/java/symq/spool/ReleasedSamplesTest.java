package symq.spool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each sample stands for the spools that a release wrote. When the code no longer opens one, the code must change. */
class ReleasedSamplesTest {
    @ParameterizedTest
    @CsvSource({"format-1, 1067ef5af1fddab4", "format-2, 57eb9260807adc16"})
    void aReleasedSampleIsNeverChanged(String name, String digest) throws Exception {
        Path sample = Path.of("src/test/resources", name);
        var all = MessageDigest.getInstance("SHA-256");
        try (Stream<Path> tree = Files.walk(sample)) {
            for (Path file : tree.filter(Files::isRegularFile).sorted().toList()) {
                all.update(sample.relativize(file).toString().getBytes(UTF_8));
                all.update(Files.readAllBytes(file));
            }
        }
        assertThat(HexFormat.of().formatHex(all.digest())).startsWith(digest);
    }
}
