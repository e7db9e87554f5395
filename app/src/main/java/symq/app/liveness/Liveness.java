package symq.app.liveness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import symq.model.host.Pulse;
import symq.model.host.Pulse.DaemonId;
import symq.model.text.OsText;
import symq.spool.Spool;
import symq.spool.disk.Boot;
import symq.spool.store.Ticker;

/** Tells whether the daemon behind a pulse is alive, without trusting any clock but this one. */
public final class Liveness {
    /** The main class's first argument in a daemon, by which one is told from other processes. */
    public static final String DAEMON_MODE = "daemon";

    private static final int BEATS_TO_WATCH = 3;
    private static final Duration POLL = Duration.ofMillis(50);

    private Liveness() {}

    public static DaemonId self() {
        return new DaemonId(
                procText("/proc/sys/kernel/hostname"),
                bootId(),
                ProcessHandle.current().pid(),
                Spool.newestLevel());
    }

    /** Those of the pulses that are alive. A process of this machine is looked up, and others are watched. */
    public static <K> Set<K> alive(Map<K, Pulse> pulses, Function<K, Optional<Pulse>> readAgain, Duration heartbeat) {
        Map<K, Pulse> remote = new HashMap<>(pulses);
        remote.values().removeIf(Liveness::isLocal);
        var alive = new HashSet<>(beating(remote, readAgain, heartbeat).keySet());
        pulses.forEach((key, pulse) -> {
            if (isLocal(pulse) && mayBeAlive(pulse)) {
                alive.add(key);
            }
        });
        return alive;
    }

    /** Those of the pulses that are seen to move within a few heartbeats, each with how far its clock is ahead of ours. */
    public static <K> Map<K, Duration> beating(
            Map<K, Pulse> pulses, Function<K, Optional<Pulse>> readAgain, Duration heartbeat) {
        Map<K, Pulse> watched = new HashMap<>(pulses);
        watched.values().removeIf(pulse -> !mayBeAlive(pulse));
        var moved = new HashMap<K, Duration>();
        Duration deadline = Ticker.SYSTEM.elapsed().plus(heartbeat.multipliedBy(BEATS_TO_WATCH));
        while (!watched.isEmpty() && Ticker.SYSTEM.elapsed().compareTo(deadline) < 0) {
            Ticker.SYSTEM.pause(POLL);
            watched.forEach((key, before) -> readAgain
                    .apply(key)
                    .filter(now -> !now.equals(before) && !now.stopped())
                    .ifPresent(now -> moved.put(key, Duration.between(Ticker.SYSTEM.now(), now.clock()))));
            watched.keySet().removeAll(moved.keySet());
        }
        return moved;
    }

    /** For a pulse that no daemon with this local directory is giving. A reboot of this machine does not count. */
    public static boolean mayBeAliveElsewhere(Pulse pulse) {
        return mayBeAlive(pulse) && (isLocal(pulse) || !pulse.daemon().machine().equals(self().machine()));
    }

    private static boolean mayBeAlive(Pulse pulse) {
        return !pulse.stopped() && (!isLocal(pulse) || isDaemon(pulse.daemon().pid()));
    }

    public static boolean isLocal(Pulse pulse) {
        DaemonId self = self();
        return pulse.daemon().bootId().equals(self.bootId())
                && pulse.daemon().machine().equals(self.machine());
    }

    /** Not so for a zombie, whose command line is empty, or for a stranger that has been given the pid. */
    public static boolean isDaemon(long pid) {
        return procText("/proc/" + pid + "/cmdline").contains("\0" + DAEMON_MODE + "\0");
    }

    /** Whether the pulse is that of a daemon on this machine, which runs from another directory than this symq. */
    public static boolean runsFromAnotherInstallation(Pulse pulse) {
        return isLocal(pulse)
                && mayBeAlive(pulse)
                && !procText("/proc/" + pulse.daemon().pid() + "/cmdline")
                        .contains("\0-Dsymq.home="
                                + new String(OsText.encode(System.getProperty("symq.home", "")), ISO_8859_1) + "\0");
    }

    private static String bootId() {
        try {
            return Boot.id();
        } catch (IOException hidden) {
            return "";
        }
    }

    private static String procText(String path) {
        try {
            return Files.readString(Path.of(path), ISO_8859_1).strip();
        } catch (IOException gone) {
            return "";
        }
    }
}
