package symq.planner.scheduling;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.JobId;
import symq.model.dependency.Dependency;
import symq.model.job.Job;
import symq.model.job.KeptRoom;
import symq.model.job.Preemption;
import symq.model.outcome.MadeWayFor;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.QueueSpec;
import symq.model.state.DemandKey;
import symq.model.state.State;
import symq.model.state.Tenant;
import symq.planner.preemption.Prospect;
import symq.planner.preemption.Victim;
import symq.planner.preemption.VictimSearch;
import symq.planner.rules.Gates;
import symq.planner.rules.PreemptionRules;
import symq.planner.rules.Verdict;

/** Makes room for the jobs of one plan by having jobs of lower tiers give way. It stops none unless the job can then start. */
final class Preemptor {
    /** In units of {@link Prospect#effort}: a few milliseconds. What is left undone waits for the next plan. */
    private static final long MOST_EFFORT = 40_000;

    /** Of the kinds of job that are left when the effort has gone on others in vain, so many have a search in turn. */
    private static final int MOST_IN_TURN = 64;

    /** What it takes to hear of a victim's end, and to start the job. */
    private static final Duration HANDOVER = Duration.ofSeconds(2);

    /**
     * @param shape the request without its walltime
     * @param upTo the highest tier among the victims
     */
    private record Question(
            Resources shape, String queue, long tier, long upTo, SuspensionCheck.Circumstances circumstances) {}

    private final Allotment allotment;
    private final State state;
    private final PreemptionRules rules;
    private final Prospect prospect;
    private final SuspensionCheck suspensions;
    private final Map<Question, VictimSearch> searches = new HashMap<>();
    private final Set<JobId> served = new HashSet<>();
    private @Nullable String steward;

    /** How many more kinds are passed over before the one whose turn it is; negative once no search is left at all. */
    private long beforeTurn;

    private boolean paused;

    /** @param kinds how many are in line */
    Preemptor(Allotment allotment, int kinds) {
        this.allotment = allotment;
        state = allotment.state();
        rules = allotment.rules();
        prospect = allotment.prospect();
        suspensions = new SuspensionCheck(state, allotment.now());
        beforeTurn = Math.floorMod(allotment.now().getEpochSecond(), Math.clamp(kinds, 1, MOST_IN_TURN));
    }

    /** The plan sends jobs away for another reason. What they leave may be enough, and the next plan will see that. */
    void pause() {
        paused = true;
    }

    /** Room is booked for this job, which no later one may delay. */
    void booked(Candidate waiting) {
        suspensions.book(waiting);
    }

    /** No job of that tier that needs more can be given room. */
    long processorsWithinReach(long tier) {
        return !paused && rules.mayApplyTo(tier) && (hasEffortLeft() || beforeTurn >= 0)
                ? prospect.processorsWithinReach(tier)
                : 0;
    }

    private boolean hasEffortLeft() {
        return searches.isEmpty() || prospect.effort() < MOST_EFFORT;
    }

    /**
     * Victims of a lower tier come first, since one of a middle tier would only push them aside in turn.
     *
     * @param candidate kept out of the way of the jobs ahead of it
     * @param holder the job as limits count it
     */
    Optional<Plan.MakeRoom> makeRoom(Candidate candidate, Job holder, DemandKey key, Plan.Turn turn) {
        Job job = candidate.job();
        long tier = rules.tierOf(job);
        Supplier<JobsNeed> need = () -> new JobsNeed(allotment, candidate, holder, key);
        if (hasRivalWithRoom(job)
                || !need.get().shared().stream().allMatch(shared -> prospect.couldFree(shared, tier))
                || (!hasEffortLeft() && beforeTurn-- != 0)) {
            return Optional.empty();
        }
        return choose(job, need.get()).flatMap(choice -> {
            // Nobody is stopped for room that walltimes will free as soon.
            return (prospect.lookAheadTo(graceEndOf(choice)) ? choose(job, need.get()) : Optional.of(choice))
                    .map(fewest -> take(job, fewest, turn));
        });
    }

    private Optional<VictimSearch.Choice> choose(Job job, JobsNeed need) {
        long tier = rules.tierOf(job);
        for (long upTo : List.copyOf(prospect.tiersBelow(tier))) {
            Optional<VictimSearch.Choice> found = searchFor(job, tier, upTo)
                    .find(need)
                    .filter(choice -> need.isMetBy(choice) && isStillAllowed(job, choice));
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }

    /** Only one of such a set ever starts. */
    private boolean hasRivalWithRoom(Job job) {
        return job.waits().open().stream()
                .anyMatch(condition -> condition.kind() == Dependency.Kind.RUNONE
                        && (served.contains(condition.job())
                                || state.keptRooms().containsKey(condition.job())));
    }

    private VictimSearch searchFor(Job job, long tier, long upTo) {
        Resources shape = job.spec().resources().withWalltime(null);
        QueueSpec queue = state.queue(job.queue()).orElseThrow();
        return searches.computeIfAbsent(
                new Question(shape, job.queue(), tier, upTo, suspensions.circumstancesOf(job)),
                _ -> new VictimSearch(
                        prospect,
                        shape,
                        field -> queue.mayUse(field.name()) && shape.mayUse(field),
                        tier,
                        victim -> victim.tier() <= upTo
                                && (victim.manner() == Preemption.Manner.REQUEUE
                                        || suspensions.allows(victim.job(), job))));
    }

    /** Whether the modes and reservations will let it start there once the room is clear. */
    private boolean isStillAllowed(Job job, VictimSearch.Choice choice) {
        if (state.site().modes().isEmpty() && state.agenda().reservations().isEmpty()) {
            return true;
        }
        Set<String> hosts = Slice.hostsOf(choice.slices());
        Stream<Instant> ofLeaving = hosts.stream()
                .flatMap(host -> state.tenantsOn(host).stream())
                .filter(tenant -> tenant.standing() == Tenant.Standing.LEAVES)
                .map(tenant -> rules.dueToBeGone(tenant.job()));
        Instant clear = Stream.concat(ofLeaving, Stream.of(graceEndOf(choice), prospect.horizon()))
                .max(Comparator.naturalOrder())
                .orElseThrow();
        return new Gates(state, clear.plus(HANDOVER)).judge(job) instanceof Verdict.Open then
                && state.machine().fieldsOf(choice.slices()).stream().allMatch(then::allows)
                && prospect.roomOn(hosts, choice.victims())
                        .less(then.withheld())
                        .hasFree(job.spec().resources(), choice.slices());
    }

    private Instant graceEndOf(VictimSearch.Choice choice) {
        return allotment
                .now()
                .plus(choice.victims().stream()
                        .map(victim -> rules.graceOf(victim.job(), victim.manner()))
                        .max(Comparator.naturalOrder())
                        .orElse(Duration.ZERO));
    }

    private Plan.MakeRoom take(Job job, VictimSearch.Choice choice, Plan.Turn turn) {
        steward = requireNonNullElse(steward, choice.slices().getFirst().host());
        served.add(job.id());
        // The next plan follows at once, and goes further.
        beforeTurn = -1;
        var occasion = new MadeWayFor.Job(job.id(), job.number());
        var victims = new ArrayList<Plan.Preempt>();
        for (Victim victim : choice.victims()) {
            prospect.remove(victim);
            victims.add(Plan.Preempt.of(victim.job(), occasion, victim.manner(), rules));
        }
        List<JobId> displaced = victims.stream().map(Plan.Preempt::job).toList();
        return new Plan.MakeRoom(
                new KeptRoom(
                        job.id(),
                        job.queue(),
                        choice.slices(),
                        displaced,
                        Collections.max(List.of(graceEndOf(choice), prospect.horizon()))),
                List.copyOf(victims),
                turn,
                steward);
    }
}
