package symq.sitefile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static symq.sitefile.SiteFiles.parse;
import static symq.sitefile.SiteFiles.printedAndRead;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.model.job.Preemption;
import symq.model.site.QueueSpec;
import symq.model.site.Site;

class GivingWayKeysTest {
    @Test
    void theExampleIsReadAndPrinted() throws IOException {
        Site site = parse(Files.readString(Path.of(System.getProperty("symq.checkout"), "etc", "preemption.toml")));

        assertThat(site.queue("sweep").orElseThrow().givingWay())
                .isEqualTo(new QueueSpec.GivingWay(Preemption.Manner.REQUEUE, Duration.ofMinutes(2)));
        assertThat(site.modes().getFirst().vacate()).isTrue();
        assertThat(site.ownersOf("desk1")).containsExactly("ann");
        assertThat(printedAndRead(site)).isEqualTo(site);
    }

    @Test
    void aGraceOfZeroIsKeptApartFromNone() {
        Site site = printedAndRead(parse("queue.q.grace = 0"));

        assertThat(site.queue("q").orElseThrow().givingWay()).isEqualTo(new QueueSpec.GivingWay(null, Duration.ZERO));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            queue.q.preempt = true                  | give one of "requeue", "suspend"
            queue.q.grace = "25h"                   | give at most 24:00:00
            queue.q.grace = -1                      | grace cannot be -1
            queue.q.vacate = true                   | it belongs in a [mode.NAME]
            field = [{host = "a", owners = "ann"}]  | give a list
            """)
    void aWrongValueIsExplained(String text, String advice) {
        assertThatThrownBy(() -> parse(text)).hasMessageContaining(advice);
    }
}
