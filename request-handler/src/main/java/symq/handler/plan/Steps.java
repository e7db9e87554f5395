package symq.handler.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import symq.handler.launch.Launch;
import symq.handler.shepherd.ScratchDisk;
import symq.handler.shepherd.Spec;
import symq.handler.staging.StagerInput;
import symq.model.job.JobSpec;
import symq.model.job.Label;
import symq.model.outcome.ExitStatus;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Hooks;
import symq.model.staging.Staging;
import symq.model.text.Times;

/** What the shepherd runs round a script: the prologue, stage-in, and afterwards stage-out and the epilogue. Pure. */
record Steps(Launch launch) {
    /** As in TORQUE. Any other failure of the prologue queues the job again. */
    private static final int PROLOGUE_ENDS_JOB = 1;

    void addTo(Spec spec) {
        Staging staging = launch.payload().staging();
        String prologue = hooks().prologue();
        String epilogue = hooks().epilogue();
        if (prologue != null) {
            spec.addNested("before", prologue(prologue));
        }
        if (staging != null && !staging.in().isEmpty()) {
            spec.addNested("before", stage(staging, Staging.Direction.IN));
        }
        if (staging != null && !staging.out().isEmpty()) {
            spec.addNested("after", stageOut(staging));
        }
        if (epilogue != null) {
            spec.addNested("after", epilogue(epilogue));
        }
    }

    private Hooks hooks() {
        return launch.orders().settings().hooks();
    }

    private Spec prologue(String program) {
        Spec step = hook("prologue", program);
        step.add("arg", limits());
        step.addAll("arg", queueAndAccount());
        step.add("final_status", PROLOGUE_ENDS_JOB);
        return step;
    }

    private Spec epilogue(String program) {
        Spec step = hook("epilogue", program);
        step.add("fact", "session");
        step.add("arg", limits());
        step.add("fact", "usage");
        step.addAll("arg", queueAndAccount());
        step.add("fact", "status");
        step.add("unstoppable", true);
        return step;
    }

    /** It may run as root, so it gets none of the variables that the job's owner chose. */
    private Spec hook(String name, String program) {
        Spec step = step(name, program, hooks().timeForHook());
        if (launch.installation().shared()) {
            step.add("trusted", true);
        }
        step.addAll("arg", List.of(launch.jobId(), launch.account().name()));
        step.add("fact", "group");
        step.add("arg", launch.order().spec().name());
        step.addVariables(Map.of(
                "PATH", launch.installation().bin() + ":/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
                "PBS_JOBID", launch.jobId(),
                "PBS_NODEFILE", launch.nodeFile().toString(),
                "SYMQ_SPOOL", launch.installation().spool().toString(),
                "SYMQ_HOST", launch.installation().host()));
        return step;
    }

    private String limits() {
        Resources resources = launch.resources();
        Duration walltime = resources.walltime();
        long hosts =
                launch.order().slices().stream().map(Slice::host).distinct().count();
        return "ncpus=" + resources.processors() + ",nodect=" + hosts
                + (walltime == null ? "" : ",walltime=" + Times.format(walltime));
    }

    private List<String> queueAndAccount() {
        JobSpec job = launch.order().spec();
        return List.of(
                requireNonNullElse(job.queue(), ""),
                requireNonNullElse(job.labels().get(Label.ACCOUNT), ""));
    }

    private Spec stageOut(Staging staging) {
        Spec step = stage(staging, Staging.Direction.OUT);
        step.add("delivers", true);
        step.add("fails_with", ExitStatus.STAGE_OUT_FAILED);
        List<Boolean> inScratch = staging.out().stream()
                .map(text -> mayBeInScratch(staging, text))
                .toList();
        var places = new ArrayList<String>();
        if (inScratch.contains(false)) {
            places.add("where the job wrote them");
        }
        if (inScratch.contains(true)) {
            Path kept = ScratchDisk.keptAs(
                    launch.scratch(), requireNonNull(launch.files().getParent()));
            step.add("keep_as", kept);
            places.add("in " + kept);
        }
        step.add(
                "kept",
                "; the files are kept on host %s, %s"
                        .formatted(launch.installation().host(), String.join(" and ", places)));
        return step;
    }

    /** The stager will refuse a malformed one, and it is then safer to keep the files. */
    private static boolean mayBeInScratch(Staging staging, String text) {
        try {
            return staging.read(text, Staging.Direction.OUT).inScratch();
        } catch (IllegalArgumentException malformed) {
            return true;
        }
    }

    private Spec stage(Staging staging, Staging.Direction direction) {
        Path lib = launch.installation().bin().toAbsolutePath().resolveSibling("lib");
        Spec step = step(direction.label(), lib.resolve("java").toString(), hooks().timeForStaging());
        step.add("as_owner", true);
        step.addAll(
                "arg",
                List.of(
                        "-XX:+UseSerialGC",
                        "-XX:-UsePerfData",
                        "-Xms16m",
                        "-Xmx512m",
                        "-Xlog:disable",
                        "-Duser.home=" + launch.account().home(),
                        "-cp",
                        lib + "/*",
                        // By name, so that a daemon never loads what it needs.
                        "symq.handler.staging.Stager"));
        step.addAll("fact", List.of("succeeded", "began"));
        step.addVariables(Map.of("LC_ALL", "C.UTF-8"));
        var input = new StagerInput(
                direction,
                staging,
                launch.order().attempt().job(),
                launch.orders().siteName(),
                launch.directory(),
                launch.scratch().toString(),
                launch.account().name(),
                launch.account().home());
        step.addAll("input", input.toWords());
        return step;
    }

    private Spec step(String name, String program, Duration timeout) {
        var step = new Spec();
        step.add("name", name);
        step.add("program", program);
        step.add("arg", program);
        step.add("timeout", timeout.toMillis());
        step.addVariables(launch.installation().variables());
        // By which it is found and ended if its shepherd is killed.
        step.addVariables(Map.of("PBS_JOBCOOKIE", launch.cookie()));
        return step;
    }
}
