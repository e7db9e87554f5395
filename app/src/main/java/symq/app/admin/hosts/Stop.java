package symq.app.admin.hosts;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import symq.app.admin.subcommand.Subcommand;
import symq.app.service.Service;
import symq.app.startstop.UntrackedJobs;
import symq.spool.Spool;

@Command(
        name = "stop",
        description = "Stop this host's daemons. Its jobs run on, and are adopted by the next symq start.",
        footer = {"  symq stop", "  symq stop --kill", "  symq stop --disable"})
public final class Stop extends Subcommand {
    @Option(names = "--kill", description = "End this host's running jobs too.")
    boolean kill;

    @Option(names = "--disable", description = "Undo symq start --enable too.")
    boolean disable;

    @Override
    public int run(Desk desk) {
        if (disable) {
            // The resident may be the daemon, and systemd waits for that to end.
            desk.session().runAlone();
        }
        String host = desk.address().host();
        Optional<Spool> spool = desk.spools().find(desk.address());
        UntrackedJobs untracked = desk.untrackedJobs(spool.orElse(null));
        boolean wasRunning = untracked.stopDaemons();
        wasRunning |= spool.isPresent() && desk.starter(spool.get()).stop(kill, desk.daemon());
        int left =
                spool.map(open -> open.ledger().refresh().jobsOn(host).size()).orElse(0);
        desk.say(host
                + (wasRunning ? " stopped" : " was not running")
                + (left == 0 ? "" : "; " + left + " job(s) remain on it"));
        (kill ? untracked.kill() : untracked.notice()).ifPresent(desk::say);
        Service service = spool.map(open -> desk.starter(open).service())
                .orElseGet(() -> Service.of(desk.session(), desk.address(), false));
        if (disable) {
            desk.say(service.disable() ? service.name() + " no longer starts it" : host + " was not enabled here");
        } else if (service.isEnabled()) {
            desk.say(service.name() + " will start it at the next boot; symq stop --disable prevents that");
        }
        dismissResident(desk);
        return 0;
    }

    /** A resident leaves once its socket is gone, so nothing of symq stays behind. */
    private static void dismissResident(Desk desk) {
        Path socket = desk.session().socket().orElse(null);
        try {
            if (socket != null) {
                Files.deleteIfExists(socket);
            }
        } catch (IOException failure) {
            // Then it leaves when it is idle.
        }
    }
}
