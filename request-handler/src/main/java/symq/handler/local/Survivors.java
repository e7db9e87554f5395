package symq.handler.local;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import symq.handler.WorkplaceException;
import symq.handler.launch.Launches;
import symq.handler.shepherd.AttemptFiles;
import symq.handler.shepherd.ForkServer;
import symq.model.AttemptId;

/** Looks for what still runs of an earlier incarnation of this boot, whose files are out of reach. */
public final class Survivors {
    private Survivors() {}

    /** Those that carry an attempt's cookie, and its shepherd, which works in the attempt's directory. */
    public static Set<Long> of(ForkServer server, String incarnation, @Nullable Path directory, AttemptId attempt) {
        var pids = new TreeSet<Long>();
        try {
            pids.addAll(server.marked(Launches.cookie(incarnation, attempt)));
        } catch (IOException failure) {
            throw new WorkplaceException("cannot look for the processes of job " + attempt.job(), failure);
        }
        if (directory != null) {
            String place = AttemptFiles.in(directory, attempt).directory().toString();
            ProcessHandle.allProcesses()
                    .map(ProcessHandle::pid)
                    .filter(pid -> worksIn(pid, place))
                    .forEach(pids::add);
        }
        return pids;
    }

    private static boolean worksIn(long pid, String place) {
        try {
            String found =
                    Files.readSymbolicLink(Path.of("/proc/" + pid + "/cwd")).toString();
            return found.equals(place) || found.equals(place + " (deleted)");
        } catch (IOException goneOrAnothersProcess) {
            return false;
        }
    }
}
