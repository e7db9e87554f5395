package symq.model.request;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import symq.model.job.JobSpec;

/** Changes to a job, in order: of two to one attribute, the later holds. */
public record Alteration(List<Change> changes) {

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

    /** The attributes of the spec that come out other than they were, in their own order. */
    public List<Attribute> differingIn(JobSpec spec) {
        return changes.stream()
                .collect(Collectors.groupingBy(Change::attribute, TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .filter(same -> !new Alteration(same.getValue()).applyTo(spec).equals(spec))
                .map(Map.Entry::getKey)
                .toList();
    }
}
