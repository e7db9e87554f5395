package symq.app.doctor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import symq.app.doctor.Finding.Level;
import symq.app.mail.Sendmail;
import symq.app.mail.SitePrograms;
import symq.app.resident.Build;
import symq.app.session.Session;
import symq.handler.hardware.Discovery;
import symq.handler.hardware.JobCgroups;
import symq.handler.shepherd.ScratchDisk;
import symq.model.site.Hardware;
import symq.model.site.Hooks;
import symq.model.state.State;
import symq.spool.disk.RealDisk;

/** Whether this machine can run jobs. */
public final class HostChecks {
    private static final String NETWORK_FILESYSTEMS = "nfs.*|fuse.*|cifs|smb.*|ceph|lustre|gpfs";

    private HostChecks() {}

    /** @param daemons the cgroups that this host's handler uses, if it runs */
    public static List<Finding> of(Session session, String host, State state, Optional<JobCgroups> daemons) {
        var findings = new ArrayList<Finding>();
        Hardware found = Discovery.survey(trouble -> findings.add(new Finding(Level.NOTE, "GPUs", trouble)))
                .hardware();
        int offered = state.machine().processorsOn(host);
        findings.add(Finding.of(
                offered <= found.processors(),
                Level.NOTE,
                "hardware",
                "%d CPU(s), %d MiB and %d GPU(s) can be used here"
                        .formatted(
                                found.processors(),
                                found.memoryBytes() >> 20,
                                found.gpus().size()),
                "the site gives %s %d processors, so its jobs share CPUs and are not bound".formatted(host, offered)));
        findings.addAll(localDirectory(session, state.shared()));
        Path shepherd = Build.home().resolve("libexec/symq-shepherd");
        if (!Files.isExecutable(shepherd)) {
            findings.add(
                    new Finding(Level.FAIL, "shepherd", "cannot run " + shepherd + "; build or install symq again"));
        } else if (state.shared()) {
            closedOnTheWayTo(shepherd)
                    .ifPresent(closed -> findings.add(new Finding(
                            Level.FAIL,
                            "shepherd",
                            "other users' jobs cannot enter " + closed + "; install symq where all can read it")));
        }
        findings.add(mail(state));
        Hooks hooks = state.site().settings().hooks();
        Optional.ofNullable(hooks.prologue())
                .ifPresent(path -> findings.add(hook("prologue", path, Level.FAIL, state)));
        Optional.ofNullable(hooks.epilogue())
                .ifPresent(path -> findings.add(hook("epilogue", path, Level.WARN, state)));
        findings.addAll(LimitChecks.of(state, found, daemons));
        return findings;
    }

    private static Finding mail(State state) {
        Path program = Sendmail.programOf(state.site());
        Level level = state.site().settings().hooks().sendmail() == null ? Level.NOTE : Level.WARN;
        return SitePrograms.flawOf(program, state.shared())
                .map(flaw -> new Finding(
                        level,
                        "mail",
                        flaw + ", so this host sends no mail; the site file's sendmail can name a program"))
                .orElse(new Finding(Level.OK, "mail", "sent with " + program));
    }

    private static Finding hook(String name, String path, Level ifFlawed, State state) {
        return SitePrograms.flawOf(Path.of(path), state.shared())
                .map(flaw -> new Finding(ifFlawed, name, flaw))
                .orElse(new Finding(Level.OK, name, path));
    }

    private static List<Finding> localDirectory(Session session, boolean shared) {
        try {
            Path local = session.localDirectory();
            Optional<Path> closed =
                    shared ? closedOnTheWayTo(Objects.requireNonNull(local.getParent())) : Optional.empty();
            if (closed.isPresent()) {
                return List.of(new Finding(
                        Level.FAIL,
                        "local files",
                        "other users' jobs cannot enter %s; name a place that all can reach in SYMQ_LOCAL_DIR"
                                .formatted(closed.get())));
            }
            var disk = new RealDisk(local);
            return List.of(
                    Finding.of(
                            !disk.type().matches(NETWORK_FILESYSTEMS),
                            Level.FAIL,
                            "local files",
                            local + " is on " + disk.type(),
                            "it must not be shared between machines, so name a local disk in SYMQ_LOCAL_DIR"),
                    FilesystemChecks.space("local files", local),
                    scratch(local));
        } catch (IOException unusable) {
            return List.of(new Finding(Level.FAIL, "local files", String.valueOf(unusable.getMessage())));
        }
    }

    private static Finding scratch(Path local) {
        Path place = ScratchDisk.insteadOf(local).map(ScratchDisk::directory).orElse(local);
        String type = new RealDisk(place).type();
        if (ScratchDisk.isMemory(type)) {
            return new Finding(
                    Level.WARN,
                    "TMPDIR",
                    "jobs' scratch files in %s are in memory (%s), and count against their mem; name a place on a local disk in SYMQ_LOCAL_DIR"
                            .formatted(place, type));
        }
        return place.equals(local)
                ? new Finding(Level.OK, "TMPDIR", "jobs' scratch files are with the local files")
                : new Finding(Level.OK, "TMPDIR", "jobs' scratch files are in %s, on %s".formatted(place, type));
    }

    private static Optional<Path> closedOnTheWayTo(Path file) {
        return Stream.iterate(file, Objects::nonNull, Path::getParent)
                .filter(path -> {
                    try {
                        return !Files.getPosixFilePermissions(path).contains(PosixFilePermission.OTHERS_EXECUTE);
                    } catch (IOException unreadable) {
                        return true;
                    }
                })
                .findFirst();
    }
}
