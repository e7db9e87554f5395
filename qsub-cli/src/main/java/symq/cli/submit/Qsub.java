package symq.cli.submit;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.Syntax;
import symq.cli.option.InputFiles;
import symq.cli.option.ProcLimits;
import symq.cli.script.QsubSyntax;
import symq.cli.waiting.Tail;
import symq.cli.waiting.Waiter;
import symq.model.job.JobId;
import symq.model.job.JobSpec;
import symq.model.payload.Payload;
import symq.model.payload.ProcessLimits;
import symq.model.request.Answer;
import symq.model.staging.Staging;
import symq.model.text.OsText;
import symq.runfile.SourceException;
import symq.spool.store.SpoolException;

/** Submits a job, and waits for it if asked to. */
public final class Qsub {
    private Qsub() {}

    public static int run(Caller caller, Cluster cluster) {
        return run(
                caller,
                cluster,
                QsubSyntax.SYNTAX,
                (arguments, warn) -> Interactive.isBare(arguments)
                        ? Interactive.bare(arguments)
                        : Work.read(caller, arguments, warn));
    }

    interface Reader {
        Work read(Arguments arguments, Consumer<String> warn);
    }

    static int run(Caller caller, Cluster cluster, Syntax syntax, Reader reader) {
        return syntax.run(
                caller,
                arguments -> caller.resumed()
                        .map(token -> resume(caller, cluster, token))
                        .orElseGet(() -> submit(caller, cluster, arguments, reader)));
    }

    private static int resume(Caller caller, Cluster cluster, String token) {
        return Attendant.resume(caller, cluster, token)
                .map(Attendant::awaitEnd)
                .orElseGet(() -> Waiter.resume(caller, cluster, token).awaitEnd());
    }

    private static int submit(Caller caller, Cluster cluster, Arguments arguments, Reader reader) {
        Set<String> warnings = new LinkedHashSet<>();
        Optional<ProcessLimits> limits = cluster.state().shared() ? Optional.empty() : ProcLimits.of(caller);
        limits.flatMap(cluster::makeRoomFor).ifPresent(warnings::add);
        Submission job;
        Payload payload;
        try {
            Work work = reader.read(arguments, warnings::add);
            if (work.settings().has("-I")) {
                work = Interactive.adapt(work, warnings::add);
            }
            job = Submission.of(caller, cluster, work, warnings::add);
            payload = job.kind().locate(caller, job.payload()).withSources(work.sources(caller, arguments));
            new InputFiles(job.paths()::inspect, job.spec(), payload, job.siteName())
                    .refuseAsOutput(job.spec().output());
        } catch (SourceException fault) {
            throw Failure.at(Failure.GENERAL, fault);
        }
        Interactive interactive = job.settings().has("-I") ? Interactive.claim(caller) : null;
        if (interactive != null) {
            payload = interactive.onTerminal(payload, caller, cluster.state().site());
        }
        boolean follow = job.settings().has("--follow");
        List<Tail> tails = follow ? Tail.of(caller, job.spec().output(), job.appends()) : List.of();

        cluster.prepareToSubmit().ifPresent(warnings::add);
        Answer answer = cluster.submit(
                job.spec().withWarnings(toKeep(warnings)),
                job.settings().has("-h"),
                payload.withLimits(limits.orElse(null)));
        JobId id = answer.job();
        if (id == null) {
            throw Blame.explain(answer.refusals().getFirst(), job);
        }

        // Some tools take all that qsub writes, on either stream, for the id.
        boolean watched = caller.isTerminal(Caller.Channel.STDERR);
        if (watched) {
            warnings.forEach(warning -> caller.complain("warning: " + warning));
        }
        String siteName = siteName(cluster, job);
        if (interactive != null) {
            Staging staging = payload.staging();
            return new Attendant(
                            caller,
                            cluster,
                            interactive,
                            id,
                            siteName,
                            staging != null && !staging.out().isEmpty())
                    .awaitEnd();
        }
        if (!job.settings().has("-z") && (watched || !follow)) {
            caller.write(follow ? Caller.Channel.STDERR : Caller.Channel.STDOUT, OsText.encode(id.on(siteName) + "\n"));
        }
        return follow || job.block() ? new Waiter(caller, cluster, id, siteName, tails).awaitEnd() : 0;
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
    private static String siteName(Cluster cluster, Submission job) {
        try {
            return cluster.state().site().name();
        } catch (SpoolException unreadable) {
            return job.siteName();
        }
    }
}
