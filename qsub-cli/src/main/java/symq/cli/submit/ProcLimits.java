package symq.cli.submit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import symq.cli.Caller;
import symq.model.payload.ProcessLimits;

/** Reads a process's limits and niceness from {@code /proc}. */
public final class ProcLimits {
    private static final int FILE_BYTES = 8192;
    /** In {@code stat}, counted from the field after the command's name. */
    private static final int NICENESS_FIELD = 16;

    private static final Pattern ROW = Pattern.compile("Max ([a-z ]+?) +(unlimited|\\d+) +(unlimited|\\d+)");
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
        List<ProcessLimits.Limit> limits = ROW.matcher(new String(table, ISO_8859_1))
                .results()
                .flatMap(row -> Optional.ofNullable(NAMES.get(row.group(1))).stream()
                        .map(name -> new ProcessLimits.Limit(name, value(row.group(2)), value(row.group(3)))))
                .toList();
        String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", -1);
        return limits.isEmpty() || fields.length <= NICENESS_FIELD
                ? Optional.empty()
                : Optional.of(new ProcessLimits(limits, Integer.parseInt(fields[NICENESS_FIELD])));
    }

    /** One with more digits could never be reached. */
    private static long value(String text) {
        return text.equals("unlimited") || text.length() > 18 ? ProcessLimits.UNLIMITED : Long.parseLong(text);
    }
}
