package symq.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.cli.LicensedSite.REQUEST;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import symq.accounting.Accounts;
import symq.accounting.Progress;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.event.Event;
import symq.model.event.Learning;
import symq.model.job.Preemption;
import symq.model.outcome.Cause;
import symq.model.outcome.Ending;
import symq.model.outcome.ExitStatus;
import symq.model.outcome.MadeWayFor;
import symq.model.outcome.Outcome;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Setback;
import symq.model.outcome.Usage;
import symq.model.site.Hardware;
import symq.model.site.Site;
import symq.model.state.Decision;
import symq.spool.Spool;
import symq.spool.disk.RealDisk;
import symq.spool.ledger.Founding;
import symq.spool.store.SpoolPlace;
import symq.spool.store.Ticker;

/** A site's own resources in each of {@code qacct}'s outputs, through a real index. */
class QacctTest extends CommandFixture {
    @TempDir
    Path root;

    private Spool spool;

    /** A job that could have gone to either queue has run for half an hour in the second. */
    @BeforeEach
    void runAJob() {
        Ticker ticker = () -> FakeCluster.NOW.minus(Duration.ofHours(1));
        var place =
                new SpoolPlace(root.resolve("spool"), "n1", new RealDisk(root.resolve("spool")), ticker, new Random(1));
        assertThat(new Founding(new Event.Founded(FakeCaller.ANN, false, Learning.NONE), LicensedSite.SITE)
                        .create(place))
                .isTrue();
        spool = Spool.open(place).orElseThrow();
        cluster.accounts = () ->
                Optional.of(Accounts.open(spool, root.resolve("local"), new Progress() {}, Object::toString, false));
        var usage = new Usage(Duration.ofMinutes(30), Duration.ofMinutes(30), 0, 0);
        commit(new Event.HostEnrolled("n1", "boot1", Hardware.withoutLayout(8, 1L << 34, List.of()), null));
        commit(Event.SiteApplied.fromFile(LicensedSite.SITE, "ann"));
        commit(LicensedSite.submitted(1, LicensedSite.spec(REQUEST, "long", "short")));
        commit(LicensedSite.started(1, "short"));
        commit(new Event.PartEnded(new AttemptId(JobId.of(1), 1), "n1", new PartEnd.Exited(0, usage, 7, null)));
        commit(new Event.Finished(JobId.of(1), new Outcome(new Ending.Exited(0), usage, List.of())));
    }

    @Test
    void totalsHaveAColumnForEachResourceAndTakeAnAlias() {
        assertThat(squeezed("qacct --by queue --queue debug"))
                .contains("GPU-H MATLAB-H SCRATCH-GB-H LOAD", "short 1 0 0.50 0.00 1.00 50.00 ");
        assertThat(type("qacct --queue long").out()).isEqualTo("No jobs ran in this period.\n");
        assertThat(type("qacct --json").out())
                .contains("\"resource_seconds.matlab\": 3600, \"resource_seconds.scratch\": 193273528320000}");
    }

    @Test
    void eachRunListsWhatItHeld() {
        assertThat(squeezed("qacct --jobs")).contains("END RESOURCES NAME", " 0 matlab=2,scratch=100gb sim");
        assertThat(type("qacct --jobs --csv").out())
                .contains(",resources.matlab,resources.scratch\n", ",2,107374182400\n");
        assertThat(type("qacct --pbs-log").out().lines().toList().getLast())
                .contains(
                        ";E;",
                        " queue=short ",
                        " exec_vnode=(n1:ncpus=1:scratch=100gb) ",
                        " Resource_List.matlab=2 Resource_List.ncpus=1 Resource_List.scratch=100gb ");
    }

    @Test
    void aResourceThatTheSiteHasDroppedKeepsItsUnit() {
        commit(Event.SiteApplied.fromFile(Site.unconfigured(), "ann"));

        assertThat(type("qacct --jobs").out()).contains("scratch=100gb");
    }

    @Test
    void aBudgetHasALineForEachResource() {
        assertThat(squeezed("qacct --budgets"))
                .contains(
                        "processor_hours 1000.00 0.50 0.00 999.50",
                        "matlab_hours 100.00 1.00 0.00 99.00",
                        "scratch_gb_hours 5000.00 50.00 0.00 4950.00");
    }

    @Test
    void aPreemptedRunSaysForWhomItMadeWayAndWhatWasLost() {
        var run = new AttemptId(JobId.of(2), 1);
        var urgent = new MadeWayFor.Job(JobId.of(3), 3);
        var usage = new Usage(Duration.ofMinutes(15), Duration.ZERO, 0, 0);
        commit(LicensedSite.submitted(2, LicensedSite.spec(REQUEST, "long")));
        commit(LicensedSite.started(2, "long"));
        commit(LicensedSite.submitted(3, LicensedSite.spec(REQUEST, "short")));
        commit(new Event.Preempted(run, urgent, Preemption.Manner.REQUEUE, Duration.ZERO));
        commit(new Event.PartEnded(run, "n1", new PartEnd.Exited(271, usage, 7, null)));
        commit(new Event.Requeued(run, new Setback(new Cause.Preempted(urgent, usage.walltime(), false), false)));

        assertThat(squeezed("qacct --jobs"))
                .contains(" preempted ", "(made way for job 3, work lost)", "(displaced 2)");
        assertThat(type("qacct --jobs --json").out())
                .contains("\"made_way_for\": \"job 3\", \"lost_processor_seconds\": 900,");
        assertThat(squeezed("qacct"))
                .contains("PREEMPTED LOST-H WARNED-H", " 1 0.25 0.00\n")
                .contains("ann 2 0 ");
        assertThat(type("qacct --pbs-log").out()).containsPattern(";R;2.lab;.* made_way_for=job%203");
    }

    @Test
    void aStatusOfSymqsOwnIsPutInWords() {
        var usage = new Usage(Duration.ofMinutes(15), Duration.ZERO, 0, 0);
        commit(LicensedSite.submitted(2, LicensedSite.spec(REQUEST, "long")));
        commit(LicensedSite.started(2, "long"));
        commit(new Event.PartEnded(new AttemptId(JobId.of(2), 1), "n1", new PartEnd.Exited(271, usage, 7, null)));
        commit(new Event.Finished(
                JobId.of(2), new Outcome(ExitStatus.ending(ExitStatus.OVER_WALLTIME), usage, List.of())));

        assertThat(squeezed("qacct --jobs")).contains(" -29 ", "sim (out of time)\n");
    }

    private void commit(Event event) {
        spool.ledger().commit(_ -> Decision.of(List.of(event)));
        cluster.apply(event);
    }

    private String squeezed(String command) {
        return type(command).out().replaceAll(" +", " ");
    }
}
