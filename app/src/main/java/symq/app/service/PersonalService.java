package symq.app.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.zip.CRC32;
import symq.app.locate.Address;
import symq.app.mail.Sendmail;
import symq.app.resident.Build;
import symq.app.session.Session;
import symq.handler.hardware.GpuChoice;
import symq.handler.hardware.JobCgroups;
import symq.spool.disk.Failures;
import symq.spool.store.SpoolException;
import symq.spool.store.Ticker;

/** A pair of user units for one host of one spool. Every machine that shares the home sees them, and one runs them. */
record PersonalService(Session session, Address address) implements Service {
    /** What the daemon, or a program that it runs, takes from the shell that starts it. */
    private static final List<String> PASSED_ON = List.of("HOME", "PATH", Sendmail.VARIABLE);

    private static final Duration MANAGER_PATIENCE = Duration.ofSeconds(30);
    private static final Duration POLL = Duration.ofMillis(200);

    @Override
    public String name() {
        return stem() + ".service";
    }

    @Override
    public boolean isEnabled() {
        return isForThisMachine(directory().resolve("default.target.wants").resolve(name()));
    }

    @Override
    public void enable(List<String> options) {
        var command = new ArrayList<>(List.of(Build.home().resolve("bin/symq").toString(), "start", "--service"));
        command.addAll(options);
        String unit = text().daemon(address.host(), jobsName(), command, variables());
        Path file = directory().resolve(name());
        if (Files.exists(file) && !isForThisMachine(file)) {
            throw new SpoolException(
                    "host %s is enabled on another machine; set SYMQ_HOST, or if that machine is gone, remove %s"
                            .formatted(address.host(), file));
        }
        keepManagerRunning();
        boolean wasEnabled = isEnabled();
        try {
            write(jobsName(), text().jobs());
            write(name(), unit);
            systemd().control("enable", name());
        } catch (SpoolException failure) {
            if (!wasEnabled) {
                removeFiles();
            }
            throw failure;
        }
    }

    @Override
    public boolean disable() {
        if (!isForThisMachine(directory().resolve(name()))) {
            return false;
        }
        systemd().control("stop", name(), jobsName());
        systemd().control("disable", name());
        removeFiles();
        systemd().control("daemon-reload");
        return true;
    }

    @Override
    public void start() {
        // The manager may have started before the home was mounted.
        systemd().control("daemon-reload");
        systemd().startDaemon(name());
    }

    @Override
    public void stop() {
        systemd().control("stop", name());
    }

    @Override
    public String howToChange() {
        return "add --enable to change its options";
    }

    /** Without lingering, the user's manager ends at the last logout, and kills all that its units hold. */
    private void keepManagerRunning() {
        String uid = Integer.toString(session.user().uid());
        boolean lingered = lingers(uid);
        try {
            if (!lingered) {
                var _ = systemd().logins("enable-linger", uid);
            }
        } catch (SpoolException refused) {
            throw notEnabled(
                    "systemd will not keep your services after logout",
                    refused,
                    "Ask root for: loginctl enable-linger " + session.user().name());
        }
        // Lingering starts the manager if need be, but does not wait for it.
        Duration deadline = Ticker.SYSTEM.elapsed().plus(lingered ? Duration.ZERO : MANAGER_PATIENCE);
        while (true) {
            try {
                systemd().control("show-environment");
                return;
            } catch (SpoolException absent) {
                if (Ticker.SYSTEM.elapsed().compareTo(deadline) >= 0) {
                    throw notEnabled(
                            "you have no systemd user manager here",
                            absent,
                            "Ask root for: systemctl start user@%s.service".formatted(uid));
                }
                Ticker.SYSTEM.pause(POLL);
            }
        }
    }

    private boolean lingers(String uid) {
        try {
            return systemd().logins("show-user", uid, "--property=Linger").equals("Linger=yes");
        } catch (SpoolException neitherLoggedInNorLingering) {
            return false;
        }
    }

    private static SpoolException notEnabled(String why, SpoolException cause, String remedy) {
        return new SpoolException("""
                nothing was enabled, since %s (%s)
                %s
                Or use plain symq start: after a reboot, the next qsub on this host revives it\
                """.formatted(why, cause.getMessage(), remedy), cause);
    }

    private Map<String, String> variables() {
        var variables = new TreeMap<String, String>();
        PASSED_ON.forEach(name -> session.variable(name).ifPresent(value -> variables.put(name, value)));
        Optional.ofNullable(GpuChoice.in(session.environment()))
                .ifPresent(choice -> variables.put(GpuChoice.VARIABLE, choice.text()));
        variables.put("SYMQ_SPOOL", address.root().toString());
        variables.put("SYMQ_HOST", address.host());
        try {
            variables.put(
                    "SYMQ_LOCAL_DIR", String.valueOf(session.localDirectory().getParent()));
        } catch (IOException unusable) {
            throw new SpoolException(String.valueOf(unusable.getMessage()), unusable);
        }
        session.variable(JobCgroups.VARIABLE)
                .filter(choice -> choice.strip().equalsIgnoreCase("none"))
                .ifPresent(none -> variables.put(JobCgroups.VARIABLE, none));
        return variables;
    }

    private boolean isForThisMachine(Path unit) {
        try {
            return Files.readAllLines(unit).contains(text().condition());
        } catch (IOException absent) {
            return false;
        }
    }

    private void write(String name, String text) {
        Path file = directory().resolve(name);
        Path draft = directory().resolve("." + name);
        try {
            Files.createDirectories(directory());
            Files.writeString(draft, text);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException failure) {
            var _ = draft.toFile().delete();
            throw new SpoolException("cannot write %s: %s".formatted(file, Failures.reason(failure)), failure);
        }
    }

    private void removeFiles() {
        for (String name : List.of(name(), jobsName())) {
            var _ = directory().resolve(name).toFile().delete();
        }
    }

    /** By the spool's path, since it must be found while the spool is away. */
    private String stem() {
        var path = new CRC32();
        path.update(address.root().normalize().toString().getBytes(UTF_8));
        return "symq-%s-%08x".formatted(address.host(), path.getValue());
    }

    private String jobsName() {
        return stem() + "-jobs.service";
    }

    private UnitText text() {
        return new UnitText(session.machine().replaceFirst("\\..*", ""));
    }

    /** The manager does not see an {@code XDG_CONFIG_HOME} that a shell has set. */
    private Path directory() {
        return Path.of(session.variable("HOME").orElseGet(session::home), ".config/systemd/user");
    }

    private Systemd systemd() {
        return new Systemd(session, true);
    }
}
