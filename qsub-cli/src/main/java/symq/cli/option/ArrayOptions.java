package symq.cli.option;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import symq.cli.command.Digits;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.command.Settings;
import symq.model.Limits;
import symq.model.job.ArraySpec;
import symq.model.job.Indices;

/**
 * What {@code -J} or {@code -t} says. Both take the same values, and differ only in the names of output files.
 *
 * @param separator stands between an output file's name and the task's index
 */
public record ArrayOptions(ArraySpec spec, String separator) {

    /** @param limit from {@code -W max_run_subjobs} */
    public static Optional<ArrayOptions> of(Settings settings, @Nullable Setting limit) {
        Setting option = settings.inOrder().reversed().stream()
                .filter(setting -> setting.name().equals("-J") || setting.name().equals("-t"))
                .findFirst()
                .orElse(null);
        if (option == null) {
            if (limit != null) {
                throw limit.refuse(Failure.USAGE, "-W max_run_subjobs is for arrays; add -J");
            }
            return Optional.empty();
        }
        if (settings.has("--follow")) {
            throw option.refuse(Failure.USAGE, "--follow cannot show an array's many files; use -W block=true");
        }
        String[] parts = option.value().split("%", 2);
        Integer most = parts.length == 1 ? null : most(option, parts[1]);
        // As with any option, the command line beats a directive.
        if (limit != null && (most == null || !limit.source().isDirective())) {
            most = most(limit, limit.value());
        }
        boolean torque = option.name().equals("-t");
        var spec = new ArraySpec(indices(option, parts[0]), most, torque);
        return Optional.of(new ArrayOptions(spec, torque ? "-" : "."));
    }

    private static Indices indices(Setting option, String text) {
        try {
            Indices indices = Indices.parse(text);
            if (indices.size() > Limits.TASKS_PER_ARRAY) {
                throw option.illegal("an array's limit is " + Limits.TASKS_PER_ARRAY + " tasks");
            }
            return indices;
        } catch (IllegalArgumentException wrong) {
            throw option.illegal(String.valueOf(wrong.getMessage()));
        }
    }

    private static int most(Setting option, String text) {
        return Digits.atLeast(text.strip(), 1)
                .orElseThrow(() -> option.illegal("the limit on running tasks is a number from 1, as in 1-100%10"));
    }
}
