package symq.app.localfiles;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.logging.ConsoleHandler;
import java.util.logging.Formatter;
import java.util.logging.Handler;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Stream;
import symq.model.text.OsText;

/** A log of at most two files of a megabyte each: {@code NAME} and the older {@code NAME.1}. */
public final class LogFile extends Handler {
    static final int LIMIT_BYTES = 1 << 20;

    private Path file;

    LogFile(Path file) {
        this.file = file;
        setFormatter(new OneLine());
    }

    /** Until {@link #start}, nothing is logged: stderr may be a user's. */
    public static void silence() {
        // The JDK's own manager drops its handlers at shutdown, just when a daemon has things to say.
        System.setProperty("java.util.logging.manager", Lasting.class.getName());
        Logger root = Logger.getLogger("");
        Stream.of(root.getHandlers()).forEach(root::removeHandler);
    }

    public static LogFile start(Path file, boolean alsoStderr) {
        Logger root = Logger.getLogger("");
        var log = new LogFile(file);
        root.addHandler(log);
        if (alsoStderr) {
            var console = new ConsoleHandler();
            console.setFormatter(new OneLine());
            root.addHandler(console);
        }
        return log;
    }

    public static Path older(Path file) {
        return file.resolveSibling(file.getFileName() + ".1");
    }

    public synchronized void reachThrough(Path path) {
        file = path;
    }

    /** Opens the file for each line, so residents can share one, and it may be deleted at any time. */
    @Override
    public synchronized void publish(LogRecord record) {
        byte[] line = getFormatter().format(record).getBytes(UTF_8);
        try {
            if (Files.exists(file) && Files.size(file) + line.length > LIMIT_BYTES) {
                rotate();
            }
            Files.write(file, line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException full) {
            // There is nowhere left to say so, and work must go on.
        }
    }

    private void rotate() throws IOException {
        try {
            Files.move(file, older(file), StandardCopyOption.ATOMIC_MOVE);
        } catch (AccessDeniedException directoryIsRoots) {
            Files.write(older(file), Files.readAllBytes(file));
            Files.write(file, new byte[0]);
        }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}

    /** Keeps its handlers until the JVM is gone. */
    public static final class Lasting extends LogManager {
        @Override
        public void reset() {}
    }

    private static final class OneLine extends Formatter {
        @Override
        public String format(LogRecord record) {
            var text = new StringWriter();
            text.write("%s %s %s\n"
                    .formatted(record.getInstant(), record.getLevel(), OsText.printable(formatMessage(record))));
            if (record.getThrown() != null) {
                record.getThrown().printStackTrace(new PrintWriter(text));
            }
            return text.toString();
        }
    }
}
