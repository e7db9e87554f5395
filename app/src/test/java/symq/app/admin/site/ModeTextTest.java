package symq.app.admin.site;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import symq.model.site.Site;
import symq.sitefile.SiteFile;

class ModeTextTest {
    @Test
    void namesALimitOnEachResource() {
        Site site = SiteFile.parse("site.toml", """
                resource = { matlab.count = 5, scratch.kind = "size" }
                [mode.day]
                max_resources = { processors = 4, scratch = "100gb" }
                max_user_resources = { gpus = 1, memory = "8gb", matlab = 2 }
                """.getBytes(UTF_8));
        assertThat(ModeText.terms(site.modes().getFirst(), site.catalog()))
                .isEqualTo(
                        "4 processor(s) per job, 100gb of scratch per job, 8gb of memory per user, 1 GPU(s) per user, 2 matlab per user");
    }
}
