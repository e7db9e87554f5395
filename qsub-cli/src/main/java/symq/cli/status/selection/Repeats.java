package symq.cli.status.selection;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import symq.cli.Cluster;
import symq.model.JobId;
import symq.model.job.ArraySpec;
import symq.model.job.Job;
import symq.model.state.State;
import symq.spool.ledger.HistorySearch;

/** The jobs that {@code qsub --again} has made from some finished ones. */
public final class Repeats {
    private final Map<Long, List<Job>> byOriginal = new HashMap<>();

    public Repeats(Cluster cluster, State state, List<Job> finished) {
        List<Job> unsuccessful = finished.stream()
                .filter(job -> job.outcome() != null && !job.outcome().succeeded())
                .toList();
        if (unsuccessful.isEmpty()) {
            return;
        }
        Consumer<Job> note = job -> {
            JobId original = job.spec().origin().repeats();
            if (original != null && !job.id().isTask()) {
                byOriginal
                        .computeIfAbsent(original.number(), _ -> new ArrayList<>())
                        .add(job);
            }
        };
        state.jobs().forEach(note);
        Instant firstEnd = unsuccessful.stream()
                .map(Job::modified)
                .min(Comparator.naturalOrder())
                .orElseThrow();
        Set<Integer> owners =
                unsuccessful.stream().map(job -> job.owner().uid()).collect(Collectors.toSet());
        cluster.searchFinished(new HistorySearch(firstEnd, Instant.MAX, owners, Set.of()), note);
    }

    /** The latest that runs this job or task again. */
    public Optional<JobId> of(Job finished) {
        JobId id = finished.id();
        return byOriginal.getOrDefault(id.number(), List.of()).stream()
                .filter(again -> !id.isTask()
                        || !(again.kind() instanceof ArraySpec)
                        || again.indices().has(id.index()))
                .map(again -> id.isTask() ? again.id().task(id.index()) : again.id())
                .max(Comparator.naturalOrder());
    }
}
