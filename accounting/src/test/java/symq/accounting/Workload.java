package symq.accounting;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import symq.model.AttemptId;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.User;
import symq.model.event.Event;
import symq.model.event.Learning;
import symq.model.job.ArraySpec;
import symq.model.job.Demand;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.job.PayloadRef;
import symq.model.job.Preemption;
import symq.model.outcome.Cause;
import symq.model.outcome.ExitStatus;
import symq.model.outcome.MadeWayFor;
import symq.model.outcome.Outcome;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Setback;
import symq.model.outcome.Usage;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Hardware;
import symq.model.site.Site;
import symq.model.state.Decision;
import symq.spool.Spool;
import symq.spool.disk.RealDisk;
import symq.spool.ledger.Founding;
import symq.spool.store.SpoolPlace;
import symq.spool.store.Ticker;

/** A random history for a real spool, with its own record of what ran, which owes nothing to the index. */
final class Workload implements Ticker {
    static final Instant BEGINNING = Instant.parse("2027-01-28T00:00:00Z");
    static final Instant NOW = BEGINNING.plus(Duration.ofDays(40));
    /** A job holds one for each processor but its first. No site file could declare this name. */
    static final String LICENCE = "m'at\"$.lab); --";

    /** Times a run's milliseconds, it is more than a long holds. */
    static final long SCRATCH_PER_GPU = 1L << 45;

    private static final PayloadRef PAYLOAD = new PayloadRef(1, "a", "d");
    private static final MadeWayFor DAY = new MadeWayFor.Mode("day");
    private static final long HOUR = 3_600_000;

    /** A first run has a wait. One that never started has only an end, and one that is running has none. */
    record Fact(
            Map<Dimension, String> who,
            int processors,
            int gpus,
            Long start,
            Long end,
            Long waited,
            Integer status,
            GaveWay gaveWay) {}

    /** When it was suspended, if {@code to} is after {@code from}; and whether it was warned, if it ended to make way. */
    record GaveWay(long from, long to, Boolean warned) {
        static final GaveWay NEVER = new GaveWay(0, 0, null);
    }

    private record Timed(long at, Event event) {}

    final List<Fact> facts = new ArrayList<>();
    final Spool spool;
    private final Random random;
    private final List<Timed> timeline = new ArrayList<>();
    private int committed;
    private Instant now = BEGINNING;

    Workload(Path root, long seed, int jobs) {
        random = new Random(seed);
        var place = new SpoolPlace(root, "n1", new RealDisk(root), this, new Random());
        assertThat(new Founding(new Event.Founded(new User(1, "ann"), false, Learning.NONE), Site.unconfigured(), 16)
                        .create(place))
                .isTrue();
        spool = Spool.open(place).orElseThrow();
        long at = BEGINNING.toEpochMilli();
        add(at, new Event.HostEnrolled("n1", "boot", Hardware.withoutLayout(8, 1L << 34, List.of()), null));
        for (int number = 1; number <= jobs; number++) {
            at += some(6);
            plan(JobId.of(number), at);
        }
        timeline.sort(Comparator.comparingLong(Timed::at));
    }

    /** Commits up to so many more events, an entry each, and says whether any are left. */
    boolean advance(int events) {
        for (int last = (int) Math.min(timeline.size(), (long) committed + events); committed < last; committed++) {
            Timed next = timeline.get(committed);
            now = Instant.ofEpochMilli(next.at());
            spool.ledger().commit(_ -> Decision.of(List.of(next.event())));
            spool.ledger().pack();
        }
        return committed < timeline.size();
    }

    Workload whole() {
        advance(Integer.MAX_VALUE);
        return this;
    }

    private void plan(JobId plain, long submitted) {
        String user = pick("ann", "bob", "o'; DROP TABLE runs; --");
        var who = Map.of(
                Dimension.USER,
                user,
                Dimension.GROUP,
                user.equals("ann") ? "physics" : "staff",
                Dimension.PROJECT,
                pick("fusion", "=1+1"),
                Dimension.QUEUE,
                pick("workq", "short"));
        int processors = 1 + random.nextInt(4);
        int gpus = random.nextInt(3);
        Amounts scratch = Amounts.NONE.with("scratch", gpus * SCRATCH_PER_GPU);
        var spec = JobSpec.of(
                        "job",
                        new Demand(
                                gpus == 1
                                        ? List.of(who.get(Dimension.QUEUE), "other")
                                        : List.of(who.get(Dimension.QUEUE)),
                                Resources.DEFAULT
                                        .withChunks(List.of(new Chunk(
                                                1,
                                                Amounts.of(processors, 4000, gpus)
                                                        .plus(scratch),
                                                Chunk.Needs.NONE,
                                                1,
                                                1)))
                                        .withSiteWide(Amounts.NONE.with(LICENCE, processors - 1L)),
                                null,
                                0,
                                null,
                                true,
                                false),
                        new Output("/o", "/e", Output.Join.NONE, 0),
                        new JobSpec.Origin("n1", "/"))
                .withDemand(it -> it.project = who.get(Dimension.PROJECT));
        var owner = new User(user.hashCode(), user, List.of(who.get(Dimension.GROUP)));
        int kind = random.nextInt(6);
        if (kind == 0) {
            JobSpec array = spec.withKind(new ArraySpec(new Indices(List.of(new Indices.Run(0, 2, 1))), null, false));
            add(submitted, new Event.Submitted(plain.array(), owner, array, PAYLOAD, false));
            long last = Math.max(
                    run(plain.task(0), who, processors, gpus, submitted, false),
                    run(plain.task(1), who, processors, gpus, submitted, false));
            add(last + 1, new Event.TasksDropped(plain.array(), Indices.of(2), user));
            return;
        }
        add(submitted, new Event.Submitted(plain, owner, spec, PAYLOAD, kind == 1));
        long later = submitted + some(5);
        if (kind == 1) {
            add(later, new Event.HoldsChanged(plain, List.of(), user));
        }
        if (kind == 2) {
            add(later, new Event.Finished(plain, Outcome.notRun(new Cause.Deleted(user))));
            facts.add(new Fact(who, processors, gpus, null, later, null, null, GaveWay.NEVER));
        } else {
            run(plain, who, processors, gpus, kind == 1 ? later : submitted, kind == 3);
        }
    }

    /** Returns the time of its last event. */
    private long run(
            JobId id, Map<Dimension, String> who, int processors, int gpus, long eligible, boolean staysRunning) {
        var slices = List.of(new Slice(
                0,
                "n1",
                "n1",
                IntStream.range(0, processors).boxed().toList(),
                Amounts.of(0, 4000, 0).with("scratch", gpus * SCRATCH_PER_GPU),
                IntStream.range(0, gpus)
                        .mapToObj(gpu -> new Slice.GpuSlot(gpu, 0))
                        .toList(),
                false));
        boolean first = true;
        long at = eligible;
        for (int number = 1; ; number++) {
            var attempt = new AttemptId(id, number);
            long start = at + some(10);
            Long waited = first ? start - eligible : null;
            long end = start + (random.nextBoolean() ? some(70) : random.nextInt(3));
            add(start, new Event.Started(attempt, slices, "n1"));
            int fate = number > 2 ? 3 : random.nextInt(7);
            long ran = end - start;
            GaveWay gap = GaveWay.NEVER;
            if (fate > 0 && random.nextInt(3) == 0) {
                long from = start + Math.min(ran, some(30));
                gap = new GaveWay(from, from + some(40), null);
                add(from, new Event.Preempted(attempt, DAY, Preemption.Manner.SUSPEND, Duration.ZERO));
                if (fate > 2 && staysRunning && random.nextBoolean()) {
                    facts.add(new Fact(
                            who,
                            processors,
                            gpus,
                            start,
                            null,
                            waited,
                            null,
                            new GaveWay(from, NOW.toEpochMilli(), null)));
                    return from;
                }
                add(gap.to(), new Event.Resumed(attempt));
                end += gap.to() - from;
            }
            if (fate == 0) {
                add(end, new Event.PartEnded(attempt, "n1", new PartEnd.LaunchFailed("no", PartEnd.Fault.JOB)));
                add(end, new Event.Requeued(attempt, new Setback(new Cause.LaunchFailed("n1", "launch failed"), true)));
            } else if (fate == 1) {
                add(end, new Event.Requeued(attempt, new Setback(new Cause.Reported("host lost"), true)));
                facts.add(new Fact(who, processors, gpus, start, end, waited, null, gap));
                first = false;
            } else if (fate == 2 && ran > 0) {
                var cause = new Cause.Preempted(DAY, Duration.ofMillis(ran), random.nextBoolean());
                add(end, new Event.Preempted(attempt, DAY, Preemption.Manner.REQUEUE, Duration.ZERO));
                add(end, new Event.Requeued(attempt, new Setback(cause, false)));
                facts.add(new Fact(
                        who,
                        processors,
                        gpus,
                        start,
                        end,
                        waited,
                        null,
                        new GaveWay(gap.from(), gap.to(), cause.warned())));
                first = false;
            } else if (staysRunning) {
                facts.add(new Fact(who, processors, gpus, start, null, waited, null, gap));
                return Math.max(start, gap.to());
            } else {
                // The ledger hears late, and the host's measure is what counts.
                long heard = end + some(1);
                int status = random.nextInt(2);
                var usage = new Usage(Duration.ofMillis(ran), Duration.ofMillis(ran * processors), 1000, 0);
                add(heard, new Event.PartEnded(attempt, "n1", new PartEnd.Exited(status, usage, 7, null)));
                add(heard, new Event.Finished(id, new Outcome(ExitStatus.ending(status), usage, List.of())));
                facts.add(new Fact(who, processors, gpus, start, end, waited, status, gap));
                return heard;
            }
            at = end;
        }
    }

    /** Often whole hours, so that times fall on the bounds of days and periods. */
    private long some(int hours) {
        return random.nextInt(4) > 0 ? HOUR * (1 + random.nextInt(hours)) : 1 + random.nextLong(HOUR * hours);
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private void add(long at, Event event) {
        timeline.add(new Timed(at, event));
    }

    @Override
    public Instant now() {
        return now;
    }
}
