package symq.spool.store;

import java.nio.file.Path;
import java.util.Optional;

/**
 * What every part of an open spool works with.
 *
 * @param epoch the one in which it was opened. What has been read in one epoch says nothing about a later one
 */
public record Context(
        String spoolId, int epoch, Layout layout, Store store, Envelope envelope, Ticker ticker, int segmentEntries) {
    /** Empty if the file is absent. Throws {@link DamagedFileException} if it is not what was written. */
    public <T> Optional<T> read(Path file, Class<T> type) {
        return store.read(file).map(bytes -> envelope.open(bytes, type, file));
    }

    /** For a file that its writer keeps replacing, where one that is damaged or too new is just no news. */
    public <T> Optional<T> readIfSound(Path file, Class<T> type) {
        try {
            return read(file, type);
        } catch (DamagedFileException | NewerFileException replacedSoon) {
            return Optional.empty();
        }
    }

    public void publish(Path file, Object body, boolean durable) {
        store.publish(file, envelope.seal(body), Layout.PUBLIC_FILE, durable);
    }

    /** Segments are counted from 0, entries from 1. */
    public long segmentOf(long entryNumber) {
        return (entryNumber - 1) / segmentEntries;
    }

    /** The number that a file's name starts with, or -1. */
    public static long leadingNumber(String name) {
        int digits = 0;
        while (digits < Math.min(name.length(), 18) && name.charAt(digits) >= '0' && name.charAt(digits) <= '9') {
            digits++;
        }
        return digits == 0 ? -1 : Long.parseLong(name, 0, digits, 10);
    }

    public Context through(Envelope other) {
        return new Context(spoolId, epoch, layout, store, other, ticker, segmentEntries);
    }

    public Context withSegmentsOf(int entries) {
        return new Context(spoolId, epoch, layout, store, envelope, ticker, entries);
    }
}
