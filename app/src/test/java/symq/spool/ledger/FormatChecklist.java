package symq.spool.ledger;

import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import symq.model.host.Report;
import symq.model.host.Task;
import symq.model.job.Job;
import symq.model.orders.Orders;
import symq.model.payload.Payload;
import symq.model.request.Request;
import symq.model.state.Snapshot;
import symq.spool.Spool;
import symq.spool.hosts.HostFiles;
import symq.spool.hosts.Startups;
import symq.spool.requests.Inbox;
import symq.spool.store.Envelope;
import symq.spool.store.Gzip;

/**
 * Ticks off what the files of a sample use of the format: each record's components, each member of a sealed interface
 * and each constant of an enum. What no sample holds could be renamed with no test noticing.
 */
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
            new Kind("tasks/.*", List.of(Task.class)),
            new Kind("orders/.*", List.of(Orders.class)),
            new Kind("reports/.*", List.of(Report.class)),
            new Kind("permits/.*", List.of()),
            new Kind("managers/.*", List.of(HostFiles.Heartbeat.class)),
            new Kind("startups/.*", List.of(Startups.Overrides.class)));

    /** Made from a {@link Letter.Submission} by whoever serves that, and so in no file. */
    private static final Class<?> NEVER_WRITTEN = Request.Submit.class;

    private final Set<Class<?>> listed = new HashSet<>();
    private final Set<String> missing = new TreeSet<>();

    public FormatChecklist() {
        for (Kind kind : KINDS) {
            missing.add(kind.path());
            kind.types().forEach(this::expect);
        }
        // A checkpoint's jobs have lines of their own.
        missing.remove(Snapshot.class.getName() + ".jobs");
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
                tickOff(envelope.open(
                        lines.get(line),
                        kind.types().get(Math.min(line, kind.types().size() - 1)),
                        file));
            }
        }
    }

    private void expect(Type type) {
        if (type instanceof ParameterizedType generic) {
            Stream.of(generic.getActualTypeArguments()).forEach(this::expect);
        } else if (type instanceof Class<?> plain
                && plain.getName().startsWith("symq.")
                && plain != NEVER_WRITTEN
                && listed.add(plain)) {
            if (plain.isEnum()) {
                Stream.of(plain.getEnumConstants()).forEach(constant -> missing.add(name((Enum<?>) constant)));
            } else if (plain.isSealed()) {
                Stream.of(plain.getPermittedSubclasses()).forEach(this::expect);
            } else {
                for (RecordComponent component : plain.getRecordComponents()) {
                    missing.add(name(component));
                    expect(component.getGenericType());
                }
            }
        }
    }

    /** Whether there is anything in it: a null or an empty list says nothing of what it could hold. */
    private boolean tickOff(Object value) {
        switch (value) {
            case null -> {
                return false;
            }
            case Map<?, ?> map -> {
                return tickOff(map.values());
            }
            case Collection<?> items -> {
                items.forEach(this::tickOff);
                return !items.isEmpty();
            }
            case Enum<?> constant -> missing.remove(name(constant));
            case Record record -> {
                for (RecordComponent component : record.getClass().getRecordComponents()) {
                    if (tickOff(valueOf(component, record))) {
                        missing.remove(name(component));
                    }
                }
            }
            default -> {}
        }
        return true;
    }

    private static Object valueOf(RecordComponent component, Record record) {
        try {
            Method accessor = component.getAccessor();
            accessor.setAccessible(true);
            return accessor.invoke(record);
        } catch (ReflectiveOperationException impossible) {
            throw new LinkageError(name(component), impossible);
        }
    }

    private static String name(RecordComponent component) {
        return component.getDeclaringRecord().getName() + "." + component.getName();
    }

    private static String name(Enum<?> constant) {
        return constant.getDeclaringClass().getName() + "." + constant.name();
    }
}
