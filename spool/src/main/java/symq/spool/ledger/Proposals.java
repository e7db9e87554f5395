package symq.spool.ledger;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.model.JobId;
import symq.model.agenda.Firing;
import symq.model.event.Event;
import symq.model.payload.Payload;
import symq.spool.store.Context;
import symq.spool.store.DamagedFileException;
import symq.spool.store.SpoolException;

/**
 * Settles a proposal that its {@link Committer} has left standing, as when it was killed or the power failed.
 *
 * <p>An entry and its payloads are complete before the token proposes them, and durable before anyone is told. So a
 * proposal that is whole may have been acknowledged, and is confirmed. One that is not was torn by a power loss before
 * that, and is withdrawn. Anyone may do either at any time: settling changes no name and no byte that a verdict rests on.
 */
public final class Proposals {
    /** How long a committer is left to finish by itself, and a file that seems missing is given to appear. */
    static final Duration PATIENCE = Duration.ofMillis(250);

    private static final Logger LOG = LoggerFactory.getLogger(Proposals.class);
    private static final Duration QUICKEST_POLL = Duration.ofNanos(200_000);

    /** @param payloads the bytes of each file that the entry brings */
    private record Whole(Chain.Stored entry, Map<Path, byte[]> payloads) {}

    private record Sighting(Token token, Duration since) {}

    private final Context context;
    private final Chain chain;
    private volatile @Nullable Sighting sighting;

    public Proposals(Context context, Chain chain) {
        this.context = context;
        this.chain = chain;
    }

    /** The last entry that may have been acknowledged, for a recovery that has taken the token. Changes nothing. */
    public Link lastUnder(Token token) {
        return token.proposal().filter(link -> whole(link).isPresent()).orElse(token.link());
    }

    /** Returns the head, once the token has moved on from any proposal that it holds now. */
    Link outwait() {
        Token standing = chain.token();
        if (standing.proposal().isEmpty()) {
            return standing.link();
        }
        for (Duration waited = Duration.ZERO; waited.compareTo(PATIENCE) < 0; ) {
            Duration pause = QUICKEST_POLL.plus(waited.dividedBy(4));
            context.ticker().pause(pause);
            waited = waited.plus(pause);
            Token later = chain.token();
            if (!later.equals(standing)) {
                return later.link();
            }
        }
        settle(standing);
        return chain.head();
    }

    /** Whether a reader, who does not wait, has now seen this proposal for long enough. It is told so only now and then. */
    boolean isOverdue(Token token) {
        if (token.proposal().isEmpty()) {
            return false;
        }
        Sighting first = sighting;
        Duration now = context.ticker().elapsed();
        if (first == null || !first.token().equals(token)) {
            sighting = new Sighting(token, now);
            return false;
        }
        boolean overdue = now.minus(first.since()).compareTo(PATIENCE) >= 0;
        if (overdue) {
            sighting = new Sighting(token, now);
        }
        return overdue;
    }

    /** For a reader, who may have no right to write, and then goes on with the entry before. */
    static void ifAllowed(Runnable settling) {
        try {
            settling.run();
        } catch (SpoolException failure) {
            LOG.debug("cannot settle a proposed entry: {}", failure.getMessage());
        }
    }

    void settle(Token standing) {
        Link proposed = standing.proposal().orElseThrow();
        Whole whole = whole(proposed).or(() -> wholeAtASecondLook(proposed)).orElse(null);
        if (whole == null) {
            chain.withdraw(standing);
            return;
        }
        // An NFS client cannot force what another host wrote, nor anyone repeat a force that has failed.
        whole.payloads().forEach(context.store()::secure);
        context.store().secure(chain.file(proposed), whole.entry().bytes());
        chain.forceHead();
        var _ = chain.tryConfirm(whole.entry().entry());
    }

    /** On NFS a directory can seem absent, and so can, for a moment, a payload that a second manager is placing. */
    private Optional<Whole> wholeAtASecondLook(Link proposed) {
        context.ticker().pause(PATIENCE);
        Stream.of(context.layout().payloads(), context.layout().history())
                .forEach(context.store().disk()::refresh);
        return whole(proposed);
    }

    private Optional<Whole> whole(Link proposed) {
        try {
            // It may have been packed while its confirmation was not yet durable.
            return chain.read(proposed)
                    .or(() -> new History(context).entry(proposed))
                    .flatMap(this::withPayloads);
        } catch (DamagedFileException torn) {
            return Optional.empty();
        }
    }

    private Optional<Whole> withPayloads(Chain.Stored stored) {
        var finished = new HashSet<JobId>();
        // Their payloads were durable long before, so harm to one says nothing of this entry.
        var firings = new HashSet<JobId>();
        for (Event event : stored.entry().events()) {
            if (event instanceof Event.Finished end) {
                finished.add(end.job());
            } else if (event instanceof Event.Fired(var _, var _, Firing.Made(var job))) {
                firings.add(job);
            }
        }
        var payloads = new LinkedHashMap<Path, byte[]>();
        for (Event event : stored.entry().events()) {
            if (event instanceof Event.Submitted submitted && !firings.contains(submitted.job())) {
                Path file = new Payloads(context).file(submitted.payload());
                byte[] bytes = context.store().read(file).orElse(null);
                if (bytes != null) {
                    var _ = context.envelope().open(bytes, Payload.class, file);
                    payloads.put(file, bytes);
                } else if (!finished.contains(submitted.job())) {
                    // Only a job that ends in the entry that submits it can have had its payload deleted yet.
                    return Optional.empty();
                }
            }
        }
        return Optional.of(new Whole(stored, payloads));
    }
}
