package symq.planner.rules;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import symq.model.State;
import symq.model.job.Job;

/** All of a site's rules, for the length of one plan. */
public final class Gates {
    private final List<Gate> gates = new ArrayList<>();

    public Gates(State state, Instant now) {
        gates.add(new StartTimeGate(now));
        gates.add(new QueueGate(state));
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

    public void started(Job job) {
        gates.forEach(gate -> gate.started(job));
    }

    /** When a verdict given so far could change with no event. */
    public Optional<Instant> nextChange() {
        return gates.stream().map(Gate::nextChange).filter(Objects::nonNull).min(Comparator.naturalOrder());
    }
}
