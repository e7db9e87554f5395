package symq.spool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.Position;
import symq.model.User;
import symq.model.event.Event;
import symq.model.event.Learning;
import symq.model.request.Request;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;
import symq.model.site.Hardware;
import symq.model.site.Site;
import symq.model.state.State;
import symq.spool.disk.RealDisk;
import symq.spool.json.Format;
import symq.spool.json.Format2;
import symq.spool.ledger.Founding;
import symq.spool.requests.Letter;
import symq.spool.store.NewerFileException;
import symq.spool.store.SpoolException;
import symq.spool.store.SpoolPlace;

/** A newer symq is played by a declaration in which some of today's names came at level 1. */
class FeatureLevelTest {
    private static final Format NEWER = new Format(Format2.DECLARATION
            .replace(" JobsHidden ", " JobsHidden@1 ")
            .replace(" Hide ", " Hide@1 ")
            .replace("project? priority=0", "project? priority@1=0")
            .replace("Orders.Intent: RESERVE RUN", "Orders.Intent: RESERVE RUN@1"));
    private static final Event HIDDEN = new Event.JobsHidden(1000, List.of(), "ann");
    private static final Event RAISED = new Event.LevelRaised(1, "ann");
    private static final User BOB = new User(1001, "bob");

    @TempDir
    Path root;

    @Test
    void aNewSpoolStartsAtTheNewestLevel() {
        new Founding(new Event.Founded(Samples.ANN, false, Learning.NONE), Site.unconfigured()).create(place(), NEWER);

        Samples.commit(newer(), HIDDEN);

        assertThat(newer().ledger().refresh().level()).isOne();
    }

    @Test
    void aNewerSymqWritesWhatAnOlderReadsUntilTheLevelIsRaised() {
        Spool older = Samples.create(root, 1000);
        Spool newer = newer();

        JobId job = Samples.submit(newer);
        assertThatThrownBy(() -> Samples.commit(newer, HIDDEN))
                .isExactlyInstanceOf(SpoolException.class)
                .hasMessageContainingAll("feature level 1", "JobsHidden", "level 0", "symq upgrade");

        assertThat(older.ledger().refresh().job(job)).isPresent();
        assertThat(older.ledger().refresh().position().number()).isEqualTo(2);

        Samples.commit(newer, RAISED);
        Samples.commit(newer, HIDDEN);

        assertThat(newer().ledger().refresh().position().number()).isEqualTo(4);
    }

    @Test
    void aRequestAboveTheLevelLeavesNoFile() throws IOException {
        new Founding(new Event.Founded(Samples.ANN, true, Learning.NONE), Site.unconfigured()).create(place());
        List<Path> before = Samples.files(root);
        var urgent = new Letter.Submission(Samples.SPEC.withDemand(its -> its.priority = 5), false, Samples.PAYLOAD);
        var hide = new Letter.Change(new Request.Hide(1000, List.of()));

        for (User sender : List.of(Samples.ANN, BOB)) {
            for (Letter letter : List.of(urgent, hide)) {
                assertThatThrownBy(
                                () -> newer().requester(sender, Samples::accept).send(letter))
                        .isExactlyInstanceOf(SpoolException.class)
                        .hasMessageContaining("symq upgrade");
            }
        }

        assertThat(Samples.files(root)).isEqualTo(before);
    }

    @Test
    void ordersAboveTheLevelAreNotWritten() {
        Samples.create(root, 1000);
        Spool newer = newer();
        var slice = new Slice(0, "alpha", "alpha", List.of(0), Amounts.NONE, List.of(), false);
        Samples.commit(
                newer,
                new Event.HostEnrolled("alpha", "boot", Hardware.withoutLayout(1, 1 << 30, List.of()), null),
                new Event.Started(new AttemptId(Samples.submit(newer), 1), List.of(slice), "alpha", "workq"));
        State state = newer.ledger().refresh();

        assertThatThrownBy(() -> newer.hostFiles()
                        .publishOrders(state, state.host("alpha").orElseThrow()))
                .hasMessageContainingAll("RUN", "symq upgrade");
        assertThat(newer.hostFiles().ordersAfter("alpha", Position.NONE)).isEmpty();
    }

    @Test
    void nobodyRaisesTheLevelBeyondWhatTheyRead() {
        Spool older = Samples.create(root, 1000);

        assertThatThrownBy(() -> Samples.commit(older, RAISED)).hasMessageContaining("no feature level above 0");
        assertThat(older.ledger().refresh().level()).isZero();
    }

    @Test
    void aHigherLevelIsTooNewAndNotDamagedInEntriesAndInCheckpoints() {
        Spool older = Samples.create(root, 2);
        Spool newer = newer();
        Samples.commit(newer, RAISED);

        assertTooNew(older);

        Samples.submit(newer);
        newer.ledger().pack();

        assertTooNew(Samples.open(root));
    }

    private static void assertTooNew(Spool older) {
        assertThatThrownBy(() -> Samples.submit(older))
                .isInstanceOf(NewerFileException.class)
                .hasMessageContainingAll("newer symq", "feature level 1")
                .hasMessageNotContaining("damage");
    }

    private Spool newer() {
        return Spool.open(place(), NEWER).orElseThrow();
    }

    private SpoolPlace place() {
        return Samples.place(root, new RealDisk(root));
    }
}
