package symq.handler.shepherd;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Kills what is left of an attempt whose shepherd and keeper were killed, so that neither holds its processes together. */
final class Strays {
    private record Seen(long pid, long parent, long session) {}

    private final ForkServer server;
    private final Path directory;
    private final String cookie;
    private final Set<Long> sessions = new HashSet<>();

    /** {@code session} is 0 unless the shepherd has only just ended: later, the number may be a stranger's. */
    Strays(ForkServer server, Path directory, String cookie, int session) {
        this.directory = directory;
        this.server = server;
        this.cookie = cookie;
        if (session > 0) {
            sessions.add((long) session);
        }
    }

    /** Kills those in its cgroups or with its cookie, their descendants and their sessions, and says whether there may have been any. */
    boolean killSome() {
        try {
            Set<Long> known = new HashSet<>(server.marked(cookie));
            known.addAll(server.members(directory));
            Set<Long> strays = find(known);
            for (long pid : strays) {
                server.kill(pid);
            }
            return !strays.isEmpty();
        } catch (IOException unknown) {
            return true;
        }
    }

    private Set<Long> find(Set<Long> marked) {
        List<Seen> all = ProcessHandle.allProcesses()
                .filter(process -> !process.equals(ProcessHandle.current()))
                .flatMap(process -> look(process.pid()).stream())
                .toList();
        // Those that are marked count even where /proc hides other users' processes from us.
        Set<Long> strays = new HashSet<>(marked);
        strays.remove(ProcessHandle.current().pid());
        for (boolean grew = true; grew; ) {
            grew = false;
            for (Seen process : all) {
                if (marked.contains(process.pid())
                        || strays.contains(process.parent())
                        || sessions.contains(process.session())) {
                    grew |= strays.add(process.pid());
                    // Every session that began outside this pid namespace shows as 0.
                    if (process.session() > 0) {
                        sessions.add(process.session());
                    }
                }
            }
        }
        sessions.retainAll(all.stream().map(Seen::session).collect(Collectors.toSet()));
        return strays;
    }

    private Optional<Seen> look(long pid) {
        String stat = read(pid, "stat");
        // After the name: STATE PARENT GROUP SESSION
        String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", 5);
        if (fields.length < 5 || fields[0].equals("Z") || fields[0].equals("X")) {
            return Optional.empty();
        }
        return Optional.of(new Seen(pid, Long.parseLong(fields[1]), Long.parseLong(fields[3])));
    }

    private static String read(long pid, String file) {
        try {
            return Files.readString(Path.of("/proc/" + pid, file), ISO_8859_1);
        } catch (IOException goneOrAnothersProcess) {
            return "";
        }
    }
}
