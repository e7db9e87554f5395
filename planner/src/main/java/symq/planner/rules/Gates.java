package symq.planner.rules;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import symq.model.State;
import symq.model.job.Job;
import symq.model.site.Mode;
import symq.model.site.Policy;
import symq.model.site.Site;

/** All of a site's rules, for the length of one plan. */
public final class Gates {
    private final List<Gate> gates = new ArrayList<>();
    private final Site site;

    public Gates(State state, Instant now) {
        site = state.site();
        gates.add(new StartTimeGate(now));
        gates.add(new QueueGate(state));
        gates.add(new ReservationGate(state, now));
    }

    /** The first gate's refusal, or what all of them allow. */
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
        return site.mode(Mode.DEFAULT.name()).map(Mode::policy).orElse(Policy.FAIR);
    }

    public void started(Job job) {
        gates.forEach(gate -> gate.started(job));
    }

    /** When a verdict given so far could change with no event. */
    public Optional<Instant> nextChange() {
        return gates.stream().map(Gate::nextChange).filter(Objects::nonNull).min(Comparator.naturalOrder());
    }
}
