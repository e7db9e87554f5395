package symq.spool;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.model.JobId;
import symq.model.Limits;
import symq.model.Position;
import symq.model.User;
import symq.model.dependency.Depend;
import symq.model.dependency.Dependency;
import symq.model.event.Event;
import symq.model.host.Report;
import symq.model.job.Job;
import symq.model.job.PayloadRef;
import symq.model.orders.Orders;
import symq.model.payload.Payload;
import symq.model.request.Past;
import symq.model.request.Request;
import symq.model.site.Host;
import symq.model.state.State;
import symq.spool.hosts.HostFiles;
import symq.spool.hosts.HostIntervals;
import symq.spool.hosts.HostMailbox;
import symq.spool.hosts.Permit;
import symq.spool.hosts.Permits;
import symq.spool.hosts.Startups;
import symq.spool.hosts.StepFiles;
import symq.spool.hosts.VisibilityCheck;
import symq.spool.json.Format;
import symq.spool.ledger.Founding;
import symq.spool.ledger.Journal;
import symq.spool.ledger.KeptPayloads;
import symq.spool.ledger.Ledger;
import symq.spool.ledger.Payloads;
import symq.spool.ledger.Retention;
import symq.spool.ledger.Token;
import symq.spool.recovery.Audit;
import symq.spool.recovery.BackupWriter;
import symq.spool.requests.Inbox;
import symq.spool.requests.TaskFiles;
import symq.spool.store.Context;
import symq.spool.store.DamagedFileException;
import symq.spool.store.Envelope;
import symq.spool.store.FormatFile;
import symq.spool.store.Layout;
import symq.spool.store.SpoolException;
import symq.spool.store.SpoolPlace;
import symq.spool.store.Store;

/** An open spool. Thread-safe, and holds nothing that needs closing. */
public final class Spool {

    public static final int FORMAT = FormatFile.CURRENT;

    private static final Logger LOG = LoggerFactory.getLogger(Spool.class);

    private final Context context;
    private final Ledger ledger;
    private final Inbox inbox;
    private final Payloads payloads;
    private final KeptPayloads keptPayloads;
    private final HostFiles hostFiles;
    private final Startups startups;
    private volatile Consumer<Ledger.Committed> listener = _ -> {};

    private Spool(Context context, String host) {
        this.context = context;
        ledger = new Ledger(context, host, this::afterCommit);
        inbox = new Inbox(context);
        payloads = new Payloads(context);
        keptPayloads = new KeptPayloads(context);
        hostFiles = new HostFiles(context);
        startups = new Startups(context);
    }

    /** Empty if no spool has been made there. Reads none of the ledger yet. */
    public static Optional<Spool> open(SpoolPlace place) {
        return open(place, Format.CURRENT);
    }

    /** The highest feature level that this symq reads and writes. The first is 0. */
    public static int newestLevel() {
        return Format.CURRENT.newestLevel();
    }

    static Optional<Spool> open(SpoolPlace place, Format declared) {
        var layout = new Layout(place.root());
        var store = new Store(place.disk(), place.random());
        if (!Founding.hasBegun(store, layout)) {
            return Optional.empty();
        }
        FormatFile format = FormatFile.read(store, layout)
                .orElseThrow(() -> new SpoolException(layout.format()
                        + " is missing, so this is not a symq spool, or a damaged one" + DamagedFileException.REMEDY));
        Token token = Token.find(store, layout, place.ticker(), null);
        String id = token.spoolId();
        // Its founder may not have got as far as making head/ durable.
        store.force(layout.root());
        var context = new Context(
                id,
                token.link().position().epoch(),
                layout,
                store,
                new Envelope(id, declared),
                place.ticker(),
                format.segmentEntries());
        var spool = new Spool(context, place.host());
        spool.ledger.outwaitProposal();
        return Optional.of(spool);
    }

    /** Differs between spools, even those made one after the other at the same path. */
    public String id() {
        return context.spoolId();
    }

    public Path root() {
        return context.layout().root();
    }

    /** Throws {@link SpoolGoneException} unless the directory still holds this spool. Reads no entry. */
    public void checkPresent() {
        ledger.checkPresent();
    }

    /** Whether it has been restored or repaired since it was opened, and so must be opened again. */
    public boolean inNewEpoch() {
        try {
            Token token = Token.find(context.store(), context.layout(), context.ticker(), null);
            return token.spoolId().equals(id()) && token.link().position().epoch() > context.epoch();
        } catch (SpoolException noToken) {
            return false;
        }
    }

    public Ledger ledger() {
        return ledger;
    }

    public Journal journal() {
        return new Journal(context);
    }

    public Inbox inbox() {
        return inbox;
    }

    public Payloads payloads() {
        return payloads;
    }

    public KeptPayloads keptPayloads() {
        return keptPayloads;
    }

    public Resubmissions resubmissions() {
        return new Resubmissions(context, ledger, keptPayloads);
    }

    public HostFiles hostFiles() {
        return hostFiles;
    }

    /** Those that daemons of the format before a migration have written, and may still. Only for reading. */
    public HostFiles hostFiles(Envelope older) {
        return new HostFiles(context.through(older));
    }

    public Permits permits() {
        return new Permits(context);
    }

    public Startups startups() {
        return startups;
    }

    public TaskFiles tasks() {
        return new TaskFiles(context, null);
    }

    /** They also read requests in the format that the spool had before it was migrated. */
    public TaskFiles tasks(Envelope older) {
        return new TaskFiles(context, older);
    }

    public StepFiles steps() {
        return new StepFiles(context);
    }

    public Sweeper newSweeper() {
        return new Sweeper(context, ledger, payloads);
    }

    public VisibilityCheck visibilityCheck() {
        return new VisibilityCheck(context);
    }

    public Probe newProbe() {
        return new Probe(context);
    }

    public Requester requester(User user, Requester.Judge judge) {
        return new Requester(this, context, user, judge);
    }

    /** Adds what the history says of the jobs that it depends on, for those that have finished since the last look. */
    public Request.Submit withPast(Request.Submit submit) {
        Depend depend = submit.spec().depend();
        if (depend.on().isEmpty() || depend.on().size() > Limits.DEPENDENCIES_PER_JOB) {
            return submit;
        }
        State state = ledger.refresh();
        Function<JobId, Optional<Job>> history = ledger.finished().finder();
        var past = new TreeMap<JobId, Past>();
        submit.past().forEach(found -> past.put(found.asked(), found));
        for (Dependency dependency : depend.on()) {
            if (state.hasFinished(dependency.job())) {
                past.computeIfAbsent(dependency.job(), id -> state.past(id, history));
            }
        }
        return new Request.Submit(submit.spec(), submit.held(), submit.payload(), List.copyOf(past.values()));
    }

    /** The state at the latest head that this host or an active manager knows, in case a listing here is stale. */
    public State secondLook() {
        ledger.outwaitProposal();
        State state = ledger.refresh();
        // The active ones come first by name, after any that have died, and a large site has a thousand more.
        int most = 4 * state.site().settings().activeManagers();
        for (String manager : hostFiles.managers().stream().limit(most).toList()) {
            state = hostFiles
                    .heartbeat(manager)
                    .map(heartbeat -> ledger.advanceTo(heartbeat.head()))
                    .orElse(state);
        }
        return state;
    }

    /** Replays the whole ledger and checks the promises. */
    public Audit.Findings verify() {
        ledger.outwaitProposal();
        return new Audit(context, payloads).run();
    }

    /** Writes what {@link Backup} reads. The stream is left open. */
    public BackupWriter.Summary backUp(OutputStream out) throws IOException {
        ledger.outwaitProposal();
        return new BackupWriter(context, out).write();
    }

    /** Removes the segments that the site's {@code keep_history} no longer asks for. */
    public void forgetOldHistory(State state) {
        Duration kept = state.site().settings().safeguards().keepHistory();
        if (kept != null) {
            forgetHistoryBefore(context.ticker().now().minus(kept));
        }
    }

    /** Removes the oldest segments, as far as all their entries are this old. Jobs that can be submitted again stay. */
    public void forgetHistoryBefore(Instant limit) {
        new Retention(context, ledger.refresh().site().settings().safeguards().failedKeptFor()).forgetBefore(limit);
        Function<JobId, Optional<Job>> history = ledger.finished().finder();
        steps().forget(ledger.refresh()::hasFinished, job -> history.apply(job).isPresent());
    }

    /** Deletes a host's files. A daemon that is in fact alive there writes its own again. */
    public void forgetHost(String host) {
        hostFiles.forget(host);
        startups.forget(host);
    }

    public HostMailbox mailbox(String host) {
        return new HostMailbox() {
            @Override
            public Optional<Orders> ordersAfter(Position obeyed) {
                return hostFiles.ordersAfter(host, obeyed);
            }

            @Override
            public Optional<Report> report() {
                return hostFiles.report(host);
            }

            @Override
            public void publish(Report report) {
                hostFiles.publishReport(host, report);
            }

            @Override
            public Optional<Permit> findPermit(String incarnation) {
                return permits().find(host, incarnation);
            }

            @Override
            public void issuePermit(String incarnation, boolean withdrawn) {
                permits().issue(host, incarnation, withdrawn);
            }

            @Override
            public Optional<Permit> renewPermit(String incarnation, Permit permit) {
                return permits().renew(host, incarnation, permit);
            }

            @Override
            public Optional<Payload> payload(PayloadRef ref) {
                return payloads.read(ref);
            }

            @Override
            public HostIntervals intervals() {
                return hostFiles.intervals();
            }
        };
    }

    public List<Path> watchedByManager() {
        Layout layout = context.layout();
        return List.of(layout.head(), layout.inbox(), layout.reports());
    }

    /** A token that only proposes an entry is soon renamed again. */
    public static boolean isNewsToManager(String name) {
        return Token.parse(name).flatMap(Token::proposal).isEmpty();
    }

    public List<Path> watchedByHandler(String host) {
        return List.of(hostFiles.prepare(host));
    }

    /** Of all the processes that use the spool, just one is told of each entry: the one that commits it. */
    public void onCommit(Consumer<Ledger.Committed> listener) {
        this.listener = listener;
    }

    /** Saves the hosts a wait for their stewards, who do all of this again if it fails. */
    private void afterCommit(Ledger.Committed entry) {
        listener.accept(entry);
        State after = entry.after();
        try {
            for (Host host : after.hosts()) {
                if (host.revised().equals(after.position())) {
                    hostFiles.replaceOrders(
                            after, host, entry.before().host(host.name()).orElse(null));
                }
            }
            keptPayloads.settle(
                    entry.finished().stream().filter(job -> !job.id().isTask()).toList(), after);
            for (Event event : entry.events()) {
                if (event instanceof Event.HostRemoved removed) {
                    forgetHost(removed.host());
                }
            }
        } catch (RuntimeException failure) {
            LOG.warn("after entry {}: {}", after.position().number(), failure.toString());
        }
    }
}
