package symq.planner.scheduling;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.JobId;
import symq.model.job.Application;
import symq.model.job.ArraySpec;
import symq.model.job.Job;
import symq.model.job.KeptRoom;
import symq.model.job.Tasks;
import symq.model.resource.Resources;
import symq.model.state.State;
import symq.planner.placement.Room;
import symq.planner.rules.Gates;
import symq.planner.rules.Verdict;
import symq.planner.rules.Wait;
import symq.planner.rules.WaitReason;

/** The reasons behind one plan, noted as it is made, with each job's {@link ExpectedStarts expected start}. */
public final class PlanExplanation {
    /** Each search tries several placements, so only the jobs at the front get one. */
    private static final int MOST_SEARCHES = 20;

    /** @param job by {@link #keyOf} */
    private record Subject(JobId job, String queue) {}

    private record Request(String queue, Resources resources) {}

    private final State state;
    private final Instant now;
    private final boolean withStarts;
    private final Map<Subject, WaitForecast> forecasts = new HashMap<>();

    /** As they were before the plan's starts, for the jobs that never got into its line. */
    private final Gates gates;

    /** What is yet to be worked out: the plan, and then its jobs in order. One job needs only the steps before it. */
    private final Deque<Runnable> steps = new ArrayDeque<>();

    private final Map<Integer, Set<JobId>> inSight = new HashMap<>();
    private final Map<Request, Optional<WaitReason>> misfits = new HashMap<>();
    private final ExpectedStarts expected;
    private final ReleaseTimes releases;
    private final WaitDiagnosis diagnosis;
    private final Room untouched;
    private int searches;
    private int bookings;

    PlanExplanation(State state, Instant now, boolean withStarts, Consumer<PlanNotes> plan) {
        steps.add(() -> plan.accept(new Notes()));
        this.state = state;
        this.now = now;
        this.withStarts = withStarts;
        gates = new Gates(state, now);
        diagnosis = new WaitDiagnosis(state);
        untouched = Room.now(state);
        expected = new ExpectedStarts(state, now, new Predictor(state.usageHistory()), untouched.freeProcessors());
        releases = new ReleaseTimes(state, List.of(), expected::endOf);
    }

    /** For a job that {@link Job#wantsStart}. */
    public WaitForecast of(Job job) {
        if (job.kind() instanceof Application) {
            return ofApplication(job);
        }
        List<String> awaited = state.applicationOf(job.id())
                .map(parent -> ((Application) parent.kind()).awaitedBy(job.id().index(), parent.progress()))
                .orElse(List.of());
        if (!awaited.isEmpty()) {
            return new WaitForecast(new Wait(new WaitReason.AwaitsComponents(awaited)), null);
        }
        if (state.startable(job, 1).isEmpty()) {
            return new WaitForecast(new Wait(whyNoTaskIsDue(job)), null);
        }
        List<String> queues = job.demand().queues();
        return queues.size() == 1 ? inQueue(job, queues.getFirst()) : inAnyQueue(job);
    }

    private WaitReason whyNoTaskIsDue(Job array) {
        Tasks tasks = array.progress();
        if (array.kind() instanceof ArraySpec spec && spec.room(tasks) <= 0) {
            return new WaitReason.TaskLimit();
        }
        return tasks.held().size() == tasks.unstarted().size()
                ? new WaitReason.TasksHeld()
                : new WaitReason.TasksAwaitOthers(
                        array.waits().open().stream().allMatch(condition -> state.hasFinished(condition.job())));
    }

    private WaitForecast inAnyQueue(Job job) {
        var waits = new LinkedHashMap<String, Wait>();
        var starts = new ArrayList<Instant>();
        for (String queue : job.demand().queues()) {
            WaitForecast forecast = inQueue(job, queue);
            if (forecast.why().cause() instanceof WaitReason.Starting
                    || forecast.why().cause() instanceof WaitReason.RoomBeingCleared) {
                return forecast;
            }
            waits.put(queue, forecast.why());
            Optional.ofNullable(forecast.start()).ifPresent(starts::add);
        }
        Wait why = Set.copyOf(waits.values()).size() == 1
                ? waits.firstEntry().getValue()
                : new Wait(new WaitReason.InEachQueue(waits));
        return new WaitForecast(why, starts.isEmpty() ? null : Collections.min(starts));
    }

    private WaitForecast inQueue(Job job, String queue) {
        WaitForecast noted = noteOn(job, queue);
        if (noted != null) {
            return noted;
        }
        return gates.judge(Gates.inQueue(job, queue)) instanceof Verdict.Closed(var why)
                ? untilLetIn(job, queue, why)
                : new WaitForecast(new Wait(new WaitReason.BehindOwnJobs()), null);
    }

    /** A rule's end is no start for a job that could not run then either. */
    private WaitForecast untilLetIn(Job job, String queue, Wait why) {
        Instant until = why.until();
        if (until == null) {
            return new WaitForecast(why, null);
        }
        boolean deletedFirst = state.agenda()
                .behind(queue)
                .filter(home -> !home.end().isAfter(until))
                .isPresent();
        return misfits.computeIfAbsent(
                        new Request(queue, job.spec().resources().withWalltime(null)),
                        request -> diagnosis.whyNever(queue, request.resources()))
                .map(never -> new WaitForecast(new Wait(never), null))
                .orElseGet(() -> new WaitForecast(why, deletedFirst ? null : until));
    }

    /** Plans, and serves the line, only as far as it must. */
    private @Nullable WaitForecast noteOn(Job job, String queue) {
        var subject = new Subject(keyOf(job), queue);
        // Each of an array's tasks may replace the note on it.
        boolean notedOnce = subject.job().equals(job.id());
        if (notedOnce
                && !inSight.computeIfAbsent(job.owner().uid(), this::sightOf).contains(job.id())) {
            return null;
        }
        while (!steps.isEmpty() && !(notedOnce && forecasts.containsKey(subject))) {
            steps.remove().run();
        }
        return forecasts.get(subject);
    }

    private Set<JobId> sightOf(int uid) {
        var ids = new HashSet<JobId>();
        new WaitingLine(state, gates).of(uid).forEach(group -> group.rest().forEach(job -> ids.add(job.id())));
        return ids;
    }

    /** That of the component that is next to start. */
    private WaitForecast ofApplication(Job application) {
        Job next = Stream.concat(
                        state.liveTasks(application.id()).stream().filter(Job::wantsStart),
                        state.startable(application, 1).stream())
                .findFirst()
                .orElseGet(() -> application.task(
                        application.progress().unstarted().lowest(1).getFirst()));
        WaitForecast forecast = of(next);
        Wait why = forecast.why();
        return new WaitForecast(
                new Wait(new WaitReason.OfComponent(next.spec().name(), why.cause()), why.until()), forecast.start());
    }

    /** What holds for an array's next task holds for the array, but each component has reasons of its own. */
    private JobId keyOf(Job job) {
        return state.applicationOf(job.id()).isPresent()
                ? job.id()
                : JobId.of(job.id().number());
    }

    private final class Notes implements PlanNotes {
        private final Set<JobId> starting = new HashSet<>();

        @Override
        public boolean wanted() {
            return true;
        }

        @Override
        public void starting(Job job) {
            starting.add(job.id());
            steps.add(() -> {
                expected.startNow(job);
                forecasts.put(
                        new Subject(keyOf(job), job.queue()),
                        new WaitForecast(new Wait(new WaitReason.Starting()), now));
            });
        }

        @Override
        public void roomKept(Job job, KeptRoom room) {
            steps.add(() -> {
                // The plan is complete by now, and may have found it other room.
                if (!starting.contains(job.id())) {
                    expected.startNow(job);
                    forecasts.put(new Subject(keyOf(job), job.queue()), whileCleared(room));
                }
            });
        }

        @Override
        public void barred(JobGroup group, String queue, Wait why) {
            note(group, queue, job -> untilLetIn(job, queue, why));
        }

        @Override
        public void impossible(JobGroup group, Candidate candidate) {
            note(group, candidate.job().queue(), new Wait(diagnosis.whyImpossible(candidate)), _ -> null);
        }

        @Override
        public void awaitsPool(JobGroup group, SharedPools.Shortage shortage) {
            String queue = shortage.job().queue();
            note(group, queue, new Wait(shortage.why()), job -> expected.serve(job, queue, 0, false));
        }

        @Override
        public void queued(
                JobGroup group, Candidate candidate, Room room, @Nullable Job ahead, DoubleSupplier byDisplacing) {
            WaitReason why;
            double earliest;
            if (ahead != null && candidate.fits(untouched)) {
                why = new WaitReason.ProcessorsKept(ahead.id().on(state.site().name()));
                earliest = 0;
            } else if (group.processors() > room.freeProcessors()) {
                why = new WaitReason.ProcessorsBusy(group.processors(), room.freeProcessors());
                earliest = 0;
            } else {
                why = diagnosis.lackOf(candidate, room);
                // Counting cannot tell when running jobs will have left it a place.
                earliest = withStarts && searches++ < MOST_SEARCHES
                        ? releases.firstFit(candidate, Predictor.seconds(now))
                        : 0;
            }
            String queue = candidate.job().queue();
            // Counting knows nothing of preemption, so it has the first of such jobs start too late.
            double sooner = withStarts && ahead == null && bookings++ < MOST_SEARCHES
                    ? byDisplacing.getAsDouble()
                    : Double.POSITIVE_INFINITY;
            JobId first = keyOf(candidate.job());
            note(group, queue, new Wait(why), job -> {
                Instant served = expected.serve(job, queue, earliest, true);
                return served != null && keyOf(job).equals(first) && sooner < served.getEpochSecond()
                        ? Collections.max(List.of(now, Instant.ofEpochSecond((long) sooner)))
                        : served;
            });
        }
    }

    /** The job starts, at the latest, when the last grace is over. */
    private WaitForecast whileCleared(KeptRoom room) {
        boolean ordered = state.keptRooms().containsKey(room.job());
        List<String> leaving = room.displaced().stream()
                .filter(id -> state.job(id)
                        .map(Job::attempt)
                        .filter(attempt -> attempt.inGrace() || !ordered)
                        .isPresent())
                .map(id -> id.on(state.site().name()))
                .toList();
        return new WaitForecast(
                new Wait(new WaitReason.RoomBeingCleared(leaving)), Collections.max(List.of(now, room.clearBy())));
    }

    private void note(JobGroup group, String queue, Wait why, Function<Job, @Nullable Instant> start) {
        note(group, queue, job -> new WaitForecast(why, withStarts ? start.apply(job) : null));
    }

    /** On what the plan leaves of the group. An array some of whose tasks start now still waits, for the rest. */
    private void note(JobGroup group, String queue, Function<Job, WaitForecast> forecast) {
        steps.add(() ->
                group.rest().forEach(job -> forecasts.put(new Subject(keyOf(job), queue), forecast.apply(job))));
    }
}
