package symq.planner.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.planner.placement.Lab.GB;
import static symq.planner.placement.Lab.ask;
import static symq.planner.placement.Lab.chunk;
import static symq.planner.placement.Lab.field;
import static symq.planner.placement.Lab.scratch;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Confinement;
import symq.model.resource.Features;
import symq.model.resource.GpuNeeds;
import symq.model.resource.Misfit;
import symq.model.resource.Ranks;
import symq.model.resource.Resources;
import symq.model.resource.Resources.Arrangement;
import symq.model.resource.Resources.Sharing;
import symq.model.resource.Slice;
import symq.model.site.Field;
import symq.model.site.FieldSpec;

/** Random jobs on random small sites, judged by counts that share no code with the search. */
class RandomPlacementTest {
    private static final int SITES = 150;
    private static final int JOBS = 25;
    private static final List<String> HOSTS = List.of("a", "b", "c");
    private static final List<String> COUNTED = List.of(Amounts.PROCESSORS, Amounts.MEMORY, "scratch", "dongle");
    private static final Features IB = new Features.Has("ib");
    private static final Features AVX = new Features.Has("avx");
    private static final List<Features> CONDITIONS =
            List.of(Features.any(), Features.any(), IB, AVX, IB.and(AVX), new Features.OneOf(List.of(IB, AVX)));

    private SplittableRandom random;
    private Lab lab;

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void whatIsPlacedIsFreeAndAllowedAndWhatFitsIsFound(int mostFieldsOnAHost) {
        int placed = 0;
        int turnedAway = 0;
        for (int seed = 0; seed < SITES; seed++) {
            random = new SplittableRandom(seed);
            lab = new Lab(fields(mostFieldsOnAHost));
            for (int job = 0; job < JOBS; job++) {
                Resources request = request();
                String what = "seed " + seed + ", job " + job;
                boolean fits = lab.fits(request);
                assertThat(lab.place(request).isPresent()).as(what).isEqualTo(fits);
                if (mostFieldsOnAHost == 1 || isSearchedInFull(request)) {
                    assertThat(fits).as(what).isEqualTo(fitsByBruteForce(request, each(request), new ArrayList<>()));
                }
                if (lab.state.jobsUnderWay().isEmpty()) {
                    assertThat(lab.misfit(request).isEmpty()).as(what).isEqualTo(fits);
                }
                if (fits) {
                    checkGranted(request, lab.run(request), what);
                    checkNothingIsOversubscribed(what);
                    placed++;
                } else {
                    assertThat(lab.misfit(request).filter(Misfit.Busy.class::isInstance))
                            .as(what)
                            .isEmpty();
                    turnedAway++;
                    lab.state.jobsUnderWay().stream().findFirst().ifPresent(oldest -> lab.finish(oldest.id()));
                }
            }
        }
        assertThat(List.of(placed, turnedAway)).allMatch(count -> count > SITES * JOBS / 5);
    }

    /** Within a host the choice of fields is greedy, which is exact only so far. */
    private static boolean isSearchedInFull(Resources request) {
        return request.arrangement() != Arrangement.VSCATTER
                && request.ranks() == null
                && request.chunks().stream()
                                .map(chunk -> chunk.needs().features())
                                .distinct()
                                .count()
                        <= 2;
    }

    private FieldSpec[] fields(int mostOnAHost) {
        return HOSTS.stream()
                .flatMap(host -> IntStream.rangeClosed(1, 1 + random.nextInt(mostOnAHost))
                        .mapToObj(number -> host + number))
                .map(name -> field(
                                name,
                                2 + random.nextInt(5),
                                scratch(random.nextInt(8)).with("dongle", random.nextInt(3)),
                                Stream.of("ib", "avx")
                                        .filter(_ -> random.nextInt(3) > 0)
                                        .toArray(String[]::new))
                        .with(field -> field.exclusive = random.nextInt(8) == 0))
                .toArray(FieldSpec[]::new);
    }

    private Resources request() {
        Sharing sharing = random.nextInt(5) == 0 ? oneOf(List.of(Sharing.values())) : Sharing.SHARED;
        Confinement confinement = Confinement.ANYWHERE
                .withFeatures(random.nextInt(5) == 0 ? oneOf(CONDITIONS) : Features.any())
                .withHosts(random.nextInt(6) == 0 ? List.of(oneOf(HOSTS), oneOf(HOSTS)) : List.of())
                .withExcludedHosts(random.nextInt(6) == 0 ? List.of(oneOf(HOSTS)) : List.of());
        if (random.nextInt(6) == 0) {
            int count = 1 + random.nextInt(4);
            var wish = new Ranks.Line(1, count, List.of(), new Ranks.Wish(1, random.nextInt(6)));
            return ask(Arrangement.FREE, sharing, List.of(randomChunk(count, 1)))
                    .confinedTo(confinement)
                    .withRanks(new Ranks(List.of(wish), List.of(), null));
        }
        List<Chunk> chunks = Stream.generate(() -> randomChunk(1 + random.nextInt(4) / 3, 1 + random.nextInt(3)))
                .limit(1 + random.nextInt(3))
                .toList();
        return ask(oneOf(List.of(Arrangement.values())), sharing, chunks).confinedTo(confinement);
    }

    private Chunk randomChunk(int count, int processors) {
        Amounts pooled = scratch(sometimes(4)).with("dongle", sometimes(1)).with(Amounts.MEMORY, sometimes(3) * GB);
        var needs = new Chunk.Needs(random.nextInt(10) == 0 ? oneOf(HOSTS) : null, GpuNeeds.ANY, oneOf(CONDITIONS));
        return chunk(count, processors, pooled).withNeeds(needs);
    }

    private int sometimes(int most) {
        return random.nextInt(3) == 0 ? 1 + random.nextInt(most) : 0;
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private void checkGranted(Resources request, List<Slice> slices, String what) {
        List<Chunk> chunks = each(request);
        for (int number = 0; number < chunks.size(); number++) {
            Amounts given = Amounts.NONE;
            var hosts = new HashSet<String>();
            for (Slice slice : slices) {
                Field field = lab.state.machine().fieldsOf(List.of(slice)).getFirst();
                if (slice.chunk() == number) {
                    given = given.plus(slice.amounts());
                    hosts.add(slice.host());
                    // A job that takes a host whole gets its other fields too.
                    boolean extra = request.sharing() == Sharing.EXCLHOST && !slice.equals(firstOf(slices, number));
                    assertThat(extra || allows(request, chunks.get(number), field))
                            .as(what)
                            .isTrue();
                }
            }
            assertThat(hosts).as(what).hasSize(1);
            if (ExclusiveShare.appliesTo(request)) {
                assertThat(chunks.get(number).amounts().beyond(given)).as(what).isEmpty();
            } else {
                assertThat(given).as(what).isEqualTo(chunks.get(number).amounts());
            }
        }
    }

    private static Slice firstOf(List<Slice> slices, int chunk) {
        return slices.stream()
                .filter(slice -> slice.chunk() == chunk)
                .findFirst()
                .orElseThrow();
    }

    private void checkNothingIsOversubscribed(String what) {
        for (Field field : lab.state.machine().fields()) {
            assertThat(COUNTED).as(what).allMatch(name -> free(field, name) >= 0);
            assertThat(held(field).flatMap(slice -> slice.processors().stream()))
                    .as(what)
                    .doesNotHaveDuplicates();
        }
    }

    /** Tries every host for every chunk. */
    private boolean fitsByBruteForce(Resources request, List<Chunk> chunks, List<String> hosts) {
        if (hosts.size() == chunks.size()) {
            long used = hosts.stream().distinct().count();
            boolean arranged = switch (request.arrangement()) {
                case FREE -> true;
                case PACK -> used == 1;
                case SCATTER, VSCATTER -> used == chunks.size();
            };
            return arranged
                    && HOSTS.stream()
                            .allMatch(host -> holds(
                                    request,
                                    host,
                                    IntStream.range(0, chunks.size())
                                            .filter(i -> hosts.get(i).equals(host))
                                            .mapToObj(chunks::get)
                                            .toList()));
        }
        return HOSTS.stream()
                .anyMatch(host -> fitsByBruteForce(
                        request,
                        chunks,
                        Stream.concat(hosts.stream(), Stream.of(host)).toList()));
    }

    /** Hall's condition: no set of the chunks needs more of anything than the fields open to that set have. */
    private boolean holds(Resources request, String host, List<Chunk> chunks) {
        List<Field> fields = lab.state.machine().fieldsOn(host);
        for (int set = 1; set < 1 << chunks.size(); set++) {
            int members = set;
            List<Chunk> some = IntStream.range(0, chunks.size())
                    .filter(i -> (members >> i & 1) == 1)
                    .mapToObj(chunks::get)
                    .toList();
            List<Field> open = fields.stream()
                    .filter(field ->
                            isOpen(request, field) && some.stream().anyMatch(chunk -> allows(request, chunk, field)))
                    .toList();
            for (String name : COUNTED) {
                if (some.stream().mapToLong(chunk -> chunk.amounts().get(name)).sum()
                        > open.stream().mapToLong(field -> free(field, name)).sum()) {
                    return false;
                }
            }
        }
        return true;
    }

    private boolean isOpen(Resources request, Field field) {
        return switch (request.sharing()) {
            case SHARED -> held(field).noneMatch(Slice::whole);
            case EXCL -> held(field).findAny().isEmpty();
            case EXCLHOST -> lab.state.tenantsOn(field.host()).isEmpty();
        };
    }

    private static boolean allows(Resources request, Chunk chunk, Field field) {
        Confinement confinement = request.confinement();
        return chunk.needs().features().metBy(field.features())
                && confinement.features().metBy(field.features())
                && (chunk.host() == null || chunk.host().equals(field.host()))
                && (confinement.hosts().isEmpty() || confinement.hosts().contains(field.host()))
                && !confinement.excludedHosts().contains(field.host());
    }

    private long free(Field field, String name) {
        return field.capacity().get(name)
                - held(field).mapToLong(slice -> slice.amounts().get(name)).sum();
    }

    private Stream<Slice> held(Field field) {
        return lab.state.tenantsOn(field.host()).stream()
                .flatMap(tenant -> tenant.slices().stream())
                .filter(slice -> slice.field().equals(field.name()));
    }

    private static List<Chunk> each(Resources request) {
        return request.chunks().stream()
                .flatMap(chunk -> Collections.nCopies(chunk.count(), chunk).stream())
                .toList();
    }
}
