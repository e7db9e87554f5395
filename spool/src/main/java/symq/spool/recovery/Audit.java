package symq.spool.recovery;

import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import symq.model.event.Event;
import symq.model.job.Job;
import symq.model.payload.Payload;
import symq.model.state.Promises;
import symq.model.state.State;
import symq.spool.ledger.Chain;
import symq.spool.ledger.Checkpoints;
import symq.spool.ledger.History;
import symq.spool.ledger.KeptPayloads;
import symq.spool.ledger.Payloads;
import symq.spool.ledger.Replica;
import symq.spool.ledger.Segment;
import symq.spool.store.Context;
import symq.spool.store.DamagedFileException;
import symq.spool.store.FormatFile;
import symq.spool.store.NewerFileException;
import symq.spool.store.SpoolException;

/** Replays the ledger from the oldest entry that it keeps, and holds the checkpoints, history and payloads against it. */
public final class Audit {
    private static final int MOST_PROBLEMS = 100;
    private static final String RESUBMIT = "; delete it and submit it again";
    private static final String NOT_AGAIN = "; it is a failed job's script, so delete it";

    /** @param problems empty if all is well */
    public record Findings(long entries, long jobs, long attempts, List<String> problems) {
        /** Whether anything is wrong besides jobs that have lost their scripts, which no repair brings back. */
        public boolean callsForRepair() {
            return problems.stream().anyMatch(problem -> !problem.endsWith(RESUBMIT) && !problem.endsWith(NOT_AGAIN));
        }
    }

    private final Context context;
    private final Payloads payloads;
    private final Chain chain;
    private final History history;
    private final Checkpoints checkpoints;
    private final List<String> problems = new ArrayList<>();
    private long jobs;
    private long attempts;

    public Audit(Context context, Payloads payloads) {
        this.context = context;
        this.payloads = payloads;
        chain = new Chain(context);
        history = new History(context);
        checkpoints = new Checkpoints(context);
    }

    /** @throws NewerFileException as this version cannot judge a spool that holds such a file */
    public Findings run() {
        noting(() -> {
            if (FormatFile.read(context.store(), context.layout()).isEmpty()) {
                note(context.layout().format() + " is missing");
            }
        });
        noting(() -> NewerFiles.requireNoneOfHosts(context));
        var replica = new Replica(context, chain, history, checkpoints, new Replica.Witness() {
            @Override
            public void event(State before, Event event) {
                jobs += event instanceof Event.Submitted ? 1 : 0;
                attempts += event instanceof Event.Started ? 1 : 0;
                Promises.brokenBy(before, event)
                        .ifPresent(broken -> note("entry " + before.position().number() + ": " + broken));
            }

            @Override
            public void segment(Segment segment) {
                noting(() -> checkHistory(segment));
                noting(() -> checkCheckpoint(segment));
            }
        });
        noting(() -> history.kept().remnants().forEach(segment -> {
            var _ = history.index(segment);
            var _ = history.jobs(segment);
        }));
        noting(() -> {
            replica.advanceTo(chain.head());
            checkPayloads(replica);
            checkKeptPayloads(replica.state());
        });
        return new Findings(replica.link().number(), jobs, attempts, List.copyOf(problems));
    }

    private void checkHistory(Segment segment) {
        if (!history.has(segment.number()) || segment.number() < history.firstSegment()) {
            return;
        }
        History.Index index = history.index(segment.number());
        List<Job> expected = List.copyOf(new TreeMap<>(segment.finished()).values());
        if (!history.jobs(segment.number()).equals(expected)
                || !expected.stream().allMatch(job -> index.holds(job.id().number()))) {
            note("the finished jobs of segment %d in %s are not those of its entries"
                    .formatted(segment.number(), history.directory(segment.number())));
        }
    }

    private void checkCheckpoint(Segment segment) {
        long number = segment.last().number();
        var expected =
                new Checkpoints.Checkpoint(segment.last(), segment.state().snapshot());
        String remedy = "; delete it, as it holds nothing that the entries do not";
        try {
            if (!checkpoints.read(number).orElse(expected).equals(expected)) {
                note(checkpoints.file(number) + " is not the state that the entries give" + remedy);
            }
        } catch (DamagedFileException damage) {
            note(damage.getMessage() + remedy);
        }
    }

    private void checkPayloads(Replica replica) {
        var missing = new ArrayList<Job>();
        for (Job job : replica.state().jobs()) {
            try {
                if (payloads.read(job.payload()).isEmpty()) {
                    missing.add(job);
                }
            } catch (DamagedFileException damage) {
                note("job %s cannot run: %s%s".formatted(job.id(), damage.getMessage(), RESUBMIT));
            } catch (SpoolException unreadable) {
                if (unreadable.getCause() instanceof AccessDeniedException) {
                    // Only the spool's owner may read them.
                    return;
                }
                throw unreadable;
            }
        }
        // A job that has finished meanwhile needs none.
        replica.advanceTo(chain.head());
        missing.stream()
                .filter(job -> replica.state().job(job.id()).isPresent())
                .forEach(job -> note("job %s cannot run: %s is missing%s"
                        .formatted(job.id(), payloads.file(job.payload()), RESUBMIT)));
    }

    private void checkKeptPayloads(State state) {
        try {
            new KeptPayloads(context).files(state).forEach(file -> {
                try {
                    var _ = context.read(file, Payload.class);
                } catch (DamagedFileException damage) {
                    note(damage.getMessage() + NOT_AGAIN);
                }
            });
        } catch (SpoolException unreadable) {
            if (!(unreadable.getCause() instanceof AccessDeniedException)) {
                throw unreadable;
            }
        }
    }

    private void noting(Runnable check) {
        try {
            check.run();
        } catch (NewerFileException newer) {
            throw newer;
        } catch (SpoolException failure) {
            note(String.valueOf(failure.getMessage()));
        }
    }

    private void note(String problem) {
        if (problems.size() < MOST_PROBLEMS) {
            problems.add(problem);
        }
    }
}
