package symq.cli.submit;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.command.Source;
import symq.cli.wording.Refusals;
import symq.model.request.Refusal;
import symq.runfile.SourceException;

/** Finds the directives behind a refusal from the cluster, which knows nothing of lines. */
final class Blame {
    private static final Set<String> TIMES = Set.of("walltime", "cput");

    private Blame() {}

    static Failure explain(Refusal refusal, Submission job) {
        Optional<SourceException> fault = job.kind().explain(refusal);
        if (fault.isPresent()) {
            return Failure.at(Refusals.error(refusal).exitStatus(), fault.get());
        }
        List<Setting> causes = switch (Refusals.error(refusal)) {
            case UNKNOWN_QUEUE -> job.settings().last("-q").stream().toList();
            case ILLEGAL_VALUE ->
                job
                        .settings()
                        .last("--cron")
                        .filter(_ -> Refusals.detail(refusal).startsWith("--cron"))
                        .stream()
                        .toList();
            case OVER_LIMIT, UNKNOWN_HOST, UNKNOWN_RESOURCE ->
                resourcesBehind(Refusals.detail(refusal), job.resources().all());
            default -> List.of();
        };
        return Source.blame(
                Failure.of(refusal), causes.stream().map(Setting::source).toList());
    }

    /** Those that the cluster's words are about; failing that, all that shape the job. */
    private static List<Setting> resourcesBehind(String detail, Collection<Setting> resources) {
        String words = detail.toLowerCase(Locale.ROOT);
        for (String topic : List.of("walltime", "mem", "gpu")) {
            List<Setting> about = resources.stream()
                    .filter(resource -> (resource.name() + "=" + resource.value()).contains(topic))
                    .toList();
            if (words.contains(topic) && !about.isEmpty()) {
                return about;
            }
        }
        return resources.stream()
                .filter(resource ->
                        !TIMES.contains(resource.name()) && !resource.name().endsWith("mem"))
                .toList();
    }
}
