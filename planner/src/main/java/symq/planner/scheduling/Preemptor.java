package symq.planner.scheduling;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.JobId;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.KeptRoom;
import symq.model.job.Preemption;
import symq.model.outcome.MadeWayFor;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.QueueSpec;
import symq.model.state.DemandKey;
import symq.model.state.State;
import symq.planner.placement.ExclusiveShare;
import symq.planner.placement.Room;
import symq.planner.preemption.Need;
import symq.planner.preemption.Prospect;
import symq.planner.preemption.Victim;
import symq.planner.preemption.VictimSearch;
import symq.planner.rules.Gates;
import symq.planner.rules.PreemptionRules;
import symq.planner.rules.Verdict;

/** Makes room for the jobs of one plan by having jobs of lower tier give way. It stops none unless the job can then start. */
final class Preemptor {
    /** In units of {@link Prospect#effort}: a few milliseconds. What is left undone waits for the next plan. */
    private static final long MOST_EFFORT = 40_000;

    /** What it takes to hear of a victim's end, and to start the job. */
    private static final Duration HANDOVER = Duration.ofSeconds(2);

    /**
     * @param request with its walltime only if that bears on who may be suspended
     * @param upTo the highest tier among the victims
     */
    private record Question(Resources request, String queue, long tier, long upTo) {}

    private record JobsNeed(Candidate candidate, List<Need.Shared> shared) implements Need {
        @Override
        public boolean fits(Room room) {
            return candidate.fits(room);
        }

        @Override
        public Optional<List<Slice>> place(Room room) {
            return candidate.place(room);
        }
    }

    private final Allotment allotment;
    private final State state;
    private final PreemptionRules rules;
    private final Prospect prospect;
    private final Map<Question, VictimSearch> searches = new HashMap<>();
    private @Nullable String steward;

    Preemptor(Allotment allotment) {
        this.allotment = allotment;
        state = allotment.state();
        rules = allotment.rules();
        prospect = allotment.prospect();
    }

    /** No job of that tier that needs more can be given room. */
    long processorsWithinReach(long tier) {
        return rules.mayApplyTo(tier) && (searches.isEmpty() || prospect.effort() < MOST_EFFORT)
                ? prospect.processorsWithinReach(tier)
                : 0;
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
        Resources request =
                state.agenda().reservations().isEmpty() ? candidate.request().withWalltime(null) : candidate.request();
        QueueSpec queue = state.queue(job.queue()).orElseThrow();
        var need = new JobsNeed(candidate, allotment.pools().lackingWithout(holder, key, prospect::isLeaving));
        for (long upTo : List.copyOf(prospect.tiersBelow(tier))) {
            Optional<Plan.MakeRoom> action = searches.computeIfAbsent(
                            new Question(request, job.queue(), tier, upTo),
                            _ -> new VictimSearch(
                                    prospect,
                                    request,
                                    field -> queue.mayUse(field.name()) && request.mayUse(field),
                                    tier,
                                    victim -> victim.tier() <= upTo && !wouldMeetReservation(victim, job)))
                    .find(need)
                    .map(choice -> new VictimSearch.Choice(
                            choice.victims(), ExclusiveShare.of(state.machine(), request, choice.slices())))
                    .filter(choice -> wouldStart(job, key, choice))
                    .map(choice -> take(job, choice, turn));
            if (action.isPresent()) {
                return action;
            }
        }
        return Optional.empty();
    }

    /** A suspension makes a job end later, and what it keeps meanwhile is no reservation's to have. */
    private boolean wouldMeetReservation(Victim victim, Job urgent) {
        if (victim.manner() != Preemption.Manner.SUSPEND
                || state.agenda().reservations().isEmpty()) {
            return false;
        }
        Attempt attempt = requireNonNull(victim.job().attempt());
        double end = Predictor.seconds(allotment.now())
                + RunTimes.walltimeOf(urgent)
                + RunTimes.walltimeOf(victim.job())
                - attempt.heldFor(allotment.now()).toSeconds();
        return state.agenda().reservations().stream()
                .filter(reservation -> Predictor.seconds(reservation.start()) < end)
                .flatMap(reservation ->
                        Stream.concat(reservation.hosts().stream(), Slice.hostsOf(reservation.slices()).stream()))
                .anyMatch(host -> attempt.partOn(host).isPresent());
    }

    /** What the search could not see: how much an exclusive job holds, and what the rules will say once the grace is over. */
    private boolean wouldStart(Job job, DemandKey key, VictimSearch.Choice choice) {
        Job holder = Gates.holding(job, choice.slices());
        Set<JobId> requeued = choice.victims().stream()
                .filter(victim -> victim.manner() == Preemption.Manner.REQUEUE)
                .map(victim -> victim.job().id())
                .collect(Collectors.toSet());
        if (allotment.gates().objectionToHolding(holder) != null
                || !allotment
                        .pools()
                        .lackingWithout(
                                holder,
                                key,
                                tenant -> prospect.isLeaving(tenant)
                                        || requeued.contains(tenant.job().id()))
                        .isEmpty()) {
            return false;
        }
        if (state.site().modes().isEmpty() && state.agenda().reservations().isEmpty()) {
            return true;
        }
        Duration grace = choice.victims().stream()
                .map(victim -> rules.graceOf(victim.job(), victim.manner()))
                .max(Comparator.naturalOrder())
                .orElse(Duration.ZERO);
        return new Gates(state, allotment.now().plus(grace).plus(HANDOVER)).judge(job) instanceof Verdict.Open then
                && state.machine().fieldsOf(choice.slices()).stream().allMatch(then::allows)
                && prospect.roomOn(Slice.hostsOf(choice.slices()), choice.victims())
                        .less(then.withheld())
                        .hasFree(job.spec().resources(), choice.slices());
    }

    private Plan.MakeRoom take(Job job, VictimSearch.Choice choice, Plan.Turn turn) {
        steward = requireNonNullElse(steward, choice.slices().getFirst().host());
        var occasion = new MadeWayFor.Job(job.id(), job.number());
        var victims = new ArrayList<Plan.Preempt>();
        for (Victim victim : choice.victims()) {
            prospect.remove(victim);
            victims.add(Plan.Preempt.of(victim.job(), occasion, victim.manner(), rules));
        }
        List<JobId> displaced = victims.stream().map(Plan.Preempt::job).toList();
        return new Plan.MakeRoom(
                new KeptRoom(job.id(), job.queue(), choice.slices(), displaced), List.copyOf(victims), turn, steward);
    }
}
