package symq.cli.script;

import java.util.List;
import java.util.function.Consumer;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Failure;
import symq.cli.command.Problems;
import symq.cli.command.Setting;
import symq.cli.gridengine.GridEngineOptions;
import symq.cli.option.JobOptions;
import symq.cli.option.OptionContext;
import symq.cli.option.Slots;
import symq.cli.pbs.PbsOptions;
import symq.cli.pbs.Purpose;
import symq.cli.slurm.SlurmOptions;
import symq.model.job.Dialect;

/** Hands each option of {@code qsub} and its kin to the front end that reads it. */
public final class QsubOptions {
    private QsubOptions() {}

    /** What is wrong with them goes to the context's problems. */
    public static JobOptions read(
            Purpose purpose,
            Dialect dialect,
            List<Setting> directives,
            List<Setting> commandLine,
            OptionContext context) {
        return dialect == Dialect.SLURM
                ? read(purpose, purpose, dialect, List.of(), directives, commandLine, context)
                : read(purpose, purpose, dialect, directives, List.of(), commandLine, context);
    }

    /** @param slurm Slurm's options, the weakest first */
    public static JobOptions readForSbatch(List<Setting> pbsDirectives, List<Setting> slurm, OptionContext context) {
        return read(Purpose.JOB, Purpose.JOB, Dialect.SLURM, pbsDirectives, slurm, List.of(), context);
    }

    /** For a job that is submitted again: a new job's options, but for resources, which are laid over the old ones. */
    public static JobOptions readOnTop(List<Setting> commandLine, OptionContext context) {
        return read(Purpose.JOB, Purpose.ALTERATION, Dialect.PBS, List.of(), List.of(), commandLine, context);
    }

    private static JobOptions read(
            Purpose purpose,
            Purpose resourcesFor,
            Dialect dialect,
            List<Setting> directives,
            List<Setting> slurm,
            List<Setting> commandLine,
            OptionContext context) {
        var job = new JobOptions(
                dialect, dialect == Dialect.PBS ? Slots.whereFirstDirectiveWins(context.warn()) : new Slots());
        var pbs = new PbsOptions(job, context, purpose);
        PbsOptions resources = resourcesFor == purpose ? pbs : new PbsOptions(job, context, resourcesFor);
        var gridEngine = new GridEngineOptions(job, context);
        Consumer<Setting> reader = option -> {
            if (purpose == Purpose.JOB && SlurmHabits.refuses(option, context)) {
                return;
            }
            if (option.name().equals("--again")) {
                context.problems().add(option.refuse(Failure.USAGE, "--again is only for the command line"));
            } else if (option.name().equals("-l")) {
                option.items(',')
                        .forEach(item -> context.problems().check(() -> {
                            if (!gridEngine.readResource(item)) {
                                resources.readResource(item);
                            }
                        }));
            } else {
                context.problems().check(() -> {
                    if (!gridEngine.read(option)) {
                        pbs.read(option);
                    }
                });
            }
        };
        directives.forEach(reader);
        if (dialect == Dialect.SLURM) {
            SlurmOptions.read(slurm, job, context);
        }
        commandLine.forEach(reader);
        gridEngine.finish();
        resources.finish();
        if (dialect == Dialect.SLURM) {
            SlurmOptions.addDefaults(job, context);
        }
        job.reportTo(context.problems());
        return job;
    }

    /** For a command that has no directives. */
    public static JobOptions read(Purpose purpose, List<Setting> commandLine, OptionContext context) {
        return read(purpose, Dialect.PBS, List.of(), commandLine, context);
    }

    public static OptionContext context(Caller caller, Cluster cluster, Consumer<String> warn) {
        return new OptionContext(caller, cluster.state(), cluster.now(), PbsOptions::advice, warn, new Problems());
    }
}
