package symq.spool.recovery;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.JobId;
import symq.model.Position;
import symq.model.event.Event;
import symq.model.event.Happening;
import symq.model.job.Attempt;
import symq.model.job.Hold;
import symq.model.job.Job;
import symq.model.job.PayloadRef;
import symq.model.outcome.Cause;
import symq.model.outcome.Ending;
import symq.model.outcome.ExitStatus;
import symq.model.outcome.Outcome;
import symq.model.outcome.Setback;
import symq.model.outcome.Usage;
import symq.model.payload.Payload;
import symq.model.resource.Slice;
import symq.model.site.Site;
import symq.model.state.Draft;
import symq.model.state.Promises;
import symq.model.state.State;
import symq.model.state.Tenant;
import symq.spool.ledger.Chain;
import symq.spool.ledger.Checkpoints;
import symq.spool.ledger.Entry;
import symq.spool.ledger.History;
import symq.spool.ledger.KeptPayloads;
import symq.spool.ledger.Link;
import symq.spool.ledger.Payloads;
import symq.spool.ledger.Replica;
import symq.spool.ledger.Segment;
import symq.spool.store.Context;
import symq.spool.store.DamagedFileException;
import symq.spool.store.Layout;

/**
 * Makes a sound chain of what remains of one. Entries before the first gap stay as they are. Those after it are written
 * again in the new epoch, with as many of their events as still fit.
 */
final class ChainRebuilder {
    private final ReadableChain source;
    private final @Nullable Context target;
    private final Context context;
    private final int epoch;
    private final Event.Founded founding;
    private final Predicate<Attempt> stillRuns;
    private final Replica replica;
    private final Payloads written;

    /** The numbers of the jobs of which something may have been lost. */
    private final Set<Long> doubted = new HashSet<>();

    private final List<String> notes = new ArrayList<>();
    private final Map<JobId, String> fates = new TreeMap<>();
    private long lost;
    private long lastRead;
    private boolean intact = true;
    private boolean idsUnknown;
    private boolean endsInGap;

    /**
     * @param target null to write nothing
     * @param founding stands in for the first entry, should that be lost
     */
    ChainRebuilder(
            ReadableChain source,
            @Nullable Context target,
            int epoch,
            Event.Founded founding,
            Predicate<Attempt> stillRuns) {
        this(source, source.start(), target, epoch, founding, stillRuns);
    }

    /** @param start empty to begin with the first entry */
    ChainRebuilder(
            ReadableChain source,
            Optional<Checkpoints.Checkpoint> start,
            @Nullable Context target,
            int epoch,
            Event.Founded founding,
            Predicate<Attempt> stillRuns) {
        this.source = source;
        this.target = target;
        this.epoch = epoch;
        this.founding = founding;
        this.stillRuns = stillRuns;
        context = requireNonNullElse(target, source.context());
        replica = new Replica(context, new Chain(context), new History(context), new Checkpoints(context), null);
        written = new Payloads(context);
        start.ifPresent(this::beginAt);
        replay();
    }

    State state() {
        return replica.state();
    }

    Link link() {
        return replica.link();
    }

    /** How many entries could not be read. */
    long lost() {
        return lost;
    }

    List<String> notes() {
        var all = new ArrayList<>(notes);
        fates.forEach((job, fate) -> all.add("job " + job.on(state().site().name()) + " " + fate));
        return all;
    }

    void doubtAll() {
        state().jobs().forEach(job -> doubted.add(job.id().number()));
    }

    /** Settles the jobs in doubt in one last entry, and writes all that is not yet written. */
    Link conclude(Event.EpochBegun begun, List<Event> hostNews, String writer) {
        write(context.ticker().now(), writer, draft -> {
            draft.add(begun);
            draft.addAll(hostNews);
            for (Job job : draft.state().jobsUnderWay()) {
                if (doubted.contains(job.id().number()) && !stillRuns.test(requireNonNull(job.attempt()))) {
                    abandon(draft, job);
                }
            }
            draft.state().jobs().stream()
                    .filter(job -> doubted.contains(job.id().number()))
                    .forEach(job -> hold(draft, job, begun.by()));
        });
        state().jobs().stream().collect(Collectors.groupingBy(Job::payload)).forEach(this::keepPayload);
        if (target != null) {
            new KeptPayloads(target).copyFrom(new KeptPayloads(source.context()), state());
            var chain = new Chain(target);
            for (Chain.Stored stored : replica.unpacked()) {
                target.store().createDurably(chain.file(stored.entry().link()), stored.bytes(), Layout.PUBLIC_FILE);
            }
        }
        return replica.link();
    }

    private void replay() {

        source.forEachAfter(lastRead, read -> {
            Chain.Stored stored = source.rewritten(read);
            Entry entry = stored.entry();
            noteGapBefore(entry.link().number());
            lastRead = entry.link().number();
            if (intact) {
                try {
                    replica.append(stored);
                } catch (DamagedFileException misfit) {
                    notes.add("entry " + lastRead + " does not fit those before it; what fits of it is kept");
                    intact = false;
                    doubtAll();
                }
                pack();
            }
            if (!intact) {
                write(entry.time(), entry.writer(), draft -> entry.events().forEach(event -> carry(draft, event)));
            }
        });
        noteGapBefore(source.last() + 1);
        endsInGap = idsUnknown;
        noteUnknownJobs(state());
    }

    /** Whether ids may have been given out, in entries that are lost, beyond any that the rebuilt state knows. */
    boolean endsInGap() {
        return endsInGap;
    }

    /** After a gap, only the next submission shows how many ids were given out in it. */
    private void noteUnknownJobs(State state) {
        if (idsUnknown) {
            notes.add("any job that was given number %d or a later one is lost, and must be submitted again"
                    .formatted(state.nextJobNumber()));
        }
        idsUnknown = false;
    }

    private void beginAt(Checkpoints.Checkpoint start) {
        lastRead = start.link().number();
        replica.resumeAt(start);
        var from = new History(source.context());
        if (from.baseNumber() < lastRead) {
            notes.add("traces and accounting will know only what followed entry " + lastRead
                    + ", as older entries cannot all be read");
        }
        History to = target == null ? null : new History(target);
        if (to != null) {
            to.saveBase(start);
        }
        for (long segment : from.segments()) {
            if (segment < context.segmentOf(lastRead + 1)) {
                Optional<List<Job>> jobs = ReadableChain.unlessDamaged(() -> from.jobs(segment));
                if (jobs.isEmpty()) {
                    notes.add("listings will not know the finished jobs in " + from.file(segment, "jobs.gz"));
                } else if (to != null) {
                    to.saveRemnant(segment, jobs.get());
                }
            }
        }
    }

    private void noteGapBefore(long number) {
        long first = lastRead + 1;
        if (number <= first) {
            return;
        }
        lost += number - first;
        idsUnknown = true;
        notes.add(
                number - first == 1
                        ? "entry " + first + " is lost"
                        : "entries %d to %d are lost".formatted(first, number - 1));
        intact = false;
        doubtAll();
        if (replica.link().equals(Link.ORIGIN)) {
            notes.add("the first site file is lost; look at symq config, and apply yours again");
            String owner = founding.owner().name();
            write(
                    context.ticker().now(),
                    owner,
                    draft -> draft.addAll(List.of(founding, Event.SiteApplied.fromFile(Site.unconfigured(), owner))));
        }
    }

    private void carry(Draft draft, Event event) {
        switch (event) {
            // Requests do not outlive their epoch, and the entries get other numbers.
            case Event.Answered _, Event.HorizonAdvanced _ -> {
                return;
            }
            case Event.Submitted submitted -> noteLostJobs(draft.state(), submitted.job());
            case Event.EpochBegun _ -> noteUnknownJobs(draft.state());
            case Event.Started started -> makeRoom(draft, started);
            default -> {}
        }
        try {
            if (Promises.brokenBy(draft.state(), event).isEmpty()) {
                draft.add(event);
                return;
            }
        } catch (IllegalStateException | NoSuchElementException misfit) {
            // It builds on something that is lost.
        }
        draft.state().jobs().stream()
                .filter(job -> Happening.concerns(event, job.id()))
                .forEach(job -> doubted.add(job.id().number()));
    }

    private void noteLostJobs(State state, JobId next) {
        idsUnknown = false;
        long first = state.nextJobNumber();
        if (next.number() > first) {
            notes.add(
                    next.number() == first + 1
                            ? "job %s is lost, and must be submitted again"
                                    .formatted(JobId.of(first).on(state.site().name()))
                            : "jobs %d to %d are lost, and must be submitted again"
                                    .formatted(first, next.number() - 1));
        }
    }

    /** Whatever still holds these processors ended in a lost entry. */
    private void makeRoom(Draft draft, Event.Started started) {
        for (Slice wanted : started.slices()) {
            for (Tenant tenant : draft.state().tenantsOn(wanted.host())) {
                Job job = tenant.job();
                if (tenant.slices().stream()
                        .anyMatch(held -> !Collections.disjoint(held.processors(), wanted.processors()))) {
                    doubted.add(job.id().number());
                    abandon(draft, job);
                }
            }
        }
    }

    private void abandon(Draft draft, Job job) {
        Attempt attempt = requireNonNull(job.attempt());
        var why = new Cause.EndLost();
        var requeued = new Event.Requeued(attempt.id(), new Setback(why, false));
        if (Promises.brokenBy(draft.state(), requeued).isEmpty()) {
            draft.add(requeued);
            return;
        }
        State before = draft.state();
        int known = draft.events().size();
        draft.add(new Event.Finished(job.id(), new Outcome(new Ending.Aborted(), Usage.NONE, List.of(why))));
        draft.events().stream().skip(known + 1L).forEach(event -> {
            if (event instanceof Event.Finished also && before.job(also.job()).isPresent()) {
                fates.put(
                        also.job(), "ends with job " + job.id().on(before.site().name()));
            }
        });
        fates.put(job.id(), "ends with status " + ExitStatus.ABORTED + ": it was running, and may not run again");
    }

    private void hold(Draft draft, Job job, String by) {
        if (job.attempt() != null && !job.attempt().stranded()) {
            fates.put(job.id(), "runs on");
            return;
        }
        if (!job.holds().contains(Hold.SYSTEM)) {
            List<Hold> holds =
                    Stream.concat(job.holds().stream(), Stream.of(Hold.SYSTEM)).toList();
            draft.add(new Event.HoldsChanged(job.id(), holds, by));
        }
        fates.put(
                job.id(),
                job.hasStarted()
                        ? "is held: it had started, and may have finished"
                        : "is held: it may have run or been deleted");
    }

    private void keepPayload(PayloadRef ref, List<Job> users) {
        var payloads = new Payloads(source.context());
        Optional<Payload> payload =
                ReadableChain.unlessDamaged(() -> payloads.read(ref)).flatMap(found -> found);
        if (payload.isEmpty()) {
            users.forEach(
                    job -> fates.put(
                            job.id(),
                            "cannot start: its script is damaged, or went when it ended. Delete it, and submit it again if it has not run"));
        }
        if (target != null) {
            // A damaged one fails its job, where a missing one would count against each host that is sent the job.
            payload.map(target.envelope()::seal)
                    .or(() -> ReadableChain.unlessDamaged(
                                    () -> source.context().store().read(payloads.file(ref)))
                            .flatMap(found -> found))
                    .ifPresent(bytes -> written.create(ref, bytes));
        }
    }

    private void write(Instant time, String writer, Consumer<Draft> fill) {
        Link parent = replica.link();
        var position = new Position(epoch, parent.number() + 1);
        var draft = new Draft(state().entering(position, time));
        fill.accept(draft);
        int parentEpoch = parent.position().epoch();
        var entry = new Entry(
                position,
                context.store().uniqueId(),
                parent.id(),
                time,
                writer,
                draft.events(),
                parentEpoch == epoch ? null : parentEpoch,
                false);
        replica.append(new Chain.Stored(entry, context.envelope().seal(entry)));
        pack();
    }

    private void pack() {
        for (Segment segment : replica.fullSegments()) {
            if (target != null) {
                new History(target).secure(segment);
                // A large state after each of many segments would take far longer than the replay.
                if (source.last() - lastRead < 2L * target.segmentEntries()) {
                    new Checkpoints(target).save(segment);
                }
            }
            replica.forgetThrough(segment);
        }
    }
}
