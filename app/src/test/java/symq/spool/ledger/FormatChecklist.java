package symq.spool.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import symq.model.host.Report;
import symq.model.host.StepBook;
import symq.model.host.StepRequest;
import symq.model.host.Task;
import symq.model.job.Job;
import symq.model.orders.Orders;
import symq.model.payload.Payload;
import symq.spool.Spool;
import symq.spool.hosts.HostFiles;
import symq.spool.hosts.Startups;
import symq.spool.requests.Inbox;
import symq.spool.store.Envelope;
import symq.spool.store.Gzip;

/** Ticks off the kinds of file that a sample holds, and checks that each line is written back byte for byte. */
public final class FormatChecklist {
    /** @param types of its lines, of which the last may come again; none if it has no envelope */
    private record Kind(String path, List<Class<?>> types) {}

    private static final List<Kind> KINDS = List.of(
            new Kind("format", List.of()),
            new Kind("head/.*", List.of()),
            new Kind("entries/.*\\.json", List.of(Entry.class)),
            new Kind("history/.*\\.entries\\.gz", List.of(Entry.class)),
            new Kind("history/.*\\.jobs\\.gz", List.of(Job.class)),
            new Kind("history/.*\\.index", List.of(History.Index.class)),
            new Kind("history/base-.*", List.of(CheckpointCodec.Heading.class, Families.class)),
            new Kind("checkpoints/.*", List.of(CheckpointCodec.Heading.class, Families.class)),
            new Kind("payloads/.*", List.of(Payload.class)),
            new Kind("inbox/.*", List.of(Inbox.Content.class)),
            new Kind("tasks/.*\\.step", List.of(StepRequest.class)),
            new Kind("steps/.*\\.\\d+", List.of(StepBook.Page.class)),
            new Kind("steps/.*", List.of(StepBook.class)),
            new Kind("tasks/.*", List.of(Task.class)),
            new Kind("orders/.*", List.of(Orders.class)),
            new Kind("reports/.*", List.of(Report.class)),
            new Kind("permits/.*", List.of()),
            new Kind("managers/.*", List.of(HostFiles.Heartbeat.class)),
            new Kind("startups/.*", List.of(Startups.Overrides.class)));

    private final Set<String> missing = new TreeSet<>();

    public FormatChecklist() {
        KINDS.forEach(kind -> missing.add(kind.path()));
    }

    public Set<String> missing() {
        return missing;
    }

    /** Throws if a file is of no known kind, or cannot be read. */
    public void takeIn(Spool spool) throws IOException {
        var envelope = new Envelope(spool.id());
        List<Path> files;
        try (Stream<Path> tree = Files.walk(spool.root())) {
            files = tree.filter(Files::isRegularFile).toList();
        }
        for (Path file : files) {
            String path = spool.root().relativize(file).toString();
            Kind kind = KINDS.stream()
                    .filter(each -> path.matches(each.path()))
                    .findFirst()
                    .orElseThrow(() -> new AssertionError(file + " is of no known kind"));
            missing.remove(kind.path());
            byte[] bytes = Files.readAllBytes(file);
            List<byte[]> lines = path.endsWith(".gz") ? Gzip.lines(bytes, file) : List.of(bytes);
            for (int line = 0; line < lines.size() && !kind.types().isEmpty(); line++) {
                Class<?> type = kind.types().get(Math.min(line, kind.types().size() - 1));
                assertThat(envelope.seal(envelope.open(lines.get(line), type, file)))
                        .as("%s", file)
                        .asString(UTF_8)
                        .isEqualTo(new String(lines.get(line), UTF_8));
            }
        }
    }
}
