package symq.app.startstop;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import symq.app.daemon.DaemonOptions;
import symq.app.locate.Address;
import symq.app.session.Session;
import symq.cli.submit.ProcLimits;
import symq.model.payload.ProcessLimits;
import symq.spool.Spool;
import symq.spool.hosts.Startups.Role;

/**
 * Keeps the limits of whoever started a personal daemon from binding later jobs. No process can raise its hard limits or
 * undo its niceness, so a submitter who has more room starts a daemon in its place, which harms no job.
 */
public final class DaemonLimits {
    private final Session session;
    private final Address address;
    private final Spool spool;
    private final Starter starter;

    public DaemonLimits(Session session, Address address, Spool spool) {
        this.session = session;
        this.address = address;
        this.spool = spool;
        starter = new Starter(session, address, spool);
    }

    /** As {@link symq.cli.Cluster#makeRoomFor}. */
    public Optional<String> makeFor(ProcessLimits wanted) {
        Optional<Running> daemon = handler();
        if (daemon.filter(cramped -> ProcessLimits.BY_ROOM.compare(wanted, cramped.limits()) > 0)
                .filter(this::mayReplace)
                .isPresent()) {
            // The daemon may be what is running this command.
            session.runAlone();
            Optional<String> trouble = starter.replace(daemon.get().pid());
            if (trouble.isPresent()) {
                return trouble;
            }
            daemon = handler();
        }
        return daemon.filter(_ -> session.user().uid() != 0).flatMap(kept -> shortfall(wanted, kept.limits()));
    }

    private record Running(long pid, ProcessLimits limits) {}

    private Optional<Running> handler() {
        return Optional.ofNullable(starter.running().get(Role.HANDLER))
                .flatMap(pid -> ProcLimits.ofProcess(pid).map(limits -> new Running(pid, limits)));
    }

    /** Not one that systemd or a terminal keeps, and not from a job or a container, which the new one would be in. */
    private boolean mayReplace(Running daemon) {
        Path process = Path.of("/proc/" + daemon.pid());
        try {
            return starter.mayStart(spool.ledger().refresh())
                    && spool.startups().recall(address.host(), Role.HANDLER).isPresent()
                    && Files.readString(process.resolve("cmdline"), ISO_8859_1)
                            .contains("\0" + DaemonOptions.Keeper.ITSELF + "\0")
                    && Files.readSymbolicLink(process.resolve("ns/mnt"))
                            .equals(Files.readSymbolicLink(Path.of("/proc/self/ns/mnt")));
        } catch (IOException goneOrHidden) {
            return false;
        }
    }

    private static Optional<String> shortfall(ProcessLimits wanted, ProcessLimits daemon) {
        List<String> tighter = Stream.concat(
                        wanted.beyond(daemon).stream(),
                        wanted.niceness() < daemon.niceness() ? Stream.of("niceness") : Stream.empty())
                .toList();
        return tighter.isEmpty()
                ? Optional.empty()
                : Optional.of(("on this host the job is held to its daemon's limits, which are tighter than yours: %s;"
                                + " run symq stop, and start it again without them")
                        .formatted(String.join(", ", tighter)));
    }
}
