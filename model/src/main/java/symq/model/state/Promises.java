package symq.model.state;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import symq.model.event.Event;
import symq.model.job.Attempt;
import symq.model.job.AttemptId;
import symq.model.job.Job;
import symq.model.job.PartEnd;
import symq.model.resource.Slice;

/**
 * Checks events against the promises, without the code that decided them. {@link Replay} itself refuses an id that is
 * given twice, an attempt that starts twice and a second result.
 */
public final class Promises {
    private Promises() {}

    /** The promise that this event breaks, if any. */
    public static Optional<String> brokenBy(State before, Event event) {
        return switch (event) {
            case Event.Started started -> doubleBooking(before, started);
            case Event.Requeued requeued -> before.job(requeued.attempt().job()).flatMap(Promises::wrongRerun);
            default -> Optional.empty();
        };
    }

    private static Optional<String> doubleBooking(State before, Event.Started started) {
        var holders = new HashMap<String, AttemptId>();
        started.slices().stream().map(Slice::host).distinct().forEach(host -> {
            for (Job job : before.jobsOn(host)) {
                Attempt attempt = requireNonNull(job.attempt());
                holdings(attempt.slices()).forEach(holding -> holders.put(holding, attempt.id()));
            }
        });
        for (String holding : holdings(started.slices())) {
            AttemptId holder = holders.put(holding, started.attempt());
            if (holder != null) {
                return Optional.of(
                        "%s went to attempt %s while %s held it".formatted(holding, started.attempt(), holder));
            }
        }
        return Optional.empty();
    }

    private static List<String> holdings(List<Slice> slices) {
        var holdings = new ArrayList<String>();
        for (Slice slice : slices) {
            slice.processors().forEach(processor -> holdings.add("processor " + processor + " of " + slice.host()));
        }
        Stream<String> slots = slices.stream()
                .flatMap(slice -> slice.gpus().stream()
                        .map(gpu -> "slot " + gpu.slot() + " of GPU " + gpu.device() + " of " + slice.host()));
        // A run file's processes may share a slot.
        slots.distinct().forEach(holdings::add);
        return holdings;
    }

    private static Optional<String> wrongRerun(Job job) {
        Attempt attempt = job.attempt();
        if (attempt == null) {
            return Optional.empty();
        }
        Attempt.Stop stop = attempt.stop();
        if (stop != null && stop.cause() == Attempt.Cause.DELETED) {
            return Optional.of("job " + job.id() + " was queued again after it was deleted");
        }
        PartEnd end = attempt.primary().end();
        boolean neverRan =
                !attempt.launched() || end instanceof PartEnd.Released || end instanceof PartEnd.LaunchFailed;
        return neverRan || job.spec().rerunnable()
                ? Optional.empty()
                : Optional.of("job " + job.id() + " was queued again though it may have run and is not rerunnable");
    }
}
