package symq.planner.scheduling;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.job.Job;
import symq.model.job.JobId;
import symq.model.resource.Resources;
import symq.model.site.Field;
import symq.model.state.State;
import symq.model.state.Tenant;
import symq.planner.placement.Room;
import symq.planner.rules.Gates;
import symq.planner.rules.Verdict;
import symq.planner.rules.Wait;
import symq.planner.rules.WaitReason;

/**
 * The reasons behind one plan, noted as it is made.
 *
 * <p>Expected starts come from serving the waiting jobs in the plan's order, by predicted run times and counting
 * processors and GPUs. Later submissions, and later backfilling, move them.
 */
public final class Outlook {
    private static final Wait OUT_OF_SIGHT = new Wait(new WaitReason.BehindOwnJobs());

    private static final Wait AT_ITS_LIMIT = new Wait(new WaitReason.TaskLimit());

    /** Each search tries several placements, so only the jobs at the front get one. */
    private static final int MOST_SEARCHES = 20;

    /** A resource of the whole site, handed out in turn. Times are epoch seconds. */
    private static final class Pool {
        private record Release(double at, long amount) {}

        private final PriorityQueue<Release> releases = new PriorityQueue<>(Comparator.comparingDouble(Release::at));
        private long free;
        private double clock;

        Pool(long free) {
            this.free = free;
        }

        /** Returns when that much is free. */
        double take(long amount) {
            while (free < amount && !releases.isEmpty()) {
                Release release = releases.remove();
                clock = Math.max(clock, release.at());
                free += release.amount();
            }
            free -= amount;
            return amount == 0 ? 0 : clock;
        }

        void giveBack(double at, long amount) {
            if (amount > 0) {
                releases.add(new Release(at, amount));
            }
        }
    }

    private final State state;
    private final Instant now;
    /** By {@link #keyOf}. */
    private final Map<JobId, Prospect> prospects = new HashMap<>();

    /** As they were before the plan's starts, for the jobs that never got into its line. */
    private final Gates gates;

    /** What is yet to be worked out: the plan, and then its jobs in order. One job needs only the steps before it. */
    private final Deque<Runnable> steps = new ArrayDeque<>();

    private final Map<Integer, Set<JobId>> inSight = new HashMap<>();
    private final Predictor predictor;
    private final ReleaseTimes releases;
    private final WaitDiagnosis reasons;
    private final Room untouched;
    private final Pool processors;
    private final Pool gpus;
    private int searches;

    Outlook(State state, Instant now, Consumer<Outlook> plan) {
        steps.add(() -> plan.accept(this));
        this.state = state;
        this.now = now;
        gates = new Gates(state, now);
        reasons = new WaitDiagnosis(state);
        untouched = Room.now(state);
        processors = new Pool(untouched.freeProcessors());
        gpus = new Pool(state.machine().fields().stream()
                .filter(field -> state.takesJobs(field.host()))
                .mapToLong(Field::totalGpuSlots)
                .sum());
        predictor = new Predictor(state.experience());
        ToDoubleFunction<Tenant> endOf = tenant -> predictor.endOf(tenant, Predictor.seconds(now), 1);
        releases = new ReleaseTimes(state, List.of(), endOf);
        state.forEachTenant(tenant -> {
            if (!requireNonNull(tenant.job().attempt()).stranded()) {
                double end = endOf.applyAsDouble(tenant);
                processors.giveBack(end, state.machine().processorsHeld(tenant.slices()));
                gpus.free -= tenant.gpus();
                gpus.giveBack(end, tenant.gpus());
            }
        });
    }

    /** For a job that {@link Job#wantsStart}. */
    public Prospect of(Job job) {
        if (job.application() != null) {
            return ofApplication(job);
        }
        List<String> awaited = state.applicationOf(job.id())
                .map(parent -> requireNonNull(parent.application())
                        .awaitedBy(job.id().index(), requireNonNull(parent.tasks())))
                .orElse(List.of());
        if (!awaited.isEmpty()) {
            return new Prospect(new Wait(new WaitReason.AwaitsComponents(awaited)), null);
        }
        if (state.startable(job, 1).isEmpty()) {
            return new Prospect(AT_ITS_LIMIT, null);
        }
        Prospect noted = noteOn(job);
        if (noted != null) {
            return noted;
        }
        return gates.judge(job) instanceof Verdict.Closed(var why)
                ? new Prospect(why, why.until())
                : new Prospect(OUT_OF_SIGHT, null);
    }

    /** Plans, and serves the line, only as far as it must. */
    private @Nullable Prospect noteOn(Job job) {
        JobId key = keyOf(job);
        // Each of an array's tasks may replace the note on it.
        boolean notedOnce = key.equals(job.id());
        if (notedOnce
                && !inSight.computeIfAbsent(job.owner().uid(), this::sightOf).contains(key)) {
            return null;
        }
        while (!steps.isEmpty() && !(notedOnce && prospects.containsKey(key))) {
            steps.remove().run();
        }
        return prospects.get(key);
    }

    private Set<JobId> sightOf(int uid) {
        var ids = new HashSet<JobId>();
        WaitingLine.of(state, gates, uid).forEach(bunch -> bunch.rest().forEach(job -> ids.add(job.id())));
        return ids;
    }

    /** That of the component that is next to start. */
    private Prospect ofApplication(Job application) {
        Job next = Stream.concat(
                        state.liveTasks(application.id()).stream().filter(Job::wantsStart),
                        state.startable(application, 1).stream())
                .findFirst()
                .orElseGet(() -> application.task(requireNonNull(application.tasks())
                        .unstarted()
                        .lowest(1)
                        .getFirst()));
        Prospect prospect = of(next);
        Wait why = prospect.why();
        return new Prospect(
                new Wait(new WaitReason.OfComponent(next.spec().name(), why.cause()), why.until()), prospect.start());
    }

    /** What holds for an array's next task holds for the array, but each component has reasons of its own. */
    private JobId keyOf(Job job) {
        return state.applicationOf(job.id()).isPresent()
                ? job.id()
                : JobId.of(job.id().number());
    }

    void barred(Job job, Wait why) {
        noteInTurn(job, new Prospect(why, why.until()));
    }

    void starting(Job job) {
        var why = new Wait(new WaitReason.Starting());
        // It may be backfilled, so the jobs that were served before it do not delay it.
        double end = Predictor.seconds(now) + lengthOf(job);
        Resources request = job.spec().resources();
        steps.add(() -> {
            processors.free -= request.processors();
            processors.giveBack(end, request.processors());
            gpus.free -= request.gpus();
            gpus.giveBack(end, request.gpus());
        });
        noteInTurn(job, new Prospect(why, now));
    }

    void impossible(JobGroup bunch, Candidate seeker) {
        Wait why = new Wait(reasons.whyImpossible(seeker));
        bunch.rest().forEach(job -> noteInTurn(job, new Prospect(why, null)));
    }

    /** @param ahead the job that room is being kept for, unless it is this one */
    void queued(JobGroup bunch, Candidate seeker, Room room, @Nullable Job ahead) {
        Wait why;
        double earliest;
        if (ahead != null && seeker.fits(untouched)) {
            why = new Wait(
                    new WaitReason.ProcessorsKept(ahead.id().on(state.site().name())));
            earliest = Predictor.seconds(now);
        } else if (bunch.processors() > room.freeProcessors()) {
            why = new Wait(new WaitReason.ProcessorsBusy(bunch.processors(), room.freeProcessors()));
            earliest = Predictor.seconds(now);
        } else {
            why = new Wait(reasons.lackOf(seeker, room));
            earliest = firstFit(seeker);
        }
        // An array some of whose tasks start now still waits, for the rest.
        steps.add(() -> bunch.rest().forEach(job -> note(job, new Prospect(why, serve(job, earliest)))));
    }

    /** When running jobs should have left a place for it, which counting cannot tell. */
    private double firstFit(Candidate seeker) {
        return searches++ < MOST_SEARCHES ? releases.firstFit(seeker, Predictor.seconds(now)) : Predictor.seconds(now);
    }

    private void noteInTurn(Job job, Prospect prospect) {
        steps.add(() -> note(job, prospect));
    }

    private void note(Job job, Prospect prospect) {
        prospects.put(keyOf(job), prospect);
    }

    private Instant serve(Job job, double earliest) {
        Resources request = job.spec().resources();
        double start = Math.max(earliest, Math.max(processors.take(request.processors()), gpus.take(request.gpus())));
        double end = start + lengthOf(job);
        processors.giveBack(end, request.processors());
        gpus.giveBack(end, request.gpus());
        return Collections.max(List.of(now, Instant.ofEpochSecond((long) start)));
    }

    private double lengthOf(Job job) {
        return predictor.guess(job.owner(), job.spec().resources()).mean();
    }
}
