package symq.planner.rules;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import symq.model.job.Job;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Policy;
import symq.model.site.Site;
import symq.model.state.State;
import symq.planner.placement.ExclusiveShare;

/** All of a site's rules, for the length of one plan. */
public final class Gates {
    private final List<Gate> gates = new ArrayList<>();
    private final List<Gate> counting = new ArrayList<>();
    private final Site site;
    private final Instant now;
    private final Modes modes;

    public Gates(State state, Instant now) {
        this.now = now;
        site = state.site();
        modes = new Modes(state);
        gates.add(new StartTimeGate(now));
        gates.add(new QueueGate(state));
        gates.add(new ReservationGate(state, now));
        if (!site.modes().isEmpty()) {
            gates.add(new ModeGate(state, now, modes));
        }
        if (LimitGate.concerns(site)) {
            counting.add(new LimitGate(state, now, modes));
        }
        if (!site.budgets().isEmpty()) {
            counting.add(new BudgetGate(state, now));
        }
        gates.addAll(counting);
    }

    /** A waiting job as the rules judge it in one of its queues. A stranded attempt has no say in where its rerun goes. */
    public static Job inQueue(Job job, String queue) {
        return job.attempt() == null && job.demand().queues().size() == 1
                ? job
                : job.with(view -> {
                    view.spec = job.spec().inQueue(queue);
                    view.attempt = null;
                });
    }

    /** The first gate's refusal, or what all of them allow, in the job's first queue. */
    public Verdict judge(Job job) {
        Verdict.Open all = Verdict.ANYWHERE;
        for (Gate gate : gates) {
            switch (gate.judge(job)) {
                case Verdict.Closed closed -> {
                    return closed;
                }
                case Verdict.Open open -> all = all.and(open);
            }
        }
        return all;
    }

    /** The policy of the mode that holds now for a user whom no rule names. */
    public Policy policy() {
        return site.modes().isEmpty()
                ? Policy.FAIR
                : requireNonNullElse(modes.ofAnyone().at(now).mode().policy(), Policy.FAIR);
    }

    /** The job as the rules count it once it has these slices. */
    public static Job holding(Job job, List<Slice> slices) {
        Resources request = job.spec().resources();
        return ExclusiveShare.appliesTo(request)
                ? job.withSpec(job.spec().inQueue(job.queue()).withResources(request.holding(slices)), job.modified())
                : job;
    }

    /** Whether any rule depends on how much a job holds. */
    public boolean countHoldings() {
        return !counting.isEmpty();
    }

    /** The limit or budget that an exclusive job would pass as the {@link #holding} of its slices, if any. */
    public @Nullable Wait objectionToHolding(Job holder) {
        for (Gate gate : counting) {
            if (gate.judge(holder) instanceof Verdict.Closed(var why)) {
                return new Wait(new WaitReason.AsExclusive(why.cause()), why.until());
            }
        }
        return null;
    }

    public void started(Job job) {
        gates.forEach(gate -> gate.started(job));
    }

    /** When a verdict given so far could change with no event. */
    public Optional<Instant> nextChange() {
        return gates.stream().map(Gate::nextChange).filter(Objects::nonNull).min(Comparator.naturalOrder());
    }
}
