package symq.cli.wording;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import symq.model.event.Event;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Confinement;
import symq.model.resource.Features;
import symq.model.resource.GpuNeeds;
import symq.model.resource.Misfit;
import symq.model.resource.Ranks;
import symq.model.resource.Resources;
import symq.model.resource.Resources.Arrangement;
import symq.model.site.Catalog;
import symq.model.site.FieldSpec;
import symq.model.site.Hardware;
import symq.model.site.QueueSpec;
import symq.model.site.ResourceSpec;
import symq.model.site.Site;
import symq.model.state.Replay;
import symq.model.state.State;
import symq.planner.placement.Feasibility;

/** From a site and a request, through the planner's finding, to what the user reads. */
class MisfitWordsTest {
    private static final long GB = 1L << 30;
    private static final Catalog CATALOG = new Catalog(
            List.of(
                    new ResourceSpec("scratch", ResourceSpec.Unit.BYTES, null),
                    new ResourceSpec("dongle", ResourceSpec.Unit.PIECES, null),
                    new ResourceSpec("matlab", ResourceSpec.Unit.PIECES, 5L)),
            List.of(),
            List.of());

    private State state = site(
            field("alpha", 4, 0, Amounts.NONE.with("scratch", 10 * GB), "ib"),
            field("gamma", 2, 1, Amounts.NONE.with("scratch", 2 * GB).with("dongle", 1), "avx"));

    private static FieldSpec field(String host, int processors, int gpus, Amounts resources, String... features) {
        return FieldSpec.wholeHost(host, host).with(field -> {
            field.stated = new FieldSpec.Stated(processors, GB, gpus, "NVIDIA A100", null);
            field.resources = resources;
            field.features = List.of(features);
        });
    }

    private static State site(FieldSpec... fields) {
        Site site = Site.of("lab", Site.Settings.DEFAULT, List.of(fields), List.of());
        State state = Replay.replay(
                State.EMPTY, Event.SiteApplied.fromFile(site.with(each -> each.catalog = CATALOG), "ann"));
        for (FieldSpec field : fields) {
            state = enrol(state, field.host(), List.of());
        }
        return state;
    }

    private static State enrol(State state, String host, List<Hardware.Gpu> gpus) {
        return Replay.replay(
                state, new Event.HostEnrolled(host, "boot", Hardware.withoutLayout(8, 8 * GB, gpus), null));
    }

    private static Chunk chunk(int count, String resource, long amount) {
        return Chunk.of(count, 1).withAmounts(Amounts.of(1, 0, 0).with(resource, amount));
    }

    private static Chunk needing(Chunk chunk, String feature) {
        return chunk.withNeeds(chunk.needs().withFeatures(new Features.Has(feature)));
    }

    private static Chunk on(String host) {
        return Chunk.of(1, 1).withNeeds(Chunk.Needs.NONE.withHost(host));
    }

    private static Resources ask(Chunk... chunks) {
        return Resources.of(List.of(chunks), Arrangement.FREE);
    }

    private static Resources runFile(Chunk each, List<Integer> withGpu, Integer... pins) {
        return ask(each)
                .withRanks(new Ranks(List.of(new Ranks.Line(3, each.count(), List.of(pins), null)), withGpu, null));
    }

    private Misfit misfit(Resources request) {
        return Feasibility.misfit(state, QueueSpec.BUILT_IN, request).orElseThrow();
    }

    private String words(Resources request) {
        return MisfitWords.of(misfit(request));
    }

    private String words(Chunk... chunks) {
        return words(ask(chunks));
    }

    private String words(Arrangement arrangement, Chunk chunk) {
        return words(Resources.of(List.of(chunk), arrangement));
    }

    private String words(Confinement confinement) {
        return words(ask(Chunk.of(1, 4)).confinedTo(confinement));
    }

    @Test
    void tooMuchIsSetBesideTheLimit() {
        assertThat(words(Chunk.of(1, 5)))
                .isEqualTo("the job asks for 5 processors on one host, but the most that a host has is 4");
        assertThat(words(Chunk.of(Integer.MAX_VALUE, 1)))
                .isEqualTo("the job asks for 2147483647 processors in all, but the total on all hosts is 6");
        assertThat(words(Chunk.of(Integer.MAX_VALUE, 0))).endsWith("chunks, but the limit is 100000");
        assertThat(words(chunk(1, Amounts.MEMORY, 5 * GB)))
                .isEqualTo("the job asks for 5gb of memory on one host, but the most that a host has is 4gb");
        assertThat(words(chunk(1, Amounts.GPUS, 2))).contains("2 GPUs on one host", "is 1");
        assertThat(words(Chunk.of(2, 3))).contains("2 chunks (6 processors) do not fit together");
        assertThat(words(Arrangement.SCATTER, Chunk.of(3, 1))).contains("3 hosts (place=scatter), but only 2");
        assertThat(words(Arrangement.VSCATTER, Chunk.of(3, 1))).contains("3 fields (place=vscatter)", "is 2");
        assertThat(words(Arrangement.PACK, Chunk.of(5, 1))).contains("place=pack", "the most are 4 processors and 4gb");
    }

    @Test
    void aSitesOwnResourceIsNamedWithWhatThereIsAndWhatToDo() {
        Resources licensed = Resources.DEFAULT.withSiteWide(Amounts.NONE.with("matlab", 6));
        assertThat(words(licensed))
                .isEqualTo(
                        "the job asks for 6 matlab, but the site has 5; ask for fewer, or have the site file give more");
        assertThat(misfit(licensed).resources()).containsExactly("matlab");
        assertThat(words(chunk(1, "scratch", 11 * GB)))
                .isEqualTo("the job asks for 11gb of scratch on one host, but the most that a host has is 10gb;"
                        + " ask for less, or have the site file give more");
        assertThat(words(chunk(2, "dongle", 1))).contains("2 dongle in all, but the total on all hosts is 1");
        assertThat(words(Chunk.of(1, 3).withAmounts(Amounts.of(3, 0, 0).with("dongle", 1))))
                .isEqualTo("the job asks for 3 processors, 1 dongle on one host, but no host has all of that");
        assertThat(words(Arrangement.PACK, chunk(2, "scratch", 6 * GB))).endsWith("and 10gb of scratch");
    }

    @Test
    void featuresAreNamedWithThoseThatThereAre() {
        String none =
                "the job asks for a field with %s, but there is none; ask for features that one field has together, out of avx, ib";
        assertThat(words(needing(Chunk.of(1, 1), "knl"))).isEqualTo(none.formatted("knl"));
        assertThat(words(Confinement.ANYWHERE.withFeatures(new Features.Has("ib").and(new Features.Has("avx")))))
                .isEqualTo(none.formatted("ib&avx"));
        assertThat(words(needing(on("gamma"), "ib"))).contains("with ib, but there is none in fields on gamma");
        assertThat(words(needing(Chunk.of(1, 3), "avx"))).endsWith("the most that a host has in fields with avx is 2");
        assertThat(words(Chunk.of(1, 1), needing(Chunk.of(3, 1), "avx")))
                .isEqualTo("the job asks for 3 processors in all in fields with avx, but the total in those is 2");
    }

    @Test
    void hostsAndFieldsThatAreNotThereAreNamed() {
        assertThat(words(on("alhpa"))).endsWith("host alhpa, which is not known; did you mean alpha?");
        assertThat(words(Confinement.ANYWHERE.withHosts(List.of("zed")))).endsWith("the hosts are alpha, gamma");
        assertThat(words(Confinement.ANYWHERE.withExcludedHosts(List.of("alpha"))))
                .endsWith("the most that a host has in fields not on alpha is 2");
        assertThat(words(Confinement.ANYWHERE.withFields(List.of("gamma"))))
                .isEqualTo(
                        "the job asks for 4 processors on one host, but the most that a host has in field gamma is 2");
        assertThat(words(Confinement.ANYWHERE.toFields(List.of(), "vector")))
                .isEqualTo("the job is kept to fields of class vector, but the site has no such field");

        state = site();
        assertThat(words(Resources.DEFAULT)).contains("symq start");
    }

    @Test
    void gpusOfAnotherKindAreNamed() {
        assertThat(words(chunk(1, Amounts.GPUS, 1).withNeeds(Chunk.Needs.NONE.withGpu(GpuNeeds.ofModel("a10")))))
                .isEqualTo("the job asks for GPU model a10, but the models are NVIDIA A100");

        state = enrol(
                site(FieldSpec.wholeHost("g", "g")),
                "g",
                List.of(new Hardware.Gpu("MIG-1", "NVIDIA A100 MIG 1g.5gb"), new Hardware.Gpu("GPU-b", "NVIDIA A100")));
        assertThat(words(chunk(1, Amounts.GPUS, 2))).contains("is 1, beside MIG instances");
    }

    @Test
    void aRunFilesFaultNamesItsLine() {
        Chunk one = Chunk.of(1, 1);
        assertThat(words(runFile(one, List.of(), 6)))
                .isEqualTo("line 3: there is no processor 6; the site's are 0 to 5");
        var wish = new Ranks.Line(2, 1, List.of(), new Ranks.Wish(1, 9));
        assertThat(words(ask(one).withRanks(new Ranks(List.of(wish), List.of(), null))))
                .startsWith("line 2: there is no processor 9");
        assertThat(words(runFile(Chunk.of(2, 1), List.of(), 1, 1)))
                .isEqualTo("line 3: processor 1 is pinned twice, first on line 3");
        assertThat(words(runFile(one, List.of(0), 1)))
                .isEqualTo("line 3: processor 1 is in field alpha, which has no GPU, but the process needs one");
        assertThat(words(runFile(one, List.of(), 1).confinedTo(Confinement.ANYWHERE.withFields(List.of("gamma")))))
                .isEqualTo("line 3: processor 1 is in field alpha, but the job is kept to field gamma");
        assertThat(words(runFile(on("alpha"), List.of(), 4)))
                .isEqualTo("line 3: processor 4 is in field gamma, on host gamma, but the job asks for host alpha");
        assertThat(words(runFile(needing(one, "ib"), List.of(), 4)))
                .endsWith("but the job asks for fields with ib; pin another");
        assertThat(words(runFile(chunk(1, "scratch", 3 * GB), List.of(), 4)))
                .isEqualTo("line 3: the field of processor 4 has too little scratch for the processes pinned to it");
        assertThat(words(runFile(Chunk.of(7, 1), List.of(0)))).contains("7 processors in all");
    }

    @Test
    void aRunFilesGpuTasksAreBlamedTogether() {
        assertThat(words(runFile(Chunk.of(3, 1), List.of(0, 1, 2))))
                .isEqualTo("GPU tasks: 3 processes need a GPU, but the fields with one have room for 2");
        assertThat(words(runFile(on("alpha"), List.of(0))))
                .isEqualTo("GPU tasks: this asks for a GPU, but host alpha has none");

        state = site(field("alpha", 4, 0, Amounts.NONE));
        assertThat(MisfitWords.problem(misfit(runFile(Chunk.of(1, 1), List.of(0)))))
                .isEqualTo("this asks for a GPU, but the site has none");
    }

    @Test
    void whatIsBusyIsNamed() {
        assertThat(MisfitWords.of(new Misfit.PinBusy(2, 7))).isEqualTo("line 2 pins processor 7, which is not free");
    }

    @Test
    void aComponentIsToldOfItsCluster() {
        assertThat(MisfitWords.of(new Misfit.NoCluster(3, true)))
                .isEqualTo(
                        "it must stay within one cluster, and none can give it 3 processors with a GPU each; ask for fewer");
    }
}
