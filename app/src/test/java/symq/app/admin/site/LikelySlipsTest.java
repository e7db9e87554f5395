package symq.app.admin.site;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import symq.sitefile.SiteFile;

class LikelySlipsTest {
    @Test
    void namesAnOperatorWithNoAccountAndALimitThatLacksItsUnit() {
        var site = SiteFile.parse("site.toml", """
                operators = ["ann", "anne"]
                queue.a = { max_walltime = 4, default = true }
                queue.b = { max_walltime = "4h" }
                """.getBytes(UTF_8));

        assertThat(LikelySlips.in(site, "ann"::equals))
                .containsExactly(
                        "operator anne has no account on this host; check the spelling",
                        "max_walltime of queue a is 4 seconds; for hours, write \"4h\"");
    }
}
