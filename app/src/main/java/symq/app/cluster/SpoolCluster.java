package symq.app.cluster;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import symq.accounting.Accounts;
import symq.accounting.Progress;
import symq.app.localfiles.HostDirectory;
import symq.app.locate.Address;
import symq.app.locate.MissingSpoolException;
import symq.app.locate.OpenSpools;
import symq.app.roles.LastReport;
import symq.app.session.Session;
import symq.app.startstop.DaemonLimits;
import symq.app.startstop.MigrationFollowUp;
import symq.app.startstop.Starter;
import symq.app.startstop.UntrackedJobs;
import symq.cli.Cluster;
import symq.cli.command.Failure;
import symq.cli.wording.Remarks;
import symq.handler.hardware.Discovery;
import symq.handler.local.LocalKill;
import symq.model.JobId;
import symq.model.event.Event;
import symq.model.event.Happening;
import symq.model.event.Learning;
import symq.model.host.Report;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.JobSpec;
import symq.model.outcome.Outcome;
import symq.model.outcome.Step;
import symq.model.payload.Payload;
import symq.model.payload.ProcessLimits;
import symq.model.request.Answer;
import symq.model.request.Request;
import symq.model.site.Hardware;
import symq.model.state.Replay;
import symq.model.state.State;
import symq.planner.admission.Admission;
import symq.spool.Spool;
import symq.spool.disk.SystemGroups;
import symq.spool.ledger.HistorySearch;
import symq.spool.requests.Letter;
import symq.spool.store.DamagedFileException;
import symq.spool.store.SpoolException;
import symq.spool.store.Ticker;

/** The cluster behind one command. The spool is opened on first use, so {@code --help} needs none. */
public final class SpoolCluster implements Cluster {
    private static final Duration LONGEST_POLL = Duration.ofMillis(100);

    private final Session session;
    private final OpenSpools spools;
    private final UnrecordedSilence silence = new UnrecordedSilence();
    private @Nullable Address address;
    private @Nullable Spool spool;

    /** Lasts until the next look at the state, so that a list of ids unpacks each part of the history once. */
    private @Nullable Function<JobId, Optional<Job>> finder;

    public SpoolCluster(Session session, OpenSpools spools) {
        this.session = session;
        this.spools = spools;
    }

    @Override
    public String host() {
        return address().host();
    }

    @Override
    public Instant now() {
        return Ticker.SYSTEM.now();
    }

    @Override
    public State state() {
        forgetFound();
        // Finding the spool looks at its head.
        boolean justFound = spool == null;
        return spool().map(open ->
                        justFound ? open.ledger().asLastSeen() : open.ledger().refresh())
                .orElse(State.EMPTY);
    }

    @Override
    public State freshState() {
        forgetFound();
        return spool().map(Spool::secondLook).orElse(State.EMPTY);
    }

    @Override
    public State withUnrecordedSilence(State state) {
        return spool().map(open -> silence.addedTo(state, open.hostFiles(), now()))
                .orElse(state);
    }

    @Override
    public State hostsToShow() {
        if (spool().isPresent()) {
            return withUnrecordedSilence(state());
        }
        Hardware found = Discovery.survey(session.environment(), _ -> {}).hardware();
        return Replay.replay(justFounded(), new Event.HostEnrolled(host(), "", found, null));
    }

    @Override
    public Optional<String> prepareToSubmit() {
        Spool ready = spool().orElseGet(() -> spools.openOrCreate(address(), session.user()));
        spool = ready;
        spools.requireFitFilesystem(ready);
        return new Starter(session, address(), ready).reviveIfDue();
    }

    @Override
    public Optional<String> makeRoomFor(ProcessLimits limits) {
        return spool().flatMap(open -> new DaemonLimits(session, address(), open).makeFor(limits));
    }

    @Override
    public Answer submit(JobSpec spec, boolean held, Payload payload) {
        return spool().orElseThrow(address()::noSpool)
                .requester(SystemGroups.addedTo(session.user()), Admission::decide)
                .send(new Letter.Submission(spec, held, payload));
    }

    @Override
    public Answer ask(Request request) {
        return spool().map(open -> open.requester(SystemGroups.addedTo(session.user()), Admission::decide)
                        .send(new Letter.Change(request)))
                .orElseGet(() -> answerWithoutSpool(request));
    }

    /** Where no spool has been made, every job and host is unknown. */
    private Answer answerWithoutSpool(Request request) {
        return Admission.decide(justFounded(), session.user(), request).answer();
    }

    private State justFounded() {
        return Replay.replay(State.EMPTY, new Event.Founded(session.user(), false, Learning.NONE));
    }

    @Override
    public List<JobId> killLocally(List<JobId> jobs) {
        try {
            return spool().map(open -> LocalKill.kill(
                            HostDirectory.of(session, open, host())
                                    .attempts(open.ledger().known().shared()),
                            jobs))
                    .orElse(List.of());
        } catch (SpoolException unreachable) {
            return List.of();
        }
    }

    @Override
    public synchronized Optional<Job> finished(JobId id) {
        if (finder == null) {
            finder = spool().map(open -> open.ledger().finished().finder()).orElse(null);
        }
        return finder == null ? Optional.empty() : finder.apply(id);
    }

    private synchronized void forgetFound() {
        finder = null;
    }

    @Override
    public void forEachFinished(Consumer<Job> action) {
        spool().ifPresent(open -> open.ledger().finished().forEach(action));
    }

    @Override
    public void searchFinished(HistorySearch search, Consumer<Job> action) {
        spool().ifPresent(open -> open.ledger().finished().search(search, action));
    }

    @Override
    public List<Job> finishedTasks(JobId array) {
        return spool().map(open -> open.ledger().finished().tasksOf(array)).orElse(List.of());
    }

    @Override
    public List<Happening> story(JobId id) {
        return spool().map(open -> open.journal().about(id)).orElse(List.of());
    }

    @Override
    public List<Happening> stories(Set<Long> numbers) {
        return spool().map(open -> open.journal().aboutAll(numbers)).orElse(List.of());
    }

    @Override
    public Optional<Payload> payload(Job job) {
        try {
            return job.owner().uid() == session.user().uid()
                    ? spool().flatMap(open -> open.payloads().read(job.payload()))
                    : Optional.empty();
        } catch (SpoolException privateOrDamaged) {
            return Optional.empty();
        }
    }

    @Override
    public Optional<Report> report(String host) {
        return spool().flatMap(open -> LastReport.of(open, host));
    }

    @Override
    public List<Step> steps(Job job) {
        Attempt attempt = job.attempt();
        Outcome outcome = job.outcome();
        if (attempt == null) {
            return List.of();
        }
        try {
            return spool().map(open -> open.steps().steps(attempt.id(), attempt.started())).orElse(List.of()).stream()
                    .map(step -> outcome == null ? step : step.afterJob(outcome.ending(), job.modified()))
                    .toList();
        } catch (DamagedFileException lostInAPowerCut) {
            return List.of();
        }
    }

    @Override
    public Optional<Accounts> accounts(Progress progress, boolean afresh) {
        session.runAlone();
        return spool().map(open -> {
            try {
                return Accounts.open(open, session.localDirectory(), progress, Remarks.on(state().site()), afresh);
            } catch (IOException unusable) {
                throw new Failure(Failure.GENERAL, String.valueOf(unusable.getMessage()));
            }
        });
    }

    @Override
    public void awaitChange(State seen, Duration atMost) {
        Ticker ticker = Ticker.SYSTEM;
        Duration began = ticker.elapsed();
        for (Duration waited = Duration.ZERO;
                waited.compareTo(atMost) < 0 && state().position().equals(seen.position());
                waited = ticker.elapsed().minus(began)) {
            ticker.pause(
                    Collections.min(List.of(waited.dividedBy(2).plusMillis(2), LONGEST_POLL, atMost.minus(waited))));
        }
    }

    private Address address() {
        if (address == null) {
            address = Address.of(session);
        }
        return address;
    }

    private Optional<Spool> spool() {
        if (spool == null) {
            try {
                spool = spools.open(address()).orElse(null);
                new MigrationFollowUp(session, address(), spools).finish();
            } catch (MissingSpoolException missing) {
                throw new SpoolException(UntrackedJobs.explain(session, missing), missing);
            }
        }
        return Optional.ofNullable(spool);
    }
}
