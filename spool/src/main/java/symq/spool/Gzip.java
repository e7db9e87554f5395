package symq.spool;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import symq.spool.disk.Failures;

/** Compresses the spool's larger files. */
final class Gzip {
    private Gzip() {}

    static byte[] compress(Iterable<byte[]> pieces) {
        var compressed = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(compressed)) {
            for (byte[] piece : pieces) {
                gzip.write(piece);
            }
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return compressed.toByteArray();
    }

    /** Each with its line feed. */
    static List<byte[]> lines(byte[] compressed, Path source) {
        byte[] text = expand(compressed, source);
        var lines = new ArrayList<byte[]>();
        for (int start = 0, at = 0; at < text.length; at++) {
            if (text[at] == '\n' || at == text.length - 1) {
                lines.add(Arrays.copyOfRange(text, start, at + 1));
                start = at + 1;
            }
        }
        return lines;
    }

    static byte[] expand(byte[] compressed, Path source) {
        try (var gzip = new GZIPInputStream(new ByteArrayInputStream(compressed), 1 << 14)) {
            return gzip.readAllBytes();
        } catch (IOException damage) {
            throw new DamagedFileException(source + " is damaged: " + Failures.reason(damage));
        }
    }
}
