package symq.manager;

import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.model.request.Reason;
import symq.model.request.Request;
import symq.model.request.Rule;
import symq.model.request.Ticket;
import symq.model.state.State;
import symq.spool.Resubmissions;
import symq.spool.Spool;
import symq.spool.disk.Underway;
import symq.spool.ledger.Payloads;
import symq.spool.requests.Inbox;
import symq.spool.requests.Letter;
import symq.spool.store.SpoolException;

/** The I/O before and after a round's requests are decided. Trouble with one request is that request's alone. */
final class RequestIntake {
    private static final Logger LOG = LoggerFactory.getLogger(RequestIntake.class);

    private record Begun(Round.Served served, Underway payload) {
        Begun(Round.Served served) {
            this(served, Underway.DONE);
        }
    }

    private final Spool spool;

    RequestIntake(Spool spool) {
        this.spool = spool;
    }

    /**
     * Leaves out a request that claims to have seen an entry which is not there, since the horizon would never pass its
     * answer. If the entry is only late in showing here, a later round serves it; otherwise it is swept up.
     */
    List<Round.Served> prepare(State known, List<Inbox.Taken> taken) {
        State state = taken.stream().anyMatch(request -> isAhead(request, known))
                ? spool.ledger().refresh()
                : known;
        List<Inbox.Taken> open = taken.stream()
                .filter(request -> !isAhead(request, state)
                        && state.answerTo(request.ticket()).isEmpty())
                .toList();
        if (open.isEmpty()) {
            return List.of();
        }
        // All are begun before any is awaited, so that they share a flush.
        Underway secured = spool.inbox().secureTaken();
        List<Begun> begun = open.stream().map(request -> begin(state, request)).toList();
        List<Round.Served> served = begun.stream().map(RequestIntake::finish).toList();
        secured.await();
        return served;
    }

    /** Begins to force the names of their payloads, which can share the entry's flush. */
    Underway securePayloads(List<Round.Served> served) {
        return spool.payloads().secureNames(served.stream().mapMulti((each, payloads) -> {
            if (each instanceof Round.Prepared(var _, Request.Submit submit)) {
                payloads.accept(submit.payload());
            }
        }));
    }

    /** Deletes the requests that are done with. One with no answer was overtaken, and is prepared again. */
    void clearAway(State after, List<Inbox.Taken> taken, List<Round.Served> served) {
        taken.stream()
                .filter(request -> after.answerTo(request.ticket()).isPresent()
                        || request.ticket().seen().number() < after.horizon())
                .forEach(spool.inbox()::finish);
        for (Round.Served each : served) {
            // Refused submissions must not fill the disk while they wait for the horizon.
            if (each instanceof Round.Prepared(var ticket, Request.Submit submit)
                    && after.answerTo(ticket)
                            .filter(answer -> answer.job() == null)
                            .isPresent()
                    && !after.needs(submit.payload())) {
                spool.inbox().discardPayload(submit);
            }
        }
    }

    private Begun begin(State state, Inbox.Taken request) {
        try {
            return begin(state, request.ticket(), request.letter());
        } catch (RuntimeException failure) {
            return new Begun(unfit(request.ticket(), failure));
        }
    }

    private Begun begin(State state, Ticket ticket, Letter letter) {
        if (letter instanceof Letter.Change(Request.SubmitAgain again)) {
            return switch (spool.resubmissions().open(ticket.sender(), again)) {
                case Resubmissions.Ready(var submission) -> {
                    spool.inbox().countAsSent(ticket, submission);
                    yield begin(state, ticket, submission);
                }
                case Resubmissions.Refused(var why) -> new Begun(new Round.Unfit(ticket, List.of(why)));
            };
        }
        List<Reason> problems = LetterCheck.problemsWith(state, ticket.sender(), letter);
        if (!problems.isEmpty()) {
            return new Begun(new Round.Unfit(ticket, problems));
        }
        return switch (letter) {
            case Letter.Change(var request) -> new Begun(new Round.Prepared(ticket, request));
            case Letter.Submission submission -> {
                Payloads.Arrival payload = spool.payloads().place(ticket, submission.payload());
                yield new Begun(
                        new Round.Prepared(ticket, spool.withPast(submission.naming(payload.ref()))),
                        payload.written());
            }
        };
    }

    private static Round.Served finish(Begun begun) {
        try {
            begun.payload().await();
            return begun.served();
        } catch (RuntimeException failure) {
            return unfit(begun.served().ticket(), failure);
        }
    }

    private static Round.Unfit unfit(Ticket ticket, RuntimeException failure) {
        if (failure instanceof SpoolException) {
            LOG.warn("cannot prepare request {}: {}", ticket.id(), failure.getMessage());
            return new Round.Unfit(
                    ticket, List.of(new Reason.Reported(Reason.Reporter.SPOOL, String.valueOf(failure.getMessage()))));
        }
        LOG.error("cannot prepare request {}", ticket.id(), failure);
        return new Round.Unfit(ticket, List.of(Reason.of(Rule.UNREADABLE)));
    }

    private static boolean isAhead(Inbox.Taken request, State state) {
        return request.ticket().seen().number() > state.position().number();
    }
}
