package symq.spool;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import symq.model.AttemptId;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.User;
import symq.model.dependency.Depend;
import symq.model.dependency.Dependency;
import symq.model.event.Event;
import symq.model.host.GpuReading;
import symq.model.host.Pulse;
import symq.model.host.Report;
import symq.model.host.StepBook;
import symq.model.host.StepRequest;
import symq.model.host.Task;
import symq.model.job.ArraySpec;
import symq.model.job.Demand;
import symq.model.job.Hold;
import symq.model.job.JobSpec;
import symq.model.job.KeptRoom;
import symq.model.job.Output;
import symq.model.job.Preemption;
import symq.model.job.Recipients;
import symq.model.orders.Orders;
import symq.model.outcome.Cause;
import symq.model.outcome.Ending;
import symq.model.outcome.ExitStatus;
import symq.model.outcome.GpuUse;
import symq.model.outcome.MadeWayFor;
import symq.model.outcome.Outcome;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Setback;
import symq.model.outcome.Step;
import symq.model.outcome.Usage;
import symq.model.request.Answer;
import symq.model.request.Reason;
import symq.model.request.Refusal;
import symq.model.request.Request;
import symq.model.request.Ticket;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Hardware;
import symq.model.site.Host;
import symq.model.site.HostIdentity;
import symq.model.site.Mode;
import symq.model.state.Decision;
import symq.model.state.Draft;
import symq.model.state.State;
import symq.planner.admission.Admission;
import symq.planner.admission.Timekeeper;
import symq.planner.attempts.HostNews;
import symq.planner.scheduling.PolicyPlanner;
import symq.spool.disk.RealDisk;
import symq.spool.hosts.HostFiles;
import symq.spool.hosts.HostMailbox;
import symq.spool.hosts.Startups;
import symq.spool.ledger.Founding;
import symq.spool.recovery.Backup;
import symq.spool.recovery.Recovery;
import symq.spool.requests.Letter;
import symq.spool.store.SpoolPlace;
import symq.spool.store.Ticker;

/**
 * Writes what {@link FormatTest} keeps of a format: two spools and a backup, decided by the real admission and planner.
 * This writes one under a new name, which must sort after the others:
 *
 * <pre>mvn test -pl app -am -Dsurefire.failIfNoSpecifiedTests=false -Dtest='FormatTest#*WrittenNow*' -Dsample=format-2-level-1</pre>
 */
final class FormatSample implements Ticker {
    /** A shared spool with all its entries, and with requests and jobs under way. */
    static final String WHOLE = "whole";

    /** A personal one that has forgotten its oldest entries, and has been restored from {@link #BACKUP}. */
    static final String TRIMMED = "trimmed";

    static final String BACKUP = "backup.zip";
    static final User ANN = new User(1000, "ann", List.of("physics"));

    private static final User OLGA = SampleCluster.OPERATOR;
    private static final List<String> HOSTS = List.of("n1", "n2");
    private static final Usage USAGE = new Usage(Duration.ofSeconds(30), Duration.ofSeconds(25), 1 << 20, 1 << 22);
    private static final Report.Progress RUNNING = new Report.Running(100, USAGE);
    private static final Resources ON_N2 = Resources.of(
            List.of(new Chunk(1, Amounts.of(1, 0, 0), Chunk.Needs.NONE.withHost("n2"), 1, 1)),
            Resources.Arrangement.PACK);
    private static final Hardware HARDWARE = new Hardware(
            8,
            16L << 30,
            List.of(new Hardware.Gpu("GPU-1", "a100")),
            IntStream.range(0, 8)
                    .mapToObj(cpu -> new Hardware.Cpu(cpu / 2, cpu / 4, 0))
                    .toList());

    private final SpoolPlace place;
    private final Event.Founded founded;
    private final int segmentEntries;
    private Instant now = SampleCluster.START;
    private Spool spool;

    private FormatSample(Path root, Founding founding) {
        segmentEntries = founding.segmentEntries();
        place = new SpoolPlace(root, "n1", new RealDisk(root), this, new Random(segmentEntries));
        founded = founding.founded();
        assertThat(founding.create(place)).as("%s is new", root).isTrue();
        spool = Spool.open(place).orElseThrow();
        HOSTS.forEach(host -> commit(new Event.HostEnrolled(host, "boot", HARDWARE, null)));
    }

    static void write(Path sample) throws IOException {
        Files.createDirectory(sample);
        var whole = new FormatSample(
                sample.resolve(WHOLE),
                new Founding(
                        new Event.Founded(new User(900, "symq"), true, PolicyPlanner.LEARNING),
                        SampleLetters.SITE,
                        16));
        whole.serveEveryRequest();
        whole.sufferTroubles();
        whole.reopenAfter(whole.recovery().repair());
        whole.leaveWorkUnderWay();
        new FormatSample(
                        sample.resolve(TRIMMED),
                        new Founding(new Event.Founded(ANN, false, PolicyPlanner.LEARNING), SampleLetters.SITE, 4))
                .trimAndRestore(sample.resolve(BACKUP));
    }

    /** A job across hosts loses one, and another is run again for each reason that there is. */
    private void sufferTroubles() {
        JobId wide =
                submit(OLGA, SampleLetters.spec(Resources.of(List.of(Chunk.of(2, 1)), Resources.Arrangement.SCATTER)));
        hearNothingOf("n2", Duration.ofSeconds(20));
        serve(OLGA, new Request.Delete(List.of(wide), true));
        hear(RUNNING);
        JobId job = submit(OLGA, SampleLetters.spec(ON_N2));
        hearNothingOf("n2", Duration.ofHours(1));
        hear(RUNNING);
        hear(new Report.Ended(new PartEnd.LaunchFailed("no space in /tmp", PartEnd.Fault.HOST)));
        hear(new Report.Ended(new PartEnd.Lost("the host restarted")));
        serve(OLGA, new Request.Rerun(List.of(job), false));
        hear(RUNNING);
        submit(OLGA, SampleLetters.spec(Resources.DEFAULT).with(it -> it.depend = afterOk(job)));
        hear(new Report.Ended(new PartEnd.Exited(7, USAGE, 102, "the epilogue failed")));
    }

    private void serveEveryRequest() {
        commit(
                new Event.HostEnrolled("old", "boot", HARDWARE, null),
                new Event.ContactChanged("old", Host.Contact.STOPPED, 1, null));
        SampleLetters.JOBS.forEach(letter -> serve(OLGA, letter));
        hear(RUNNING);
        SampleLetters.ALL.stream().skip(SampleLetters.JOBS.size()).forEach(letter -> serve(OLGA, letter));
        serve(OLGA, new Request.SetOffline("n2", null, false));
        serve(OLGA, new Request.ForceMode(null, Duration.ZERO));
        now = now.plusSeconds(60);
        while (!spool.ledger().refresh().jobsUnderWay().isEmpty()) {
            hear(new Report.Ended(new PartEnd.Exited(0, USAGE, 100, null)));
        }
    }

    /** The last checkpoint, the loose entries and the hosts' files all have something to say. */
    private void leaveWorkUnderWay() throws IOException {
        serve(OLGA, new Request.ApplySite(SampleLetters.SITE.withTimezone("UTC"), null, "set server timezone = UTC"));
        serve(OLGA, new Request.ForceMode(Mode.DEFAULT.name(), Duration.ofHours(1)));
        serve(
                OLGA,
                new Request.Reserve(
                        "demo",
                        now.plus(Duration.ofDays(1)),
                        now.plus(Duration.ofDays(2)),
                        new Request.Reserve.ForJobs(List.of("ann"), Resources.DEFAULT)));
        serve(OLGA, new Request.SetOffline("n2", "new disk", false));
        JobId overdue = submit(ANN, SampleLetters.spec(ON_N2));
        submit(ANN, SampleLetters.spec(ON_N2).with(it -> it.depend = afterOk(overdue)));
        leaveAFamily();
        leaveADeadHost();
        leavePreemptions();
        leaveFailingTasks();
        leaveCheckedJobs();

        commit(new Event.SetAside(submit(ANN, SampleLetters.spec(ON_N2)), "the planner failed on it"));
        // The recurring job's second firing finds the first unfinished.
        for (int firing = 0; firing < 2; firing++) {
            now = now.plus(Duration.ofMinutes(5));
            hear(RUNNING);
        }
        serve(OLGA, new Request.SetOffline("n2", null, false));
        serve(OLGA, new Request.SetOffline("n2", "another disk", false));
        var ticket = new Ticket(ANN, key(), spool.ledger().refresh().position());
        commit(new Event.Answered(
                ticket,
                new Answer(
                        null,
                        Stream.of(Refusal.Code.values())
                                .map(code -> new Refusal(new Reason.Migrated(code, "why"), JobId.of(1)))
                                .toList(),
                        null)));
        fillSegment();
        serve(OLGA, new Request.SetOffline("n2", null, false));
        List<JobId> jobs = SampleLetters.JOBS.stream()
                .map(letter -> serve(ANN, letter).job())
                .toList();
        hear(RUNNING);
        List<JobId> first = List.of(jobs.getFirst());
        serve(OLGA, new Request.Signal(first, 10, Recipients.ALL));
        serve(OLGA, new Request.Suspend(first, true));
        fillSegment();
        serve(ANN, new Request.Delete(List.of(jobs.get(2).task(1)), false));
        leaveMessages();
    }

    /** One job is suspended and resumed, queued again, and suspended once more, with room kept for another. */
    private void leavePreemptions() {
        JobId urgent = submit(ANN, SampleLetters.spec(ON_N2));
        JobId job = submit(ANN, SampleLetters.spec(ON_N2));
        var first = new AttemptId(job, 1);
        var second = new AttemptId(job, 2);
        var slices = List.of(new Slice(0, "n2", "n2", List.of(1), Amounts.NONE, List.of(), false));
        var forJob = new MadeWayFor.Job(urgent, urgent.number());
        String queue = spool.ledger().refresh().job(urgent).orElseThrow().queue();
        var room = new KeptRoom(urgent, queue, slices, List.of(job), Instant.EPOCH);
        Duration minute = Duration.ofMinutes(1);
        commit(
                new Event.Started(first, slices, "n1"),
                new Event.Preempted(first, new MadeWayFor.Mode("day"), Preemption.Manner.SUSPEND, Duration.ZERO),
                new Event.Resumed(first),
                new Event.Preempted(first, forJob, Preemption.Manner.REQUEUE, minute),
                new Event.RoomKept(room),
                new Event.Reprieved(first),
                new Event.Requeued(first, new Setback(new Cause.Preempted(forJob, minute, true), false)),
                new Event.RoomReleased(urgent),
                new Event.Started(second, slices, "n1"),
                new Event.Preempted(
                        second, new MadeWayFor.Drain("n2", "olga"), Preemption.Manner.SUSPEND, Duration.ZERO),
                new Event.RoomKept(room));
    }

    /** An array with a share of a GPU: one task has been retried, and has failed. */
    private void leaveFailingTasks() {
        JobId array = submit(ANN, SampleLetters.spec(ON_N2).withKind(new ArraySpec(Indices.parse("1-2"), null, false)));
        var slices = List.of(new Slice(
                0, "n2", "n2", List.of(2), Amounts.NONE, List.of(new Slice.GpuSlot(0, 0, 1L << 32, 1L << 34)), false));
        var first = new AttemptId(array.task(1), 1);
        var over = new Ending.OverLimit(Ending.Limit.GPU_MEMORY);
        Usage used = USAGE.withGpus(
                new GpuUse(Duration.ofSeconds(9), Duration.ofSeconds(3), Duration.ofSeconds(5), 1L << 33));
        commit(
                new Event.Started(first, slices, "n1"),
                new Event.Requeued(first, new Setback(new Cause.Retried("n2", over), false)),
                new Event.HostsReadmitted(array, "ann"),
                new Event.Started(new AttemptId(array.task(1), 2), slices, "n1"),
                new Event.Finished(array.task(1), new Outcome(new Ending.Exited(1), used, List.of())));
    }

    private void leaveCheckedJobs() {
        var slices = List.of(new Slice(0, "n2", "n2", List.of(2), Amounts.NONE, List.of(), false));
        for (Ending ending : List.of(new Ending.WrongMessage(), new Ending.Unchecked())) {
            JobId job = submit(ANN, SampleLetters.spec(ON_N2).with(it -> it.checksMessages = true));
            commit(
                    new Event.Started(new AttemptId(job, 1), slices, "n1"),
                    new Event.Finished(job, new Outcome(ending, USAGE, List.of())));
        }
    }

    private void leaveADeadHost() {
        var residence =
                new HostIdentity("0123456789abcdef", List.of("fedcba9876543210"), "boot", "pid:[1]", "/tmp/symq");
        var hardware = new Hardware(
                8,
                16L << 30,
                List.of(new Hardware.Gpu(
                        "GPU-2",
                        "a100",
                        "it requires a reset",
                        40L << 30,
                        1L << 29,
                        new Hardware.Wiring(0, List.of(0, 8)),
                        null)),
                List.of(),
                "no driver");
        var outsider = new Hardware.Outsider("bob", "python");
        commit(
                new Event.HostEnrolled("gone", "boot", hardware, residence),
                new Event.GpuDrainChanged("gone", 0, true, "olga"),
                new Event.GpuOutsiderChanged("gone", 0, outsider, 0));
        HostMailbox mailbox = spool.mailbox("gone");
        mailbox.issuePermit("boot", false);
        State state = spool.ledger().refresh();
        Pulse pulse = pulse(state, "gone");
        mailbox.publish(new Report(
                pulse,
                "boot",
                state.position(),
                hardware,
                List.of(),
                residence,
                mailbox.findPermit("boot").orElseThrow().name(),
                "no space in /tmp",
                List.of(new GpuReading(
                        0,
                        97,
                        1L << 33,
                        List.of(new GpuReading.Holder(
                                new AttemptId(JobId.of(1), 1), 40, 1L << 32, Duration.ofMinutes(1))),
                        List.of(new GpuReading.OutsideProcess(4242, outsider, 1L << 32))))));
        serve(OLGA, new Request.DeclareDead("gone", "boot", pulse.beat(), List.of()));
    }

    /** Jobs that a checkpoint writes as one, and the differences of the rest. */
    private void leaveAFamily() {
        for (String name : List.of("a", "b")) {
            var output = new Output("/" + name + "/o", "/e", Output.Join.NONE, 077);

            var spec = JobSpec.of(
                            name,
                            new Demand(List.of(), ON_N2, null, 0, null, true, false),
                            output,
                            new JobSpec.Origin("n1", "/" + name))
                    .withDemand(it -> it.project = "ocean");
            serve(ANN, new Request.AddHolds(List.of(submit(ANN, spec)), List.of(Hold.USER)));
        }
    }

    private void leaveMessages() throws IOException {
        State state = spool.ledger().refresh();
        for (String host : HOSTS) {
            spool.mailbox(host).publish(report(state, host, RUNNING));
            var view = host.equals("n1") ? new HostFiles.View(state.site().settings(), List.of(host)) : null;
            spool.hostFiles()
                    .publishHeartbeat(
                            host,
                            new HostFiles.Heartbeat(
                                    pulse(state, host), spool.ledger().link(), view, view == null ? true : null));
        }
        spool.startups().remember("n1", Startups.Role.MANAGER, Startups.Overrides.NONE);
        spool.startups().remember("n1", Startups.Role.HANDLER, new Startups.Overrides(8, 1, "2,3"));
        Stream.concat(SampleLetters.ALL.stream().filter(Letter.Change.class::isInstance), RareLetters.all())
                .forEach(letter -> spool.inbox().send(new Ticket(OLGA, key(), state.position()), letter));
        var task = new Task(
                state.jobsOn("n2").getFirst().attempt().id(),
                key(),
                List.of("hostname"),
                true,
                "/home",
                Map.of("A", "1"),
                022,
                true,
                new Task.Member(
                        3,
                        Map.of("B", "2"),
                        List.of("env"),
                        List.of(0),
                        List.of(1),
                        new Task.Streams(null, new Task.File("/home/out", true), null, true, "0: ", false)));
        Path requests = spool.tasks().prepare("n2");
        spool.tasks().draft("n2", task);
        Files.move(requests.resolve("." + task.name()), requests.resolve(task.name()));
        addSteps(task.attempt(), state.time());
    }

    private void addSteps(AttemptId attempt, Instant time) {
        var peak = new Step.Peak("n2", 1, 1 << 20, 1 << 22);
        IntFunction<Step> step =
                number -> new Step(number, "work", List.of("n2"), 2, 2, 1, 1 << 30, time, null, null, USAGE, peak);
        var open = new StepBook.Open(
                key(), step.apply(StepBook.PAGE + 1), List.of(new StepBook.Share("n2", List.of(0, 1), List.of(0))));
        List<Step> ended = IntStream.rangeClosed(0, StepBook.PAGE)
                .mapToObj(number -> step.apply(number).with(time, time, Step.KILLED_WITH_JOB, USAGE, peak, number == 1))
                .toList();
        spool.tasks().ask("n2", key(), new StepRequest(attempt, Instant.EPOCH, open));
        var _ = spool.steps()
                .publish(
                        attempt,
                        new StepBook("n2", ANN.uid(), Instant.EPOCH, StepBook.PAGE + 2, List.of(open), ended, 0));
    }

    /** The array outlives the entries in which its first task finished, so a remnant of their segment stays. */
    private void trimAndRestore(Path backup) throws IOException {
        JobId array = submit(
                ANN, SampleLetters.spec(Resources.DEFAULT).withKind(new ArraySpec(Indices.parse("1-3"), 1, true)));
        hear(new Report.Ended(new PartEnd.Exited(0, USAGE, 100, null)));
        serve(ANN, new Request.AddHolds(List.of(array), List.of(Hold.values())));
        fillSegment();
        fillSegment();
        spool.forgetHistoryBefore(now);
        try (OutputStream out = Files.newOutputStream(backup)) {
            spool.backUp(out);
        }
        try (Backup saved = Backup.open(backup)) {
            reopenAfter(recovery().restore(saved, recovery().planRestore(saved, 0)));
        }
    }

    private Recovery recovery() {
        return new Recovery(place, founded.owner().name(), founded);
    }

    private void reopenAfter(Recovery.Result recovered) throws IOException {
        place.disk().deleteDropped(recovered.aside());
        spool = Spool.open(place).orElseThrow();
    }

    private JobId submit(User sender, JobSpec spec) {
        return serve(sender, SampleLetters.job(spec)).job();
    }

    private void serve(User sender, Request request) {
        serve(sender, new Letter.Change(request));
    }

    private Answer serve(User sender, Letter letter) {
        var ticket = new Ticket(sender, key(), spool.ledger().refresh().position());
        Request request = switch (letter) {
            case Letter.Change(var change) -> change;
            case Letter.Submission job ->
                spool.withPast(job.naming(
                        spool.payloads().storeOwn(ticket, job.payload()).await()));
        };
        round(draft -> draft.addAll(Admission.serve(draft.state(), ticket, request)));
        Answer answer = spool.ledger().refresh().answerTo(ticket).orElseThrow();
        assertThat(answer.refusals()).as("%s", letter).isEmpty();
        return answer;
    }

    /** @param progress of each script that has been ordered to run */
    private void hear(Report.Progress progress) {
        State before = spool.ledger().refresh();
        round(draft -> HOSTS.forEach(
                host -> new HostNews(host, report(before, host, progress), Duration.ZERO, true).addEventsTo(draft)));
    }

    private void hearNothingOf(String host, Duration length) {
        round(new HostNews(host, null, length, false)::addEventsTo);
    }

    private Report report(State state, String host, Report.Progress progress) {
        List<Report.Item> items = Orders.of(state, state.host(host).orElseThrow()).orders().stream()
                .map(order -> new Report.Item(
                        order.attempt(),
                        switch (order.intent()) {
                            case RESERVE -> new Report.Holding(Usage.NONE);
                            case RUN -> progress;
                            case KILL ->
                                new Report.Ended(
                                        order.slices().getFirst().host().equals(host)
                                                ? new PartEnd.Exited(ExitStatus.SIGNAL_BASE + 15, USAGE, 100, null)
                                                : new PartEnd.Released(Usage.NONE));
                        }))
                .toList();
        return new Report(pulse(state, host), "boot", state.position(), HARDWARE, items, null, null, null, List.of());
    }

    private Pulse pulse(State state, String host) {
        return new Pulse(state.position().number(), new Pulse.DaemonId(host, "boot", 1, 0), now, false);
    }

    private void round(Consumer<Draft> news) {
        now = now.plusSeconds(1);
        spool.ledger().commit(state -> {
            var draft = new Draft(state);
            news.accept(draft);
            Timekeeper.addEventsTo(draft);
            new PolicyPlanner()
                    .plan(draft.state(), now)
                    .starts()
                    .forEach(start -> draft.addAll(start.events(draft.state(), "n1")));
            return Decision.of(draft.events());
        });
        spool.ledger().pack();
    }

    private void fillSegment() {
        long number;
        do {
            number = spool.ledger().refresh().position().number();
            commit(new Event.HorizonAdvanced(Math.max(0, number - segmentEntries)));
        } while ((number + 1) % segmentEntries != 0);
    }

    private void commit(Event... events) {
        spool.ledger().commit(_ -> Decision.of(List.of(events)));
        spool.ledger().pack();
    }

    private static Depend afterOk(JobId job) {
        return new Depend(List.of(new Dependency(Dependency.Kind.AFTEROK, job, 0)), 0);
    }

    private String key() {
        return HexFormat.of().toHexDigits(place.random().nextLong());
    }

    @Override
    public Instant now() {
        return now;
    }
}
