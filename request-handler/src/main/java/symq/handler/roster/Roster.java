package symq.handler.roster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.handler.WorkplaceException;
import symq.model.AttemptId;
import symq.model.Position;
import symq.model.outcome.PartEnd;
import symq.spool.disk.Libc;

/**
 * The workplace's memory: its incarnation, the obeyed position, and every known attempt with its end. They share one
 * file, so that nobody can remove the record of a start and leave the incarnation that would start it again.
 */
public final class Roster implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Roster.class);
    private static final String FILE = "roster";
    private static final Pattern HEADER = Pattern.compile("1 (\\S+) (\\d{1,9}) (\\d{1,9}) (\\d{1,18})");

    private final Path directory;
    private final boolean shared;
    private final Map<AttemptId, Integer> slotOf = new LinkedHashMap<>();
    private final Map<AttemptId, PartEnd> ends = new HashMap<>();
    private SlotFile file;
    private String incarnation = "";
    private long run = 1;
    private Position obeyed = Position.NONE;
    private boolean rebooted;

    private Roster(Path directory, boolean shared) throws IOException {
        this.directory = directory;
        this.shared = shared;
        this.file = lock();
    }

    public static Roster open(Path directory, boolean shared, String bootId) throws IOException {
        var roster = new Roster(directory, shared);
        try {
            if (!roster.load(bootId)) {
                roster.warnIfDamaged();
                roster.beginIncarnation(bootId);
            }
            roster.writeHeader(roster.obeyed);
            roster.file.freeSlot();
            return roster;
        } catch (IOException failure) {
            roster.close();
            throw failure;
        }
    }

    private SlotFile lock() throws IOException {
        Set<PosixFilePermission> mode = PosixFilePermissions.fromString(shared ? "rwxr-xr-x" : "rwx------");
        Files.createDirectories(directory, PosixFilePermissions.asFileAttribute(mode));
        if (!Files.getAttribute(directory, "unix:uid", LinkOption.NOFOLLOW_LINKS)
                .equals(Libc.effectiveUid())) {
            throw new WorkplaceException(directory + " belongs to another user; remove it, or use another directory");
        }
        Files.setPosixFilePermissions(directory, mode);
        return SlotFile.lock(directory.resolve(FILE))
                .orElseThrow(() -> new WorkplaceException(
                        "another handler is using %s; 'symq stop' ends it".formatted(directory)));
    }

    /** Says whether the file is whole and of this boot. */
    private boolean load(String bootId) {
        List<String> slots = file.slots();
        Matcher header = HEADER.matcher(slots.isEmpty() ? "" : slots.getFirst());
        if (!header.matches()) {
            return false;
        }
        incarnation = header.group(1);
        run = Long.parseLong(header.group(2)) + 1;
        obeyed = new Position(Integer.parseInt(header.group(3)), Long.parseLong(header.group(4)));
        rebooted = !incarnation.startsWith(bootId + ".");
        try {
            IntStream.range(1, slots.size())
                    .filter(slot -> !slots.get(slot).isEmpty())
                    .forEach(this::loadEntry);
        } catch (IllegalArgumentException | IndexOutOfBoundsException damaged) {
            return false;
        }
        return !rebooted && !file.wasDamaged();
    }

    private void warnIfDamaged() {
        if (file.wasDamaged() && !rebooted) {
            LOG.warn(
                    "{} is damaged and is written anew; the jobs that were here count as lost",
                    directory.resolve(FILE));
        }
    }

    private void loadEntry(int slot) {
        String[] parts = file.slots().get(slot).split(" ", 2);
        AttemptId attempt = AttemptId.parse(parts[0]).orElseThrow(IllegalArgumentException::new);
        slotOf.put(attempt, slot);
        if (parts.length > 1) {
            ends.put(attempt, EndText.parse(parts[1]));
        }
    }

    /** The header is cleared first and written last, so a crash in between begins yet another. */
    private void beginIncarnation(String bootId) throws IOException {
        for (int slot = 0; slot < file.slots().size(); slot++) {
            file.write(slot, "");
        }
        slotOf.clear();
        ends.clear();
        obeyed = Position.NONE;
        incarnation = bootId + "." + HexFormat.of().toHexDigits(new SecureRandom().nextLong());
    }

    public String incarnation() {
        return incarnation;
    }

    public long run() {
        return run;
    }

    public Position obeyed() {
        return obeyed;
    }

    /** Whether what lay in the directory is of an earlier boot. */
    public boolean rebooted() {
        return rebooted;
    }

    public Set<AttemptId> attempts() {
        return Collections.unmodifiableSet(slotOf.keySet());
    }

    @Nullable
    public PartEnd end(AttemptId attempt) {
        return ends.get(attempt);
    }

    public void writeHeader(Position position) throws IOException {
        file.write(0, "1 " + incarnation + " " + run + " " + position.epoch() + " " + position.number());
        obeyed = position;
    }

    /** Enters the attempt, as started if it has no end yet. */
    public void put(AttemptId attempt, @Nullable PartEnd end) throws IOException {
        Integer known = slotOf.get(attempt);
        int slot = known != null ? known : file.freeSlot();
        file.write(slot, end == null ? attempt.toString() : attempt + " " + EndText.format(end));
        loadEntry(slot);
    }

    public void remove(AttemptId attempt) throws IOException {
        Integer slot = slotOf.get(attempt);
        if (slot != null) {
            file.write(slot, "");
            slotOf.remove(attempt);
            ends.remove(attempt);
        }
    }

    /** Writes the file anew if it was removed under us. We still know all that it held, so the incarnation lives on. */
    public void restoreIfRemoved() throws IOException {
        if (file.isInPlace()) {
            return;
        }
        SlotFile fresh = lock();
        try {
            List<String> slots = file.slots();
            for (int slot = Math.max(slots.size(), fresh.slots().size()) - 1; slot >= 0; slot--) {
                fresh.write(slot, slot < slots.size() ? slots.get(slot) : "");
            }
        } catch (IOException failure) {
            fresh.close();
            throw failure;
        }
        file.close();
        file = fresh;
    }

    @Override
    public void close() {
        file.close();
    }
}
