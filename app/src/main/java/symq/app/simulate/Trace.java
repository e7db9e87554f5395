package symq.app.simulate;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.XZInputStream;
import symq.model.text.Names;

/**
 * A log in the Standard Workload Format, prepared as is usual for comparisons: jobs without a positive run time,
 * estimate and width are dropped, and a run time is cut to the estimate.
 *
 * @param origin the real time of second 0
 * @param jobs by submission
 */
public record Trace(Instant origin, List<TraceJob> jobs, int dropped) {
    public static final int MAX_FILE_BYTES = 256 << 20;
    static final int MAX_LINES = 5_000_000;
    private static final int MAX_LINE_CHARS = 10_000;
    private static final int XZ_MEMORY_KIB = 256 << 10;
    private static final int FIELDS = 18;
    private static final Pattern START =
            Pattern.compile(";\\s*UnixStartTime\\s*:\\s*(\\d{1,11})\\s*", Pattern.CASE_INSENSITIVE);
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,10}(\\.\\d*)?");
    private static final Pattern BLANKS = Pattern.compile("[\\s\\u00a0]+");

    /** Times are seconds. */
    public record TraceJob(
            long number, long submit, long run, int processors, long estimate, int user, int group, long queue) {}

    /** The file cannot be a trace. The message has its name and the line. */
    public static final class Malformed extends RuntimeException {
        Malformed(String message) {
            super(message);
        }
    }

    /** Plain, gzip or xz, whatever the name says. */
    public static Trace parse(String name, byte[] content) {
        if (content.length > MAX_FILE_BYTES || expandsTooFar(content)) {
            throw new Malformed(
                    "%s: a trace may have %d MiB, packed or unpacked".formatted(name, MAX_FILE_BYTES >> 20));
        }
        Instant origin = Instant.EPOCH;
        var jobs = new ArrayList<TraceJob>();
        int dropped = 0;
        int number = 0;
        try (var text = new BufferedReader(new InputStreamReader(expanded(content), UTF_8))) {
            for (String line; (line = nextLine(text, name + ":" + ++number)) != null; ) {
                if (number > MAX_LINES) {
                    throw new Malformed("%s: a trace may have %d lines".formatted(name, MAX_LINES));
                }
                Matcher start = START.matcher(line);
                if (start.matches()) {
                    origin = Instant.ofEpochSecond(Long.parseLong(start.group(1)));
                } else if (!line.isEmpty() && !line.startsWith(";") && !line.startsWith("#")) {
                    Optional<TraceJob> job = job(line, name + ":" + number);
                    job.ifPresent(jobs::add);
                    dropped += job.isEmpty() ? 1 : 0;
                }
            }
        } catch (IOException damaged) {
            throw new Malformed("%s:%d: the compressed file is damaged or cut short".formatted(name, number));
        }
        if (jobs.isEmpty()) {
            throw new Malformed(
                    name + ": no job has a positive run time, width and estimate (fields 4, 8 or 5, and 9)");
        }
        jobs.sort(Comparator.comparingLong(TraceJob::submit));
        return new Trace(origin, List.copyOf(jobs), dropped);
    }

    /**
     * A class of its own, so that no part of the library gets into the AOT cache. Its jar is sealed, and in an installation
     * that has been moved the cached classes and the rest would seem to come from two jars.
     */
    private static final class Xz {
        static InputStream expanded(InputStream bytes) throws IOException {
            return new XZInputStream(bytes, XZ_MEMORY_KIB);
        }
    }

    private static boolean expandsTooFar(byte[] content) {
        try (InputStream bytes = expanded(content)) {
            bytes.skipNBytes(MAX_FILE_BYTES + 1L);
            return true;
        } catch (IOException shorterOrDamaged) {
            // Reading it will tell which, and where.
            return false;
        }
    }

    private static InputStream expanded(byte[] content) throws IOException {
        var bytes = new ByteArrayInputStream(content);
        int magic = content.length < 2 ? 0 : ByteBuffer.wrap(content).getChar();
        return switch (magic) {
            case 0x1f8b -> new GZIPInputStream(bytes);
            case 0xfd37 -> Xz.expanded(bytes);
            default -> bytes;
        };
    }

    private static @Nullable String nextLine(BufferedReader text, String where) throws IOException {
        var line = new StringBuilder();
        int next = text.read();
        for (; next >= 0 && next != '\n' && next != '\r'; next = text.read()) {
            if (line.length() == MAX_LINE_CHARS) {
                throw new Malformed(where + ": a trace's line may have " + MAX_LINE_CHARS + " characters");
            }
            if (next == 0) {
                throw new Malformed(where + ": this is not a line of text; save the trace as UTF-8, plain, .gz or .xz");
            }
            line.append(next == 0xFEFF ? ' ' : (char) next);
        }
        if (next == '\r') {
            text.mark(1);
            if (text.read() != '\n') {
                text.reset();
            }
        }
        return next < 0 && line.isEmpty() ? null : line.toString().strip();
    }

    private static Optional<TraceJob> job(String line, String where) {
        String[] words = BLANKS.split(line, -1);
        if (words.length != FIELDS) {
            throw new Malformed("%s: a job has %d numbers separated by blanks, and this line has %d"
                    .formatted(where, FIELDS, words.length));
        }
        long[] field = new long[FIELDS + 1];
        for (int i = 0; i < FIELDS; i++) {
            if (!NUMBER.matcher(words[i]).matches()) {
                throw new Malformed("%s: field %d is '%s', not a number of up to 10 digits"
                        .formatted(where, i + 1, Names.brief(words[i])));
            }
            field[i + 1] = Math.round(Double.parseDouble(words[i]));
        }
        long width = field[8] > 0 ? field[8] : field[5];
        if (field[2] < 0) {
            throw new Malformed(where + ": the submit time (field 2) is negative");
        }
        return field[4] <= 0 || field[9] <= 0 || width <= 0
                ? Optional.empty()
                : Optional.of(new TraceJob(
                        field[1],
                        field[2],
                        Math.min(field[4], field[9]),
                        Math.clamp(width, 1, Integer.MAX_VALUE),
                        field[9],
                        Math.clamp(field[12], -1, Integer.MAX_VALUE - 2),
                        Math.clamp(field[13], -1, Integer.MAX_VALUE),
                        field[15]));
    }
}
