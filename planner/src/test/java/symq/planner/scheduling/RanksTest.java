package symq.planner.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import symq.model.event.Event;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Misfit;
import symq.model.resource.Ranks;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Catalog;
import symq.model.site.Distances;
import symq.model.site.Field;
import symq.model.site.FieldSpec;
import symq.model.site.Machine;
import symq.model.site.Policy;
import symq.model.site.QueueSpec;
import symq.model.site.Site;
import symq.planner.placement.Feasibility;
import symq.planner.placement.Room;

class RanksTest {
    private static final Ranks.Wish NEXT_DOOR = new Ranks.Wish(1, null);

    private static FieldSpec wired(String name, int processors, String links, boolean exclusive) {
        return new FieldSpec(
                name,
                "alpha",
                new FieldSpec.Stated(processors, Bench.GB, null, null, null),
                1,
                exclusive,
                Amounts.NONE,
                List.of(),
                new FieldSpec.Traits(null, null, null, links),
                List.of());
    }

    private static FieldSpec gpuHost(String name, int processors, int gpus, int slots) {
        return new FieldSpec(
                name,
                name,
                new FieldSpec.Stated(processors, Bench.GB, gpus, null, null),
                slots,
                false,
                Amounts.NONE,
                List.of(),
                FieldSpec.Traits.NONE,
                List.of());
    }

    private static Ranks.Line pinned(Integer... processors) {
        return new Ranks.Line(1, processors.length, List.of(processors), null);
    }

    private static Ranks.Line line(int count, Ranks.Wish wish) {
        return new Ranks.Line(2, count, List.of(), wish);
    }

    private static Resources file(List<Integer> withGpu, Ranks.Line... lines) {
        var ranks = new Ranks(List.of(lines), withGpu, null);
        return Bench.ask(Chunk.of(ranks.size(), 1)).withRanks(ranks);
    }

    private static Resources lasting(int minutes, Resources request) {
        return request.withChunks(request.chunks()).withWalltime(Duration.ofMinutes(minutes));
    }

    private static int[] processors(Machine machine, List<Slice> slices) {
        return slices.stream()
                .mapToInt(slice -> Distances.physical(
                        machine.fieldsOf(List.of(slice)).getFirst(),
                        slice.processors().getFirst()))
                .toArray();
    }

    @Test
    void aWishNeverKeepsAJobWaiting() {
        var bench = new Bench(wired("a", 8, "ring", false));
        bench.run(file(List.of(), pinned(1, 7)));
        List<Slice> slices = bench.run(file(List.of(), pinned(0), line(2, new Ranks.Wish(1, 0))));
        assertThat(processors(bench.state.machine(), slices)).containsExactly(0, 2, 6);
    }

    @ParameterizedTest
    @EnumSource(names = {"FIFO", "EASY"})
    void aPinIsKeptForItsJobWhileOthersRunBeside(Policy policy) {
        var bench = new Bench(Bench.host("a", 4));
        bench.policy = policy;
        bench.run(lasting(10, file(List.of(), pinned(1))));
        Resources waiting = lasting(10, file(List.of(), pinned(0, 1)));
        bench.submit(waiting);
        assertThat(bench.run(lasting(60, Bench.ask(Chunk.of(1, 2)))).getFirst().processors())
                .containsExactly(2, 3);
        bench.submit(lasting(60, Bench.ask(Chunk.of(1, 1))));
        assertThat(bench.start()).isEmpty();
        assertThat(Room.now(bench.state).busy(waiting, _ -> true)).contains(new Misfit.PinBusy(1, 1));
    }

    @Test
    void tasksThatShareAGpuHoldOneSlot() {
        var bench = new Bench(gpuHost("g", 8, 1, 2));
        Resources request = Feasibility.withGpuCount(
                bench.state.machine(), QueueSpec.BUILT_IN, file(List.of(0, 1, 2), line(3, null)));
        assertThat(request.gpus()).isEqualTo(1);
        assertThat(bench.run(request)).flatExtracting(Slice::gpus).hasSize(3).containsOnly(new Slice.GpuSlot(0, 0));
        assertThat(bench.state.tenantsOn("g").getFirst().amounts().gpus()).isEqualTo(1);
        assertThat(bench.run(request)).flatExtracting(Slice::gpus).containsOnly(new Slice.GpuSlot(0, 1));
        assertThat(Room.now(bench.state).fits(request, _ -> true)).isFalse();
    }

    @Test
    void gpuTasksGoWhereTheLoadIsLeast() {
        var bench = new Bench(gpuHost("g", 8, 1, 4), gpuHost("h", 8, 1, 4));
        bench.run(Bench.ask(Bench.gpus(1, null)));
        assertThat(bench.run(file(List.of(0), line(1, null))))
                .extracting(Slice::host)
                .containsExactly("h");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void noMoreGpusAreTakenThanAllowed(int most) {
        var bench = new Bench(gpuHost("g", 2, 2, 1), gpuHost("h", 4, 2, 1));
        var ranks = new Ranks(List.of(line(4, null)), List.of(0, 1, 2, 3), most);
        assertThat(Slice.slotsIn(bench.run(Bench.ask(Chunk.of(4, 1)).withRanks(ranks))))
                .isEqualTo(most);
    }

    @Test
    void exclhostTakesTheFieldsThatHaveNoProcessToo() {
        var bench = new Bench(wired("a", 4, "ring", false), wired("b", 4, "ring", false));
        Resources request = Bench.ask(Resources.Arrangement.FREE, Resources.Sharing.EXCLHOST, Chunk.of(2, 1))
                .withRanks(new Ranks(List.of(line(2, NEXT_DOOR)), List.of(), null));
        assertThat(bench.fieldsFor(request)).containsExactlyInAnyOrder("a", "b");
    }

    @Test
    void aSearchThatRunsOutOfEffortStillSeatsEveryone() {
        var bench = new Bench(wired("a", 4096, "mesh:64x64", false));
        Ranks.Line[] lines = IntStream.range(0, 4096)
                .mapToObj(i -> line(1, new Ranks.Wish(1, i / 2 * 2)))
                .toArray(Ranks.Line[]::new);
        assertThat(Arrays.stream(processors(bench.state.machine(), bench.run(file(List.of(), lines))))
                        .sorted()
                        .toArray())
                .isEqualTo(IntStream.range(0, 4096).toArray());
    }

    @Test
    void smallCasesCostWhatBruteForceFinds() {
        int placed = 0;
        for (int seed = 0; seed < 1500; seed++) {
            var random = new Random(seed);
            Bench bench = randomSite(random);
            Machine machine = bench.state.machine();
            Resources request = randomFile(random, machine.distances().size());
            int[] busy = random.ints(random.nextInt(3), 0, machine.distances().size())
                    .distinct()
                    .toArray();
            Room room = Room.idle(bench.state);
            for (int processor : busy) {
                Resources other = file(List.of(), pinned(processor));
                room.take(other, Room.idle(bench.state).place(other, _ -> true).orElseThrow());
            }
            var judge = new Judge(machine, request, busy);
            Optional<int[]> found = room.place(request, _ -> true).map(slices -> processors(machine, slices));
            assertThat(room.fits(request, _ -> true)).isEqualTo(found.isPresent());
            found.ifPresent(
                    seats -> assertThat(IntStream.range(0, seats.length)).allMatch(rank -> judge.allows(seats, rank)));
            assertThat(found.map(judge::cost).orElse(Long.MAX_VALUE))
                    .as("seed %d: %s", seed, request)
                    .isEqualTo(judge.least(new int[(int) request.processors()], 0));
            placed += found.isPresent() ? 1 : 0;
        }
        assertThat(placed).isBetween(500, 1400);
    }

    private static Bench randomSite(Random random) {
        var fields = new ArrayList<FieldSpec>();
        int size = 0;
        while (size < 7) {
            int kind = random.nextInt(4);
            int processors = new int[] {1 + random.nextInt(3), 3 + random.nextInt(2), 4, 3}[kind];
            String links = new String[] {null, "ring", "hypercube", "mesh:1x3"}[kind];
            fields.add(new FieldSpec(
                    "f" + fields.size(),
                    "h" + random.nextInt(2),
                    new FieldSpec.Stated(processors, Bench.GB * (1 + random.nextInt(2)), random.nextInt(2), null, null),
                    1,
                    random.nextBoolean(),
                    Amounts.NONE,
                    List.of(),
                    new FieldSpec.Traits(null, null, null, links),
                    List.of()));
            size += processors;
        }
        var bench = new Bench(fields.toArray(FieldSpec[]::new));
        List<Site.Link> links = List.of(new Site.Link(random.nextInt(3), 3 + random.nextInt(size - 3)));
        bench.apply(Event.SiteApplied.fromFile(
                new Site(
                        "lab",
                        null,
                        List.of(),
                        Site.Settings.DEFAULT,
                        fields,
                        links,
                        List.of(),
                        Map.of(),
                        List.of(),
                        List.of(),
                        List.of(),
                        List.of(),
                        null,
                        Catalog.EMPTY),
                "ops"));
        return bench;
    }

    private static Resources randomFile(Random random, int size) {
        var lines = new ArrayList<Ranks.Line>();
        int count = 0;
        for (int most = 2 + random.nextInt(3);
                count < most;
                count += lines.getLast().count()) {
            Integer anchor = random.nextBoolean() ? null : random.nextInt(size);
            lines.add(
                    switch (random.nextInt(6)) {
                        case 0 -> pinned(random.nextInt(size));
                        case 1 -> line(1, null);
                        default -> line(1 + random.nextInt(2), new Ranks.Wish(random.nextInt(4), anchor));
                    });
        }
        boolean gpus = random.nextInt(3) == 0;
        List<Integer> withGpu = IntStream.range(0, count)
                .filter(_ -> gpus && random.nextBoolean())
                .boxed()
                .toList();
        var ranks = new Ranks(lines, withGpu, null);
        long memory = ranks.goAnywhere() || random.nextInt(4) > 0 ? 0 : Bench.GB * 3 / 2;
        return Bench.ask(Chunk.of(count, 1).withMemory(memory)).withRanks(ranks);
    }

    /** The rules and the cost as the manual states them, and a trial of every placement. */
    private static final class Judge {
        private final Distances site;
        private final int[][] hops;
        private final Resources request;
        private final int[] busy;
        private final List<Ranks.Wish> wishes = new ArrayList<>();
        private final List<Integer> pins = new ArrayList<>();

        Judge(Machine machine, Resources request, int[] busy) {
            site = machine.distances();
            hops = IntStream.range(0, site.size()).mapToObj(site::from).toArray(int[][]::new);
            this.request = request;
            this.busy = busy;
            for (Ranks.Line line : request.ranks().lines()) {
                for (int i = 0; i < line.count(); i++) {
                    wishes.add(line.wish());
                    pins.add(line.pins().isEmpty() ? -1 : line.pins().get(i));
                }
            }
        }

        /** Whether this process may sit where it does, after those before it. */
        boolean allows(int[] seats, int rank) {
            Field field = site.fieldOf(seats[rank]);
            int there = 1;
            for (int earlier = 0; earlier < rank; earlier++) {
                if (seats[earlier] == seats[rank]) {
                    return false;
                }
                there += site.fieldOf(seats[earlier]).equals(field) ? 1 : 0;
            }
            for (int processor : busy) {
                if (processor == seats[rank]
                        || (field.spec().exclusive() && site.fieldOf(processor).equals(field))) {
                    return false;
                }
            }
            return (pins.get(rank) < 0 || pins.get(rank) == seats[rank])
                    && (!request.ranks().withGpu().contains(rank)
                            || !field.gpus().isEmpty())
                    && there * request.chunks().getFirst().memoryBytes() <= field.memoryBytes();
        }

        long cost(int[] seats) {
            var whole = new BitSet();
            long cost = 0;
            for (int rank = 0; rank < seats.length; rank++) {
                Field field = site.fieldOf(seats[rank]);
                whole.set(field.firstPhysical(), field.spec().exclusive());
                Ranks.Wish wish = wishes.get(rank);
                if (wish != null) {
                    int distance = hops[wish.anchor() == null ? seats[0] : wish.anchor()][seats[rank]];
                    cost += 1000L * Math.max(0, distance - wish.hops()) + distance;
                }
            }
            return 1_000_000L * whole.cardinality() + cost;
        }

        long least(int[] seats, int rank) {
            if (rank == seats.length) {
                return cost(seats);
            }
            long least = Long.MAX_VALUE;
            for (seats[rank] = 0; seats[rank] < site.size(); seats[rank]++) {
                least = allows(seats, rank) ? Math.min(least, least(seats, rank + 1)) : least;
            }
            return least;
        }
    }
}
