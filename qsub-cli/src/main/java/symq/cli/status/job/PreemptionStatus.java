package symq.cli.status.job;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import symq.cli.status.layout.Attributes;
import symq.cli.status.layout.Dates;
import symq.cli.wording.PreemptionWords;
import symq.model.JobId;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.KeptRoom;
import symq.model.job.Preemption;
import symq.model.outcome.Cause;
import symq.model.outcome.MadeWayFor;
import symq.model.state.State;
import symq.model.text.Times;
import symq.planner.rules.PreemptionRules;

/** What {@code qstat} says of a job's part in preemptions, on either side. */
public record PreemptionStatus(Job job, JobFacts facts, Dates dates) {
    /** Only those that have something to say. */
    void addTo(Attributes all) {
        Optional<Preemption> present = PreemptionWords.present(job);
        List<Cause.Preempted> past = job.preemptions();
        present.map(Preemption::occasion)
                .or(() ->
                        past.reversed().stream().map(Cause.Preempted::occasion).findFirst())
                .ifPresent(occasion -> all.add("preemption.made_way_for", words().occasion(occasion)));
        present.filter(it -> it.manner() == Preemption.Manner.REQUEUE)
                .ifPresent(it ->
                        all.add("preemption.grace_ends", dates.ctime(it.since().plus(it.grace()))));
        if (!past.isEmpty()) {
            all.add("preemption.count", past.size());
            all.add("preemption.lost_walltime", Times.format(PreemptionWords.ran(job, false)));
            all.add("preemption.warned_walltime", Times.format(PreemptionWords.ran(job, true)));
        }
        Attempt attempt = job.attempt();
        if (attempt != null && (attempt.lendsProcessors() || attempt.lentFor().isPositive())) {
            Duration suspended = attempt.withPreemption(null, job.outcome() == null ? facts.now() : job.modified())
                    .lentFor();
            all.add("preemption.suspended_time", Times.format(suspended));
        }
        all.addList(
                "preemption.displaced", displaced().stream().map(words().ids()).toList());
    }

    /** The lines of {@code qstat --why} for a job that is making way; none for any other. */
    public Map<String, String> explained() {
        var lines = new LinkedHashMap<String, String>();
        PreemptionWords.present(job).ifPresent(it -> {
            lines.put("why", "it is " + words().underWay(it));
            lines.put("next", next(it));
        });
        return lines;
    }

    /** For a job that waits because it made way. */
    public Optional<String> whyQueuedAgain() {
        return job.attempt() == null
                        && !job.setbacks().isEmpty()
                        && job.setbacks().getLast().cause() instanceof Cause.Preempted it
                ? Optional.of(words().requeued(it) + "; it has kept its place in line")
                : Optional.empty();
    }

    /** For a job that waits while others run that it might be expected to push aside. */
    public Optional<String> whyNoneGivesWay() {
        State state = facts.live();
        var rules = new PreemptionRules(state);
        long tier = job.demand().queues().stream()
                .mapToLong(queue -> rules.tierOf(queue, job.demand().preemptible()))
                .max()
                .orElse(0);
        if (!rules.mayApplyTo(tier) || state.keptRooms().containsKey(job.id())) {
            return Optional.empty();
        }
        Map<Optional<Preemption.Manner>, Long> lower = state.jobsUnderWay().stream()
                .filter(other -> rules.tierOf(other) < tier && !other.suspended())
                .collect(Collectors.groupingBy(
                        other -> Optional.ofNullable(rules.mannerOf(other, tier)), Collectors.counting()));
        if (lower.isEmpty()) {
            return Optional.empty();
        }
        var counts = new StringJoiner(", ", "of the running jobs below it, ", "");
        BiConsumer<Optional<Preemption.Manner>, String> count =
                (manner, what) -> Optional.ofNullable(lower.get(manner)).ifPresent(jobs -> counts.add(jobs + what));
        count.accept(Optional.of(Preemption.Manner.REQUEUE), " could be queued again");
        count.accept(Optional.of(Preemption.Manner.SUSPEND), " could be suspended, which frees only processors");
        count.accept(Optional.empty(), " may not give way");
        return Optional.of(
                counts
                        + "; none does unless that lets it start, with no job ahead delayed and no mode or reservation in the way");
    }

    private String next(Preemption preemption) {
        if (preemption.manner() == Preemption.Manner.REQUEUE) {
            return "it ends by about " + dates.inComment(preemption.since().plus(preemption.grace()))
                    + ", and is queued again";
        }
        return "it keeps its memory and GPUs, and goes on "
                + switch (preemption.occasion()) {
                    case MadeWayFor.Job _ -> "when its processors are free again";
                    case MadeWayFor.Mode _ -> "when a mode admits it and its processors are free";
                    case MadeWayFor.Drain(var host, var _) -> "after symq undrain " + host;
                };
    }

    private List<JobId> displaced() {
        return Optional.ofNullable(facts.live().keptRooms().get(job.id()))
                .map(KeptRoom::displaced)
                .or(() -> Optional.ofNullable(job.attempt()).map(Attempt::displaced))
                .orElse(List.of());
    }

    private PreemptionWords words() {
        return PreemptionWords.on(facts.siteName());
    }
}
