package symq.app.doctor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import symq.app.doctor.Finding.Level;
import symq.handler.WorkplaceException;
import symq.handler.hardware.JobCgroups;
import symq.handler.hardware.JobCgroups.Controller;
import symq.model.site.Hardware;
import symq.model.site.Safeguards;
import symq.model.state.State;
import symq.spool.disk.Libc;

/** Which mechanism holds each limit, for this host's handler or, if none runs, for one started from here. */
record LimitChecks(JobCgroups cgroups, boolean shared) {
    private static final Pattern HIDING = Pattern.compile("(?m)^\\S+ /proc proc \\S*hidepid=(?!0|off)");

    /** The kernel's fixed name for the namespace that it starts in. */
    private static final String HOSTS_PIDS = "pid:[4026531836]";

    static List<Finding> of(State state, Hardware hardware, Optional<JobCgroups> daemons) {
        var findings = new ArrayList<Finding>();
        if (daemons.isEmpty()) {
            findings.add(new Finding(
                    Level.NOTE,
                    "cgroups",
                    "no handler here says which it uses; these are for one started from this shell"));
        }
        try {
            findings.addAll(
                    new LimitChecks(daemons.orElseGet(() -> JobCgroups.here().withPresentGpus()), state.shared())
                            .findings(state.site().settings().safeguards(), hardware.gpus()));
        } catch (WorkplaceException wrong) {
            findings.add(new Finding(Level.FAIL, "cgroups", String.valueOf(wrong.getMessage())));
        }
        if (findings.stream().anyMatch(finding -> finding.level() == Level.WARN)) {
            findings.add(new Finding(
                    Level.NOTE,
                    "cgroups",
                    "under version 2, use symq start --enable, or name a delegated subtree in " + JobCgroups.VARIABLE));
        }
        if (!hardware.gpus().isEmpty()) {
            findings.add(gpuShares(Path.of("/proc/self")));
        }
        return findings;
    }

    /** A share is held by finding the job of each process that the driver lists. */
    static Finding gpuShares(Path self) {
        String doubt;
        try {
            if (HIDING.matcher(Files.readString(self.resolve("mounts"), ISO_8859_1))
                    .find()) {
                doubt = "/proc is mounted with hidepid, so give the daemon's user the group of its gid option";
            } else if (!Files.readSymbolicLink(self.resolve("ns/pid"))
                    .toString()
                    .equals(HOSTS_PIDS)) {
                doubt = "this is a container, so give it the host's pids";
            } else {
                return new Finding(Level.OK, "GPU shares", "held by reading nvidia-smi every 3 seconds");
            }
        } catch (IOException unreadable) {
            doubt = "cannot read " + self;
        }
        return new Finding(
                Level.NOTE, "GPU shares", "not held if the daemon cannot see the pids that nvidia-smi lists: " + doubt);
    }

    List<Finding> findings(Safeguards safeguards, List<Hardware.Gpu> gpus) {
        var findings = new ArrayList<Finding>();
        findings.add(check(
                "memory",
                Controller.MEMORY,
                "polled 4 times a second, so a job that grows fast can exhaust the host before it is killed"));
        findings.add(
                safeguards.maxProcesses() == null
                        ? new Finding(
                                Level.NOTE, "processes", "not limited; the site file's max_processes sets a limit")
                        : check(
                                "processes",
                                Controller.PIDS,
                                "polled 4 times a second, so a job that forks fast can exhaust the host before it is killed"));
        findings.add(check("CPU binding", Controller.CPUSET, "by affinity only, which a job can widen"));
        if (!gpus.isEmpty()) {
            String weaker = "only CUDA_VISIBLE_DEVICES keeps jobs apart, so a job can open the others' GPUs";
            boolean known = gpus.stream()
                    .allMatch(gpu -> gpu.uuid() != null && cgroups.gpuMinors().containsKey(gpu.uuid()));
            findings.add(known ? check("GPU access", Controller.DEVICES, weaker) : weak("GPU access", weaker));
        }
        return findings;
    }

    /** A shared spool's shepherds are root, whoever asks. */
    private Finding check(String topic, Controller controller, String otherwise) {
        JobCgroups.Home home = cgroups.homes().get(controller);
        return home != null && (shared || mayMake(controller, home))
                ? new Finding(
                        Level.OK, topic, "held by cgroup v%d, below %s".formatted(home.version(), home.directory()))
                : weak(topic, "no %s cgroup can be made here: %s".formatted(controller.kernelName(), otherwise));
    }

    private Finding weak(String topic, String text) {
        return new Finding(shared ? Level.WARN : Level.NOTE, topic, text);
    }

    private static boolean mayMake(Controller controller, JobCgroups.Home home) {
        return Files.isWritable(home.directory()) && (controller != Controller.DEVICES || Libc.effectiveUid() == 0);
    }
}
