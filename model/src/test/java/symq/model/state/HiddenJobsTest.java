package symq.model.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import symq.model.JobId;
import symq.model.Limits;

class HiddenJobsTest {
    @Test
    void itHoldsJustWhatWasAdded() {
        var random = new Random(1);
        var added = new HashSet<Long>();
        var hidden = new HiddenJobs(1, List.of());
        for (int round = 0; round < 100; round++) {
            List<JobId> some = random.longs(3, 1, 150).mapToObj(JobId::of).toList();
            some.forEach(id -> added.add(id.number()));
            hidden = hidden.with(some);
            assertThat(LongStream.rangeClosed(0, 151)
                            .filter(hidden::has)
                            .boxed()
                            .collect(Collectors.toSet()))
                    .isEqualTo(added);
        }
    }

    @Test
    void neighboursTakeNoRoomAndTheOldestGoFirst() {
        int many = Limits.HIDDEN_RANGES_PER_USER + 1;
        var none = new HiddenJobs(1, List.of());
        assertThat(none.with(LongStream.rangeClosed(1, many).mapToObj(JobId::of).toList())
                        .ranges())
                .hasSize(1);

        HiddenJobs full = none.with(
                LongStream.rangeClosed(1, many).mapToObj(n -> JobId.of(2 * n)).toList());
        assertThat(full.ranges()).hasSize(many - 1).startsWith(new HiddenJobs.Range(4, 4));
    }
}
