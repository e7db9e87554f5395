package symq.cli.submit;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Failure;
import symq.cli.command.JobLookup;
import symq.cli.command.Problems;
import symq.cli.option.Advice;
import symq.cli.option.JobOptions;
import symq.cli.option.OptionContext;
import symq.cli.request.IgnoredWords;
import symq.cli.request.RefusedLines;
import symq.cli.request.Submission;
import symq.cli.request.Workload;
import symq.model.JobId;
import symq.model.job.JobSpec;
import symq.model.job.Labels;
import symq.model.payload.Payload;
import symq.model.payload.ProcessLimits;
import symq.model.request.Answer;
import symq.model.request.Refusal;
import symq.model.request.Request;
import symq.model.site.QueueSpec;
import symq.model.site.Site;
import symq.model.state.State;
import symq.model.text.OsText;
import symq.spool.store.SpoolException;

/** The steps of one submission that are the same for every command: {@link #read}, {@link #check}, {@link #submit}. */
public final class Submitter {
    /** A job as its command has read it. */
    public record Asked(JobOptions options, Workload work) {}

    private final Caller caller;
    private final Cluster cluster;
    private final Set<String> warnings = new LinkedHashSet<>();
    private final Optional<ProcessLimits> limits;
    private final OptionContext context;

    /** Call before reading any input, as the command may start again. */
    public Submitter(Caller caller, Cluster cluster, Function<Advice, String> advice) {
        this.caller = caller;
        this.cluster = cluster;
        State state = cluster.state();
        limits = state.shared() ? Optional.empty() : ProcLimits.of(caller);
        limits.flatMap(cluster::makeRoomFor).ifPresent(warnings::add);
        context = new OptionContext(caller, state, cluster.now(), advice, warnings::add, new Problems());
    }

    public OptionContext context() {
        return context;
    }

    /** @throws Failure with all of the context's problems, if the reader fails */
    public Asked read(Supplier<Asked> reader) {
        return context.problems().attempt(reader).orElseThrow(context.problems()::failure);
    }

    /** @throws Failure with all that is wrong with it */
    public Submission check(Asked asked) {
        Submission job = Submission.of(asked.options(), asked.work(), limits, cluster, context);
        if (job.spec().continuations() > 0 && !getsWalltime(job.spec())) {
            warnings.add("--continue has no effect, since the job has no walltime; give it one");
        }
        UnheardWarning.in(job.spec(), job.payload().program()).ifPresent(warnings::add);
        return job;
    }

    /** Its own, or its first queue's. */
    private boolean getsWalltime(JobSpec spec) {
        Site site = context.state().site();
        QueueSpec queue = spec.demand().queues().stream()
                .findFirst()
                .flatMap(site::queueOrAlias)
                .orElse(site.defaultQueue());
        return spec.resources().walltime() != null
                || queue.defaults().walltime() != null
                || queue.perJob().walltime() != null;
    }

    /**
     * @param payload the job's, or one that is made from it
     * @throws Failure with all that the site has against it
     */
    public JobId submit(Asked asked, Submission job, Payload payload) {
        cluster.prepareToSubmit().ifPresent(warnings::add);
        Answer answer = cluster.submit(job.spec().withWarnings(toKeep()), job.held(), payload);
        JobId id = answer.job();
        if (id == null) {
            throw refused(asked, answer.refusals());
        }
        return accepted(id);
    }

    /** @throws Failure with all that the site has against it */
    JobId submit(Request.SubmitAgain again) {
        cluster.prepareToSubmit().ifPresent(warnings::add);
        Answer answer = cluster.ask(new Request.SubmitAgain(
                again.job(), again.spec().withWarnings(toKeep()), again.held(), again.changes()));
        JobId id = answer.job();
        if (id == null) {
            throw Failure.ofAll(answer.refusals().stream().map(Failure::of).toList());
        }
        return accepted(id);
    }

    private JobId accepted(JobId id) {
        // Some tools take all that is written, on either stream, for the id.
        if (caller.isTerminal(Caller.Channel.STDERR)) {
            IgnoredWords.warning(ignored(id)).ifPresent(warnings::add);
            warnings.forEach(warning -> caller.complain("warning: " + warning));
        }
        return id;
    }

    Failure refused(Asked asked, List<Refusal> refusals) {
        refusals.forEach(
                refusal -> context.problems().add(RefusedLines.explain(refusal, asked.options(), asked.work())));
        return context.problems().failure();
    }

    /** The job exists by now, so its id must be printed whatever has become of the spool. */
    public String siteName() {
        try {
            return (context.state().position().number() > 0 ? context.state() : cluster.state())
                    .site()
                    .name();
        } catch (SpoolException unreadable) {
            return context.state().site().name();
        }
    }

    /** Within the ledger's bounds. */
    private List<String> toKeep() {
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

    /** Only the site can say which of the job's labels are another's. The job keeps the note in any case. */
    private List<Labels.Foreign> ignored(JobId id) {
        try {
            return JobLookup.liveOrFinished(cluster, cluster.state(), id)
                    .map(job -> job.spec().labels().foreign())
                    .orElse(List.of());
        } catch (SpoolException unreadable) {
            return List.of();
        }
    }
}
