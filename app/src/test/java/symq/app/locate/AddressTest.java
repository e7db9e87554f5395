package symq.app.locate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AddressTest {
    @ParameterizedTest
    @ValueSource(strings = {"/srv/my spool", "/srv/my spool\r\n", "\uFEFF# ours\n\n\t/srv/my spool \n"})
    void theMachinesFileReadsAlikeHoweverItIsSaved(String text) {
        assertThat(Address.pathIn(text.getBytes(UTF_8))).isEqualTo("/srv/my spool");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "spool", "/a\n/b\n"})
    void anythingButOneAbsolutePathIsRefused(String text) {
        assertThatThrownBy(() -> Address.pathIn(text.getBytes(UTF_8)))
                .hasMessageContaining("/etc/symq/spool must hold");
    }
}
