package symq.handler.roster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import symq.handler.shepherd.Quietly;
import symq.handler.shepherd.TmpCleaners;
import symq.spool.store.Checksum;

/** A locked file of short texts, each rewritten in place. It keeps spare slots, so a full disk does not stop it. */
final class SlotFile implements Closeable {
    private static final int SLOT_BYTES = 1024;
    private static final int SPARE_SLOTS = 64;
    /** Closing any descriptor of a file drops the process's lock on it, so a second opening must not get that far. */
    private static final Set<Object> OPEN_HERE = ConcurrentHashMap.newKeySet();

    private final Path path;
    private final Object key;
    private final RandomAccessFile file;
    private final List<String> slots = new ArrayList<>();

    private boolean damaged;

    private SlotFile(Path path, Object key) throws IOException {
        this.path = path;
        this.key = key;
        this.file = new RandomAccessFile(path.toFile(), "rw");
    }

    /** Empty if it is open already, in any process. */
    static Optional<SlotFile> lock(Path path) throws IOException {
        try {
            Files.createFile(path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        } catch (FileAlreadyExistsException fromAnEarlierRun) {
            // Its content is read below.
        }
        TmpCleaners.spare(path);
        Object key = keyOf(path);
        if (!OPEN_HERE.add(key)) {
            return Optional.empty();
        }
        SlotFile opened = null;
        boolean ready = false;
        try {
            opened = new SlotFile(path, key);
            ready = opened.lockAndLoad();
            return ready ? Optional.of(opened) : Optional.empty();
        } finally {
            if (!ready) {
                Quietly.close(opened);
                OPEN_HERE.remove(key);
            }
        }
    }

    private boolean lockAndLoad() throws IOException {
        if (file.getChannel().tryLock() == null) {
            return false;
        }
        byte[] slot = new byte[SLOT_BYTES];
        for (long left = file.length() / SLOT_BYTES; left > 0; left--) {
            file.readFully(slot);
            Optional<byte[]> content = Checksum.unseal(slot);
            damaged |= content.isEmpty();
            slots.add(content.map(text -> new String(text, UTF_8).split("\0", 2)[0])
                    .orElse(""));
        }
        return true;
    }

    /** Whether any slot failed its checksum when the file was opened. Such a slot reads as free. */
    boolean wasDamaged() {
        return damaged;
    }

    /** A free slot is an empty text. */
    List<String> slots() {
        return Collections.unmodifiableList(slots);
    }

    /** Returns the text as it will be read back, cut to fit. */
    String write(int slot, String text) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(SLOT_BYTES - Checksum.DIGITS);
        UTF_8.newEncoder().encode(CharBuffer.wrap(text.replace('\0', ' ')), bytes, true);
        file.seek((long) slot * SLOT_BYTES);
        file.write(Checksum.seal(bytes.array()));
        while (slots.size() <= slot) {
            slots.add("");
        }
        slots.set(slot, new String(bytes.array(), 0, bytes.position(), UTF_8));
        return slots.get(slot);
    }

    int freeSlot() throws IOException {
        try {
            for (int spare = Collections.frequency(slots, ""); spare < SPARE_SLOTS; spare++) {
                write(slots.size(), "");
            }
        } catch (IOException full) {
            if (!slots.contains("")) {
                throw full;
            }
        }
        return slots.indexOf("");
    }

    /** Whether its path still leads to it. */
    boolean isInPlace() {
        try {
            return key.equals(keyOf(path));
        } catch (IOException removed) {
            return false;
        }
    }

    private static Object keyOf(Path path) throws IOException {
        return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
    }

    @Override
    public void close() {
        Quietly.close(file);
        OPEN_HERE.remove(key);
    }
}
