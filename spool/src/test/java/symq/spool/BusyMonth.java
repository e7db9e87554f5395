package symq.spool;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import symq.model.Event;
import symq.model.User;
import symq.model.job.AttemptId;
import symq.model.job.Chunk;
import symq.model.job.JobId;
import symq.model.job.JobSpec;
import symq.model.job.Outcome;
import symq.model.job.Output;
import symq.model.job.PartEnd;
import symq.model.job.PayloadRef;
import symq.model.job.Resources;
import symq.model.job.Slice;
import symq.model.job.Usage;
import symq.model.request.Decision;
import symq.model.site.Hardware;
import symq.model.site.Site;
import symq.spool.disk.Disk;
import symq.spool.disk.RealDisk;

/**
 * Makes the spool for bench/accounting: {@code BusyMonth DIRECTORY JOBS}. All its jobs start in January 2026, Moscow
 * time, so a month's summary covers every one and has edges within UTC days. Prints the totals to expect.
 */
final class BusyMonth {
    private static final int STEPS = 100_000;
    private static final Duration STEP = Duration.ofSeconds(26);
    private static final int WIDEST = 8;
    private static final int SEATS = 128;
    private static final PayloadRef PAYLOAD = new PayloadRef(1, "0123456789abcdef", "0123456789abcdef");

    private record Running(AttemptId attempt, int seat, Duration length) {}

    private static final class Clock implements Ticker {
        Instant now = Instant.parse("2025-12-31T21:00:00Z");

        @Override
        public Instant now() {
            return now;
        }

        @Override
        public Duration elapsed() {
            return SYSTEM.elapsed();
        }

        @Override
        public void pause(Duration length) {
            SYSTEM.pause(length);
        }
    }

    private final Random random = new Random(1);
    private final Deque<Integer> seats =
            new ArrayDeque<>(IntStream.range(0, SEATS).boxed().toList());
    private final Map<Integer, List<Running>> ends = new HashMap<>();
    private long jobs;
    private long processorSeconds;

    public static void main(String[] arguments) {
        new BusyMonth().fill(Path.of(arguments[0]), Long.parseLong(arguments[1]));
    }

    private void fill(Path root, long wanted) {
        var clock = new Clock();
        Ledger ledger = found(root, clock);
        ledger.commit(_ -> Decision.of(
                List.of(new Event.HostEnrolled("n1", "boot", new Hardware(SEATS * WIDEST, 1L << 42, List.of())))));
        for (int step = 0; step < STEPS || !ends.isEmpty(); step++) {
            var events = new ArrayList<Event>();
            requireNonNullElse(ends.remove(step), List.<Running>of()).forEach(running -> finish(running, events));
            while (jobs < Math.min(wanted, wanted * (step + 1) / STEPS)) {
                start(step, events);
            }
            ledger.commit(_ -> Decision.of(events));
            ledger.pack();
            clock.now = clock.now.plus(STEP);
        }
        System.out.println(jobs + " " + processorSeconds);
    }

    /** The real ledger, less what only a running cluster needs: waiting for the disk, and orders for hosts. */
    private static Ledger found(Path root, Clock clock) {
        var real = new RealDisk(root);
        var disk = (Disk) java.lang.reflect.Proxy.newProxyInstance(
                Disk.class.getClassLoader(), new Class<?>[] {Disk.class}, (_, method, values) -> {
                    try {
                        return method.getName().equals("force") ? null : method.invoke(real, values);
                    } catch (java.lang.reflect.InvocationTargetException failure) {
                        throw failure.getCause();
                    }
                });
        var place = new Spool.Place(root, "n1", disk, clock, new Random());
        if (!new Founding(new User(0, "root"), false, Site.unconfigured().withTimezone("Europe/Moscow"))
                .create(place)) {
            throw new IllegalArgumentException(root + " is a spool already");
        }
        String id = Spool.open(place).orElseThrow().id();
        var context = new Context(
                id,
                1,
                new Layout(root),
                new Store(disk, place.random()),
                new Envelope(id),
                clock,
                Founding.SEGMENT_ENTRIES);
        return new Ledger(context, "n1", (_, _, _) -> {});
    }

    private void start(int step, List<Event> events) {
        int user = random.nextInt(200);
        int processors = 1 + random.nextInt(WIDEST);
        int steps = 1 + random.nextInt(4);
        int seat = seats.removeFirst();
        JobId id = JobId.of(++jobs);
        var spec = new JobSpec(
                "job" + jobs,
                "q" + random.nextInt(3),
                Resources.DEFAULT.with(List.of(Chunk.of(1, processors).withMemory(1L << 30)), Duration.ofMinutes(5)),
                new Output(
                        "/home/u" + user + "/o" + Output.JOB_NUMBER,
                        "/home/u" + user + "/e" + Output.JOB_NUMBER,
                        Output.Join.NONE,
                        077),
                new JobSpec.Origin("n1", "/home/u" + user),
                new JobSpec.Labels(null, "p" + user % 40, null, null, null),
                0,
                true,
                null);
        var running =
                new Running(new AttemptId(id, 1), seat, STEP.multipliedBy(steps).minusSeconds(random.nextInt(20)));
        List<Integer> held = IntStream.range(seat * WIDEST, seat * WIDEST + processors)
                .boxed()
                .toList();
        events.add(new Event.Submitted(
                id, new User(1000 + user, "u" + user, List.of("g" + user % 20)), spec, PAYLOAD, false));
        events.add(new Event.Started(
                running.attempt(), List.of(new Slice(0, "n1", "n1", held, 1L << 30, List.of(), false)), "n1"));
        ends.computeIfAbsent(step + steps, _ -> new ArrayList<>()).add(running);
        processorSeconds += processors * running.length().toSeconds();
    }

    private void finish(Running running, List<Event> events) {
        var usage = new Usage(running.length(), running.length(), random.nextInt(1 << 30), 1L << 30);
        events.add(new Event.PartEnded(running.attempt(), "n1", new PartEnd.Exited(0, usage, 4321)));
        events.add(new Event.Finished(running.attempt().job(), new Outcome(0, usage, "")));
        seats.addLast(running.seat());
    }
}
