package symq.handler.roster;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import symq.model.outcome.GpuUse;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Usage;

class EndTextTest {
    @Property(seed = "1", tries = 200)
    void anEndSurvivesTheRoster(
            @ForAll String reason, @ForAll int status, @ForAll PartEnd.Fault fault, @ForAll boolean flag) {
        var usage = new Usage(Duration.ofMillis(1), Duration.ofMillis(2), 3, 4)
                .withGpus(
                        status % 2 == 0
                                ? GpuUse.NONE
                                : new GpuUse(Duration.ofMillis(9), Duration.ofMillis(8), Duration.ofMillis(1), 6));
        List<PartEnd> ends = List.of(
                new PartEnd.Exited(status, usage, 5, null, flag),
                new PartEnd.Exited(status, usage, 5, "a remark, with 1,2", flag),
                new PartEnd.Released(usage, flag),
                new PartEnd.LaunchFailed(reason, fault),
                new PartEnd.Lost(reason, flag));
        assertThat(ends.stream().map(EndText::format).map(EndText::parse)).containsExactlyElementsOf(ends);
    }
}
