package symq.spool.ledger;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.User;
import symq.model.event.Event;
import symq.model.event.Learning;
import symq.model.job.Demand;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.job.PayloadRef;
import symq.model.outcome.Ending;
import symq.model.outcome.Outcome;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Usage;
import symq.model.payload.Payload;
import symq.model.request.Ticket;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Hardware;
import symq.model.site.Site;

/**
 * Makes the spools for bench/accounting and bench/scale: {@code BusyMonth DIRECTORY FINISHED WAITING}. Prints the jobs
 * and processor-seconds that have been used.
 *
 * <p>Jobs come from 200 users, in loops of 1 to 256 separate submissions. Each that has finished took three entries, as it
 * does when no two changes share one, and started in January 2026, Moscow time: so a month's summary covers every one, and
 * has edges within UTC days. Of those that wait, a third are the caller's, of 6 processors in the queue {@code limited},
 * and so is the oldest. The rest want 3 to 8 processors.
 */
final class BusyMonth {
    private static final Instant BEGINNING = Instant.parse("2025-12-31T21:00:00Z");
    private static final Duration LENGTH = Duration.ofDays(30);
    private static final int HOSTS = 16;
    private static final int SEATS_PER_HOST = 8;
    private static final int WIDEST = 8;
    private static final Payload SLEEP = new Payload(
            new Payload.Script("#!/bin/sh\nexec sleep 3600\n", null, List.of(), List.of()),
            "/",
            Map.of(),
            List.of(),
            null);

    private record Loop(User user, String stem, String queue, Resources request, String directory) {}

    private record Running(AttemptId attempt, int seat, Duration length, Instant end) {}

    private final Random random = new Random(1);
    private volatile Instant now = BEGINNING;
    private final Deque<Integer> seats =
            new ArrayDeque<>(IntStream.range(0, HOSTS * SEATS_PER_HOST).boxed().toList());
    private final PriorityQueue<Running> running = new PriorityQueue<>(Comparator.comparing(Running::end));
    private final Path root;
    private final User caller;
    private final QuickLedger ledger;
    private long jobs;
    private long processorSeconds;

    private BusyMonth(Path root) {
        this.root = root;
        var system = new com.sun.security.auth.module.UnixSystem();
        caller = new User((int) system.getUid(), system.getUsername());
        ledger = new QuickLedger(
                root,
                new Founding(
                        new Event.Founded(caller, false, new Learning(Duration.ofDays(7), 30, 1000, 200, 0.5, 1, 0.1)),
                        Site.unconfigured().withTimezone("Europe/Moscow")),
                () -> now);
    }

    public static void main(String[] arguments) {
        var month = new BusyMonth(Path.of(arguments[0]).toAbsolutePath());
        month.run(Long.parseLong(arguments[1]));
        System.out.println(month.jobs + " " + month.processorSeconds);
        month.queue(Long.parseLong(arguments[2]));
        month.ledger.finish();
    }

    private void run(long wanted) {
        var hardware = Hardware.withoutLayout(SEATS_PER_HOST * WIDEST, 1L << 38, List.of());
        IntStream.range(0, HOSTS)
                .forEach(host -> ledger.commit(new Event.HostEnrolled("n" + host, "boot", hardware, null)));
        while (jobs < wanted) {
            Loop loop = anyonesLoop(1 + random.nextInt(WIDEST));
            for (int left = loopLength(); left > 0 && jobs < wanted; left--) {
                Instant due = BEGINNING.plusMillis(LENGTH.toMillis() * jobs / wanted + random.nextInt(1000));
                finishBefore(due);
                now = due;
                // Its payload would be gone by now.
                Ticket ticket = ledger.ticketFor(loop.user());
                String digest = HexFormat.of().toHexDigits(random.nextLong()) + "0000";
                start(submit(loop, new PayloadRef(ticket.seen().number(), ticket.id(), digest)), loop.request());
            }
        }
        finishBefore(Instant.MAX);
        IntStream.range(0, HOSTS).forEach(host -> ledger.commit(new Event.HostRemoved("n" + host, caller.name())));
    }

    private void queue(long wanted) {
        long last = jobs + wanted;
        for (int loops = 0; jobs < last; loops++) {
            Loop loop = loops % 3 == 0
                    ? new Loop(caller, "own" + loops, "limited", request(6), String.valueOf(root.getParent()))
                    : anyonesLoop(3 + random.nextInt(WIDEST - 2));
            for (int left = loops == 0 ? 2 : loopLength(); left > 0 && jobs < last; left--) {
                now = now.plusMillis(5 + random.nextInt(20));
                submit(
                        loop,
                        ledger.payloads()
                                .storeOwn(ledger.ticketFor(loop.user()), SLEEP)
                                .await());
            }
        }
        ledger.commit(new Event.HorizonAdvanced(ledger.position().number()));
    }

    private Loop anyonesLoop(int processors) {
        int user = random.nextInt(200);
        return new Loop(
                new User(100_000 + user, "u" + user, List.of("g" + user % 20)),
                "sample" + random.nextInt(1000),
                "q" + random.nextInt(3),
                request(processors),
                "/home/u" + user + "/study" + random.nextInt(100));
    }

    private int loopLength() {
        return 1 << random.nextInt(9);
    }

    private Resources request(int processors) {
        return Resources.DEFAULT
                .withChunks(List.of(Chunk.of(1, processors).withMemory((1L + random.nextInt(4)) << 28)))
                .withWalltime(Duration.ofHours(1 + random.nextInt(24)));
    }

    private JobId submit(Loop loop, PayloadRef payload) {
        JobId id = JobId.of(++jobs);
        String name = loop.stem() + "_" + jobs;
        String files = loop.directory() + "/" + name;
        var spec = JobSpec.of(
                        name,
                        new Demand(
                                Stream.ofNullable(loop.queue()).toList(), loop.request(), null, 0, null, true, false),
                        new Output(
                                files + ".o" + Output.JOB_NUMBER,
                                files + ".e" + Output.JOB_NUMBER,
                                Output.Join.NONE,
                                077),
                        new JobSpec.Origin("login", loop.directory()))
                .withDemand(it -> it.project = "p" + loop.user().uid() % 40);
        ledger.commit(new Event.Submitted(id, loop.user(), spec, payload, false));
        return id;
    }

    private void start(JobId id, Resources request) {
        int seat = seats.removeFirst();
        int first = seat % SEATS_PER_HOST * WIDEST;
        List<Integer> held = IntStream.range(first, first + (int) request.processors())
                .boxed()
                .toList();
        Duration length = Duration.ofSeconds(6 + random.nextInt(99));
        var attempt = new AttemptId(id, 1);
        var slice = new Slice(
                0, hostOf(seat), hostOf(seat), held, Amounts.of(0, request.memoryBytes(), 0), List.of(), false);
        ledger.commit(new Event.Started(attempt, List.of(slice), hostOf(seat)));
        running.add(new Running(attempt, seat, length, now.plus(length)));
        processorSeconds += request.processors() * length.toSeconds();
    }

    private void finishBefore(Instant limit) {
        while (!running.isEmpty() && running.element().end().isBefore(limit)) {
            Running job = running.remove();
            now = job.end();
            Duration cpuTime = Duration.ofMillis(random.nextLong(job.length().toMillis()));
            var usage =
                    new Usage(job.length(), cpuTime, 4096L * random.nextInt(1 << 16), 4096L * random.nextInt(1 << 18));
            ledger.commit(
                    new Event.PartEnded(
                            job.attempt(),
                            hostOf(job.seat()),
                            new PartEnd.Exited(0, usage, random.nextInt(1 << 22), null)),
                    new Event.Finished(job.attempt().job(), new Outcome(new Ending.Exited(0), usage, List.of())));
            seats.addLast(job.seat());
        }
    }

    private static String hostOf(int seat) {
        return "n" + seat / SEATS_PER_HOST;
    }
}
