package symq.handler.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import symq.handler.shepherd.AttemptFiles;
import symq.handler.shepherd.ShepherdLink;
import symq.model.Position;
import symq.model.outcome.PartEnd;
import symq.model.payload.Payload;

/** The local files are harmed while no handler runs. An attempt may then be lost, but never misreported or run twice. */
class LocalDamageTest extends RealJobs {
    private static final Payload.Script WAITS = bash("echo $$ >>runs; until [ -e go ]; do sleep 0.01; done; exit 7");

    @ParameterizedTest
    @ValueSource(strings = {"emptied", "halved", "flipped"})
    void aRecordGivesTheTrueStatusOrIsNamed(String harm) throws IOException {
        start(FIRST, WAITS);
        awaitLines("runs", 1);
        workplace.close();
        Files.createFile(home.resolve("go"));
        AttemptFiles files = AttemptFiles.in(local, FIRST);
        await(() -> files.shepherdRecord().end() != null && hasNoShepherd(files));
        Path record = files.directory().resolve("record");
        inflict(harm, record, "X 000");

        reopen();

        assertThat(run(WAITS))
                .isInstanceOfSatisfying(
                        PartEnd.Lost.class, lost -> assertThat(lost.reason()).contains(record + " was damaged"));
        assertThat(read("runs")).hasLineCount(1);
    }

    @ParameterizedTest
    @CsvSource({"emptied, '', false", "halved, '', true", "flipped, 'exited ', false", "flipped, ' 1 1 ', false"})
    void aRosterIsTrustedOnlyAsFarAsItIsSound(String harm, String before, boolean sameIncarnation) throws IOException {
        String incarnation = workplace.incarnation();
        workplace.recordObeyed(new Position(1, 8));
        Files.createFile(home.resolve("go"));
        run(WAITS);
        workplace.close();
        inflict(harm, local.resolve("roster"), before);

        reopen();

        assertThat(workplace.incarnation().equals(incarnation)).isEqualTo(sameIncarnation);
        assertThat(workplace.obeyed()).isEqualTo(sameIncarnation ? new Position(1, 8) : Position.NONE);
        assertThat(status(run(WAITS))).isEqualTo(7);
        assertThat(read("runs")).hasLineCount(1);
    }

    private static boolean hasNoShepherd(AttemptFiles files) throws IOException {
        try (ShepherdLink link = ShepherdLink.connect(files.marker()).orElse(null)) {
            return link == null;
        }
    }

    /** A flip turns the digit after that text into another, so that the file still parses. */
    private static void inflict(String harm, Path file, String before) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        switch (harm) {
            case "emptied" -> bytes = new byte[0];
            case "halved" -> bytes = Arrays.copyOf(bytes, bytes.length / 2 - 16);
            default -> {
                int found = new String(bytes, StandardCharsets.ISO_8859_1).indexOf(before);
                assertThat(found).isNotNegative();
                bytes[found + before.length()] ^= 1;
            }
        }
        Files.write(file, bytes);
    }
}
