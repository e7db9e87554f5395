package symq.spool.requests;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import symq.spool.disk.Disk;

/**
 * Orders the files in a drop directory so that no user's wait depends on how many another has left there: one of each
 * user's in turn, and of each user's the oldest first. For one thread and one directory.
 */
final class DropOrder {
    /** Exceeded only to give every user one turn. */
    static final int MOST_PER_ROUND = 256;
    /** A user's share of a round ends with the file that reaches this. */
    private static final int SHARE_BYTES = 4 << 20;

    record Turn(String name, int uid) {}

    private final Disk disk;
    private final int share;
    /** In order of arrival. Kept so that each file of a backlog is looked at once, and not in every round. */
    private final Map<String, Disk.Glance> known = new LinkedHashMap<>();

    /** @param share the most files of one user in a round */
    DropOrder(Disk disk, int share) {
        this.disk = disk;
        this.share = share;
    }

    /** The next round, out of all the names that are waiting. */
    List<Turn> next(Path directory, List<String> names) {
        known.keySet().retainAll(new HashSet<>(names));
        for (String name : names) {
            try {
                if (!known.containsKey(name)) {
                    known.put(name, disk.glance(directory.resolve(name)));
                }
            } catch (IOException gone) {
                // If it is not, the next listing has it again.
            }
        }
        Collection<Queue<Turn>> lines = lines();
        var round = new ArrayList<Turn>();
        while (!lines.isEmpty() && round.size() < MOST_PER_ROUND) {
            lines.forEach(line -> round.add(line.remove()));
            lines.removeIf(Queue::isEmpty);
        }
        return round;
    }

    /** If the file is still there in the next round, it goes behind its owner's others. */
    void had(String name) {
        known.remove(name);
    }

    private Collection<Queue<Turn>> lines() {
        var lines = new LinkedHashMap<Integer, Queue<Turn>>();
        var bytes = new HashMap<Integer, Long>();
        known.forEach((name, file) -> {
            Queue<Turn> line = lines.computeIfAbsent(file.uid(), _ -> new ArrayDeque<>());
            if (line.size() < share && bytes.getOrDefault(file.uid(), 0L) < SHARE_BYTES) {
                line.add(new Turn(name, file.uid()));
                bytes.merge(file.uid(), Math.min(file.bytes(), SHARE_BYTES), Long::sum);
            }
        });
        return lines.values();
    }
}
