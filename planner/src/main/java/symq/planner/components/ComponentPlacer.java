package symq.planner.components;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import symq.model.JobId;
import symq.model.job.Application;
import symq.model.job.Attempt;
import symq.model.job.Component;
import symq.model.job.Job;
import symq.model.job.Tasks;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.ComponentRules;
import symq.model.site.Field;
import symq.model.state.State;
import symq.model.state.Tenant;
import symq.planner.placement.Room;

/** Places the components that one plan starts, each with an eye to the rest of its application. */
public final class ComponentPlacer {
    private static final long EFFORT_PER_COMPONENT = 50_000;

    /** Once this is spent, components go where they themselves end soonest. */
    private static final long EFFORT_PER_PLAN = 500_000;

    /** What is held now is taken to stay held for at least this long. */
    private static final double LEAST_SECONDS = 1;

    private final State state;
    private final Instant now;
    private final ComponentRules rules;
    private final ToDoubleFunction<Tenant> secondsLeft;
    private final Map<JobId, List<Slice>> planned = new HashMap<>();
    private final Map<String, Double> busyFor = new HashMap<>();
    private long effortLeft = EFFORT_PER_PLAN;

    /** @param secondsLeft how much longer a running job is expected to take */
    public ComponentPlacer(State state, Instant now, ToDoubleFunction<Tenant> secondsLeft) {
        this.state = state;
        this.now = now;
        this.secondsLeft = secondsLeft;
        rules = ComponentRules.of(state.site());
    }

    public boolean fits(Job job, Room room, Predicate<Field> allowed) {
        return ClusterRule.fits(
                state.machine(), room, componentOf(job), job.spec().resources(), allowed);
    }

    /** Present whenever the job {@link #fits}. */
    public Optional<List<Slice>> place(Job job, Room room, Predicate<Field> allowed) {
        if (!fits(job, room, allowed)) {
            return Optional.empty();
        }
        Resources request = job.spec().resources();
        return search(job, room, allowed.and(request::mayUse))
                .flatMap(fields ->
                        room.place(request.confinedTo(request.confinement().withFields(fields)), allowed))
                .or(() -> byPreference(job, room, allowed));
    }

    /** Tells it of a start that the state does not know yet. */
    public void started(Job job, List<Slice> slices) {
        planned.put(job.id(), slices);
    }

    /** The search counts only processors and GPUs, so its choice may lack memory or a declared resource. */
    private Optional<List<Slice>> byPreference(Job job, Room room, Predicate<Field> allowed) {
        Component component = componentOf(job);
        Stream<Predicate<Field>> classes = rules.classesFor(component).stream()
                .map(wanted ->
                        allowed.and(field -> ComponentRules.classOf(field).equals(wanted)));
        for (Predicate<Field> tier : Stream.concat(classes, Stream.of(allowed)).toList()) {
            Optional<List<Slice>> slices = ClusterRule.regions(state.machine(), component)
                    .map(tier::and)
                    .filter(fields -> room.fits(job.spec().resources(), fields))
                    .findFirst()
                    .flatMap(fields -> room.place(job.spec().resources(), fields));
            if (slices.isPresent()) {
                return slices;
            }
        }
        return Optional.empty();
    }

    private Optional<List<String>> search(Job job, Room room, Predicate<Field> allowed) {
        Job parent = state.applicationOf(job.id()).orElseThrow();
        var application = (Application) parent.spec().kind();
        var occupancy = new Occupancy(state.machine().fields().stream()
                .filter(allowed)
                .filter(field -> state.takesJobs(field.host()))
                .map(FieldProfile::of)
                .toList());
        var schedule = new PartialSchedule(application, rules, occupancy, CostModel.of(state, parent));
        Map<String, Double> ownEnds = settlePast(parent, schedule);
        holdWhatIsBusy(occupancy, room, ownEnds);

        List<ComponentRun> choices = schedule.choicesAt(job.id().index(), 0);
        if (choices.isEmpty()) {
            return Optional.empty();
        }
        ComponentRun best = ScheduleSearch.bestOf(choices, schedule, Math.min(effortLeft, EFFORT_PER_COMPONENT));
        effortLeft -= schedule.effort();
        return Optional.of(occupancy.profilesOf(best.parts()).stream()
                .map(profile -> profile.field().name())
                .toList());
    }

    /** Settles the components that have ended or are running, and says until when the latter hold each field. */
    private Map<String, Double> settlePast(Job parent, PartialSchedule schedule) {
        var clusters = new HashMap<String, String>();
        state.machine().fields().forEach(field -> clusters.put(field.name(), ComponentRules.clusterOf(field)));
        Tasks tasks = parent.progress();
        parent.indices().minus(tasks.unstarted()).stream()
                .filter(index -> state.job(parent.id().task(index)).isEmpty())
                .forEach(index -> schedule.settle(index, 0, null));
        tasks.ends().forEach(end -> schedule.settle(end.index(), 0, clusters.get(end.field())));

        var ownEnds = new HashMap<String, Double>();
        parent.indices().stream().forEach(index -> {
            JobId id = parent.id().task(index);
            Optional<Attempt> running = state.job(id).map(Job::attempt).filter(attempt -> !attempt.stranded());
            List<Slice> slices = running.map(Attempt::slices).orElseGet(() -> planned.getOrDefault(id, List.of()));
            List<FieldProfile> profiles = state.machine().fieldsOf(slices).stream()
                    .map(FieldProfile::of)
                    .toList();
            if (!profiles.isEmpty()) {
                long elapsed = Duration.between(running.map(Attempt::started).orElse(now), now)
                        .toSeconds();
                double end = Math.max(LEAST_SECONDS, schedule.secondsOn(index, profiles) - elapsed);
                schedule.settle(index, end, profiles.getFirst().cluster());
                profiles.forEach(profile -> ownEnds.merge(profile.field().name(), end, Math::max));
            }
        });
        return ownEnds;
    }

    private void holdWhatIsBusy(Occupancy occupancy, Room room, Map<String, Double> ownEnds) {
        for (int index = 0; index < occupancy.profiles().size(); index++) {
            FieldProfile profile = occupancy.profiles().get(index);
            Field field = profile.field();
            var busy = new ComponentRun.Part(
                    index,
                    profile.processors() - room.freeProcessorsOf(field),
                    profile.gpuSlots() - room.freeGpuSlotsOf(field));
            if (busy.processors() > 0 || busy.gpus() > 0) {
                Double own = ownEnds.get(field.name());
                occupancy.hold(
                        List.of(busy), own != null ? own : busyFor.computeIfAbsent(field.host(), this::lastEndOn));
            }
        }
    }

    private double lastEndOn(String host) {
        return state.tenantsOn(host).stream().mapToDouble(secondsLeft).reduce(LEAST_SECONDS, Math::max);
    }

    private Component componentOf(Job job) {
        return state.componentOf(job.id()).orElseThrow();
    }
}
