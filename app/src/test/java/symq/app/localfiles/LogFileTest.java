package symq.app.localfiles;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogFileTest {
    @Test
    void theLogKeepsItsLatestLinesWithinTwoFiles(@TempDir Path directory) throws IOException {
        Path file = directory.resolve("daemon.log");
        var log = new LogFile(file);
        for (int line = 0; line < 500; line++) {
            log.publish(new LogRecord(Level.INFO, "x".repeat(10_000) + "\033" + line));
        }

        assertThat(directory.toFile().listFiles()).hasSize(2).allMatch(part -> part.length() <= LogFile.LIMIT_BYTES);
        assertThat(Files.readString(file)).endsWith("x\\x1b499\n");
    }
}
