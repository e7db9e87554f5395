package symq.handler.plan;

import java.time.Instant;
import symq.handler.launch.Launch;
import symq.handler.shepherd.Spec;
import symq.model.JobId;
import symq.model.job.Dialect;
import symq.model.job.Output;

/** Tells {@code native/shepherd/output.c} which files a job's streams have, and how to open them. Pure. */
record StreamFiles(Launch launch) {
    void addTo(Spec spec) {
        Output output = output();
        Dialect dialect = launch.order().spec().dialect();
        spec.add("umask", output.umask());
        addInput(spec);
        addStream(spec, "stdout", output.stdoutTarget());
        addStderr(spec);
        boolean carriesOn = launch.order().carriesOn();
        if (output.append() || dialect == Dialect.GRID_ENGINE || carriesOn) {
            spec.add("append", true);
        }
        // Slurm empties the file for a rerun, but a run that failed has the only word of why.
        boolean retries = launch.order().spec().retries() > 0 && !output.append();
        if ((dialect == Dialect.SLURM && !retries) || carriesOn) {
            spec.add("in_place", true);
        }
        if (output.makesDirectories()) {
            spec.add("make_directories", true);
        }
        Instant submitted = launch.order().submitted();
        if (submitted != null) {
            spec.add("submitted", submitted.toEpochMilli());
        }
        JobId repeats = launch.order().spec().origin().repeats();
        if (repeats != null) {
            spec.add("keep_stale", ".job" + repeats.number());
        }
        int attempt = launch.order().attempt().number();
        if (attempt > 1) {
            spec.add("keep", ".attempt" + (attempt - 1));
        }
    }

    void addInput(Spec spec) {
        String template = output().stdin();
        if (template != null) {
            spec.add("input_file", expand(template));
        }
    }

    void addStderr(Spec spec) {
        addStream(spec, "stderr", output().stderrTarget());
    }

    private void addStream(Spec spec, String name, String template) {
        spec.add(name, expand(template));
        Output.beside(template, job()).ifPresent(own -> spec.add(name + "_beside", expand(own)));
        if (Output.isSharedByArray(template, job())) {
            spec.add(name + "_of_array", true);
        }
    }

    private String expand(String template) {
        return Output.expand(template, job(), launch.orders().siteName());
    }

    private Output output() {
        return launch.order().spec().output();
    }

    private JobId job() {
        return launch.order().attempt().job();
    }
}
