package symq.planner.scheduling;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import symq.model.State;
import symq.model.job.Chunk;
import symq.model.job.Job;
import symq.model.job.Resources;
import symq.model.job.Setback;
import symq.model.job.Slice;
import symq.model.site.Field;
import symq.model.site.QueueSpec;
import symq.planner.placement.Feasibility;
import symq.planner.placement.Room;
import symq.planner.rules.Gates;
import symq.planner.rules.Verdict;

/**
 * Starts jobs in the order of submission.
 *
 * <p>A job that has to wait keeps later jobs out of the fields that it could use, so it cannot starve. One that could
 * not run even on the idle hosts keeps nothing.
 */
public final class FirstCome implements Planner {

    @Override
    public Plan plan(State state, Instant now) {
        if (state.linesByUser().isEmpty()) {
            return new Plan(List.of(), null);
        }
        Room room = Room.now(state);
        if (room.isFull()) {
            return new Plan(List.of(), null);
        }
        Line line = Line.of(state, now);
        var gates = new Gates(state, now);
        var pass = new Pass(state, room);
        List<Plan.Start> starts = new ArrayList<>();
        for (Job job : line.jobs()) {
            if (gates.judge(job) instanceof Verdict.Open) {
                pass.place(job).ifPresent(slices -> {
                    gates.started(job);
                    starts.add(new Plan.Start(job.id(), slices));
                });
            }
            if (room.isFull()) {
                break;
            }
        }
        return new Plan(List.copyOf(starts), gates.nextChange().orElse(line.nextArrival()));
    }

    /** All that decides where a job can go. */
    private record Shape(
            String queue,
            List<Chunk> chunks,
            Resources.Arrangement arrangement,
            Resources.Sharing sharing,
            Set<String> failedOn) {

        static Shape of(Job job) {
            Resources request = job.spec().resources();
            Set<String> failedOn = job.setbacks().isEmpty()
                    ? Set.of()
                    : job.setbacks().stream()
                            .map(Setback::failedOn)
                            .filter(Objects::nonNull)
                            .collect(Collectors.toSet());
            return new Shape(job.queue(), request.chunks(), request.arrangement(), request.sharing(), failedOn);
        }
    }

    /** One walk down the line. Room only shrinks, so a shape that had to wait is not tried again. */
    private static final class Pass {
        private final State state;
        private final Room room;
        private final Set<Shape> waiting = new HashSet<>();
        private @Nullable Room idle;

        Pass(State state, Room room) {
            this.state = state;
            this.room = room;
        }

        Optional<List<Slice>> place(Job job) {
            Shape shape = Shape.of(job);
            if (waiting.contains(shape)) {
                return Optional.empty();
            }
            Resources request = job.spec().resources();
            Optional<List<Slice>> slices = state.queue(shape.queue())
                    .map(queue -> allowedFields(request, queue, shape.failedOn()))
                    .filter(room::hasFreeProcessor)
                    .flatMap(allowed -> takeOrKeep(request, allowed));
            if (slices.isEmpty()) {
                waiting.add(shape);
            }
            return slices;
        }

        private Predicate<Field> allowedFields(Resources request, QueueSpec queue, Set<String> failedOn) {
            Predicate<Field> elsewhere = Feasibility.fieldsOf(queue, failedOn);
            return failedOn.isEmpty() || idle().fits(request, elsewhere)
                    ? elsewhere
                    : Feasibility.fieldsOf(queue, Set.of());
        }

        private Optional<List<Slice>> takeOrKeep(Resources request, Predicate<Field> allowed) {
            Optional<List<Slice>> slices = room.place(request, allowed);
            if (slices.isPresent()) {
                room.take(request, slices.get());
            } else if (idle().fits(request, allowed)) {
                room.keepFor(request, allowed, idle());
            }
            return slices;
        }

        private Room idle() {
            if (idle == null) {
                idle = Room.idle(state);
            }
            return idle;
        }
    }
}
