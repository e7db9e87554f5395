package symq.handler.plan;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import symq.handler.Terms;
import symq.handler.environment.DialectEnvironment;
import symq.handler.environment.JobEnvironment;
import symq.handler.environment.MessageCheck;
import symq.handler.launch.Launch;
import symq.handler.shepherd.Spec;
import symq.model.payload.Payload;
import symq.model.payload.ProcessLimits;
import symq.model.text.OsText;
import symq.spool.disk.Account;

/** Turns a {@link Launch} into the shepherd's spec. Pure. */
public final class LaunchPlan {
    /** For what a script leaves running: half to end by itself, as {@code tee} will, and half after SIGTERM. */
    private static final Duration LINGER = Duration.ofSeconds(2);

    private final Launch launch;
    private final Spec spec = new Spec();

    private LaunchPlan(Launch launch) {
        this.launch = launch;
    }

    public static byte[] of(Launch launch) {
        var plan = new LaunchPlan(launch);
        plan.addOwnerAndPlace();
        new StreamFiles(launch).addTo(plan.spec);
        plan.addLimits();
        plan.addProgram();
        new Steps(launch).addTo(plan.spec);
        return plan.spec.toBytes();
    }

    /**
     * For a job's other hosts, where the shepherd only stands by for tasks.
     *
     * @param used about how much of its walltime the job has used by now
     */
    public static byte[] withoutScript(Launch launch, Duration used) {
        var plan = new LaunchPlan(launch);
        plan.addOwnerAndPlace();
        plan.addLimits();
        plan.spec.add("host", launch.installation().host());
        new StreamFiles(launch).addStderr(plan.spec);
        plan.spec.add("used_before", used.toMillis());
        plan.spec.add("past_signals", launch.order().signals().size());
        return plan.spec.toBytes();
    }

    /** None for a job that is not bound: where processors outnumber CPUs, or one's own job named no size. */
    static List<Integer> cpus(Launch launch) {
        List<Integer> allowed = launch.allowedCpus();
        List<Integer> processors = launch.claim().processors();
        boolean bound =
                (launch.installation().shared() || launch.resources().size().sized())
                        && allowed.size() >= launch.orders().processors()
                        && processors.stream().allMatch(processor -> processor < allowed.size());
        return bound ? processors.stream().map(allowed::get).toList() : List.of();
    }

    /** Each chunk's host, once for each of its MPI processes. */
    static String nodeFile(Launch launch) {
        return DialectEnvironment.nodeFileHosts(launch).stream()
                .map(host -> host + "\n")
                .collect(Collectors.joining());
    }

    private String gpuFile() {
        return launch.order().slices().stream()
                .flatMap(slice -> slice.gpus().stream().map(gpu -> Map.entry(slice.host(), gpu)))
                .distinct() // A run file's processes may share a slot.
                .map(held -> held.getKey() + "-gpu" + held.getValue().device() + "\n")
                .collect(Collectors.joining());
    }

    private void addOwnerAndPlace() {
        Account account = launch.account();
        spec.add("uid", Integer.toUnsignedString(account.uid()));
        spec.add("gid", Integer.toUnsignedString(account.gid()));
        spec.add("user", account.name());
        spec.add("directory", launch.directory());
        spec.add("relay", launch.installation().relay());
        spec.add("tmpdir", launch.scratch());
        spec.addAll("cpu", cpus(launch));
        new HostShare(launch).addTo(spec);
        new MessageCheck(launch).addTo(spec);
        Map<String, String> variables = JobEnvironment.of(launch);
        new FirstPrompt(launch).addTo(spec, variables);
        spec.addVariables(variables);
        spec.addAll("pid_variable", DialectEnvironment.pidVariables(launch));
        spec.addFile(launch.nodeFile(), OsText.encode(nodeFile(launch)));
        DialectEnvironment.files(launch).forEach(spec::addFile);
        Path seats = launch.seatsFile();
        if (seats != null) {
            spec.addFile(seats, RankFiles.seats(launch));
        }
        if (launch.hasGpus()) {
            spec.addFile(launch.gpuFile(), OsText.encode(gpuFile()));
        }
    }

    private void addLimits() {
        Terms terms = Terms.atStart(launch.order());
        addTime("walltime", terms.walltime());
        addTime("cput", terms.cpuTime());
        new EndPlan(launch).addTo(spec);
        addTime("linger", LINGER);
        ProcessLimits own = launch.payload().limits();
        // On a shared spool they are the site's to set, and the shepherd applies them as root.
        if (own != null && !launch.installation().shared()) {
            addSubmitters(own);
        }
        if (own != null) {
            own.asked()
                    .forEach(limit -> spec.add("rlimit_asked", limit.name() + " " + limit.soft() + " " + limit.hard()));
        }
    }

    /** MPI locks memory for its network, so a host that allows more than the submitter's does keeps doing so. */
    private void addSubmitters(ProcessLimits own) {
        boolean submittedHere = launch.order()
                .spec()
                .origin()
                .host()
                .equals(launch.installation().host());
        own.limits().stream()
                .filter(limit ->
                        submittedHere || !limit.name().equals("memlock") || limit.soft() == ProcessLimits.UNLIMITED)
                .forEach(limit -> spec.add("rlimit", limit.name() + " " + limit.soft() + " " + limit.hard()));
        spec.add("nice", own.niceness());
    }

    private void addTime(String key, @Nullable Duration time) {
        if (time != null) {
            spec.add(key, time.toMillis());
        }
    }

    private void addProgram() {
        switch (launch.payload().program()) {
            case Payload.Command command -> spec.addProgram(command.words());
            case Payload.Script script -> new ScriptStart(launch, script).addTo(spec);
            case Payload.Components(var commands) -> runComponent(commands);
            case Payload.Processes processes -> runProcesses(processes);
        }
    }

    /** Admission cannot see the payload, so one from a hand-made request may lack the command. */
    private void runComponent(List<String> commands) {
        int index = launch.order().attempt().job().index();
        String command = index >= 0 && index < commands.size()
                ? commands.get(index)
                : "echo 'symq: this component has no command' >&2; exit 127";
        spec.addProgram(List.of("/bin/sh", "-c", command));
    }

    /** All the commands are one client, which does what its first argument names. */
    private void runProcesses(Payload.Processes processes) {
        Path commands = launch.files().resolve("commands");
        spec.addFile(commands, RankFiles.commands(processes));
        spec.add("stdin", "/dev/null");
        spec.add("program", launch.installation().bin().resolve("pbsdsh"));
        spec.addAll("arg", processes.mpi() ? List.of("symq-run", "--mpi", commands) : List.of("symq-run", commands));
    }
}
