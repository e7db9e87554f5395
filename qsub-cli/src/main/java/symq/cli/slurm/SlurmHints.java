package symq.cli.slurm;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.cli.command.Setting;
import symq.cli.option.JobOptions;
import symq.cli.option.OptionContext;
import symq.cli.slurm.command.SlurmSyntax;

/** The options that change no result. Each is taken, and the job keeps a note of it. */
final class SlurmHints {
    private static final List<String> VALUED = words("""
            acctg-freq batch cluster-constraint S:core-spec cores-per-socket cpu-freq delay-boot extra
            B:extra-node-info gpu-bind gpu-freq gres-flags hint mcs-label mem-bind network ntasks-per-core
            ntasks-per-socket power prefer profile segment sockets-per-node switches thread-spec threads-per-core
            time-min tmp tres-bind wait-all-nodes""");
    private static final List<String> OPTIONAL = words("k:no-kill oom-kill-step propagate resv-ports");
    private static final List<String> FLAGS = words("contiguous s:oversubscribe spread-job stepmgr use-min-nodes");

    private static final Set<String> ALL = Stream.of(VALUED, OPTIONAL, FLAGS)
            .flatMap(List::stream)
            .map(option -> "--" + option.substring(option.indexOf(':') + 1))
            .collect(Collectors.toUnmodifiableSet());

    /** Slurm repeats these in variables, which scripts may read. */
    private static final Set<String> ECHOED =
            Set.of("--gpu-bind", "--gpu-freq", "--ntasks-per-core", "--ntasks-per-socket", "--threads-per-core");

    private SlurmHints() {}

    static void declare(SlurmSyntax.Builder builder) {
        VALUED.forEach(option -> builder.option(option, "VALUE", "ignored"));
        OPTIONAL.forEach(option -> builder.optional(option, "VALUE", "ignored"));
        FLAGS.forEach(option -> builder.flag(option, "ignored"));
        builder.alias("share", "oversubscribe");
    }

    /** Whether the option is one of these. */
    static boolean read(Setting option, JobOptions job, OptionContext context) {
        if (!ALL.contains(option.name())) {
            return false;
        }
        if (ECHOED.contains(option.name())) {
            job.dialectVariables.put(variableOf(option), option.value());
        }
        note(option, context);
        return true;
    }

    static void note(Setting option, OptionContext context) {
        context.warn().accept(option.assignment() + " has no effect here");
    }

    /** {@code SLURM_GPUS_PER_NODE} for {@code --gpus-per-node}. */
    static String variableOf(Setting option) {
        return "SLURM_" + option.name().substring(2).replace('-', '_').toUpperCase(Locale.ROOT);
    }

    private static List<String> words(String text) {
        return List.of(text.split("\\s+", -1));
    }
}
