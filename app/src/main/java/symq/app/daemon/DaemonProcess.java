package symq.app.daemon;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.app.localfiles.LogFile;
import symq.app.locate.OpenSpools;
import symq.app.resident.Build;
import symq.app.resident.HeapTrimmer;
import symq.app.resident.Program;
import symq.app.resident.Resident;
import symq.app.resident.ResidentModes;
import symq.app.roles.StopMode;
import symq.app.service.Readiness;
import symq.handler.WorkplaceException;
import symq.spool.Spool;
import symq.spool.disk.Failures;
import symq.spool.disk.RealDisk;
import symq.spool.store.SpoolException;
import symq.spool.store.SpoolGoneException;

/** The life of a daemon's JVM: start, serve commands, and leave when told to or when there is nothing left to serve. */
public final class DaemonProcess {
    private static final Logger LOG = LoggerFactory.getLogger(DaemonProcess.class);
    private static final Duration CHECK = Duration.ofSeconds(1);
    private static final int CHECKS_FOR_LOCAL_SPOOL = 2;
    /** A network mount may well come back. */
    private static final int CHECKS_FOR_REMOTE_SPOOL = 3600;

    /** Whoever is emptying the local directory may not have finished at the first. */
    private static final int CHECKS_FOR_LOCAL_FILES = 3;

    private final DaemonOptions options;
    private final Spool spool;
    private final Daemon daemon;
    private int checksWithoutSpool;
    private int checksWithoutLocalFiles;
    private long checksToSkip;

    private DaemonProcess(DaemonOptions options, Spool spool, Daemon daemon) {
        this.options = options;
        this.spool = spool;
        this.daemon = daemon;
    }

    /** Gives the JVM's exit status. */
    public static int run(DaemonOptions options, OpenSpools spools, Function<Daemon, Program> commands) {
        try {
            options.directory().create();
            LogFile log = LogFile.start(options.directory().log(options.roles()), options.foreground());
            Spool spool = spools.require(options.address());
            spools.requireFitFilesystem(spool);
            Daemon daemon = Daemon.start(spool, options, () -> {
                Rights rights = Rights.least(spool, options);
                log.reachThrough(rights.directory().log(options.roles()));
                return rights;
            });
            return new DaemonProcess(options, spool, daemon).serve(commands.apply(daemon));
        } catch (SpoolException | WorkplaceException failure) {
            LOG.error("cannot start: {}", failure.getMessage());
            if (!options.foreground()) {
                System.err.println(failure.getMessage());
            }
            return 1;
        }
    }

    private int serve(Program commands) {
        Optional<Resident> resident = listen(commands);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            boolean kill = Files.exists(daemon.rights()
                    .directory()
                    .killMarker(ProcessHandle.current().pid()));
            daemon.stop(kill ? StopMode.KILL_JOBS : StopMode.STOP);
            resident.ifPresent(Resident::close);
        }));
        ResidentModes.detach();
        if (options.keeper() == DaemonOptions.Keeper.SYSTEMD && !Readiness.announce()) {
            LOG.warn("cannot tell systemd that this daemon is ready");
        }
        daemon.keepFromCleaners();
        HeapTrimmer.start();
        int checksAllowed = new RealDisk(spool.root()).isLocal() ? CHECKS_FOR_LOCAL_SPOOL : CHECKS_FOR_REMOTE_SPOOL;
        while (!daemon.awaitStop(CHECK)) {
            if (daemon.superseded()) {
                return leave("another machine has taken the host name %s; give this one another with SYMQ_HOST"
                        .formatted(options.address().host()));
            }
            if (daemon.rights().lostRoot()) {
                return makeWay("the fork server has died", resident);
            }
            int without = countWithoutSpool();
            if (without > 0 && spool.inNewEpoch()) {
                return makeWay("the spool has been restored or repaired", resident);
            }
            if (without >= checksAllowed) {
                return leave("the spool " + spool.root() + " is gone");
            }
            checksWithoutLocalFiles = daemon.restoreLocalFiles() ? 0 : checksWithoutLocalFiles + 1;
            if (checksWithoutLocalFiles >= CHECKS_FOR_LOCAL_FILES) {
                return makeWay("the local directory has been emptied", resident);
            }
            if (options.keeper() != DaemonOptions.Keeper.CALLER
                    && Build.hasChanged()
                    && Files.exists(Build.home().resolve("lib/build-id"))) {
                return makeWay("symq has been rebuilt", resident);
            }
        }
        return 0;
    }

    private Optional<Resident> listen(Program commands) {
        // The socket is for root's commands, which need root's rights.
        Path socket = daemon.rights().gaveUpRoot() ? null : options.socket();
        try {
            return socket == null ? Optional.empty() : Optional.of(Resident.listen(socket, commands));
        } catch (IOException failure) {
            LOG.warn("cannot serve commands on {}: {}", socket, Failures.reason(failure));
            return Optional.empty();
        }
    }

    private int leave(String why) {
        LOG.error("{}", why);
        daemon.stop(StopMode.SILENTLY);
        return 1;
    }

    /** A spool in a later epoch counts as gone. */
    private int countWithoutSpool() {
        if (checksToSkip > 0) {
            checksToSkip--;
            return 0;
        }
        try {
            spool.checkPresent();
            checksWithoutSpool = 0;
            spool.visibilityCheck().answer(options.address().host());
            checksToSkip = spool.hostFiles().intervals().check().dividedBy(CHECK) - 1;
        } catch (SpoolGoneException gone) {
            checksWithoutSpool++;
        } catch (SpoolException unreadable) {
            LOG.debug("the loops report this: {}", unreadable.getMessage());
        }
        return checksWithoutSpool;
    }

    /** One in the foreground leaves that to whatever started it. */
    private int makeWay(String why, Optional<Resident> resident) {
        if (options.foreground()) {
            boolean supervised = options.keeper() == DaemonOptions.Keeper.SYSTEMD;
            return leave(why + (supervised ? "; systemd will start a new daemon" : "; start this daemon again"));
        }
        daemon.stop(StopMode.SILENTLY);
        resident.ifPresent(Resident::close);
        LOG.info("{}; starting a new daemon", why);
        try {
            daemon.rights().successor().start();
        } catch (IOException failure) {
            LOG.error("cannot start the new daemon: {}", failure.getMessage());
        }
        return 0;
    }
}
