package symq.app.steps;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import symq.app.locate.OpenSpools;
import symq.app.session.Session;
import symq.app.tasks.mpi.MpiType;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.slurm.command.SlurmSyntax;
import symq.cli.submit.HeldJob;
import symq.model.job.Dialect;

/** Runs a step in the caller's job, or in one that it makes for it. */
public final class Srun {
    public static final SlurmSyntax SYNTAX = SrunSyntax.SYNTAX;

    /** A job's variables stand for these. */
    private static final String[] OF_ITS_SIZE = {
        "--ntasks",
        "--nodes",
        "--ntasks-per-node",
        "--ntasks-per-gpu",
        "--cpus-per-task",
        "--cpus-per-gpu",
        "--gpus-per-task"
    };

    private Srun() {}

    public static int run(Session session, OpenSpools spools) {
        return Call.run(session, spools, SYNTAX, Srun::run);
    }

    private static int run(Call call) {
        Session session = call.session();
        if (call.arguments().value("--mpi").equals(Optional.of(MpiType.LIST))) {
            session.print(MpiType.LISTING);
            return 0;
        }
        if (call.arguments().operands().isEmpty()) {
            session.complain("fatal: No command given to execute.");
            return Failure.GENERAL;
        }
        StepPlan plan = StepPlan.read(new SrunOptions(call.arguments(), SYNTAX.parse(session.arguments())), session);
        Optional<String> named = LiveJob.named(session, plan.options());
        boolean alone = named.isEmpty() && LiveJob.surrounding(session).isEmpty();
        if (call.arguments().has("--test-only")) {
            return HeldJob.tryOut(session, call.cluster(), ofTheJob(plan), plan.name());
        }
        var words = new ArrayList<>(List.of("--step"));
        words.addAll(alone ? inNewJob(call, plan) : inJob(call, plan, LiveJob.find(session, call.cluster(), named)));
        session.becomeRelay(words);
        return 0;
    }

    private static List<String> inJob(Call call, StepPlan plan, LiveJob job) {
        SrunOptions options = plan.options();
        if (options.has("--check-messages") && !job.job().spec().checksMessages()) {
            throw new Failure(
                    Failure.GENERAL, "--check-messages is for a whole job; give it to sbatch, salloc or qsub");
        }
        if (job.isForeignTo(call.session())) {
            options = options.typedOnly(OF_ITS_SIZE);
        }
        // A job of another dialect has no variable for its tasks.
        if (job.job().spec().dialect() != Dialect.SLURM
                && LiveJob.surrounding(call.session())
                        .equals(Optional.of(job.job().id()))
                && options.all()
                        .anyOf("--ntasks", "--ntasks-per-node", "--cpus-per-task")
                        .isEmpty()) {
            options = options.inheriting(
                    "--ntasks", Math.max(1, JobRoom.of(job.job(), job.attempt()).tasks()));
        }
        return new StepStart(call, job, plan, options, plan.hosts()).prepare("");
    }

    /** The job is as large as the step, which so takes all of it. */
    private static List<String> inNewJob(Call call, StepPlan plan) {
        if (plan.options().has("--relative")) {
            throw new Failure(Failure.GENERAL, "--relative option invalid for job allocation request");
        }
        Allocation allocation = Allocation.of(call, ofTheJob(plan), plan.name(), true);
        return allocation.whenRunning(running -> {
            LiveJob job = running.job();
            SrunOptions options = plan.options()
                    .without(
                            "--nodes",
                            "--exclusive",
                            "--exact",
                            "--gres",
                            "--gpus",
                            "--gpus-per-node",
                            "--cpus-per-gpu");
            if (options.all().anyOf("--ntasks", "--ntasks-per-node").isEmpty()) {
                options = options.with(
                        "--ntasks",
                        Math.max(1, JobRoom.of(job.job(), job.attempt()).tasks()));
            }
            var hosts = new StepSizer.Named(
                    options.distribution().arbitrary() ? plan.hosts().listed() : List.of(), List.of());
            List<String> words = new StepStart(call, job, plan, options, hosts).prepare(allocation.token());
            // The job has the step's time limit, and keeps it.
            words.removeIf(word -> word.startsWith("time_limit="));
            words.add("hold=" + running.stream());
            if (job.job().spec().resources().memoryBytes() > 0) {
                words.add("limits_memory");
            }
            return words;
        });
    }

    private static List<Setting> ofTheJob(StepPlan plan) {
        SrunOptions options = plan.options();
        if (!plan.hosts().listed().isEmpty()) {
            options = options.without("--nodefile")
                    .with("--nodelist", String.join(",", plan.hosts().listed()));
        }
        if (options.distribution().arbitrary()
                && !options.has("--ntasks")
                && !plan.hosts().listed().isEmpty()) {
            options = options.with("--ntasks", plan.hosts().listed().size());
        }
        if (!plan.hosts().excluded().isEmpty()) {
            options = options.with("--exclude", String.join(",", plan.hosts().excluded()));
        }
        return options.all().settings().stream()
                .filter(option -> !SrunSyntax.OF_THE_STEP.contains(option.name()))
                .toList();
    }
}
