package symq.planner.scheduling;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.planner.scheduling.Bench.NOW;
import static symq.planner.scheduling.Bench.ask;
import static symq.planner.scheduling.Bench.host;
import static symq.planner.scheduling.Bench.on;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.event.Event;
import symq.model.outcome.Cause;
import symq.model.outcome.Setback;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Hardware;
import symq.model.site.Host;
import symq.model.site.QueueSpec;
import symq.planner.placement.Feasibility;

class FifoTest {
    private static final Resources ONE = Resources.DEFAULT;

    private final Bench bench = new Bench(host("big", 4), host("small", 1));

    @Test
    void aWaitingJobBlocksOnlyTheFieldsItCouldUse() {
        bench.run(ONE);
        bench.submit(ask(Chunk.of(1, 4)));
        bench.submit(ONE);
        bench.submit(ONE);
        assertThat(bench.plan().starts()).singleElement().satisfies(start -> {
            assertThat(start.job()).isEqualTo(JobId.of(3));
            assertThat(start.slices().getFirst().host()).isEqualTo("small");
        });
    }

    @Test
    void aJobThatCannotRunBlocksNothing() {
        bench.apply(new Event.OfflineChanged("small", "fan", "ops"));
        bench.submit(ask(Chunk.of(5, 1)));
        bench.submit(ONE, "gone", 1, 0, null);
        bench.submit(ONE);
        assertThat(bench.start()).containsExactly(3);
        assertThat(bench.misfit(ask(Chunk.of(5, 1)))).isEmpty();
    }

    @Test
    void priorityReordersOnlyTheUsersOwnPlaces() {
        bench.submit(ONE, "workq", 1, 0, null);
        bench.submit(ONE, "workq", 2, -5, null);
        bench.submit(ONE, "workq", 1, 9, null);
        assertThat(bench.start()).containsExactly(3, 2, 1);
    }

    @Test
    void theEarliestStartTimeIsTheNextChange() {
        bench.submit(ONE, "workq", 1, 0, NOW.plusSeconds(60));
        bench.submit(ONE, "workq", 1, 0, NOW.plusSeconds(5));
        bench.submit(ONE, "workq", 1, 0, NOW);
        assertThat(bench.plan().nextChange()).isEqualTo(NOW.plusSeconds(5));
        assertThat(bench.start()).containsExactly(3);
    }

    @Test
    void aQueueKeepsToItsFields() {
        bench.declare(
                bench.state.site().fields(),
                List.of(QueueSpec.unlimited("tiny").with(it -> it.fields = List.of("small"))));
        bench.submit(ONE, "tiny", 1, 0, null);
        bench.submit(ONE, "tiny", 1, 0, null);
        bench.submit(ONE);
        assertThat(bench.start()).containsExactly(1, 3);
    }

    @Test
    void aHostThatFailedIsAvoidedOnlyIfTheJobCanRunWithoutIt() {
        bench.run(ONE);
        bench.run(ask(on("big", 2)));
        for (int job = 1; job <= 2; job++) {
            bench.apply(new Event.Requeued(
                    new AttemptId(JobId.of(job), 1), new Setback(new Cause.LaunchFailed("big", "no shell"), true)));
        }
        assertThat(bench.plan().starts())
                .extracting(start -> start.slices().getFirst().host())
                .containsExactly("small", "big");
        assertThat(bench.state.jobs())
                .extracting(job -> Feasibility.fitsWithout(bench.state, job, Set.of("big")))
                .containsExactly(true, false);
    }

    @Test
    void aStrandedJobIsPlannedAgainAndKeepsWhatItHeld() {
        bench.run(ask(Chunk.of(4, 1)));
        bench.apply(new Event.Stranded(new AttemptId(JobId.of(1), 1)));
        assertThat(bench.plan().starts()).isEmpty();
        bench.apply(new Event.ContactChanged("big", Host.Contact.LOST, 0, null));
        bench.apply(new Event.HostEnrolled("spare", "boot", Hardware.withoutLayout(4, Bench.GB, List.of()), null));
        assertThat(bench.plan().starts().getFirst().slices())
                .extracting(Slice::host)
                .containsOnly("spare");
    }
}
