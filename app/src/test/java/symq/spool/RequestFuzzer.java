package symq.spool;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.dispatch.Commands;
import symq.model.Position;
import symq.model.User;
import symq.model.event.Event;
import symq.model.request.Request;
import symq.model.state.State;
import symq.spool.json.Format;
import symq.spool.requests.Inbox;
import symq.spool.requests.Letter;
import symq.spool.store.DamagedFileException;
import symq.spool.store.NewerFileException;

/**
 * For {@code bench/fuzz}: requests with sound checksums, through admission, the ledger's JSON, the planner, the hosts'
 * orders, the jobs' ends and other users' listings. An input that opens with a brace is a request's JSON, and any other
 * is up to four {@linkplain JsonEdits edited samples}.
 */
public final class RequestFuzzer {
    private static final User ANN = new User(1000, "ann");
    private static final List<Inbox.Content> FILES = SampleLetters.ALL.stream()
            .map(letter -> new Inbox.Content("key", Position.NONE, letter))
            .toList();
    private static final JsonEdits EDITS = new JsonEdits(FILES);
    private static final SampleCluster BUSY = busy();
    private static final List<String> LISTINGS = List.of(
            "qstat -f", "qstat -f -F json", "qstat -an", "qstat --why", "qstat -Qf", "pbsnodes -a", "pbs_rstat -f");

    private RequestFuzzer() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        var _ = play(bytes);
    }

    /** Whether any of it was granted. */
    static boolean play(byte[] bytes) {
        var cluster = new SampleCluster(BUSY);
        ByteBuffer input = ByteBuffer.wrap(bytes);
        boolean changed = false;
        if (bytes.length > 0 && bytes[0] == '{') {
            changed = send(cluster, SampleCluster.OPERATOR, bytes);
        } else {
            for (int sent = 0; sent < 4 && input.hasRemaining(); sent++) {
                int choice = JsonEdits.next(input);
                byte[] json = EDITS.edited(choice / 2 % SampleLetters.ALL.size(), input);
                changed |= send(cluster, choice % 2 == 0 ? ANN : SampleCluster.OPERATOR, json);
            }
        }
        if (changed) {
            int choice = Arrays.hashCode(bytes) & 0xffff;
            list(cluster.state, LISTINGS.get(choice % LISTINGS.size()));
            cluster.pass(Duration.ofMinutes(5), choice % 2);
            cluster.pass(Duration.ofDays(2), 0);
        }
        return changed;
    }

    /** Writes the samples into a directory, as JSON and as the first bytes of edits. */
    public static void main(String[] arguments) throws IOException {
        for (int sample = 0; sample < SampleLetters.ALL.size(); sample++) {
            Files.write(Path.of(arguments[0], sample + ".json"), Format.CURRENT.write(FILES.get(sample)));
            Files.write(Path.of(arguments[0], sample + ".edits"), new byte[] {(byte) (2 * sample + 1), 1, 0, 9, 1, 0});
        }
    }

    private static SampleCluster busy() {
        var cluster = new SampleCluster();
        SampleLetters.JOBS.forEach(job -> cluster.serve(ANN, job));
        return cluster;
    }

    private static boolean send(SampleCluster cluster, User sender, byte[] json) {
        Letter letter;
        try {
            letter = SampleCluster.ENVELOPE
                    .open(SampleCluster.ENVELOPE.wrap(json), Inbox.Content.class, Path.of("request"))
                    .letter();
        } catch (DamagedFileException | NewerFileException rejected) {
            return false;
        }
        // The inbox rejects this one.
        if (letter instanceof Letter.Change(Request.Submit _)) {
            return false;
        }
        var _ = cluster.serve(sender, letter);
        return !(cluster.entries.getLast().events().getFirst() instanceof Event.Answered);
    }

    private static void list(State state, String commandLine) {
        List<String> words = List.of(commandLine.split(" "));
        Caller caller = answering(
                Caller.class,
                Map.of(
                        "command",
                        words.getFirst(),
                        "arguments",
                        words.subList(1, words.size()),
                        "environment",
                        Map.of("TZ", "UTC"),
                        "user",
                        ANN,
                        "isTerminal",
                        false));
        Cluster cluster = answering(
                Cluster.class,
                Map.of(
                        "state",
                        state,
                        "freshState",
                        state,
                        "now",
                        state.time(),
                        "host",
                        "n1",
                        "payload",
                        Optional.empty(),
                        "report",
                        Optional.empty(),
                        "finished",
                        Optional.empty(),
                        "finishedTasks",
                        List.of()));
        if (Commands.run(caller, cluster) != 0) {
            throw new AssertionError(commandLine + " fails");
        }
    }

    /** Its methods give these answers, by name, and the rest do nothing. */
    private static <T> T answering(Class<T> type, Map<String, Object> answers) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (self, method, arguments) -> method.isDefault()
                        ? InvocationHandler.invokeDefault(self, method, arguments)
                        : answers.get(method.getName())));
    }
}
