package symq.planner.rules;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import symq.calendar.Timeline;
import symq.model.job.Job;
import symq.model.rule.RuleViolation;
import symq.model.site.Field;
import symq.model.state.State;

/** Lets a job start only if the mode that holds for its owner admits it, and those that it would run on into. */
final class ModeGate implements Gate {
    private record Question(Timeline timeline, ModeCheck.Applicant job) {}

    private final State state;
    private final Instant now;
    private final Modes modes;
    private final PreemptionRules rules;
    private final boolean vacates;
    private final Map<Question, Verdict> answers = new HashMap<>();
    private @Nullable Instant soonest;

    ModeGate(State state, Instant now, Modes modes) {
        this.state = state;
        this.now = now;
        this.modes = modes;
        rules = new PreemptionRules(state);
        vacates = Vacating.concerns(state.site());
    }

    @Override
    public Verdict judge(Job job) {
        return answers.computeIfAbsent(
                new Question(
                        modes.of(job.owner()),
                        ModeCheck.Applicant.of(rules, job.queue(), job.spec(), vacates ? rules.mannerOf(job) : null)),
                this::answer);
    }

    @Override
    public @Nullable Instant nextChange() {
        return soonest;
    }

    private Verdict answer(Question question) {
        var check = new ModeCheck(state, question.timeline(), question.job());
        return switch (check.startingAt(now)) {
            case ModeCheck.Clear(var fields) -> {
                Timeline.Stretch stretch = question.timeline().at(now);
                // At an edge the job's fields, priority or limits may change, and so may the policy.
                wakeAt(stretch.until());
                wakeAt(modes.ofAnyone().at(now).until());
                yield new Verdict.Open(
                        barredBeside(fields), List.of(), stretch.mode().priority());
            }
            case ModeCheck.Barred barred -> {
                Optional<Instant> start = check.firstStartFrom(now);
                start.ifPresent(this::wakeAt);
                RuleViolation rule = start.isEmpty() ? new RuleViolation.InEveryMode(barred.rule()) : barred.rule();
                yield Verdict.closed(new WaitReason.Violates(rule), start.orElse(null));
            }
        };
    }

    private Set<String> barredBeside(Set<String> allowed) {
        return allowed.isEmpty()
                ? Set.of()
                : state.machine().fields().stream()
                        .map(Field::name)
                        .filter(field -> !allowed.contains(field))
                        .collect(Collectors.toSet());
    }

    private void wakeAt(Instant instant) {
        if (instant.isAfter(now) && (soonest == null || instant.isBefore(soonest))) {
            soonest = instant;
        }
    }
}
