package symq.manager;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import symq.model.JobId;
import symq.model.User;
import symq.model.event.Event;
import symq.model.event.Learning;
import symq.model.job.Demand;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.job.PayloadRef;
import symq.model.outcome.Cause;
import symq.model.outcome.Outcome;
import symq.model.payload.Payload;
import symq.model.request.Ticket;
import symq.model.state.Decision;
import symq.model.state.State;
import symq.sitefile.SiteFile;
import symq.spool.Spool;
import symq.spool.disk.RealDisk;
import symq.spool.ledger.Founding;
import symq.spool.store.SpoolPlace;
import symq.spool.store.Ticker;

class HousekeeperTest implements Ticker {
    private static final User ANN = new User(1000, "ann");

    @TempDir
    Path root;

    private Duration elapsed = Duration.ZERO;

    @Test
    void onAnIdleSiteAFailedJobsScriptGoesSoonAfterItsTime() throws IOException {
        var place = new SpoolPlace(root, "n1", new RealDisk(root), this, new Random(1));
        new Founding(
                        new Event.Founded(ANN, false, Learning.NONE),
                        SiteFile.parse("site.toml", "keep_failed = '1h'".getBytes(UTF_8)))
                .create(place);
        Spool spool = Spool.open(place).orElseThrow();
        var housekeeper = new Housekeeper(spool, this);
        PayloadRef payload = spool.payloads()
                .storeOwn(
                        new Ticket(ANN, "ab", spool.ledger().refresh().position()),
                        new Payload(new Payload.Command(List.of("false")), null, Map.of(), List.of(), null))
                .await();
        JobSpec spec = JobSpec.of(
                        "job",
                        Demand.DEFAULT,
                        new Output("/o", "/e", Output.Join.NONE, 0),
                        new JobSpec.Origin("n1", "/"))
                .inQueue("workq");
        spool.ledger()
                .commit(_ -> Decision.of(List.of(
                        new Event.Submitted(JobId.of(1), ANN, spec, payload, false),
                        new Event.Finished(JobId.of(1), Outcome.notRun(new Cause.Deleted("ann"))))));
        State idle = spool.ledger().refresh();

        while (payloads() > 0 && elapsed.toHours() < 2) {
            elapsed = elapsed.plusSeconds(10);
            housekeeper.step();
        }

        assertThat(elapsed).isBetween(Duration.ofHours(1), Duration.ofMinutes(63));
        assertThat(spool.ledger().refresh().position()).isEqualTo(idle.position());
    }

    private long payloads() throws IOException {
        try (Stream<Path> tree = Files.walk(root.resolve("payloads"))) {
            return tree.filter(Files::isRegularFile).count();
        }
    }

    @Override
    public Instant now() {
        return Instant.parse("2027-03-02T09:05:00Z").plus(elapsed);
    }

    @Override
    public Duration elapsed() {
        return elapsed;
    }
}
