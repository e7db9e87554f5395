package symq.planner.admission;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import symq.model.request.Attribute;
import symq.model.request.Reason;
import symq.model.request.Rule;
import symq.model.resource.Chunk;
import symq.model.resource.Ranks;
import symq.model.resource.Resources;

class RunFileCheckTest {
    private static final Ranks.Line TWO = new Ranks.Line(1, 2, List.of(0, 1), null);

    private static List<Reason> problem(Resources.Arrangement arrangement, Ranks.Line line, List<Integer> withGpu) {
        var chunks = List.of(Chunk.of(2, 1));
        return SpecCheck.of(Resources.of(chunks, arrangement).withRanks(new Ranks(List.of(line), withGpu, null)));
    }

    @Test
    void pinsCannotBeArranged() {
        assertThat(problem(Resources.Arrangement.FREE, TWO, List.of(1))).isEmpty();
        assertThat(problem(Resources.Arrangement.SCATTER, TWO, List.of()))
                .containsExactly(Reason.of(Rule.RUN_FILE_PLACES_ITSELF));
    }

    @Test
    void numbersThatDisagreeNeverReachThePlanner() {
        assertThat(List.of(
                        problem(Resources.Arrangement.FREE, TWO, List.of(2)),
                        problem(Resources.Arrangement.FREE, TWO, List.of(1, 1)),
                        problem(Resources.Arrangement.FREE, new Ranks.Line(1, 3, List.of(), null), List.of()),
                        problem(Resources.Arrangement.FREE, new Ranks.Line(1, 2, List.of(0), null), List.of()),
                        problem(Resources.Arrangement.FREE, new Ranks.Line(1, 2, List.of(0, -1), null), List.of())))
                .containsOnly(List.of(new Reason.OutOfRange(Attribute.RUN_FILE)));
    }
}
