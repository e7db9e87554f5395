package symq.spool.requests;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.model.AttemptId;
import symq.model.Limits;
import symq.model.User;
import symq.model.host.StepNote;
import symq.model.host.StepRequest;
import symq.model.host.Task;
import symq.model.job.Job;
import symq.model.state.State;
import symq.spool.disk.Disk;
import symq.spool.store.Checksum;
import symq.spool.store.Context;
import symq.spool.store.DamagedFileException;
import symq.spool.store.Envelope;
import symq.spool.store.Layout;
import symq.spool.store.NewerFileException;
import symq.spool.store.Store;

/**
 * Requests for tasks and steps, notes on steps, and the directories through which their streams pass.
 *
 * <p>A command writes {@code tasks/HOST/.NAME}, and its relay takes the dot away when the task is to start. Nothing is
 * forced, since no attempt outlives a power loss. The relay sees to it that a request read twice runs once. Only one thread
 * may read requests.
 */
public final class TaskFiles {
    private static final Logger LOG = LoggerFactory.getLogger(TaskFiles.class);
    private static final Pattern NAME =
            Pattern.compile("\\.?([^.]+)\\.[0-9a-f]{16}(\\.step|\\.usage|\\.end)?(\\.over|\\.damaged)?");
    private static final String STEP = ".step";
    private static final String USAGE = ".usage";
    private static final String END = ".end";
    /** The group is the spool's, so that a manager can sweep it. The files in it are private. */
    private static final int STREAM_DIRECTORY = 0770;
    /** JSON takes up to six bytes for one. */
    private static final int REQUEST_BYTES = 8 * Limits.ENVIRONMENT_BYTES;

    /** The sender is the file's owner. */
    public sealed interface Message {}

    public record Asked(User sender, Task task) implements Message {}

    public record AskedStep(User sender, StepRequest request) implements Message {}

    public record Noted(User sender, AttemptId attempt, StepNote note) implements Message {}

    private final Context context;
    private final Store store;
    private final @Nullable Envelope older;
    private final DropOrder order;
    private boolean warned;

    /** @param older for requests that a running job drafted before the spool was migrated */
    public TaskFiles(Context context, @Nullable Envelope older) {
        this.older = older;
        this.context = context;
        this.store = context.store();
        this.order = new DropOrder(store.disk(), DropOrder.MOST_PER_ROUND);
    }

    /** Makes sure of the directories that a host's tasks need, and returns the one where its requests appear. */
    public Path prepare(String host) {
        store.makeDirectory(context.layout().streams(), Layout.DROP_DIRECTORY);
        store.makeDirectory(context.layout().tasks(), Layout.PUBLIC_DIRECTORY);
        store.makeDirectory(requests(host), Layout.DROP_DIRECTORY);
        return requests(host);
    }

    public String newKey() {
        return store.uniqueId();
    }

    /** Writes a request that no handler sees yet. */
    public void draft(String host, Task task) {
        store.makeDirectory(stream(task), STREAM_DIRECTORY);
        write(requests(host).resolve("." + task.name()), context.envelope().seal(task));
    }

    /** @param key the secret part of its name, and of those of the step's notes */
    public void ask(String host, String key, StepRequest request) {
        send(
                Path.of(notes(host, request.attempt(), key) + STEP),
                context.envelope().seal(request));
    }

    /** Takes back a request for a step, and ends the step if that was too late. */
    public void withdraw(String host, String key, StepRequest request) {
        Path notes = notes(host, request.attempt(), key);
        store.discard(Path.of(notes + STEP));
        send(Path.of(notes + END), StepNotes.ofUnstarted(request.asked().ticket()));
    }

    /** Where the relay writes its notes on a step, less their endings. */
    public Path notes(String host, AttemptId attempt, String key) {
        return requests(host).resolve(attempt + "." + key);
    }

    /** That of the job's own program, once it has written there. Whichever end comes first makes it. */
    public Optional<Path> streamOf(AttemptId attempt, String key) {
        Path stream = context.layout().streams().resolve(attempt + "." + key);
        store.makeDirectory(stream, STREAM_DIRECTORY);
        return Optional.of(stream).filter(_ -> !store.names(stream).isEmpty());
    }

    private void send(Path file, byte[] content) {
        Path draft = file.resolveSibling("." + file.getFileName());
        write(draft, content);
        // A rename that was sent twice fails after it has worked, and a sender that hears nothing asks again.
        var _ = store.tryRename(draft, file);
    }

    private void write(Path draft, byte[] content) {
        try {
            store.disk().create(draft, content, Layout.DROPPED_FILE, false);
        } catch (IOException failure) {
            throw Store.failed("write", draft, failure);
        }
    }

    /** Leaves what a run file's processes read on all their hosts, until the attempt is over. Returns its directory's name. */
    public String share(AttemptId attempt, byte[] plan, byte[] topology) {
        String name = attempt + "." + newKey();
        Path directory = context.layout().streams().resolve(name);
        store.makeDirectory(directory, STREAM_DIRECTORY);
        try {
            store.disk().create(directory.resolve("plan"), Checksum.seal(plan), Layout.PRIVATE_FILE, false);
            store.disk().create(directory.resolve("topology.json"), topology, Layout.PRIVATE_FILE, false);
        } catch (IOException failure) {
            throw Store.failed("write in", directory, failure);
        }
        return name;
    }

    /** Where another host of the attempt says that it has run a program under the message check. It is swept as a stream is. */
    public static Path checkMark(Path spool, AttemptId attempt) {
        return new Layout(spool).streams().resolve(attempt + "." + "0".repeat(16));
    }

    public Path stream(Task task) {
        return context.layout().streams().resolve(task.name());
    }

    /** The names of some requests that are ready, with their senders in turn. One that is read and left goes last. */
    public List<String> waiting(String host) {
        List<String> names = store.names(requests(host));
        names.removeIf(NAME.asMatchPredicate().negate());
        warned = false;
        return order.next(requests(host), names).stream()
                .map(DropOrder.Turn::name)
                .toList();
    }

    /** Empty if it is gone, or is no sound request, in which case it is not seen again. */
    public Optional<Message> read(String host, String name) {
        Path file = requests(host).resolve(name);
        order.had(name);
        try {
            return switch (store.disk().readDropped(file, Layout.DROPPED_FILE, REQUEST_BYTES)) {
                case Disk.Suspect(var why) -> reject(file, why);
                case Disk.Genuine(var owner, var bytes)
                when name.endsWith(STEP) ->
                    Optional.of(new AskedStep(owner, context.envelope().open(bytes, StepRequest.class, file)));
                case Disk.Genuine(var owner, var bytes)
                when name.endsWith(USAGE) || name.endsWith(END) ->
                    AttemptId.parse(name.substring(0, name.indexOf('.')))
                            .<Message>flatMap(attempt -> StepNotes.read(bytes, name.endsWith(END))
                                    .map(note -> new Noted(owner, attempt, note)))
                            .or(() -> reject(file, "it is not a sound note"));
                case Disk.Genuine(var owner, var bytes) -> {
                    Task task = open(bytes, file);
                    yield task.name().equals(name) && !task.words().isEmpty()
                            ? Optional.of(new Asked(owner, task))
                            : reject(file, "it has no program, or was written under another name");
                }
            };
        } catch (DamagedFileException | NewerFileException unreadable) {
            // The parser's words could quote the request, which is private.
            warn(
                    file,
                    unreadable instanceof NewerFileException
                            ? "it was written by a newer symq"
                            : "it is not a sound request");
            // The sender's relay looks for this name, or it would wait for ever.
            if (!store.tryRename(file, file.resolveSibling("." + name + ".damaged"))) {
                DroppedFiles.evict(store, file);
            }
            return Optional.empty();
        } catch (IOException withdrawn) {
            return Optional.empty();
        }
    }

    public void remove(String host, String name) {
        store.discard(requests(host).resolve(name));
    }

    /** All that belongs to no current attempt. */
    public List<Path> leftovers(State state) {
        var leftovers = new ArrayList<Path>();
        for (String host : store.names(context.layout().tasks())) {
            leftovers.addAll(strayIn(requests(host), state));
        }
        leftovers.addAll(strayIn(context.layout().streams(), state));
        return leftovers;
    }

    private List<Path> strayIn(Path directory, State state) {
        return store.allNames(directory).stream()
                .filter(name -> !isCurrent(name, state))
                .map(directory::resolve)
                .toList();
    }

    private static boolean isCurrent(String name, State state) {
        Matcher parts = NAME.matcher(name);
        AttemptId attempt = parts.matches() ? AttemptId.parse(parts.group(1)).orElse(null) : null;
        return attempt != null
                && state.job(attempt.job())
                        .map(Job::attempt)
                        .filter(current -> current.id().equals(attempt))
                        .isPresent();
    }

    private Optional<Message> reject(Path file, String why) {
        warn(file, why);
        DroppedFiles.evict(store, file);
        return Optional.empty();
    }

    private void warn(Path file, String why) {
        // Once for each listing, so that a flood does not push all else out of the log.
        if (!warned) {
            LOG.warn("dropped {}: {}", file, why);
            warned = true;
        }
    }

    private Path requests(String host) {
        return context.layout().tasks().resolve(host);
    }

    private Task open(byte[] sealed, Path file) {
        try {
            return context.envelope().open(sealed, Task.class, file);
        } catch (DamagedFileException damage) {
            if (older == null) {
                throw damage;
            }
            return older.open(sealed, Task.class, file);
        }
    }
}
