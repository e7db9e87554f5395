package symq.cli.status.job;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import symq.cli.command.HoldLetters;
import symq.cli.option.WarningSignals;
import symq.cli.status.layout.Attributes;
import symq.cli.status.layout.Dates;
import symq.cli.wording.ChunkWords;
import symq.cli.wording.GpuUseWords;
import symq.cli.wording.Letters;
import symq.cli.wording.Remarks;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.JobKind;
import symq.model.job.JobSpec;
import symq.model.job.Label;
import symq.model.job.Labels;
import symq.model.job.Output;
import symq.model.outcome.Ending;
import symq.model.outcome.Outcome;
import symq.model.outcome.Usage;
import symq.model.payload.Payload;
import symq.model.resource.Resources;
import symq.model.text.Times;

/** The attributes of {@code qstat -f}. */
public record JobAttributes(JobFacts facts, Dates dates) {
    private static final Pattern NEEDS_NO_QUOTES = Pattern.compile("[\\w@%+=:,./-]+");

    public Attributes of(Job job) {
        JobSpec spec = job.spec();
        var all = new Attributes();
        all.add("Job_Name", spec.name());
        all.add("Job_Owner", job.owner().name() + "@" + spec.origin().host());
        facts.usage(job).ifPresent(usage -> addUsage(all, usage, spec.resources()));
        all.add("job_state", facts.state(job));
        all.add("queue", JobFacts.queue(job));
        all.add("server", facts.siteName());
        addOptions(all, job);
        RequestAttributes.addStandard(all, spec.resources(), facts.catalog());
        RequestAttributes.addSiteSpecific(all, spec.resources(), facts.catalog());
        all.add("Resource_List.qos", spec.labels().get(Label.QOS));
        addTimes(all, job);
        all.add("cron", spec.kind() instanceof JobKind.Recurring(String cron) ? cron : null);
        Recurrence.of(job, facts, dates).ifPresent(recurrence -> recurrence.addTo(all));
        addRun(all, job);
        new PreemptionStatus(job, facts, dates).addTo(all);
        addSubmission(all, job);
        RelatedJobs.addAttributes(all, job, facts);
        all.add("project", JobFacts.project(job));
        return all;
    }

    private static void addUsage(Attributes all, Usage usage, Resources resources) {
        long wallMillis = usage.walltime().toMillis();
        all.add(
                "resources_used.cpupercent",
                wallMillis == 0 ? 0 : 100 * usage.cpuTime().toMillis() / wallMillis);
        all.add("resources_used.cput", Times.format(usage.cpuTime()));
        GpuUseWords.resourcesUsed(usage.gpus()).forEach((name, value) -> all.add("resources_used." + name, value));
        all.add("resources_used.mem", ChunkWords.kilobytes(usage.peakMemoryBytes()));
        all.add("resources_used.ncpus", resources.processors());
        all.add("resources_used.vmem", ChunkWords.kilobytes(usage.peakVirtualBytes()));
        all.add("resources_used.walltime", Times.format(usage.walltime()));
    }

    private void addOptions(Attributes all, Job job) {
        JobSpec spec = job.spec();
        all.add("Account_Name", spec.labels().get(Label.ACCOUNT));
        all.add("Error_Path", path(job, job.output().stderr()));
        all.add("Submit_comment", spec.labels().get(Label.COMMENT));
        all.add("wckey", spec.labels().get(Label.WCKEY));
        all.add("group_list", spec.labels().get(Label.GROUP));
        all.add("Hold_Types", HoldLetters.of(job.holds()));
        all.add("interactive", spec.isInteractive() ? "True" : null);
        all.add(
                "Join_Path",
                switch (spec.output().join()) {
                    case NONE -> "n";
                    case INTO_STDOUT -> "oe";
                    case INTO_STDERR -> "eo";
                });
        all.add("Keep_Files", Letters.ofKept(spec.labels().keep()));
        all.add("Mail_Points", Letters.ofMail(spec.labels().mailOn()));
        all.add("Mail_Users", spec.labels().get(Label.MAIL_TO));
        all.add("Output_Path", path(job, job.output().stdout()));
        all.add("Priority", spec.demand().priority());
        all.add("Rerunable", spec.rerunnable() ? "True" : "False");
        all.add("Preemptible", spec.demand().preemptible() ? "True" : null);
        all.add("Check_Messages", spec.checksMessages() ? "True" : null);
        if (spec.retries() > 0) {
            all.add("Retries", spec.retries());
            all.add("retried", job.retried());
        }
        if (spec.continuations() > 0) {
            all.add("Continue", spec.continuations());
            all.add("continued", job.continued());
        }
        all.add("Warning_Signal", spec.warningSignal() == null ? null : WarningSignals.text(spec.warningSignal()));
        all.add("notify", spec.notified() ? "True" : null);
    }

    private void addTimes(Attributes all, Job job) {
        String submitted = dates.ctime(job.submitted());
        Instant notBefore = job.spec().demand().notBefore();
        all.add("ctime", submitted);
        all.add("qtime", submitted);
        all.add("mtime", dates.ctime(job.modified()));
        all.add("Execution_Time", notBefore == null ? null : dates.ctime(notBefore));
        Job.Phase phase = job.phase(facts.now());
        if (phase != Job.Phase.HELD && phase != Job.Phase.WAITING) {
            all.add(
                    "etime",
                    notBefore != null && notBefore.isAfter(job.submitted()) ? dates.ctime(notBefore) : submitted);
        }
        JobFacts.attempt(job).ifPresent(attempt -> all.add("stime", dates.ctime(attempt.started())));
        all.add("obittime", job.outcome() == null ? null : dates.ctime(job.modified()));
    }

    private void addRun(Attributes all, Job job) {
        JobFacts.attempt(job).ifPresent(attempt -> {
            all.add("exec_host", ChunkWords.execHost(attempt.slices()));
            all.add("exec_vnode", ChunkWords.execVnode(attempt.slices(), facts.catalog()));
        });
        facts.session(job).ifPresent(session -> all.add("session_id", session));
        all.add("substate", substate(job));
        all.add("comment", Comment.of(job, facts, dates).orElse(null));
        facts.expectedStart(job).ifPresent(start -> all.add("estimated.start_time", dates.ctime(start)));
        all.add("run_count", job.attempts());
        Optional.ofNullable(job.outcome()).map(Outcome::exitStatus).ifPresent(status -> all.add("Exit_status", status));
    }

    private void addSubmission(Attributes all, Job job) {
        Optional<Payload> payload = facts.payload(job);
        Map<String, String> variables =
                new LinkedHashMap<>(payload.map(Payload::variables).orElse(Map.of()));
        variables.putIfAbsent("PBS_O_HOST", job.spec().origin().host());
        variables.putIfAbsent("PBS_O_WORKDIR", job.spec().origin().directory());
        variables.put("PBS_O_QUEUE", job.queue());
        all.add("Variable_List", new Attributes.Assignments(variables));
        payload.map(Payload::submitArguments)
                .filter(words -> !words.isEmpty())
                .ifPresent(words -> all.add(
                        "Submit_arguments",
                        words.stream().map(JobAttributes::quoted).collect(Collectors.joining(" "))));
        List<String> warnings = job.spec().origin().warnings();
        all.add("Submit_warnings", warnings.isEmpty() ? null : String.join(" | ", warnings));
        List<Labels.Foreign> foreign = job.spec().labels().foreign();
        all.add("Submit_ignored", foreign.isEmpty() ? null : Remarks.ofIgnored(foreign));
    }

    /** OpenPBS's numbers. */
    private int substate(Job job) {
        return switch (job.phase(facts.now())) {
            case QUEUED -> 10;
            case HELD -> 20;
            case WAITING -> 30;
            case RUNNING -> job.suspended() ? 43 : 42;
            case EXITING -> 51;
            case FINISHED -> {
                Outcome outcome = requireNonNull(job.outcome());
                if (outcome.ending() instanceof Ending.NotRun
                        || JobFacts.attempt(job).map(Attempt::stop).isPresent()) {
                    yield 91;
                }
                yield outcome.succeeded() ? 92 : 93;
            }
        };
    }

    private String path(Job job, String template) {
        return job.spec().origin().host() + ":" + Output.expand(template, job.id(), facts.siteName());
    }

    private static String quoted(String word) {
        return NEEDS_NO_QUOTES.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
