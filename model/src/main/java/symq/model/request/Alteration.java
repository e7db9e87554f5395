package symq.model.request;

import java.util.List;
import java.util.Optional;
import symq.model.job.JobSpec;

/** Changes to a job, in order: of two to one attribute, the later holds. */
public record Alteration(List<Change> changes) {
    public static Alteration of(Change... changes) {
        return new Alteration(List.of(changes));
    }

    public JobSpec applyTo(JobSpec old) {
        JobSpec spec = old;
        for (Change change : changes) {
            spec = change.applyTo(spec);
        }
        return spec;
    }

    public <T extends Change> Optional<T> last(Class<T> kind) {
        return changes.reversed().stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .findFirst();
    }

    public boolean has(Class<? extends Change> kind) {
        return changes.stream().anyMatch(kind::isInstance);
    }
}
