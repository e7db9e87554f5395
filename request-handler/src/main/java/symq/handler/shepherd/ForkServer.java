package symq.handler.shepherd;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.handler.WorkplaceException;

/** The small process that forks shepherds, much faster than the JVM could. The only part that keeps root. */
public final class ForkServer implements AutoCloseable {
    private final List<String> command;
    /** Not so for root's, whose successor would have only the rights that this JVM has by then. */
    private final boolean replaceable;

    private volatile @Nullable Process server;
    private boolean closed;

    private ForkServer(Path shepherd, String mode, boolean replaceable) {
        this.command = List.of(shepherd.toAbsolutePath().toString(), mode);
        this.replaceable = replaceable;
    }

    /** One that is started when it is first needed, and again if it dies. */
    public static ForkServer of(Path shepherd) {
        return new ForkServer(shepherd, "--serve", true);
    }

    /** One that is started now, for a JVM that is about to give up root. */
    public static ForkServer keepingRoot(Path shepherd, boolean runsRootsJobs) {
        var kept = new ForkServer(shepherd, runsRootsJobs ? "--serve" : "--serve-all-but-root", false);
        try {
            kept.server = kept.start();
        } catch (IOException failure) {
            throw new WorkplaceException("cannot run %s; build or install symq again".formatted(shepherd), failure);
        }
        return kept;
    }

    /** Whether it has died and cannot be replaced. */
    public boolean isLost() {
        Process process = server;
        return !replaceable && (process == null || !process.isAlive());
    }

    /** After a failure the shepherd may have started all the same; its marker tells. */
    public void startShepherd(Path directory) throws IOException {
        order('S', directory);
    }

    /** Returns before they are gone, since a {@code $TMPDIR} may take minutes to empty. */
    void clearOwnersFiles(Path directory) throws IOException {
        order('C', directory);
    }

    /** Likewise, for one on a {@link ScratchDisk} that no attempt has any more. */
    void removeScratch(Path scratch) throws IOException {
        order('R', scratch);
    }

    /** Whether a shepherd can close devices to its job in a cgroup below this one. It is tried with an empty job. */
    public boolean canCloseDevices(Path cgroup, int version) {
        try {
            return ask('D', version + cgroup.toString()).isEmpty();
        } catch (IOException unanswered) {
            return false;
        }
    }

    /** The processes that have this {@code PBS_JOBCOOKIE}. */
    public Set<Long> marked(String cookie) throws IOException {
        return pidsIn(ask('M', cookie));
    }

    /** The processes in the cgroups of the attempt that has this directory. */
    Set<Long> members(Path directory) throws IOException {
        return pidsIn(ask('G', directory));
    }

    private static Set<Long> pidsIn(String answer) throws IOException {
        if (!answer.chars().allMatch(letter -> letter == ' ' || Character.isDigit(letter))) {
            throw new IOException(answer);
        }
        return Stream.of(answer.split(" ", -1))
                .filter(word -> !word.isEmpty())
                .map(Long::valueOf)
                .collect(Collectors.toSet());
    }

    void kill(long pid) throws IOException {
        order('K', pid);
    }

    private void order(char verb, Object subject) throws IOException {
        String error = ask(verb, subject);
        if (!error.isEmpty()) {
            throw new IOException(error);
        }
    }

    /** All requests are safe to repeat, so a server that has died is simply replaced. */
    private synchronized String ask(char verb, Object subject) throws IOException {
        byte[] request = (verb + subject.toString() + '\0').getBytes(UTF_8);
        try {
            return exchange(request);
        } catch (IOException died) {
            hangUp();
            return exchange(request);
        }
    }

    private String exchange(byte[] request) throws IOException {
        Process process = server;
        if (process == null) {
            if (closed || !replaceable) {
                throw new IOException("symq-shepherd has ended");
            }
            process = start();
            server = process;
        }
        process.getOutputStream().write(request);
        process.getOutputStream().flush();
        InputStream answers = process.getInputStream();
        var answer = new StringBuilder();
        for (int next = answers.read(); next != '\n'; next = answers.read()) {
            if (next < 0) {
                throw new IOException("symq-shepherd ended without an answer");
            }
            answer.append((char) next);
        }
        return answer.toString();
    }

    private Process start() throws IOException {
        var builder = new ProcessBuilder(command)
                .directory(Path.of("/").toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().clear();
        return builder.start();
    }

    /** The server ends when its input does. */
    private void hangUp() {
        Process process = server;
        if (process != null) {
            Quietly.close(process.getOutputStream());
            Quietly.close(process.getInputStream());
            server = null;
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        hangUp();
    }
}
