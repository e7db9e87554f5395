package symq.cli.request;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.cli.command.Failure;
import symq.cli.command.Problems;
import symq.cli.command.Setting;
import symq.cli.command.Source;
import symq.cli.option.JobOptions;
import symq.cli.option.OptionContext;
import symq.model.job.ArraySpec;
import symq.model.job.JobSpec;
import symq.model.staging.Staging;
import symq.model.staging.Transfer;

/** Checks the files that a job is to stage in and out. */
final class Transfers {
    private Transfers() {}

    /** Null if there are none, or if any is wrong, which goes to the context's problems. */
    static @Nullable Staging of(JobOptions options, JobSpec spec, OptionContext context) {
        int count = options.transfers.from().size();
        if (count == 0) {
            return null;
        }
        if (count > Staging.MOST_TRANSFERS) {
            throw new Failure(
                    Failure.USAGE,
                    "%d files are to be staged; the limit is %d, so stage their directory"
                            .formatted(count, Staging.MOST_TRANSFERS));
        }
        List<String> in = new ArrayList<>();
        List<String> out = new ArrayList<>();
        options.transfers.forEach(
                (item, direction) -> (direction == Staging.Direction.IN ? in : out).add(item.value()));
        var staging = new Staging(
                in,
                out,
                spec.origin().directory(),
                List.of(spec.origin().host(), context.caller().machine()));
        var problems = new Problems();
        options.transfers.forEach((item, direction) -> problems.check(() -> check(item, direction, staging, spec)));
        if (problems.any()) {
            context.problems().add(problems.failure());
            return null;
        }
        return staging;
    }

    private static void check(Setting item, Staging.Direction direction, Staging staging, JobSpec spec) {
        String text = item.value();
        Setting shown = item.withValue(Source.upToUrl(text));
        Transfer transfer;
        try {
            transfer = staging.read(text, direction);
        } catch (IllegalArgumentException bad) {
            throw shown.illegal(String.valueOf(bad.getMessage()));
        }
        // One task would replace another's input while that runs.
        if (spec.kind() instanceof ArraySpec
                && direction == Staging.Direction.IN
                && Staging.namesTask(text)
                && !transfer.inScratch()
                && !Staging.keepsTasksApart(text, direction)) {
            throw shown.illegal(
                    "each task would put its own file in the same place; begin the job's path with $TMPDIR/, or put ^array_index^ in it");
        }
    }
}
