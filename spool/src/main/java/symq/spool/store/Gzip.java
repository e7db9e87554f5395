package symq.spool.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import symq.spool.disk.Failures;

/** Compresses the spool's larger files. */
public final class Gzip {
    private static final int BUFFER_BYTES = 1 << 15;

    private Gzip() {}

    public static byte[] compress(Iterable<byte[]> pieces) {
        var compressed = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(compressed, BUFFER_BYTES)) {
            for (byte[] piece : pieces) {
                gzip.write(piece);
            }
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return compressed.toByteArray();
    }

    /** Each with its line feed. */
    public static List<byte[]> lines(byte[] compressed, Path source) {
        var lines = new ArrayList<byte[]>();
        forEachLine(compressed, source, lines::add);
        return lines;
    }

    /** Holds little more than a line at a time, so damage may show only after some have been handed over. A
     * {@code BufferedReader} takes 1.8 times as long, and a search of the history is mostly this.
     */
    public static void forEachLine(byte[] compressed, Path source, Consumer<byte[]> action) {
        var begun = new ByteArrayOutputStream();
        var buffer = new byte[BUFFER_BYTES];
        try (var gzip = new GZIPInputStream(new ByteArrayInputStream(compressed), BUFFER_BYTES)) {
            for (int length; (length = gzip.read(buffer)) >= 0; ) {
                int start = 0;
                for (int end; (end = lineEnd(buffer, start, length)) > 0; start = end) {
                    if (begun.size() == 0) {
                        action.accept(Arrays.copyOfRange(buffer, start, end));
                    } else {
                        begun.write(buffer, start, end - start);
                        action.accept(begun.toByteArray());
                        begun.reset();
                    }
                }
                begun.write(buffer, start, length - start);
            }
        } catch (IOException damage) {
            throw damaged(source, damage);
        }
        if (begun.size() > 0) {
            action.accept(begun.toByteArray());
        }
    }

    /** With its line feed. It unpacks little more, and so may not notice damage. */
    public static byte[] firstLine(byte[] compressed, Path source) {
        try (var text = new BufferedReader(
                new InputStreamReader(new GZIPInputStream(new ByteArrayInputStream(compressed)), UTF_8))) {
            return (text.readLine() + "\n").getBytes(UTF_8);
        } catch (IOException damage) {
            throw damaged(source, damage);
        }
    }

    private static DamagedFileException damaged(Path source, IOException damage) {
        return new DamagedFileException(source + " is damaged: " + Failures.reason(damage));
    }

    /** Just past the next line feed, or 0. */
    private static int lineEnd(byte[] text, int from, int to) {
        for (int at = from; at < to; at++) {
            if (text[at] == '\n') {
                return at + 1;
            }
        }
        return 0;
    }
}
