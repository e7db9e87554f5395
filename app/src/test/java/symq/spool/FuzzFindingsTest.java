package symq.spool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import symq.cli.wording.PbsError;
import symq.cli.wording.Refusals;
import symq.model.JobId;
import symq.model.User;
import symq.model.event.Event;
import symq.model.outcome.Ending;
import symq.model.outcome.Outcome;
import symq.model.outcome.Usage;
import symq.model.request.Answer;
import symq.model.request.Reason;
import symq.model.request.Request;
import symq.model.resource.Amounts;
import symq.model.site.FieldSpec;
import symq.model.site.Site;
import symq.model.state.Replay;
import symq.model.state.State;
import symq.spool.json.Format;
import symq.spool.ledger.Entry;
import symq.spool.requests.Letter;
import symq.spool.store.DamagedFileException;

/** What a sound checksum lets through, and no command would write. */
class FuzzFindingsTest {
    @Test
    void anOperatorsSiteThatNoFileCouldGiveIsRefused() {
        var cluster = new SampleCluster();
        var request = new Request.ApplySite(SampleLetters.SITE.withTimezone("Europe/Atlantis"), null, null);

        Answer answer = cluster.serve(SampleCluster.OPERATOR, new Letter.Change(request))
                .orElseThrow();

        assertThat(answer.refusals()).singleElement().satisfies(refusal -> {
            assertThat(refusal.reason()).isInstanceOf(Reason.Reported.class);
            assertThat(Refusals.detail(refusal)).contains("unknown timezone");
        });
        assertThat(cluster.state.site()).isEqualTo(SampleLetters.SITE);
    }

    @Test
    void anyoneElsesSiteIsRefusedUnread() {
        var request = new Request.ApplySite(SampleLetters.SITE.withTimezone("Europe/Atlantis"), null, null);

        Answer answer = new SampleCluster()
                .serve(new User(1000, "ann"), new Letter.Change(request))
                .orElseThrow();

        assertThat(answer.refusals()).extracting(Refusals::error).containsExactly(PbsError.UNAUTHORIZED);
    }

    @Test
    void anEntryWithAbsurdValuesDoesNotFitTheState() {
        var cluster = new SampleCluster();
        SampleLetters.JOBS.forEach(job -> cluster.serve(SampleCluster.OPERATOR, job));
        State state = cluster.state;
        var end = new Event.Finished(JobId.of(1), new Outcome(new Ending.Exited(0), Usage.NONE, List.of()));

        // A replica turns this exception, and no other, into a message with the file and the remedy.
        assertThatIllegalStateException()
                .isThrownBy(() -> Replay.replay(state.entering(state.position().next(), Instant.MAX), end))
                .withMessageContaining("out of range");
    }

    @Test
    void anEntryWhoseParentCouldNameNoFileIsDamaged() {
        String json = new String(Format.CURRENT.write(new SampleCluster().entries.getFirst()), UTF_8);
        byte[] sealed = SampleCluster.ENVELOPE.wrap(
                json.replace("\"e0\"", "\"\\u0000\"").getBytes(UTF_8));

        assertThatThrownBy(() -> SampleCluster.ENVELOPE.open(sealed, Entry.class, Path.of("1.e1.json")))
                .isInstanceOf(DamagedFileException.class)
                .hasMessageStartingWith("1.e1.json is damaged");
    }

    @Test
    void aFieldWithMoreGpusThanMemoryCouldHoldDoesNotFitTheState() {
        var field = new FieldSpec(
                "f",
                "n1",
                new FieldSpec.Stated(1, null, 2_000_000_000, null, null),
                1,
                false,
                Amounts.NONE,
                List.of(),
                FieldSpec.Traits.NONE,
                List.of());
        var applied = Event.SiteApplied.fromFile(Site.unconfigured().withFields(List.of(field)), "root");

        assertThatIllegalStateException()
                .isThrownBy(() -> Replay.replay(new SampleCluster().state, applied))
                .withMessageContaining("field f has 2000000000 GPUs");
    }
}
