package symq.spool;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import symq.model.User;
import symq.model.request.Answer;
import symq.model.request.Refusal;
import symq.model.request.Request;
import symq.model.request.Ticket;
import symq.model.site.Site;
import symq.model.state.Decision;
import symq.model.state.State;
import symq.spool.disk.Underway;
import symq.spool.ledger.Payloads;
import symq.spool.requests.Inbox;
import symq.spool.requests.Letter;
import symq.spool.store.Context;
import symq.spool.store.OutcomeUnknownException;
import symq.spool.store.SpoolException;
import symq.spool.store.Ticker;

/** Gets one user's requests decided: directly if the user owns the spool, else through the inbox. */
public final class Requester {
    /** Decides a request. Must be pure. */
    public interface Judge {
        Decision decide(State state, User sender, Request request);
    }

    private static final Duration LONGEST_POLL = Duration.ofMillis(50);

    private final Spool spool;
    private final Context context;
    private final User user;
    private final Judge judge;

    Requester(Spool spool, Context context, User user, Judge judge) {
        this.spool = spool;
        this.context = context;
        this.user = user;
        this.judge = judge;
    }

    /**
     * Returns once the answer is durable.
     *
     * @throws OutcomeUnknownException if the request may have been applied; after any other exception it has not
     */
    public Answer send(Letter letter) {
        State state = spool.ledger().refresh();
        context.envelope().requireWithin(state.level(), new Inbox.Content("", state.position(), letter));
        var ticket = new Ticket(user, context.store().uniqueId(), state.position());
        return state.mayWrite(user) ? commit(ticket, letter) : post(ticket, letter, state.site());
    }

    private Answer commit(Ticket ticket, Letter letter) {
        return switch (letter) {
            case Letter.Submission submission -> submit(ticket, submission);
            case Letter.Change(Request.SubmitAgain again) ->
                switch (spool.resubmissions().open(user, again)) {
                    case Resubmissions.Ready(var submission) -> submit(ticket, submission);
                    case Resubmissions.Refused(var why) -> Answer.refused(List.of(why));
                };
            case Letter.Change(var request) -> commit(request, Underway.DONE);
        };
    }

    private Answer submit(Ticket ticket, Letter.Submission submission) {
        Payloads.Arrival payload = spool.payloads().storeOwn(ticket, submission.payload());
        Request.Submit request = submission.naming(payload.ref());
        Answer answer;
        // Each turn learns of at least one more of its dependencies, so this ends.
        do {
            request = spool.withPast(request);
            answer = commit(request, payload.written());
        } while (answer.overtaken());
        if (answer.job() == null) {
            discard(payload);
        }
        return answer;
    }

    private void discard(Payloads.Arrival refused) {
        try {
            spool.payloads().discard(refused.await());
        } catch (SpoolException unwritten) {
            // The refusal is what the user needs to hear, and a sweep finds anything that is left.
        }
    }

    private Answer commit(Request request, Underway payload) {
        return spool.ledger().commit(state -> judge.decide(state, user, request), payload);
    }

    private Answer post(Ticket ticket, Letter letter, Site site) {
        // Long enough for a standby manager to take over.
        Duration patience = site.settings().managerTimeout().multipliedBy(2);
        spool.inbox().send(ticket, letter);
        Optional<Answer> answer = await(ticket, patience);
        if (answer.isEmpty() && spool.inbox().withdraw(ticket)) {
            throw new SpoolException(
                    "no manager took the request within %d s, so it was withdrawn; see symq status, or send fewer than max_request_rate (%d a second)"
                            .formatted(
                                    patience.toSeconds(),
                                    site.settings().safeguards().requestsPerSecond()));
        }
        // An expired request may have been applied once already, under an answer that is now forgotten.
        return answer.or(() -> await(ticket, patience))
                .filter(given -> given.refusals().stream().noneMatch(Refusal::expired))
                .orElseThrow(() -> new OutcomeUnknownException(
                        spool.inbox().rejected(ticket).orElse("a manager took the request and has not answered")));
    }

    private Optional<Answer> await(Ticket ticket, Duration patience) {
        Ticker ticker = context.ticker();
        Duration began = ticker.elapsed();
        while (true) {
            Duration waited = ticker.elapsed().minus(began);
            Optional<Answer> answer = look(ticket);
            if (answer.isPresent() || waited.compareTo(patience) >= 0) {
                return answer;
            }
            ticker.pause(Collections.min(List.of(waited.dividedBy(8).plusMillis(1), LONGEST_POLL)));
        }
    }

    private Optional<Answer> look(Ticket ticket) {
        try {
            return spool.ledger().refresh().answerTo(ticket);
        } catch (SpoolException unreadableForNow) {
            // The request is out, so failing here would wrongly say that nothing was done.
            return Optional.empty();
        }
    }
}
