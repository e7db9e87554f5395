package symq.handler.hardware;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import symq.model.text.OsText;

/** What anyone may read of a process. Unlike its command line, this never waits for a process that is stuck in a driver. */
record ProcessStatus(String name, int parent, int uid, boolean contained) {
    private static final int MOST_ANCESTORS = 1000;

    /** Empty if there is no such process, or it is hidden. */
    static Optional<ProcessStatus> of(Path proc, int pid) {
        var fields = new HashMap<String, String>();
        try {
            OsText.decode(Files.readAllBytes(proc.resolve(pid + "/status")))
                    .lines()
                    .map(line -> line.split(":", 2))
                    .filter(parts -> parts.length == 2)
                    .forEach(parts -> fields.put(parts[0], parts[1].strip()));
            return Optional.of(new ProcessStatus(
                    fields.getOrDefault("Name", ""),
                    Integer.parseInt(fields.getOrDefault("PPid", "")),
                    Integer.parseUnsignedInt(fields.getOrDefault("Uid", "").split("\t", -1)[0]),
                    fields.getOrDefault("NSpid", "").contains("\t")));
        } catch (IOException | NumberFormatException gone) {
            return Optional.empty();
        }
    }

    /**
     * The pid and its ancestors', as far as they can be seen; none if the process cannot. It is read twice if it breaks off,
     * since an ancestor may have ended meanwhile and left the process to another.
     */
    static List<Integer> lineage(Path proc, int pid) {
        List<Integer> first = climb(proc, pid);
        return first.isEmpty() || first.getLast() == 1 ? first : climb(proc, pid);
    }

    private static List<Integer> climb(Path proc, int pid) {
        var pids = new ArrayList<Integer>(List.of(pid));
        for (Optional<ProcessStatus> next = of(proc, pid);
                next.isPresent() && pids.size() < MOST_ANCESTORS;
                next = of(proc, pids.getLast())) {
            if (next.get().parent() == 0) {
                return List.copyOf(pids);
            }
            pids.add(next.get().parent());
        }
        return pids.size() == 1 ? List.of() : List.copyOf(pids);
    }
}
