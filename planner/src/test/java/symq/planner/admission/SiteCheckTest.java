package symq.planner.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.planner.admission.Scene.ANN;
import static symq.planner.admission.Scene.SERVICE;
import static symq.planner.admission.Scene.reasons;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import symq.model.JobId;
import symq.model.Limits;
import symq.model.User;
import symq.model.dependency.Dependency;
import symq.model.job.JobKind;
import symq.model.job.JobSpec;
import symq.model.job.Label;
import symq.model.job.Labels;
import symq.model.job.Labels.Foreign;
import symq.model.request.Alteration;
import symq.model.request.Answer;
import symq.model.request.Attribute;
import symq.model.request.Change;
import symq.model.request.Reason;
import symq.model.request.Reason.Noun;
import symq.model.request.Refusal;
import symq.model.request.Request;
import symq.model.request.Rule;
import symq.model.resource.Amounts;
import symq.model.resource.Caps;
import symq.model.resource.Chunk;
import symq.model.resource.Features;
import symq.model.resource.Resources;
import symq.model.site.Catalog;
import symq.model.site.FieldSpec;
import symq.model.site.JobLimits;
import symq.model.site.QueueSpec;
import symq.model.site.ResourceSpec;

/** A job's words against the site's, on two hosts with two processors each. */
class SiteCheckTest {
    private static final Duration HOUR = Duration.ofHours(1);
    private static final QueueSpec SHORT = QueueSpec.unlimited("short").with(queue -> {
        queue.isDefault = true;
        queue.aliases = List.of("debug");
        queue.perJob = new JobLimits(new Caps(Map.of(Amounts.PROCESSORS, 1L, "matlab", 1L)), HOUR);
    });
    private static final Catalog CATALOG = new Catalog(
            List.of(
                    new ResourceSpec("matlab", ResourceSpec.Unit.PIECES, 3L),
                    new ResourceSpec("scratch", ResourceSpec.Unit.BYTES, null)),
            List.of("jobfs"),
            List.of("normal"));

    private final Scene scene = new Scene("a", "b");

    @Test
    void aSiteThatDeclaresNothingTakesOtherSitesLabelsAndNotesThem() {
        Chunk chunk = Chunk.of(1, 1).withNeeds(Chunk.Needs.NONE.withFeatures(new Features.Has("avx")));

        JobSpec spec = admitted(
                queues("gpu"),
                feature("ib"),
                room(chunk),
                new Change.Labelled(Label.QOS, "high"),
                new Change.Labelled(Label.GROUP, "lab"));

        assertThat(spec.demand()).isEqualTo(admitted().demand());
        assertThat(spec.labels().texts()).isEmpty();
        assertThat(spec.labels().foreign())
                .containsExactlyInAnyOrder(
                        new Foreign(Foreign.Kind.QUEUE, "gpu"),
                        new Foreign(Foreign.Kind.FEATURE, "ib"),
                        new Foreign(Foreign.Kind.FEATURE, "avx"),
                        new Foreign(Foreign.Kind.QOS, "high"),
                        new Foreign(Foreign.Kind.GROUP, "lab"));
    }

    @Test
    void theBuiltInQueueAndAUsersOwnGroupAreNotForeign() {
        var member = new User(ANN.uid(), ANN.name(), List.of("staff"));

        JobId id = scene.ask(member, submission(queues("workq"), new Change.Labelled(Label.GROUP, "staff")))
                .job();

        assertThat(specOf(id).labels()).isEqualTo(Labels.NONE.with(Label.GROUP, "staff"));
    }

    @Test
    void onceThereAreReservationsTheirIdsAreNeverForeignNorInAList() {
        assertThat(admitted(queues("R740")).demand().queues()).containsExactly("workq");
        scene.ask(
                SERVICE,
                new Request.Reserve(
                        null,
                        Instant.EPOCH,
                        Instant.EPOCH.plus(HOUR),
                        new Request.Reserve.ForJobs(List.of("ann"), Resources.DEFAULT)));

        assertThat(refused(queues("R2"))).containsExactly(new Reason.Unknown(Noun.QUEUE, "R2", List.of("workq"), null));
        assertThat(refused(queues("workq", "R1"))).containsExactly(Reason.of(Rule.RESERVATION_IN_LIST));
        assertThat(admitted(queues("*")).demand().queues()).containsExactly("workq");
    }

    @Test
    void aSiteThatDeclaresSomeRefusesAllTheOthersAtOnce() {
        declare();
        Change[] slips = {
            queues("shrot"),
            new Change.Labelled(Label.QOS, "normla"),
            new Change.Labelled(Label.GROUP, "lob"),
            new Change.SiteAmount("matlba", 1),
            new Change.SiteAmount("scratch", 1),
            feature("id"),
            new Change.OnlyHosts(List.of("a", "b2")),
            room(Chunk.of(1, 3)),
            new Change.After(List.of(new Dependency(Dependency.Kind.AFTEROK, JobId.of(9), 0)))
        };

        List<Reason> reasons = refused(slips);

        assertThat(reasons)
                .filteredOn(Reason.Unknown.class::isInstance)
                .extracting(reason -> ((Reason.Unknown) reason).nearest())
                .containsExactlyInAnyOrder("short", "normal", "lab", "matlab", "ib", "b");
        assertThat(reasons)
                .contains(new Reason.WrongScope("scratch", false))
                .hasAtLeastOneElementOfType(Reason.DoesNotFit.class)
                .hasAtLeastOneElementOfType(Reason.BadDependency.class)
                .hasSize(9);
        assertThat(Admission.objections(scene.state, ANN, submission(slips).spec()))
                .extracting(Refusal::reason)
                .isEqualTo(reasons);
    }

    @Test
    void whatTheSiteDeclaresIsKeptAndWhatItIgnoresIsNoted() {
        declare();

        JobSpec spec = admitted(
                feature("ib"),
                new Change.SiteAmount("matlab", 1),
                new Change.SiteAmount("jobfs", 9),
                new Change.ExcludedHosts(List.of("elsewhere")),
                new Change.Labelled(Label.QOS, "normal"));

        assertThat(spec.resources().siteWide()).isEqualTo(Amounts.NONE.with("matlab", 1));
        assertThat(spec.resources().confinement().features()).isEqualTo(new Features.Has("ib"));
        assertThat(spec.labels().get(Label.QOS)).isEqualTo("normal");
        assertThat(spec.labels().foreign()).containsExactly(new Foreign(Foreign.Kind.RESOURCE, "jobfs=9"));
    }

    @ParameterizedTest
    @CsvSource({
        "debug, short",
        "debug short, short",
        "long*, long1 long2",
        "l*g?, long1 long2",
        "deb* long2, short long2",
        "*2, long2"
    })
    void aliasesAndPatternsBecomeNames(String words, String names) {
        declare();

        assertThat(admitted(queues(words.split(" "))).demand().queues()).containsExactly(names.split(" "));
    }

    @ParameterizedTest
    @ValueSource(strings = {"long", "l.ng1", "long[12]", "\\E*", "*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*b"})
    void onlyStarsAndQuestionMarksAreWild(String word) {
        scene.change(site -> site.queues = List.of(QueueSpec.unlimited("long1"), QueueSpec.unlimited("a".repeat(64))));

        assertThat(refused(queues(word))).singleElement().isInstanceOf(Reason.Unknown.class);
    }

    @Test
    void aListKeepsTheQueuesThatTakeTheJobWithTheDefaultsOfTheFirst() {
        declare();

        assertThat(admitted(queues("short", "long1")).resources().walltime()).isEqualTo(HOUR);
        JobSpec wide = admitted(queues("short", "long1"), room(Chunk.of(1, 2)));
        assertThat(wide.demand().queues()).containsExactly("long1");
        assertThat(wide.resources().walltime()).isNull();
        assertThat(admitted(queues("long1", "short")).demand().queues())
                .as("with no walltime it would pass short's limit")
                .containsExactly("long1");
    }

    @Test
    void aListThatNoQueueTakesGivesEachOnesReasons() {
        declare();

        assertThat(refused(
                        queues("short", "shut"),
                        new Change.SiteAmount("matlab", 2),
                        new Change.Walltime(HOUR.multipliedBy(2))))
                .containsExactly(
                        new Reason.InQueue("short", new Reason.OverCap("short", "matlab", 2, 1, false)),
                        new Reason.InQueue("short", new Reason.OverWalltime("short", HOUR.multipliedBy(2), HOUR)),
                        new Reason.InQueue(
                                "shut", new Reason.QueueDisabled("shut", List.of("short", "long1", "long2"))));
        assertThat(refused(queues("long*"), new Change.SiteAmount("matlab", 4)))
                .singleElement()
                .isInstanceOf(Reason.DoesNotFit.class);
    }

    @Test
    void everyNewPartOfARequestIsBounded() {
        Features deep = new Features.Has("ib");
        for (int level = 0; level < 100; level++) {
            deep = new Features.OneOf(List.of(deep));
        }
        List<String> many = Collections.nCopies(Limits.HOSTS_PER_LIST + 1, "a");
        Chunk one = Chunk.of(1, 1);

        assertThat(List.of(
                        new Change.Queues(many),
                        queues(""),
                        new Change.OnlyHosts(many),
                        new Change.ExcludedHosts(List.of("a\0")),
                        new Change.NeededFeatures(deep),
                        new Change.NeededFeatures(new Features.OneOf(List.of())),
                        feature("x".repeat(300)),
                        new Change.SiteAmount("matlab", -1),
                        new Change.SiteAmount(Amounts.PROCESSORS, 1),
                        room(one.withAmounts(one.amounts().with("scratch", Long.MAX_VALUE))),
                        room(one.withNeeds(Chunk.Needs.NONE.withFeatures(deep))),
                        new Change.Noted(new Foreign(Foreign.Kind.QOS, "x".repeat(Limits.COMMENT_CHARS + 1)))))
                .allSatisfy(change ->
                        assertThat(refused(change)).containsExactly(new Reason.OutOfRange(change.attribute())));
        assertThat(Admission.objections(scene.state, ANN, submission().spec().withKind(JobKind.TASK)))
                .hasSize(1);
    }

    @Test
    void aWaitingJobIsAlteredAndMovedUnderTheSameChecks() {
        declare();
        JobId id = scene.ask(ANN, submission(queues("long1"))).job();

        assertThat(alter(id, queues("debug", "long2"), new Change.SiteAmount("matlab", 1), feature("ib")))
                .isEmpty();
        assertThat(specOf(id).demand().queues()).containsExactly("short", "long2");
        assertThat(alter(id, feature("id"), new Change.Labelled(Label.QOS, "high")))
                .hasSize(2);
        assertThat(alter(id, new Change.SiteAmount("matlab", 2))).isEmpty();
        assertThat(specOf(id).demand().queues()).containsExactly("long2");
    }

    @Test
    void aMoveToAQueueThatIsNotThereIsRefusedOnAnySite() {
        JobId id = scene.ask(ANN, submission()).job();

        assertThat(alter(id, queues("gpu"))).singleElement().isInstanceOf(Reason.Unknown.class);
    }

    @Test
    void aRunningJobChangesOnlyItsTimeLimits() {
        declare();
        JobId id =
                scene.ask(ANN, submission(new Change.SiteAmount("matlab", 1))).job();
        scene.start(id, "a");

        assertThat(alter(
                        id,
                        feature("ib"),
                        new Change.SiteAmount("matlab", 0),
                        new Change.Walltime(HOUR.multipliedBy(2))))
                .containsExactly(
                        new Reason.Frozen(List.of(Attribute.SITE_RESOURCES, Attribute.FEATURES)),
                        new Reason.OverWalltime("short", HOUR.multipliedBy(2), HOUR));
        assertThat(alter(id, new Change.SiteAmount("matlab", 1), new Change.Walltime(Duration.ofMinutes(5))))
                .isEmpty();
    }

    @Test
    void aJobIsStrandedByTheLossOfAResourceAFeatureOrAllItsQueuesUntilItIsAltered() {
        declare();
        JobId licensed =
                scene.ask(ANN, submission(new Change.SiteAmount("matlab", 1))).job();
        JobId featured = scene.ask(ANN, submission(feature("ib"))).job();
        JobId listed = scene.ask(ANN, submission(queues("long*"))).job();
        JobId single = scene.ask(ANN, submission(queues("long1"))).job();

        scene.change(site -> {
            site.catalog = Catalog.EMPTY;
            site.fields = List.of(FieldSpec.wholeHost("a", "a"));
            site.queues = List.of(SHORT, QueueSpec.unlimited("long2"));
        });

        assertThat(stranding(licensed).orElseThrow().resources()).containsExactly("matlab");
        assertThat(stranding(featured)).containsInstanceOf(Reason.DoesNotFit.class);
        assertThat(stranding(single)).contains(new Reason.Blocked(Reason.Obstacle.QUEUE_GONE, "long1"));
        assertThat(stranding(listed)).isEmpty();
        assertThat(alter(listed, new Change.Priority(1))).isEmpty();
        assertThat(alter(licensed, new Change.SiteAmount("matlab", 0))).isEmpty();
        assertThat(stranding(licensed)).isEmpty();
    }

    @Test
    void anUnknownFeatureIsRefusedOnlyIfTheConditionCannotDoWithoutIt() {
        declare();
        List<Features> both = List.of(new Features.Has("ib"), new Features.Has("avx2"));

        JobSpec spec = admitted(new Change.NeededFeatures(new Features.OneOf(both)));

        assertThat(spec.resources().confinement().features()).isEqualTo(new Features.OneOf(both));
        assertThat(spec.labels().foreign()).containsExactly(new Foreign(Foreign.Kind.FEATURE, "avx2"));
        assertThat(refused(new Change.NeededFeatures(new Features.AllOf(both))))
                .containsExactly(new Reason.Unknown(Noun.FEATURE, "avx2", List.of("ib"), null));
    }

    private void declare() {
        scene.change(site -> {
            site.catalog = CATALOG;
            site.groups = Map.of("lab", List.of("ann"));
            site.fields = List.of(
                    FieldSpec.wholeHost("a", "a").with(field -> field.features = List.of("ib")),
                    FieldSpec.wholeHost("b", "b"));
            site.queues = List.of(
                    SHORT,
                    QueueSpec.unlimited("long1"),
                    QueueSpec.unlimited("long2"),
                    QueueSpec.unlimited("shut").with(queue -> queue.takesJobs = false));
        });
    }

    private static Change queues(String... words) {
        return new Change.Queues(List.of(words));
    }

    private static Change feature(String name) {
        return new Change.NeededFeatures(new Features.Has(name));
    }

    private static Change room(Chunk chunk) {
        return new Change.Room(Resources.DEFAULT.size().withChunks(List.of(chunk)));
    }

    private static Request.Submit submission(Change... changes) {
        Request.Submit plain = Scene.submission(true, Resources.DEFAULT);
        return new Request.Submit(
                new Alteration(List.of(changes)).applyTo(plain.spec()), false, plain.payload(), List.of());
    }

    private JobSpec admitted(Change... changes) {
        Answer answer = scene.ask(ANN, submission(changes));
        assertThat(answer.refusals()).isEmpty();
        return specOf(answer.job());
    }

    private List<Reason> refused(Change... changes) {
        return reasons(scene.ask(ANN, submission(changes)));
    }

    private List<Reason> alter(JobId id, Change... changes) {
        return reasons(scene.ask(ANN, new Request.Alter(List.of(id), new Alteration(List.of(changes)))));
    }

    private JobSpec specOf(JobId id) {
        return scene.state.job(id).orElseThrow().spec();
    }

    private Optional<Reason> stranding(JobId id) {
        return Admission.strandedBy(scene.state, scene.state.job(id).orElseThrow());
    }
}
