package symq.cli.submit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import symq.cli.Caller;
import symq.model.payload.ProcessLimits;

/** Reads a process's limits and niceness from {@code /proc}. */
public final class ProcLimits {
    private static final int FILE_BYTES = 8192;
    /** In {@code stat}, counted from the field after the command's name. */
    private static final int NICENESS_FIELD = 16;

    /** The kernel pads the table's columns: "Max " and a name, the soft limit, the hard limit and the unit. */
    private static final int NAME_AT = 4;

    private static final int SOFT_AT = 26;
    private static final int HARD_AT = 47;
    private static final int UNIT_AT = 67;
    private static final Map<String, String> NAMES = Map.ofEntries(
            Map.entry("cpu time", "cpu"),
            Map.entry("file size", "fsize"),
            Map.entry("data size", "data"),
            Map.entry("stack size", "stack"),
            Map.entry("core file size", "core"),
            Map.entry("resident set", "rss"),
            Map.entry("processes", "nproc"),
            Map.entry("open files", "nofile"),
            Map.entry("locked memory", "memlock"),
            Map.entry("address space", "as"),
            Map.entry("file locks", "locks"),
            Map.entry("pending signals", "sigpending"),
            Map.entry("msgqueue size", "msgqueue"),
            Map.entry("nice priority", "nice"),
            Map.entry("realtime priority", "rtprio"),
            Map.entry("realtime timeout", "rttime"));

    private ProcLimits() {}

    /** The caller's own. Empty if {@code /proc} does not tell. */
    public static Optional<ProcessLimits> of(Caller caller) {
        try {
            return parse(
                    caller.read("/proc/self/limits", 0, FILE_BYTES), caller.read("/proc/self/stat", 0, FILE_BYTES));
        } catch (IOException hidden) {
            return Optional.empty();
        }
    }

    public static Optional<ProcessLimits> ofProcess(long pid) {
        Path process = Path.of("/proc/" + pid);
        try {
            return parse(Files.readAllBytes(process.resolve("limits")), Files.readAllBytes(process.resolve("stat")));
        } catch (IOException gone) {
            return Optional.empty();
        }
    }

    private static Optional<ProcessLimits> parse(byte[] table, byte[] statBytes) {
        String stat = new String(statBytes, ISO_8859_1);
        var limits = new ArrayList<ProcessLimits.Limit>();
        for (String row : new String(table, ISO_8859_1).split("\n", -1)) {
            String name = row.length() < UNIT_AT
                    ? null
                    : NAMES.get(row.substring(NAME_AT, SOFT_AT).strip());
            if (name != null) {
                limits.add(new ProcessLimits.Limit(
                        name,
                        value(row.substring(SOFT_AT, HARD_AT).strip()),
                        value(row.substring(HARD_AT, UNIT_AT).strip())));
            }
        }
        String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", -1);
        return limits.isEmpty() || fields.length <= NICENESS_FIELD
                ? Optional.empty()
                : Optional.of(new ProcessLimits(List.copyOf(limits), Integer.parseInt(fields[NICENESS_FIELD])));
    }

    /** One with more digits could never be reached. */
    private static long value(String text) {
        return text.equals("unlimited") || text.length() > 18 ? ProcessLimits.UNLIMITED : Long.parseLong(text);
    }
}
