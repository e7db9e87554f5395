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
import symq.spool.requests.Inbox;
import symq.spool.requests.Letter;
import symq.spool.store.SpoolException;

/** The I/O before and after a round's requests are decided. Trouble with one request is that request's alone. */
final class RequestIntake {
    private static final Logger LOG = LoggerFactory.getLogger(RequestIntake.class);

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
        return taken.stream()
                .filter(request -> !isAhead(request, state)
                        && state.answerTo(request.ticket()).isEmpty())
                .map(request -> prepare(state, request))
                .toList();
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

    private Round.Served prepare(State state, Inbox.Taken request) {
        Ticket ticket = request.ticket();
        try {
            return prepare(state, ticket, request.letter());
        } catch (SpoolException failure) {
            LOG.warn("cannot prepare request {}: {}", ticket.id(), failure.getMessage());
            return new Round.Unfit(
                    ticket, List.of(new Reason.Reported(Reason.Reporter.SPOOL, String.valueOf(failure.getMessage()))));
        } catch (RuntimeException fault) {
            LOG.error("cannot prepare request {}", ticket.id(), fault);
            return new Round.Unfit(ticket, List.of(Reason.of(Rule.UNREADABLE)));
        }
    }

    private Round.Served prepare(State state, Ticket ticket, Letter letter) {
        if (letter instanceof Letter.Change(Request.SubmitAgain again)) {
            return switch (spool.resubmissions().open(ticket.sender(), again)) {
                case Resubmissions.Ready(var submission) -> {
                    spool.inbox().countAsSent(ticket, submission);
                    yield prepare(state, ticket, submission);
                }
                case Resubmissions.Refused(var why) -> new Round.Unfit(ticket, List.of(why));
            };
        }
        List<Reason> problems = LetterCheck.problemsWith(state, ticket.sender(), letter);
        return problems.isEmpty()
                ? new Round.Prepared(ticket, spool.requestIn(ticket, letter))
                : new Round.Unfit(ticket, problems);
    }

    private static boolean isAhead(Inbox.Taken request, State state) {
        return request.ticket().seen().number() > state.position().number();
    }
}
