package symq.cli.slurm.cancel;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import symq.cli.Cluster;
import symq.cli.command.Failure;
import symq.cli.slurm.command.SlurmIds;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.state.State;
import symq.model.text.Names;

/** Finds the targets that operands and filters choose, and reports the ids that name no live job. */
final class Selection {
    /** A longer range of absent tasks is reported in one line. */
    private static final int TASKS_REPORTED_SINGLY = 1000;

    private final SlurmIds ids;
    private final Messages messages;
    private final boolean mindsAbsence;

    Selection(Cluster cluster, Messages messages, boolean mindsAbsence) {
        ids = new SlurmIds(cluster);
        this.messages = messages;
        this.mindsAbsence = mindsAbsence;
    }

    /** @throws Failure if any operand is no id */
    List<Target> of(List<String> operands, Filter filter) {
        List<Target> named = operands.isEmpty() ? everyJob() : named(operands);
        return filter.isEmpty() ? named : narrowed(named, filter);
    }

    /** An array stays whole if all its parts pass, so that it costs one id, and no task starts in another's place. */
    List<Target> narrowed(List<Target> targets, Predicate<Target> test) {
        var kept = new ArrayList<Target>();
        for (Target target : targets) {
            List<Target> parts = target.parts(ids.state());
            List<Target> passed = parts.stream().filter(test).toList();
            kept.addAll(!passed.isEmpty() && passed.size() == parts.size() ? List.of(target) : passed);
        }
        return kept;
    }

    private List<Target> everyJob() {
        return ids.state().jobs().stream()
                .filter(job -> !job.id().isTask())
                .map(job -> new Target(job, null, null))
                .toList();
    }

    private List<Target> named(List<String> operands) {
        var typed = new LinkedHashSet<SlurmIds.Typed>();
        for (String operand : operands) {
            List<String> items = SlurmIds.split(operand);
            (items.isEmpty() ? List.of(operand) : items).forEach(item -> typed.add(parse(item)));
        }
        boolean minded = mindsAbsence || typed.stream().anyMatch(id -> id.step() != null);
        var targets = new ArrayList<Target>();
        for (SlurmIds.Typed id : typed) {
            live(id).ifPresentOrElse(targets::add, () -> reportAbsent(id, minded));
        }
        return targets;
    }

    private static SlurmIds.Typed parse(String text) {
        return SlurmIds.parse(text)
                .filter(id -> id.number() > 0)
                .orElseThrow(() -> new Failure(
                        Failure.GENERAL,
                        "Invalid job id " + Names.brief(text) + "; an id is like 12, 12_3, 12_[3-5] or 12.0"));
    }

    /** What has finished is not looked for in the history, which would be slow for thousands. */
    private Optional<Target> live(SlurmIds.Typed id) {
        return (hasFinished(id) ? Optional.<SlurmIds.Found>empty() : ids.find(id))
                .filter(found -> found.job().outcome() == null)
                .map(found -> new Target(found.job(), found.tasks(), id.step()))
                .filter(target -> !target.parts(ids.state()).isEmpty());
    }

    private boolean hasFinished(SlurmIds.Typed id) {
        State state = ids.state();
        JobId job = state.resolve(JobId.of(id.number()));
        Indices tasks = id.tasks();
        boolean oneTask = job.isArray() && tasks != null && tasks.size() == 1;
        return state.hasFinished(
                tasks != null && oneTask ? job.task(tasks.lowest(1).getFirst()) : job);
    }

    private void reportAbsent(SlurmIds.Typed id, boolean minded) {
        Indices tasks = id.tasks();
        Stream<String> suffixes = tasks == null
                ? Stream.of("")
                : tasks.size() == 1 || (minded && tasks.size() <= TASKS_REPORTED_SINGLY)
                        ? tasks.stream().mapToObj(index -> "_" + index)
                        : Stream.of("_[" + tasks + "]");
        suffixes.map(suffix -> id.number() + suffix).forEach(job -> {
            if (minded) {
                messages.absent(job, id.step());
            } else {
                messages.nothingToCancel(
                        job, tasks == null && id.number() < ids.state().nextJobNumber());
            }
        });
    }
}
