package symq.app.mail;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.model.site.Site;
import symq.model.state.State;
import symq.spool.disk.Failures;
import symq.spool.ledger.Ledger;
import symq.spool.store.Ticker;

/** Hands mail to the host's {@code sendmail}, away from the thread that commits. */
public final class Sendmail {
    /** Names the program, where the site file does not. */
    public static final String VARIABLE = "SYMQ_SENDMAIL";

    private static final Logger LOG = LoggerFactory.getLogger(Sendmail.class);
    private static final int AT_ONCE = 4;
    private static final int MOST_WAITING = 10_000;
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final Duration PATIENCE_AT_EXIT = Duration.ofSeconds(5);

    /** Made with the first message. */
    private static final class Queue {
        static final ThreadPoolExecutor SENDERS = new ThreadPoolExecutor(
                AT_ONCE,
                AT_ONCE,
                0,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(MOST_WAITING),
                Thread.ofPlatform().daemon().name("mail").factory());

        static {
            try {
                Runtime.getRuntime().addShutdownHook(new Thread(Queue::drain));
            } catch (IllegalStateException exiting) {
                // A daemon commits as it stops. What it starts by then is still sent.
            }
        }

        private static void drain() {
            long deadline = System.nanoTime() + PATIENCE_AT_EXIT.toNanos();
            while (SENDERS.getCompletedTaskCount() < SENDERS.getTaskCount() && System.nanoTime() - deadline < 0) {
                Ticker.SYSTEM.pause(Duration.ofMillis(10));
            }
        }
    }

    private Sendmail() {}

    public static Path programOf(Site site) {
        return Path.of(Stream.of(site.settings().hooks().sendmail(), System.getenv(VARIABLE))
                .filter(named -> named != null && !named.isEmpty())
                .findFirst()
                .orElse("/usr/sbin/sendmail"));
    }

    /** For {@link Spool#onCommit}. */
    public static void committed(Ledger.Committed entry) {
        State after = entry.after();
        try {
            for (Notice notice : Notice.allFor(entry.before(), entry.events(), after)) {
                if (!notice.recipients().isEmpty()) {
                    Path program = programOf(after.site());
                    boolean shared = after.shared();
                    Queue.SENDERS.execute(() -> send(program, shared, notice));
                }
            }
        } catch (RejectedExecutionException full) {
            LOG.warn("mail is dropped, as {} messages are waiting", MOST_WAITING);
        } catch (RuntimeException failure) {
            LOG.warn("no mail for entry {}", after.position().number(), failure);
        }
    }

    private static void send(Path program, boolean shared, Notice notice) {
        SitePrograms.flawOf(program, shared)
                .or(() -> run(program, notice))
                .ifPresent(why -> LOG.warn("no mail was sent to {}: {}", String.join(", ", notice.recipients()), why));
    }

    /** A message fits in a pipe, so the program has all of it at once and can outlive this process. */
    private static Optional<String> run(Path program, Notice notice) {
        var command = new ArrayList<>(List.of(program.toString(), "-oi", "--"));
        command.addAll(notice.recipients());
        try {
            Process sendmail = new ProcessBuilder(command)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try (OutputStream input = sendmail.getOutputStream()) {
                input.write(notice.text().getBytes(UTF_8));
            }
            if (!sendmail.waitFor(PATIENCE)) {
                sendmail.destroyForcibly();
                return Optional.of(program + " took longer than " + PATIENCE.toSeconds() + " s");
            }
            return Optional.of(sendmail.exitValue())
                    .filter(status -> status != 0)
                    .map(status -> program + " exited with status " + status);
        } catch (IOException failure) {
            return Optional.of(program + ": " + Failures.reason(failure));
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return Optional.empty();
        }
    }
}
