package symq.cli.submit;

import java.util.List;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Syntax;
import symq.cli.option.JobOptions;
import symq.cli.option.OptionContext;
import symq.cli.pbs.PbsOptions;
import symq.cli.request.Submission;
import symq.cli.script.QsubOptions;
import symq.cli.script.QsubSyntax;
import symq.cli.waiting.Tail;
import symq.cli.waiting.Waiter;
import symq.model.JobId;
import symq.model.job.Dialect;
import symq.model.job.JobSpec;
import symq.model.payload.Payload;
import symq.model.staging.Staging;
import symq.model.text.OsText;

/** Submits a job, and waits for it if asked to. */
public final class Qsub {
    private Qsub() {}

    public static int run(Caller caller, Cluster cluster) {
        return run(caller, cluster, QsubSyntax.SYNTAX, (arguments, context) -> {
            QsubInput input = QsubInput.read(arguments, context);
            JobOptions options = QsubOptions.read(
                    input.purpose(), input.dialect(), input.directives(), arguments.settings(), context);
            return new Submitter.Asked(options, input.workload().apply(options));
        });
    }

    interface Reader {
        Submitter.Asked read(Arguments arguments, OptionContext context);
    }

    static int run(Caller caller, Cluster cluster, Syntax syntax, Reader reader) {
        return syntax.run(
                caller,
                arguments -> caller.resumed()
                        .map(token -> resume(caller, cluster, token))
                        .orElseGet(() -> QsubAgain.isAskedIn(arguments)
                                ? QsubAgain.run(caller, cluster, arguments)
                                : submit(caller, cluster, arguments, reader)));
    }

    private static int resume(Caller caller, Cluster cluster, String token) {
        return InteractiveWaiter.resume(caller, cluster, token)
                .map(InteractiveWaiter::awaitEnd)
                .orElseGet(() -> Waiter.resume(caller, cluster, token).awaitEnd());
    }

    private static int submit(Caller caller, Cluster cluster, Arguments arguments, Reader reader) {
        var submitter = new Submitter(caller, cluster, PbsOptions::advice);
        OptionContext context = submitter.context();
        Submitter.Asked asked = submitter.read(() -> reader.read(arguments, context));
        JobOptions options = asked.options();
        new Combinations(options, context).check(asked.work().program());
        if (options.interactive.isGiven()) {
            Interactive.adapt(options, context.warn());
        }
        Submission job = submitter.check(asked);
        Interactive interactive = options.interactive.isGiven() ? Interactive.claim(caller) : null;
        Payload payload = interactive == null
                ? job.payload()
                : interactive.onTerminal(job.payload(), caller, cluster.state().site());
        List<Tail> tails = tails(caller, options, job.spec());
        JobId id = submitter.submit(asked, job, payload);
        String siteName = submitter.siteName();
        if (interactive != null) {
            Staging staging = payload.staging();
            return new InteractiveWaiter(
                            caller,
                            cluster,
                            interactive,
                            id,
                            siteName,
                            staging != null && !staging.out().isEmpty())
                    .awaitEnd();
        }
        printId(caller, options, id.on(siteName));
        return awaitIfAsked(caller, cluster, options, id, siteName, tails);
    }

    /** Call before the job is submitted. A Grid Engine job's output follows what its files hold already. */
    static List<Tail> tails(Caller caller, JobOptions options, JobSpec spec) {
        return options.follows.isGiven()
                ? Tail.of(
                        caller,
                        spec.output(),
                        spec.dialect() == Dialect.GRID_ENGINE || spec.output().append())
                : List.of();
    }

    static void printId(Caller caller, JobOptions options, String id) {
        boolean follow = options.follows.isGiven();
        if (!options.quiet.isGiven() && (!follow || caller.isTerminal(Caller.Channel.STDERR))) {
            caller.write(follow ? Caller.Channel.STDERR : Caller.Channel.STDOUT, OsText.encode(id + "\n"));
        }
    }

    static int awaitIfAsked(
            Caller caller, Cluster cluster, JobOptions options, JobId id, String siteName, List<Tail> tails) {
        return options.follows.isGiven() || options.waits.sound().orElse(false)
                ? new Waiter(caller, cluster, id, siteName, tails).awaitEnd()
                : 0;
    }
}
