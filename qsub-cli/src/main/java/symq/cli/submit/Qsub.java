package symq.cli.submit;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.JobLookup;
import symq.cli.command.Syntax;
import symq.cli.option.JobOptions;
import symq.cli.option.OptionContext;
import symq.cli.request.IgnoredWords;
import symq.cli.request.RefusedLines;
import symq.cli.request.Submission;
import symq.cli.request.Workload;
import symq.cli.script.QsubOptions;
import symq.cli.script.QsubSyntax;
import symq.cli.waiting.Tail;
import symq.cli.waiting.Waiter;
import symq.model.JobId;
import symq.model.job.Dialect;
import symq.model.job.JobSpec;
import symq.model.job.Labels;
import symq.model.payload.Payload;
import symq.model.payload.ProcessLimits;
import symq.model.request.Answer;
import symq.model.staging.Staging;
import symq.model.state.State;
import symq.model.text.OsText;
import symq.spool.store.SpoolException;

/** Submits a job, and waits for it if asked to. */
public final class Qsub {
    private Qsub() {}

    public static int run(Caller caller, Cluster cluster) {
        return run(caller, cluster, QsubSyntax.SYNTAX, (arguments, context) -> {
            QsubInput input = QsubInput.read(arguments, context);
            JobOptions options = QsubOptions.read(
                    input.purpose(), input.dialect(), input.directives(), arguments.settings(), context);
            return new Asked(options, input.workload().apply(options));
        });
    }

    record Asked(JobOptions options, Workload work) {}

    interface Reader {
        Asked read(Arguments arguments, OptionContext context);
    }

    static int run(Caller caller, Cluster cluster, Syntax syntax, Reader reader) {
        return syntax.run(
                caller,
                arguments -> caller.resumed()
                        .map(token -> resume(caller, cluster, token))
                        .orElseGet(() -> submit(caller, cluster, arguments, reader)));
    }

    private static int resume(Caller caller, Cluster cluster, String token) {
        return InteractiveWaiter.resume(caller, cluster, token)
                .map(InteractiveWaiter::awaitEnd)
                .orElseGet(() -> Waiter.resume(caller, cluster, token).awaitEnd());
    }

    private static int submit(Caller caller, Cluster cluster, Arguments arguments, Reader reader) {
        Set<String> warnings = new LinkedHashSet<>();
        Optional<ProcessLimits> limits = cluster.state().shared() ? Optional.empty() : ProcLimits.of(caller);
        limits.flatMap(cluster::makeRoomFor).ifPresent(warnings::add);
        OptionContext context = QsubOptions.context(caller, cluster, warnings::add);
        Asked asked = context.problems()
                .attempt(() -> reader.read(arguments, context))
                .orElseThrow(context.problems()::failure);
        JobOptions options = asked.options();
        new Combinations(options, context).check(asked.work().program());
        if (options.interactive.isGiven()) {
            Interactive.adapt(options, warnings::add);
        }
        Submission job = Submission.of(options, asked.work(), limits, cluster, context);
        Interactive interactive = options.interactive.isGiven() ? Interactive.claim(caller) : null;
        Payload payload = interactive == null
                ? job.payload()
                : interactive.onTerminal(job.payload(), caller, cluster.state().site());
        boolean follow = options.follows.isGiven();
        // A Grid Engine job's output follows what its files hold already.
        List<Tail> tails =
                follow ? Tail.of(caller, job.spec().output(), options.dialect == Dialect.GRID_ENGINE) : List.of();
        cluster.prepareToSubmit().ifPresent(warnings::add);
        Answer answer = cluster.submit(job.spec().withWarnings(toKeep(warnings)), job.held(), payload);
        JobId id = answer.job();
        if (id == null) {
            answer.refusals()
                    .forEach(refusal -> context.problems().add(RefusedLines.explain(refusal, options, asked.work())));
            throw context.problems().failure();
        }
        // Some tools take all that qsub writes, on either stream, for the id.
        boolean watched = caller.isTerminal(Caller.Channel.STDERR);
        if (watched) {
            IgnoredWords.warning(ignored(cluster, id)).ifPresent(warnings::add);
            warnings.forEach(warning -> caller.complain("warning: " + warning));
        }
        String siteName = siteName(cluster, context.state());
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
        if (!options.quiet.isGiven() && (watched || !follow)) {
            caller.write(follow ? Caller.Channel.STDERR : Caller.Channel.STDOUT, OsText.encode(id.on(siteName) + "\n"));
        }
        return follow || options.waits.sound().orElse(false)
                ? new Waiter(caller, cluster, id, siteName, tails).awaitEnd()
                : 0;
    }

    /** Within the ledger's bounds. */
    private static List<String> toKeep(Set<String> warnings) {
        int most = JobSpec.Origin.MOST_WARNINGS;
        var kept = new ArrayList<String>();
        for (String warning : warnings) {
            if (kept.size() == most - 1 && warnings.size() > most) {
                kept.add("and " + (warnings.size() - kept.size()) + " more");
                break;
            }
            String text = OsText.printable(warning);
            kept.add(
                    text.codePointCount(0, text.length()) <= JobSpec.Origin.WARNING_CHARS
                            ? text
                            : text.substring(0, text.offsetByCodePoints(0, JobSpec.Origin.WARNING_CHARS - 3)) + "...");
        }
        return List.copyOf(kept);
    }

    /** The job exists by now, so its id must be printed whatever has become of the spool. */
    private static String siteName(Cluster cluster, State earlier) {
        try {
            return cluster.state().site().name();
        } catch (SpoolException unreadable) {
            return earlier.site().name();
        }
    }

    /** Only the site can say which of the job's labels are another's. The job keeps the note in any case. */
    private static List<Labels.Foreign> ignored(Cluster cluster, JobId id) {
        try {
            return JobLookup.liveOrFinished(cluster, cluster.state(), id)
                    .map(job -> job.spec().labels().foreign())
                    .orElse(List.of());
        } catch (SpoolException unreadable) {
            return List.of();
        }
    }
}
