package symq.spool.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.Position;
import symq.model.event.Event;
import symq.model.host.Pulse;
import symq.model.host.Report;
import symq.model.orders.Orders;
import symq.model.outcome.PartEnd;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;
import symq.model.site.Hardware;
import symq.model.site.Host;
import symq.model.state.State;
import symq.spool.Samples;
import symq.spool.Spool;

class HostFilesTest {
    @TempDir
    Path root;

    @Test
    void aSlowWriterOfOldOrdersTakesNothingAway() {
        Spool spool = Samples.create(root, 1000);
        Samples.commit(
                spool, new Event.HostEnrolled("alpha", "boot", Hardware.withoutLayout(2, 1 << 30, List.of()), null));
        State old = spool.ledger().refresh();
        var attempt = new AttemptId(Samples.submit(spool), 1);
        Samples.commit(
                spool,
                new Event.Started(
                        attempt,
                        List.of(new Slice(0, "alpha", "alpha", List.of(0), Amounts.NONE, List.of(), false)),
                        "alpha"));

        spool.hostFiles().publishOrders(old, old.host("alpha").orElseThrow());

        Orders orders = spool.mailbox("alpha").ordersAfter(Position.NONE).orElseThrow();
        assertThat(orders.orders()).singleElement().satisfies(order -> {
            assertThat(order.attempt()).isEqualTo(attempt);
            assertThat(order.intent()).isEqualTo(Orders.Intent.RUN);
        });
        assertThat(spool.mailbox("alpha").ordersAfter(orders.asOf())).isEmpty();
    }

    @Test
    void aTornReportIsNoNews() throws IOException {
        HostMailbox mailbox = Samples.create(root, 1000).mailbox("alpha");
        var report = new Report(
                new Pulse(1, new Pulse.DaemonId("m", "b", 7, 0), Instant.EPOCH, false),
                "boot",
                Position.NONE,
                Hardware.withoutLayout(1, 1, List.of()),
                List.of(new Report.Item(new AttemptId(JobId.of(1), 1), new Report.Ended(new PartEnd.Lost("reboot")))),
                null,
                null,
                null,
                List.of());
        mailbox.publish(report);
        assertThat(mailbox.report()).contains(report);

        Files.write(root.resolve("reports/alpha"), new byte[0]);

        assertThat(mailbox.report()).isEmpty();
    }

    @Test
    void aProcessDoesNotParseWhatItWroteButStillSeesWhatOthersWrite() {
        Spool spool = Samples.create(root, 1000);
        HostMailbox mailbox = spool.mailbox("alpha");
        mailbox.publish(report(1));
        assertThat(mailbox.report()).contains(report(1));

        Report second = report(2);
        mailbox.publish(second);
        assertThat(mailbox.report()).containsSame(second);

        Samples.open(root).mailbox("alpha").publish(report(3));
        assertThat(mailbox.report()).contains(report(3));
    }

    @Test
    void aHandlerDeletesOnlyOrdersOlderThanThoseItHasObeyed() {
        Spool spool = Samples.create(root, 1000);
        Samples.commit(
                spool, new Event.HostEnrolled("alpha", "boot", Hardware.withoutLayout(2, 1 << 30, List.of()), null));
        State old = spool.ledger().refresh();
        Samples.commit(spool, new Event.ContactChanged("alpha", Host.Contact.SILENT, 1, null));
        Path directory = root.resolve("orders/alpha");
        assertThat(directory.toFile().list()).containsExactly("1.3");
        spool.hostFiles().publishOrders(old, old.host("alpha").orElseThrow());

        Position latest =
                spool.mailbox("alpha").ordersAfter(old.position()).orElseThrow().asOf();
        assertThat(directory.toFile().list()).containsExactlyInAnyOrder("1.2", "1.3");

        assertThat(spool.mailbox("alpha").ordersAfter(latest)).isEmpty();
        assertThat(directory.toFile().list()).containsExactly("1.3");
    }

    private static Report report(long beat) {
        var pulse = new Pulse(beat, new Pulse.DaemonId("m", "b", 7, 0), Instant.EPOCH, false);
        return new Report(
                pulse,
                "boot",
                Position.NONE,
                Hardware.withoutLayout(1, 1, List.of()),
                List.of(),
                null,
                null,
                null,
                List.of());
    }
}
