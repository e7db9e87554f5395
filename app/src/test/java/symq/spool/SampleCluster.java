package symq.spool;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import symq.manager.LetterCheck;
import symq.model.JobId;
import symq.model.Position;
import symq.model.User;
import symq.model.dependency.Dependency;
import symq.model.event.Event;
import symq.model.host.Pulse;
import symq.model.host.Report;
import symq.model.job.Job;
import symq.model.job.PayloadRef;
import symq.model.orders.Orders;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Usage;
import symq.model.request.Answer;
import symq.model.request.Reason;
import symq.model.request.Request;
import symq.model.request.Ticket;
import symq.model.site.Hardware;
import symq.model.site.Host;
import symq.model.state.Draft;
import symq.model.state.Promises;
import symq.model.state.Replay;
import symq.model.state.State;
import symq.planner.admission.Admission;
import symq.planner.admission.Timekeeper;
import symq.planner.attempts.HostNews;
import symq.planner.scheduling.Plan;
import symq.planner.scheduling.PolicyPlanner;
import symq.spool.ledger.Entry;
import symq.spool.requests.Letter;
import symq.spool.store.Envelope;

/** A shared spool's manager and two obedient hosts, with no I/O, and with nothing to catch what a decision throws. */
final class SampleCluster {
    static final Instant START = Instant.parse("2027-03-02T09:05:00Z");
    static final User OPERATOR = new User(1001, "olga");
    static final Envelope ENVELOPE = new Envelope("0123456789abcdef");

    private static final Hardware HARDWARE =
            Hardware.withoutLayout(8, 16L << 30, List.of(new Hardware.Gpu(null, "a100")));

    final List<Entry> entries = new ArrayList<>();
    private final Map<JobId, Job> history;
    State state;

    SampleCluster() {
        state = State.EMPTY;
        history = new HashMap<>();
        var draft = new Draft(state.entering(new Position(1, 1), START));
        draft.addAll(List.of(
                new Event.Founded(new User(900, "symq"), true, PolicyPlanner.LEARNING),
                Event.SiteApplied.fromFile(SampleLetters.SITE, "symq"),
                new Event.HostEnrolled("n1", "boot", HARDWARE, null),
                new Event.HostEnrolled("n2", "boot", HARDWARE, null),
                new Event.HostEnrolled("old", "boot", HARDWARE, null),
                new Event.ContactChanged("old", Host.Contact.STOPPED, 1, null)));
        commit(draft);
    }

    SampleCluster(SampleCluster other) {
        state = other.state;
        history = new HashMap<>(other.history);
    }

    /** One round, a second after the last. */
    Optional<Answer> serve(User sender, Letter letter) {
        Draft draft = draft(Duration.ofSeconds(1));
        var ticket = new Ticket(sender, "key" + state.position().number(), state.position());
        List<Reason> problems = LetterCheck.problemsWith(state, sender, letter);
        draft.addAll(
                problems.isEmpty()
                        ? Admission.serve(draft.state(), ticket, request(letter))
                        : Admission.refuse(draft.state(), ticket, problems));
        planAndCommit(draft);
        return state.answerTo(ticket);
    }

    /** One round, in which the hosts say that their jobs have ended with this status. */
    void pass(Duration length, int status) {
        Draft draft = draft(length);
        for (String name : List.of("n1", "n2")) {
            var ended = new Report.Ended(new PartEnd.Exited(status, Usage.NONE, 1, null));
            List<Report.Item> items = state.host(name).stream()
                    .flatMap(host -> Orders.of(state, host).orders().stream())
                    .map(order -> new Report.Item(
                            order.attempt(),
                            order.intent() == Orders.Intent.RESERVE ? new Report.Holding(Usage.NONE) : ended))
                    .toList();
            var pulse = new Pulse(state.position().number(), new Pulse.DaemonId(name, "boot", 1, 0), START, false);
            new HostNews(
                            name,
                            new Report(pulse, "boot", state.position(), HARDWARE, items, null, null, null, List.of()),
                            Duration.ZERO,
                            true)
                    .addEventsTo(draft);
        }
        planAndCommit(draft);
    }

    private Draft draft(Duration later) {
        return new Draft(state.entering(state.position().next(), state.time().plus(later)));
    }

    private Request request(Letter letter) {
        return switch (letter) {
            case Letter.Change(var request) -> request;
            case Letter.Submission(var spec, var held, var _) ->
                new Request.Submit(
                        spec,
                        held,
                        new PayloadRef(state.position().number(), "key", "digest"),
                        spec.depend().on().stream()
                                .map(Dependency::job)
                                .filter(state::hasFinished)
                                .map(id -> state.past(id, other -> Optional.ofNullable(history.get(other))))
                                .toList());
        };
    }

    private void planAndCommit(Draft draft) {
        Timekeeper.addEventsTo(draft);
        Plan plan = new PolicyPlanner().plan(draft.state(), draft.state().time());
        plan.starts().forEach(start -> draft.addAll(start.events(draft.state(), "n1")));
        var _ = Timekeeper.nextDue(draft.state(), plan.nextChange());
        commit(draft);
    }

    /** Goes on from what a reader of the entry would see. */
    private void commit(Draft draft) {
        State after = draft.state();
        long number = after.position().number();
        var entry = new Entry(
                after.position(), "e" + number, "e" + (number - 1), after.time(), "n1", draft.events(), null, false);
        if (!ENVELOPE.open(ENVELOPE.seal(entry), Entry.class, Path.of("entry")).equals(entry)) {
            throw new AssertionError("this entry is read back as another: " + entry);
        }
        entries.add(entry);
        state = state.entering(entry.position(), entry.time());
        for (Event event : entry.events()) {
            Promises.brokenBy(state, event).ifPresent(promise -> {
                throw new AssertionError(promise);
            });
            if (event instanceof Event.Finished end) {
                history.put(end.job(), Replay.finishedJob(state, end));
            }
            state = Replay.replay(state, event);
        }
        state.hosts().forEach(host -> Orders.of(state, host));
    }
}
