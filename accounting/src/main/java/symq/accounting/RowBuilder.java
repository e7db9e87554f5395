package symq.accounting;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.model.JobId;
import symq.model.User;
import symq.model.event.Event;
import symq.model.job.Application;
import symq.model.job.Attempt;
import symq.model.job.JobKind;
import symq.model.job.JobSpec;
import symq.model.job.Label;
import symq.model.job.Preemption;
import symq.model.outcome.Cause;
import symq.model.outcome.Ending;
import symq.model.outcome.MadeWayFor;
import symq.model.outcome.Outcome;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Setback;
import symq.model.outcome.Usage;
import symq.model.resource.Amounts;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Budget;
import symq.model.text.Times;

/** Turns events into rows. It does no I/O itself, and needs no {@link State}, so it can begin at any entry. */
final class RowBuilder {

    private final Function<JobId, Optional<Row>> stored;
    private final Map<String, String> members;
    private final RemarkWords words;
    private final Map<JobId, Row> latest = new HashMap<>();
    private final Set<Row> changed = new LinkedHashSet<>();

    /**
     * @param stored finds a job's last row among those written before
     * @param members the charged group of each user that the site file puts in one; kept up to date
     */
    RowBuilder(Function<JobId, Optional<Row>> stored, Map<String, String> members, RemarkWords words) {
        this.words = words;
        this.stored = stored;
        this.members = members;
    }

    int pending() {
        return changed.size();
    }

    /** The rows that have changed since the last call, which must be stored before the next event. */
    List<Row> drain() {
        List<Row> rows = List.copyOf(changed);
        changed.clear();
        latest.clear();
        return rows;
    }

    void take(Event event, long now) {
        switch (event) {
            case Event.SiteApplied applied -> {
                members.clear();
                applied.site()
                        .groups()
                        .forEach((group, users) -> users.forEach(user ->
                                members.merge(user, group, BinaryOperator.minBy(Comparator.<String>naturalOrder()))));
            }
            case Event.Submitted submitted -> submit(submitted, now);
            case Event.HoldsChanged holds
            when holds.holds().isEmpty() -> {
                Row row = open(holds.job());
                row.eligible = row.started == null ? Math.max(row.eligible, now) : row.eligible;
            }
            case Event.Altered altered -> alter(open(altered.job()), altered.spec(), now);
            case Event.Started started -> start(started, now);
            case Event.Stopped(var attempt, var stop)
            when stop.cause() == Attempt.Cause.DELETED -> open(attempt.job()).deletedBy = stop.by();
            case Event.PartEnded(var attempt, var host, var end) -> hear(open(attempt.job()), host, end);
            case Event.Preempted preempted -> preempt(preempted, now);
            case Event.Resumed(var attempt) -> resume(open(attempt.job()), now);
            case Event.Requeued(var attempt, var setback) -> requeue(open(attempt.job()), setback, now);
            case Event.Finished(var job, var outcome) -> finish(open(job), outcome, now);
            default -> {}
        }
    }

    private void submit(Event.Submitted event, long now) {
        JobSpec spec = event.spec();
        User owner = event.owner();
        var row = new Row(
                event.job(),
                switch (spec.kind()) {
                    case JobKind.Single _, JobKind.Interactive _, JobKind.Task _ -> 1;
                    case JobKind.Parent _, JobKind.Recurring _ -> 0;
                });
        row.user = owner.name();
        row.group = members.getOrDefault(
                owner.name(), owner.groups().isEmpty() ? "" : owner.groups().getFirst());
        row.submitted = now;
        row.eligible = spec.demand().notBefore() == null
                ? now
                : Math.max(now, spec.demand().notBefore().toEpochMilli());
        put(described(row, spec));
        if (spec.kind() instanceof Application application) {
            for (int index : application.indices().lowest(Integer.MAX_VALUE)) {
                put(described(row.successor(event.job().task(index), 0), spec.ofTask(index)));
            }
        }
    }

    /** Runs that are over keep what they had. */
    private void alter(Row row, JobSpec spec, long now) {
        if (row.started != null) {
            row.request =
                    new Run.Request(row.request.amounts(), spec.resources().walltime());
            return;
        }
        Instant notBefore = spec.demand().notBefore();
        if (notBefore != null && Math.max(row.eligible, notBefore.toEpochMilli()) > now) {
            row.eligible = Math.max(now, notBefore.toEpochMilli());
        }
        described(row, spec);
        if (spec.kind() instanceof Application application) {
            for (int index : application.indices().lowest(Integer.MAX_VALUE)) {
                find(row.id.task(index))
                        .filter(component -> component.run == 0)
                        .ifPresent(component -> put(described(component, spec.ofTask(index))));
            }
        }
    }

    private static Row described(Row row, JobSpec spec) {
        Resources asked = spec.resources();
        row.name = spec.name();
        row.project = requireNonNullElse(spec.demand().project(), Budget.DEFAULT_PROJECT);
        row.waitIn(spec.demand().queues());
        row.account = spec.labels().get(Label.ACCOUNT);
        row.request = new Run.Request(asked.total(), asked.walltime());
        return row;
    }

    private void start(Event.Started event, long now) {
        JobId id = event.attempt().job();
        if (id.isTask() && event.attempt().number() == 1) {
            Row array = find(id.array()).orElseThrow(() -> unknown(id));
            Row task = find(id).orElse(array).successor(id, 1);
            task.eligible = array.eligible;
            if (!array.displaced.isEmpty()) {
                Map<Boolean, List<Row.Displaced>> own = array.displaced.stream()
                        .collect(Collectors.partitioningBy(each -> each.by().equals(id.toString())));
                task.displaced = own.getOrDefault(true, List.of());
                open(array.id).displaced = own.getOrDefault(false, List.of());
            }
            put(task);
        }
        Row row = open(id);
        row.started = now;
        row.slices = event.slices();
        row.queue = requireNonNullElse(event.queue(), row.queue);
        row.request = new Run.Request(charged(row.request.amounts(), row.slices), row.request.walltime());
    }

    private static Amounts charged(Amounts asked, List<Slice> slices) {
        if (slices.stream().anyMatch(Slice::whole)) {
            // An exclusive job is given more than it asked for. No slice holds what is counted over the whole site.
            Amounts given = slices.stream().map(Slice::amounts).reduce(Amounts.NONE, Amounts::plus);
            return given.max(new Amounts(0, 0, 0, asked.declared())).with(Amounts.GPUS, Slice.slotsIn(slices));
        }
        // A run file's processes may share fewer GPUs than they were allowed.
        return asked.gpus() > 0 ? asked.with(Amounts.GPUS, Slice.slotsIn(slices)) : asked;
    }

    private static void hear(Row row, String host, PartEnd end) {
        boolean hasScript =
                !row.slices.isEmpty() && row.slices.getFirst().host().equals(host);
        switch (end) {
            case PartEnd.Exited exited -> {
                Usage usage = exited.usage();
                row.usage = row.usage.alongside(usage);
                if (hasScript || row.slices.isEmpty()) {
                    row.measured = Math.clamp(usage.walltime().toMillis(), 0, Times.MAX.toMillis());
                    row.session = exited.sessionId();
                }
            }
            case PartEnd.Released(var usage, var _) -> {
                row.usage = row.usage.alongside(usage);
                row.unlaunched |= hasScript;
            }
            case PartEnd.LaunchFailed _ -> row.unlaunched |= hasScript;
            case PartEnd.Lost _ -> {}
        }
    }

    private void preempt(Event.Preempted event, long now) {
        Row row = open(event.attempt().job());
        resume(row, now);
        if (event.manner() == Preemption.Manner.SUSPEND) {
            row.suspensions =
                    plus(row.suspensions, new Preemptions.Suspension(Preemptions.nameOf(event.occasion()), now, null));
        }
        if (event.occasion() instanceof MadeWayFor.Job(JobId id, long _)) {
            var displaced = new Row.Displaced(row.id.toString(), id.toString());
            // Where the history begins, that job may be over.
            find(id).filter(own -> own.run > 0)
                    .or(() -> id.isTask() ? find(id.array()) : Optional.empty())
                    .filter(other -> other.ended == null && !other.displaced.contains(displaced))
                    .ifPresent(other -> open(other.id).displaced = plus(other.displaced, displaced));
        }
    }

    private static void resume(Row row, long now) {
        row.suspensions = row.suspensions.stream()
                .map(each -> each.to() != null
                        ? each
                        : new Preemptions.Suspension(each.madeWayFor(), each.from(), Math.max(each.from(), now)))
                .toList();
    }

    private static <T> List<T> plus(List<T> list, T last) {
        return Stream.concat(list.stream(), Stream.of(last)).toList();
    }

    private void requeue(Row row, Setback setback, long now) {
        boolean ran = setback.counts()
                || row.measured != null
                || setback.cause() instanceof Cause.Rerun
                || setback.cause() instanceof Cause.Retried
                || setback.leavesWorkToCarryOn();
        if (row.unlaunched || !ran) {
            forgetAttempt(row);
            return;
        }
        row.requeued = true;
        if (setback.cause() instanceof Cause.Preempted it) {
            row.preempted = new Preemptions.Requeue(
                    Preemptions.nameOf(it.occasion()), it.ran().toMillis(), it.warned());
        }
        row.remark = words.of(List.of(setback.cause()));
        close(row, now);
        Row next = row.successor(row.id, row.run + 1);
        next.eligible = now;
        put(next);
    }

    private void finish(Row row, Outcome outcome, long now) {
        if (row.unlaunched || outcome.ending() instanceof Ending.NotRun) {
            forgetAttempt(row);
        }
        row.exitStatus = outcome.exitStatus();
        row.remark = words.of(outcome.causes());
        if (row.deletedBy == null) {
            row.deletedBy = outcome.deletedBy().orElse(null);
        }
        close(row, now);
    }

    /** An attempt whose script never began is part of the wait. */
    private static void forgetAttempt(Row row) {
        row.started = null;
        row.waitIn(row.queues);
        row.slices = List.of();
        row.suspensions = List.of();
        row.usage = Usage.NONE;
        row.unlaunched = false;
    }

    /** As budgets have it: the host's own measure if there is one, else at most the walltime. */
    private static void close(Row row, long now) {
        if (row.started == null) {
            row.ended = now;
            return;
        }
        resume(row, now);
        long most = requireNonNullElse(row.request.walltime(), Times.MAX).toMillis();
        long suspended = row.suspensions.stream()
                .mapToLong(Preemptions.Suspension::length)
                .sum();
        long left = row.measured != null ? row.measured : Math.clamp(now - row.started - suspended, 0, most);

        // The clocks of the host and the ledger differ. Suspensions are moved to lie within the run, so that the rest
        // is its length.
        long at = row.started;
        var within = new ArrayList<Preemptions.Suspension>();
        for (Preemptions.Suspension each : row.suspensions) {
            long ran = Math.clamp(each.from() - at, 0, left);
            within.add(new Preemptions.Suspension(each.madeWayFor(), at + ran, at + ran + each.length()));
            left -= ran;
            at += ran + each.length();
        }
        row.suspensions = List.copyOf(within);
        row.ended = at + left;
    }

    private Row open(JobId id) {
        Row row = find(id).filter(found -> found.ended == null).orElseThrow(() -> unknown(id));
        changed.add(row);
        return row;
    }

    private Optional<Row> find(JobId id) {
        return Optional.ofNullable(
                latest.computeIfAbsent(id, _ -> stored.apply(id).orElse(null)));
    }

    private void put(Row row) {
        latest.put(row.id, row);
        changed.add(row);
    }

    private static IndexException unknown(JobId id) {
        return IndexException.unsound("it has no live job " + id);
    }
}
