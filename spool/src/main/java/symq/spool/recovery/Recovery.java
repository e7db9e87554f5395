package symq.spool.recovery;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.Limits;
import symq.model.event.Event;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.state.State;
import symq.spool.ledger.Founding;
import symq.spool.ledger.History;
import symq.spool.ledger.Link;
import symq.spool.ledger.Token;
import symq.spool.migration.Format1Spool;
import symq.spool.store.Context;
import symq.spool.store.DamagedFileException;
import symq.spool.store.FormatFile;
import symq.spool.store.Layout;
import symq.spool.store.SpoolException;
import symq.spool.store.SpoolPlace;
import symq.spool.store.Store;

/**
 * Repairs a spool or restores a backup, while its daemons and jobs run. Either builds a sound ledger in a new epoch
 * beside the old one, and then sets the old one aside whole. The new one has today's format, whichever the old one had.
 */
public final class Recovery {
    /** At least as many ids as one entry gives out, but for those of an array's tasks. */
    private static final long ID_STEP = 1000;

    /** For when nothing tells how far the ids had got. */
    private static final long BLIND_ID_STEP = 10_000_000;

    /**
     * @param asOf the time of the last entry that is kept
     * @param notes what is lost, and what becomes of each job that may be affected
     * @param aside where the files that were replaced are; null if nothing has been done
     */
    public record Result(
            int epoch,
            Instant asOf,
            long nextJobNumber,
            Event.Founded founding,
            List<String> notes,
            @Nullable Path aside) {}

    private final SpoolPlace place;
    private final Store store;
    private final Layout layout;
    private final String by;
    private final Event.Founded founding;

    /** @param founding whose the spool is by its directory, in case the entry that says so is lost */
    public Recovery(SpoolPlace place, String by, Event.Founded founding) {
        this.place = place;
        this.by = by;
        this.founding = founding;
        store = new Store(place.disk(), place.random());
        layout = new Layout(place.root());
    }

    /** Whether an earlier one was cut short at its last step, which {@link #finish} must then take. */
    public boolean isUnfinished() {
        return Fence.switching(store, layout).isPresent();
    }

    /** Returns where the files that were replaced are. */
    public Optional<Path> finish() {
        Optional<Fence> fence = Fence.switching(store, layout);
        fence.ifPresent(Fence::finishSwitch);
        return fence.map(Fence::aside);
    }

    /** What {@link #repair} would do now. Changes nothing. */
    public Result planRepair() {
        return repairInto(null);
    }

    public Result repair() {
        var _ = readable();
        return fenced(Fence.raise(store, layout), this::repairInto);
    }

    /**
     * What {@link #restore} would do now. Changes nothing.
     *
     * @param leastJobNumber for the next job, if the operator knows better than the files
     */
    public Result planRestore(Backup backup, long leastJobNumber) {
        if (!Founding.hasBegun(store, layout)) {
            Founding.requireNothingElse(store, layout);
        }
        return restoreInto(null, backup, leastJobNumber);
    }

    /** Whether the directory holds a spool, and the backup is of a different one. */
    public boolean replacesAnotherSpool(Backup backup) {
        String saved = backup.readable(place).context().spoolId();
        return ReadableChain.at(place)
                .filter(present -> !present.context().spoolId().equals(saved))
                .isPresent();
    }

    /** @param plan from {@link #planRestore}, which has found the backup sound */
    public Result restore(Backup backup, Result plan) {
        store.makeDirectory(
                layout.root(), plan.founding().shared() ? Layout.PUBLIC_DIRECTORY : Layout.PRIVATE_DIRECTORY);
        return fenced(Fence.raise(store, layout), staged -> restoreInto(staged, backup, plan.nextJobNumber()));
    }

    /**
     * Writes a spool of format 1 anew, entry for entry, and adds one that begins the next epoch.
     *
     * @param fence must hold the spool's token
     */
    void migrate(Fence fence) {
        var unanswered = new ArrayList<String>();
        var _ = fenced(fence, staged -> {
            ReadableChain chain = readable();
            if (!chain.isOlder()) {
                throw new SpoolException(layout.root() + " has been upgraded meanwhile");
            }
            Context target = chain.target(staged, store);
            var rebuilt = new ChainRebuilder(
                    chain, new History(chain.context()).base(), target, chain.epoch() + 1, founding, _ -> true);
            if (!rebuilt.notes().isEmpty() || !fence.holdsToken(rebuilt.link())) {
                throw new DamagedFileException(layout.root() + " is damaged, and some of its history would be lost"
                        + rebuilt.notes().stream()
                                .findFirst()
                                .map(note -> " (" + note + ")")
                                .orElse("") + DamagedFileException.REMEDY);
            }
            var begun = new Event.EpochBegun(
                    Event.EpochBegun.Cause.UPGRADE, rebuilt.state().nextJobNumber(), by);
            List<Event> stops = new HostEvidence(chain.context()).stopsOfOlderHosts(rebuilt.state(), true);
            leaveFormat1(chain, target);
            unanswered.addAll(Format1Spool.unansweredRequests(rebuilt.state(), store, layout));
            return conclude(rebuilt, begun, stops, target, List.of());
        });
        Format1Spool.withdrawTaken(unanswered, store, layout);
    }

    private Result fenced(Fence fence, Function<Layout, Result> build) {
        Result built;
        try {
            built = build.apply(fence.prepare());
        } catch (RuntimeException failure) {
            fence.abandon();
            throw failure;
        }
        fence.beginSwitch();
        fence.finishSwitch();
        return new Result(
                built.epoch(), built.asOf(), built.nextJobNumber(), built.founding(), built.notes(), fence.aside());
    }

    private Result repairInto(@Nullable Layout staged) {
        ReadableChain chain = readable();
        var hosts = new HostEvidence(chain.context());
        int epoch = chain.epoch() + 1;
        var rebuilt = new ChainRebuilder(chain, target(chain, staged), epoch, founding, hosts::stillOrdered);
        var begun = new Event.EpochBegun(Event.EpochBegun.Cause.REPAIR, idsAbove(rebuilt), by);
        leaveFormat1(chain, target(chain, staged));
        return conclude(rebuilt, begun, hosts.news(rebuilt.state(), chain.isOlder()), target(chain, staged), List.of());
    }

    private Result restoreInto(@Nullable Layout staged, Backup backup, long leastJobNumber) {
        ReadableChain saved = backup.readable(place);
        Optional<ReadableChain> found = ReadableChain.at(place);
        Optional<ReadableChain> same = found.filter(
                present -> present.context().spoolId().equals(saved.context().spoolId()));
        Optional<ChainRebuilder> replaced =
                same.map(present -> new ChainRebuilder(present, null, present.epoch() + 1, founding, _ -> true));
        // With nothing left here, only the clock can outrank every epoch that a handler may remember.
        int epoch = 1
                + Math.max(saved.epoch(), same.map(ReadableChain::epoch).orElseGet(() ->
                        (int) (place.ticker().now().getEpochSecond() / 60)));

        var hosts = new HostEvidence(same.map(ReadableChain::context).orElseGet(() -> saved.target(layout, store)));
        Predicate<Attempt> stillRuns = attempt -> hosts.stillOrdered(attempt)
                && replaced.map(present -> hasAttempt(present.state(), attempt)).orElse(false);
        var rebuilt = new ChainRebuilder(saved, target(saved, staged), epoch, founding, stillRuns);
        if (rebuilt.lost() > 0) {
            throw backup.damaged(rebuilt.notes().getFirst());
        }
        rebuilt.doubtAll();

        long savedNext = rebuilt.state().nextJobNumber();
        long next = replaced.filter(present -> present.state().nextJobNumber() >= savedNext)
                .map(Recovery::idsAbove)
                .orElse(roundUp(savedNext + BLIND_ID_STEP));
        var begun = new Event.EpochBegun(Event.EpochBegun.Cause.RESTORE, Math.max(next, leastJobNumber), by);
        var dropped = new ArrayList<>(replaced.map(present -> droppedJobs(present.state(), rebuilt.state()))
                .orElse(List.of("any job numbered %d or more is not in the backup".formatted(savedNext))));
        if (found.isPresent() && same.isEmpty()) {
            State other = new ChainRebuilder(found.get(), null, found.get().epoch() + 1, founding, _ -> true).state();
            dropped.addAll(droppedJobs(other, State.EMPTY));
            dropped.add(
                    "%s holds another spool, of the site %s, which is set aside with its history and %d unfinished job(s)"
                            .formatted(
                                    layout.root(),
                                    other.site().name(),
                                    other.jobs().size()));
        }
        same.ifPresent(present -> leaveFormat1(present, target(saved, staged)));
        List<Event> news =
                hosts.news(rebuilt.state(), same.filter(ReadableChain::isOlder).isPresent());
        return conclude(rebuilt, begun, news, target(saved, staged), dropped);
    }

    /** Sees to the files beside the ledger. */
    private void leaveFormat1(ReadableChain present, @Nullable Context target) {
        if (present.isOlder() && target != null) {
            Format1Spool.copyStartups(present.context(), target);
            Format1Spool.withdrawRequests(store, layout);
        }
    }

    private Result conclude(
            ChainRebuilder rebuilt,
            Event.EpochBegun begun,
            List<Event> hostNews,
            @Nullable Context target,
            List<String> more) {
        State kept = rebuilt.state();
        Link head = rebuilt.conclude(begun, hostNews, place.host());
        if (target != null) {
            FormatFile.current(target.segmentEntries()).write(store, target.layout());
            Path token = target.layout().head().resolve(new Token(target.spoolId(), head).name());
            store.createDurably(token, new byte[0], Layout.PUBLIC_FILE);
        }
        return new Result(
                head.position().epoch(),
                kept.time(),
                begun.nextJobNumber(),
                kept.founding(),
                Stream.concat(rebuilt.notes().stream(), more.stream()).toList(),
                null);
    }

    private ReadableChain readable() {
        return ReadableChain.at(place)
                .orElseThrow(() -> new SpoolException(
                        "%s holds no entries; check that it is mounted, or use symq restore".formatted(layout.root())));
    }

    private @Nullable Context target(ReadableChain source, @Nullable Layout staged) {
        return staged == null ? null : source.target(staged, store);
    }

    private static boolean hasAttempt(State state, Attempt attempt) {
        return state.job(attempt.id().job())
                .map(Job::attempt)
                .filter(current ->
                        current.id().equals(attempt.id()) && current.started().equals(attempt.started()))
                .isPresent();
    }

    private static List<String> droppedJobs(State present, State saved) {
        var notes = new ArrayList<String>();
        for (Job job : present.jobs()) {
            String name = "job %s of %s"
                    .formatted(job.id().on(present.site().name()), job.owner().name());
            if (saved.jobOrTask(job.id()).isEmpty()) {
                notes.add(name + " is not in the backup, and is " + (job.attempt() == null ? "dropped" : "killed"));
            } else if (job.attempt() != null && !hasAttempt(saved, job.attempt())) {
                notes.add(name + " has started since the backup, and is killed");
            }
        }
        return notes;
    }

    private static long idsAbove(ChainRebuilder rebuilt) {
        long ofAnArray = rebuilt.endsInGap() ? Limits.NUMBERED_TASKS_PER_ARRAY - 1 : 0;
        return roundUp(rebuilt.state().nextJobNumber() + ofAnArray + ID_STEP * Math.min(rebuilt.lost() + 1, ID_STEP));
    }

    private static long roundUp(long number) {
        return Math.ceilDiv(number, ID_STEP) * ID_STEP;
    }
}
