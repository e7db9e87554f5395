package symq.accounting.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import symq.model.event.Event;
import symq.model.site.FieldSpec;
import symq.model.site.Site;
import symq.model.state.Replay;
import symq.model.state.State;

class MetricsTest {
    @Test
    void aThousandAbsentHostsAreAllCountedButNotAllNamed() {
        Site site = Site.unconfigured()
                .withFields(IntStream.range(0, 1000)
                        .mapToObj(i -> FieldSpec.wholeHost("f" + i, "h" + i))
                        .toList());
        State state = Replay.replay(State.EMPTY, Event.SiteApplied.fromFile(site, "ann"));

        List<String> lines = Metrics.text(state, new Metrics.Surroundings(Instant.EPOCH, "default", List.of()))
                .lines()
                .toList();

        assertThat(lines).contains("symq_hosts{state=\"absent\"} 1000", "symq_hosts{state=\"up\"} 0");
        assertThat(lines)
                .filteredOn(line -> line.startsWith("symq_host_unavailable{"))
                .hasSize(Metrics.MOST_NAMED);
    }

    @Test
    void aLabelStaysOnItsLineAndASeriesAppearsOnce() {
        var out = new Exposition();
        Exposition.Family family = out.gauge("x", "Help.", "name");
        family.add(1, "a\"}\n\\");
        family.add(1e10, "a\"}\n\\");

        assertThat(out.text()).endsWith("gauge\nsymq_x{name=\"a\\\"}\\\\x0a\\\\\"} 10000000001\n");
    }
}
