package symq.app.steps;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.app.steps.StepPlacer.Part;
import symq.cli.Caller;
import symq.model.host.StepBook;
import symq.model.host.StepRequest;
import symq.model.outcome.Step;
import symq.spool.Spool;
import symq.spool.store.DamagedFileException;
import symq.spool.store.Ticker;

/** Gets one step into its job's {@link StepBook}, waiting for room if need be. */
final class StepTicket {
    private static final String BUSY = "Requested nodes are busy";
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(500);
    private static final Duration LONGEST_POLL = Duration.ofMillis(50);
    private static final Duration ASK_AGAIN = Duration.ofSeconds(5);
    private static final Duration REMIND = Duration.ofSeconds(30);

    /** Of the commands that ask for one number only one succeeds, so those in this JVM take turns. */
    private static final List<ReentrantLock> TURNS =
            Stream.generate(() -> new ReentrantLock(true)).limit(256).toList();

    record Granted(int number, List<Part> parts) {}

    private final Call call;
    private final Spool spool;
    private final LiveJob job;
    private final JobRoom room;
    private final StepDemand demand;
    private final BiFunction<Integer, List<Part>, Step> describe;
    private final String ticket;
    private String lastKey = "";
    private @Nullable StepRequest asked;

    StepTicket(
            Call call, LiveJob job, JobRoom room, StepDemand demand, BiFunction<Integer, List<Part>, Step> describe) {
        this.call = call;
        this.job = job;
        this.room = room;
        this.demand = demand;
        this.describe = describe;
        spool = call.spool();
        ticket = spool.tasks().newKey();
    }

    /** If this throws, or the step does not start, call {@link #giveBack}. */
    Granted await(String token) {
        Duration began = Ticker.SYSTEM.elapsed();
        Duration reminded = began;
        for (boolean told = false; ; told = true) {
            Optional<Granted> granted = inTurn();
            if (granted.isPresent()) {
                if (told) {
                    call.inform("Step created for job " + job.job().number());
                }
                return granted.orElseThrow();
            }
            Duration now = Ticker.SYSTEM.elapsed();
            if (call.patience()
                    .filter(most -> now.minus(began).compareTo(most) >= 0)
                    .isPresent()) {
                throw Call.Ended.busy(
                        StepSizer.refusal(job.job().number(), BUSY).getMessage(), null);
            }
            if (!told && call.session().resumed().isEmpty()) {
                call.inform("Job %d step creation temporarily disabled, retrying (%s)"
                        .formatted(job.job().number(), BUSY));
                call.session().resumeWith(token);
            }
            if (now.minus(reminded).compareTo(REMIND) >= 0) {
                reminded = now;
                remindHandler();
            }
            pause(now.minus(began).dividedBy(8).plusMillis(10), LONGEST_PAUSE);
        }
    }

    void giveBack() {
        if (asked != null) {
            spool.tasks().withdraw(job.firstHost(), lastKey, asked);
        }
    }

    /** Those by which the relay reports on the step. */
    List<String> relayWords() {
        return List.of(
                "ticket=" + ticket,
                "note=" + spool.tasks().notes(job.firstHost(), job.attempt().id(), lastKey));
    }

    /** Empty if there is no room. */
    private Optional<Granted> inTurn() {
        ReentrantLock turn = TURNS.get(Math.floorMod(job.attempt().id().hashCode(), TURNS.size()));
        try {
            while (!turn.tryLock(LONGEST_PAUSE.toMillis(), TimeUnit.MILLISECONDS)) {
                pause(Duration.ZERO, LONGEST_PAUSE);
            }
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
            throw new Caller.Gone();
        }
        try {
            return askWhileThereIsRoom();
        } finally {
            turn.unlock();
        }
    }

    private Optional<Granted> askWhileThereIsRoom() {
        for (StepBook book = book(); !book.isFull(); ) {
            List<StepBook.Share> held = book.running().stream()
                    .flatMap(open -> open.held().stream())
                    .toList();
            List<Part> parts = StepPlacer.place(demand, room, held).orElse(null);
            if (parts == null) {
                break;
            }
            int number = book.next();
            book = ask(request(number, parts));
            if (book.find(ticket).isPresent()) {
                return Optional.of(new Granted(number, parts));
            }
            asked = null;
        }
        return Optional.empty();
    }

    /** Returns the book once the number has gone to someone. */
    private StepBook ask(StepRequest request) {
        asked = request;
        while (true) {
            // Under a new name, since the handler may be about to delete the last.
            lastKey = spool.tasks().newKey();
            spool.tasks().ask(job.firstHost(), lastKey, request);
            Duration sent = Ticker.SYSTEM.elapsed();
            for (Duration waited = Duration.ZERO;
                    waited.compareTo(ASK_AGAIN) < 0;
                    waited = Ticker.SYSTEM.elapsed().minus(sent)) {
                pause(waited.dividedBy(4).plusMillis(1), LONGEST_POLL);
                StepBook book = book();
                if (book.next() > request.asked().step().number()) {
                    return book;
                }
            }
        }
    }

    /** A new handler gives up a silent step only once it has opened the book. No step has this number. */
    private void remindHandler() {
        StepPlacer.place(demand, room, List.of())
                .ifPresent(parts ->
                        spool.tasks().ask(job.firstHost(), spool.tasks().newKey(), request(-1, parts)));
    }

    private StepRequest request(int number, List<Part> parts) {
        List<StepBook.Share> held =
                demand.overlaps() ? List.of() : parts.stream().map(Part::share).toList();
        return new StepRequest(
                job.attempt().id(),
                job.attempt().started(),
                new StepBook.Open(ticket, describe.apply(number, parts), held));
    }

    /** The handler too begins anew with one that is damaged, or is another attempt's. */
    private StepBook book() {
        StepBook empty = StepBook.empty(
                job.firstHost(), job.job().owner().uid(), job.attempt().started());
        try {
            return spool.steps()
                    .freshBook(job.attempt().id())
                    .filter(book -> book.started().equals(empty.started()))
                    .orElse(empty);
        } catch (DamagedFileException damage) {
            return empty;
        }
    }

    private void pause(Duration length, Duration most) {
        Ticker.SYSTEM.pause(Collections.min(List.of(length, most)));
        call.session().flush();
        if (!job.runsIn(call.cluster().state())) {
            throw StepSizer.refusal(job.job().number(), "Job/step already completing or completed");
        }
    }
}
