package symq.cli.slurm.cancel;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.SignalNames;
import symq.cli.slurm.command.Clusters;
import symq.cli.slurm.command.SlurmSyntax;
import symq.cli.slurm.view.JobState;
import symq.model.job.Recipients;
import symq.model.job.Signals;
import symq.model.text.Names;

/** Cancels or signals jobs and steps. */
public final class Scancel {
    public static final SlurmSyntax SYNTAX = SlurmSyntax.of(
                    "scancel",
                    "scancel [OPTION]... [JOB[_TASKS][.STEP]]...",
                    "Cancels jobs or steps, or sends them a signal. It acts on those that match every filter and, if there"
                            + " are ids, one of those. A running job gets SIGCONT and SIGTERM, and later SIGKILL.")
            .option(
                    "s:signal",
                    "SIGNAL",
                    "send this name or number to the tasks of the job's steps, and cancel nothing")
            .flag("b:batch", "signal the script alone")
            .flag("f:full", "signal the script, all that it has started, and the steps")
            .flag("i:interactive", "ask about each job")
            .option("A:account", "ACCOUNT", "only jobs with this account")
            .option("n:name", "NAME", "only jobs with this name")
            .alias("jobname", "name")
            .option("p:partition", "QUEUE", "only jobs in this queue")
            .option("q:qos", "QOS", "only jobs with this QOS")
            .option("R:reservation", "NAME", "only jobs in this reservation")
            .option("t:state", "STATE", "only jobs that are PENDING, RUNNING or SUSPENDED")
            .option("u:user", "USER", "only this user's jobs")
            .flag("me", "only your own jobs")
            .option("w:nodelist", "HOSTS", "only jobs on any of these hosts; with a '/', a file that lists them")
            .option("wckey", "KEY", "only jobs with this key")
            .option("M:clusters", "NAME", "this site's name, or all")
            .alias("cluster", "clusters")
            .flag("Q:quiet", "say nothing of jobs that have finished")
            .flag("v:verbose", "say what is done to each job")
            .flag("c:cron", "ignored: a recurring job needs no option")
            .flag("ctld", "ignored")
            .flag("H:hurry", "ignored")
            .unsupported("sibling", "there are no federations")
            .variable("SCANCEL_ACCOUNT", "account")
            .variable("SCANCEL_NAME", "name")
            .variable("SCANCEL_PARTITION", "partition")
            .variable("SCANCEL_QOS", "qos")
            .variable("SCANCEL_STATE", "state")
            .variable("SCANCEL_USER", "user")
            .variable("SCANCEL_WCKEY", "wckey")
            .variable("SLURM_CLUSTERS", "clusters")
            .examples(
                    "scancel 12 13",
                    "scancel '12_[5-9]' 12_20",
                    "scancel --me --state=PENDING",
                    "scancel --signal=USR1 --batch 12",
                    "scancel 12.0")
            .build();

    private Scancel() {}

    public static int run(Caller caller, Cluster cluster) {
        return SYNTAX.run(caller, arguments -> {
            Optional<String> name = arguments.value("--signal");
            OptionalInt signal = name.map(SignalNames::parse).orElse(OptionalInt.of(Signals.KILL));
            if (signal.isEmpty()) {
                return refuse(
                        caller, "Unknown job signal: " + Names.brief(name.orElseThrow()), "Give " + SignalNames.RULE);
            }
            Optional<String> state = arguments.value("--state");
            if (state.isPresent() && JobState.parse(state.get()).isEmpty()) {
                String opening = state.equals(caller.variable("SCANCEL_STATE"))
                        ? "Unrecognized SCANCEL_STATE value: "
                        : "Invalid job state specified: ";
                return refuse(
                        caller,
                        opening + Names.brief(state.get()),
                        "Valid job states are PENDING, RUNNING, and SUSPENDED");
            }
            return run(caller, cluster, arguments, new Action(signal.getAsInt(), recipients(caller, arguments)));
        });
    }

    private static int run(Caller caller, Cluster cluster, Arguments arguments, Action action) {
        var messages = new Messages(caller, verbosity(caller, arguments));
        boolean asks = isOn(caller, arguments, "--interactive", "SCANCEL_INTERACTIVE");
        var filter = new Filter(caller, cluster.state(), arguments);
        if (arguments.operands().isEmpty() && filter.isEmpty()) {
            throw new Failure(Failure.GENERAL, "No job identification provided; give ids, or a filter such as --me");
        }
        Clusters.require(arguments, cluster.state().site().name());

        // Slurm looks at the jobs first, and so misses any that is gone, unless all it has to do is to cancel ids.
        boolean mindsAbsence = asks || !filter.isEmpty() || !action.cancels() || arguments.has("--signal");
        var selection = new Selection(cluster, messages, mindsAbsence);
        List<Target> chosen = selection.of(arguments.operands(), filter);
        if (chosen.isEmpty() && !filter.isEmpty()) {
            messages.noneMatch(filter);
        }
        if (asks) {
            chosen = selection.narrowed(chosen, new Questions(caller)::confirms);
        }
        new Delivery(cluster, messages).carryOut(action, chosen);
        return messages.status();
    }

    /** Slurm gives these two errors no prefix. */
    private static int refuse(Caller caller, String what, String advice) {
        SlurmSyntax.say(caller, what);
        SlurmSyntax.say(caller, advice);
        return Failure.GENERAL;
    }

    private static Recipients recipients(Caller caller, Arguments arguments) {
        boolean batch = isOn(caller, arguments, "--batch", "SCANCEL_BATCH");
        if (isOn(caller, arguments, "--full", "SCANCEL_FULL")) {
            return Recipients.ALL;
        }
        return batch ? Recipients.SCRIPT : Recipients.STEPS;
    }

    private static int verbosity(Caller caller, Arguments arguments) {
        int level = isSet(caller, "SCANCEL_VERBOSE") ? 1 : 0;
        for (Arguments.Option option : arguments.options()) {
            level = switch (option.name()) {
                case "--quiet" -> -1;
                case "--verbose" -> level + 1;
                default -> level;
            };
        }
        return level;
    }

    private static boolean isOn(Caller caller, Arguments arguments, String option, String variable) {
        return isSet(caller, variable) || arguments.has(option);
    }

    private static boolean isSet(Caller caller, String variable) {
        String value = caller.variable(variable).orElse("false");
        if (!value.matches("(?i)true|t|false|f")) {
            SlurmSyntax.error(
                    caller, "Unrecognized " + variable + " value: " + Names.brief(value) + "; give true or false");
        }
        return value.matches("(?i)true|t");
    }
}
