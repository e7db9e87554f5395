package symq.planner.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.planner.placement.Lab.GB;
import static symq.planner.placement.Lab.ask;
import static symq.planner.placement.Lab.chunk;
import static symq.planner.placement.Lab.field;
import static symq.planner.placement.Lab.scratch;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import symq.model.JobId;
import symq.model.agenda.Reservation;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Misfit;
import symq.model.resource.Ranks;
import symq.model.resource.Resources;
import symq.model.resource.Resources.Arrangement;
import symq.model.resource.Resources.Sharing;
import symq.model.resource.Slice;
import symq.model.site.Machine;

class DeclaredResourcesTest {
    private static final Amounts NONE = Amounts.NONE;

    private static Resources runFile(Chunk each, Ranks.Line... lines) {
        return ask(each).withRanks(new Ranks(List.of(lines), List.of(), null));
    }

    private static Ranks.Line pins(int line, Integer... processors) {
        return new Ranks.Line(line, processors.length, List.of(processors), null);
    }

    private static Reservation reserve(long number, int fromHour, int toHour, Resources request, List<Slice> slices) {
        return new Reservation(
                number,
                null,
                Lab.ANN,
                Lab.NOW.plusSeconds(3600L * fromHour),
                Lab.NOW.plusSeconds(3600L * toHour),
                new Reservation.ForJobs(List.of(), request, slices));
    }

    @Test
    void aResourceIsTakenAndGivenBack() {
        var lab = new Lab(field("a", 8, scratch(10)));
        lab.run(ask(chunk(1, 1, scratch(7))));
        assertThat(lab.fits(ask(chunk(1, 1, scratch(3))))).isTrue();
        assertThat(lab.fits(ask(chunk(1, 1, scratch(4))))).isFalse();

        lab.finish(JobId.of(1));

        assertThat(lab.fits(ask(chunk(1, 1, scratch(10))))).isTrue();
    }

    @Test
    void aChunkThatSpansFieldsDrawsOnEachAndThenOnThoseWithoutItsProcessors() {
        var lab = new Lab(field("a1", 2, scratch(10)), field("a2", 2, scratch(1)), field("a3", 1, scratch(10)));
        assertThat(lab.place(ask(chunk(1, 4, scratch(8)))).orElseThrow())
                .extracting(slice -> slice.pooled().get("scratch") / GB)
                .containsExactly(7L, 1L);
        assertThat(lab.place(ask(chunk(1, 4, scratch(15)))).orElseThrow())
                .extracting(Slice::field)
                .containsExactly("a1", "a2", "a3");
    }

    @Test
    void anExclusiveJobGetsAllOfWhatItAskedForSomeOf() {
        var lab = new Lab(field("a", 4, scratch(10).with("dongle", 2)));
        List<Slice> slices = lab.run(ask(Arrangement.FREE, Sharing.EXCL, List.of(chunk(2, 1, scratch(1)))));
        assertThat(slices).extracting(Slice::pooled).containsExactly(scratch(9), scratch(1));
    }

    @Test
    void whatAShrunkenFieldLacksIsKeptInTheHostsOthers() {
        var lab = new Lab(field("a1", 4, scratch(10)), field("a2", 4, NONE));
        lab.run(ask(chunk(1, 1, scratch(8))));

        lab.declare(field("a1", 4, scratch(2)), field("a2", 4, scratch(8)));
        assertThat(lab.fits(ask(chunk(1, 1, scratch(2))))).isTrue();
        assertThat(lab.fits(ask(chunk(1, 1, scratch(3))))).isFalse();

        lab.declare(field("a1", 4, NONE), field("a2", 4, NONE));
        assertThat(lab.fits(ask(chunk(1, 7, NONE)))).isTrue();
    }

    @Test
    void aRunFilesProcessesTakeFromTheirOwnFieldsAndKeepToTheirFeatures() {
        var lab =
                new Lab(field("a1", 4, scratch(2), "ib"), field("a2", 4, scratch(9)), field("b", 4, scratch(9), "ib"));
        var wish = new Ranks.Line(2, 3, List.of(), new Ranks.Wish(1, 0));

        assertThat(lab.place(runFile(chunk(4, 1, scratch(1), "ib"), pins(1, 0), wish))
                        .orElseThrow())
                .allMatch(slice -> slice.pooled().equals(scratch(1)))
                .extracting(Slice::field)
                .containsExactly("a1", "a1", "b", "b");
        assertThat(lab.misfit(runFile(chunk(3, 1, scratch(1).with(Amounts.MEMORY, GB)), pins(1, 0, 1), pins(2, 2))))
                .contains(new Misfit.PinnedFieldLacks(2, 2, "scratch"));
        assertThat(lab.misfit(runFile(chunk(1, 1, NONE, "ib"), pins(3, 4))).orElseThrow())
                .isInstanceOfSatisfying(
                        Misfit.PinBarred.class, pin -> assertThat(pin.why()).isEqualTo(Misfit.PinBarred.Bar.FEATURES));
    }

    @Test
    void aChunkLeavesTheOnlyFieldThatAnotherCouldUse() {
        var lab = new Lab(field("a1", 4, NONE, "ib", "avx"), field("a2", 2, NONE, "ib"), field("a3", 2, NONE, "ib"));
        assertThat(lab.run(ask(chunk(1, 4, NONE, "ib"), chunk(1, 4, NONE, "avx"))))
                .extracting(Slice::field)
                .containsExactly("a2", "a3", "a1");
    }

    @Test
    void reservationsThatFollowOneAnotherKeepTheirResourceOnce() {
        var lab = new Lab(field("a", 8, scratch(10)));
        Resources request = ask(chunk(1, 1, scratch(4)));
        List<Slice> slices = lab.place(request).orElseThrow();
        Reservation first = reserve(1, 0, 2, request, slices);
        Machine machine = lab.state.machine();
        Room room = Room.now(lab.state);

        Room inTurn = room.less(Footprint.of(machine, List.of(first, reserve(2, 2, 3, request, slices)), List.of()));
        Room atOnce = room.less(Footprint.of(machine, List.of(first, reserve(2, 1, 3, request, slices)), List.of()));

        assertThat(inTurn.fits(ask(chunk(1, 1, scratch(6))), _ -> true)).isTrue();
        assertThat(inTurn.fits(ask(chunk(1, 1, scratch(7))), _ -> true)).isFalse();
        assertThat(atOnce.fits(ask(chunk(1, 1, scratch(3))), _ -> true)).isFalse();
        assertThat(Footprint.holds(machine, first, request)).isTrue();
        assertThat(Footprint.holds(machine, first, ask(chunk(1, 1, scratch(5)))))
                .isFalse();
    }

    @Test
    void aWaitingJobIsKeptOnlyWhatItCouldUse() {
        var lab = new Lab(field("a1", 4, scratch(10), "ib"), field("a2", 4, scratch(10)), field("b", 4, NONE, "ib"));
        Resources waiting = ask(chunk(1, 2, scratch(4), "ib"));
        Room room = Room.now(lab.state);

        assertThat(room.mostNeededBy(waiting, _ -> true, true, Room.idle(lab.state)))
                .containsExactly(new Slice(0, "a", "a1", List.of(0, 1), scratch(4), List.of(), false));
        room.keepFor(waiting, _ -> true, Room.idle(lab.state));
        assertThat(room.freeProcessors()).isEqualTo(8);
    }

    @Test
    void aJobsTenantsAddUpToItAndItsLargestShareMayBeOfAnyResource() {
        var lab = new Lab(field("a", 10, scratch(10)), field("b", 10, scratch(10)));
        Resources request = ask(Arrangement.SCATTER, Sharing.SHARED, List.of(chunk(2, 1, scratch(3))));
        Resources licensed = request.withSiteWide(Amounts.NONE.with("matlab", 4));
        List<Slice> slices = lab.run(licensed);
        var held = new ArrayList<Amounts>();
        lab.state.forEachTenant(tenant -> held.add(tenant.amounts()));

        assertThat(held.stream().reduce(Amounts::plus)).contains(licensed.total());
        assertThat(lab.state.machine().dominantShare(request, slices)).isEqualTo(0.3);
        assertThat(lab.state.machine().dominantShare(licensed, slices)).isEqualTo(0.8);
        assertThat(lab.state.machine().dominantShare(Amounts.NONE.with("withdrawn", 3), 0))
                .isZero();
    }
}
