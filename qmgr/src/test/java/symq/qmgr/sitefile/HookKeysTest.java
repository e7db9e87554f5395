package symq.qmgr.sitefile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import symq.model.Event;
import symq.model.Replay;
import symq.model.State;
import symq.model.User;
import symq.model.site.Hooks;
import symq.model.site.Safeguards;
import symq.model.site.Site;

class HookKeysTest {
    private static Site parse(String text) {
        return SiteFile.parse("site.toml", text.getBytes(UTF_8));
    }

    @Test
    void hooksAndSafeguardsAreReadAndWrittenBack() {
        Site site = parse("""
                prologue = "/etc/symq/before job"
                epilogue = "/etc/symq/after"
                hook_timeout = "90s"
                staging_timeout = "1h"
                sendmail = "/usr/bin/msmtp"
                allow_root = true
                max_processes = 500
                keep_history = "90d"
                max_queued = 20
                max_request_rate = 7
                """);
        assertThat(site.settings().safeguards()).isEqualTo(new Safeguards(true, 500, Duration.ofDays(90), 20, 7));
        assertThat(site.settings().hooks())
                .isEqualTo(new Hooks(
                        "/etc/symq/before job",
                        "/etc/symq/after",
                        Duration.ofSeconds(90),
                        Duration.ofHours(1),
                        "/usr/bin/msmtp"));
        assertThat(parse(SiteText.render(Replay.replay(
                        State.EMPTY,
                        List.of(
                                new Event.Founded(new User(0, "root", List.of()), false),
                                Event.SiteApplied.fromFile(site, "root"))))))
                .isEqualTo(site);
    }

    @Test
    void aProgramNeedsItsFullPath() {
        assertThatThrownBy(() -> parse("\nsendmail = 'msmtp -t'"))
                .hasMessageContaining("site.toml:2: sendmail is not a full path");
    }
}
