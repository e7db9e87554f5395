package symq.sitefile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static symq.sitefile.SiteFiles.parse;
import static symq.sitefile.SiteFiles.printedAndRead;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import symq.model.site.Hooks;
import symq.model.site.Safeguards;
import symq.model.site.Site;

class HookKeysTest {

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
                umask = "0027"
                """);
        assertThat(site.settings().safeguards())
                .isEqualTo(new Safeguards(true, 500, Duration.ofDays(90), 20, 7, null, null, 027));
        assertThat(site.settings().hooks())
                .isEqualTo(new Hooks(
                        "/etc/symq/before job",
                        "/etc/symq/after",
                        Duration.ofSeconds(90),
                        Duration.ofHours(1),
                        "/usr/bin/msmtp",
                        null));
        assertThat(printedAndRead(site)).isEqualTo(site);
    }

    @Test
    void aProgramNeedsItsFullPath() {
        assertThatThrownBy(() -> parse("\nsendmail = 'msmtp -t'"))
                .hasMessageContaining("site.toml:2: sendmail is not a full path");
    }
}
